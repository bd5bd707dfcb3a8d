import { expm1, expWide } from "./exp";
import { log, log1p, logOfWide } from "./log";
import { divide, productError, rootError, sumError } from "./wide";

/** Below this, x² is lost beside 1, and the odd functions here all round to x. */
const TINY = 1e-9;
/** Above this, e^-x is lost beside e^x. */
const LARGE = 20;

export function sinh(x: number): number {
  x = +x;
  const a = Math.abs(x);
  if (a < TINY) return x;
  // The halving is inside the exponential, which would otherwise overflow before the result does.
  return a > LARGE ? Math.sign(x) * expWide(a, 0, -1, 0) : (expm1(x) - expm1(-x)) / 2;
}

export function cosh(x: number): number {
  x = +x;
  return expWide(x, 0, -1, 0) + expWide(-x, 0, -1, 0);
}

export function tanh(x: number): number {
  x = +x;
  const a = Math.abs(x);
  if (a < TINY) return x;
  if (a > LARGE) return Math.sign(x);
  const t = expm1(2 * a);
  return Math.sign(x) * divide(t, 0, t + 2, sumError(t, 2));
}

/** ln(a + √(a² + offset)), for an offset of 1 or -1. It is wide throughout, as the sum can be close to 1. */
function inverse(a: number, offset: number): number {
  if (a > 1 / TINY) return log(a) + Math.LN2;
  const square = a * a + offset;
  const root = Math.sqrt(square);
  const rootLo = rootError(root, square, sumError(a * a, offset) + productError(a, a));
  return logOfWide(a + root, sumError(a, root) + rootLo);
}

export function asinh(x: number): number {
  x = +x;
  const a = Math.abs(x);
  return a >= TINY ? Math.sign(x) * inverse(a, 1) : x;
}

export function acosh(x: number): number {
  x = +x;
  return x >= 1 ? inverse(x, -1) : NaN;
}

export function atanh(x: number): number {
  x = +x;
  return (log1p(x) - log1p(-x)) / 2;
}
