// Replaces each `Math` function whose result the standard leaves to the engine with one that gives
// the same bits everywhere. Import it first in the core's entry, before a module can keep the old one:
//
//     import "../../watch/sdk/portable-math";
//
// The replacements use only operations whose result is exactly specified, and are within 2 ulp.

import { acos, asin, atan, atan2 } from "./math/arc";
import { exp, expm1 } from "./math/exp";
import { acosh, asinh, atanh, cosh, sinh, tanh } from "./math/hyperbolic";
import { log, log1p, log2, log10 } from "./math/log";
import { cbrt, hypot, pow } from "./math/power";
import { cos, sin, tan } from "./math/trig";

Object.assign(
  Math,
  { sin, cos, tan, asin, acos, atan, atan2 },
  { sinh, cosh, tanh, asinh, acosh, atanh },
  { exp, expm1, log, log1p, log2, log10, pow, cbrt, hypot },
);
