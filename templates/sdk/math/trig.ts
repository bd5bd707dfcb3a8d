import { COS, HALF_PI, HALF_PI_SHORT, SIN, TWO_OVER_PI_BITS } from "./constants";
import { divide, polynomial, productError, ROUNDER, sumError } from "./wide";

const [S0, S1, S2, S3, S4, S5] = SIN;
const [C0, C1, C2, C3, C4, C5] = COS;
const [HALF_PI_HI, HALF_PI_LO] = HALF_PI;
const [STEP_HI, STEP_LO] = HALF_PI_SHORT;
const TWO_OVER_PI = 2 / Math.PI;
const EPSILON = Number.EPSILON;

// Taking k short steps of π/2 from x leaves r with an error of k * 2^-81. That is harmless while
// r² > k² * 2^-48, which also keeps k under 2^24, where k * STEP_HI is exact. NaN fails the test too.
const TRUSTED = 16 * EPSILON;

/** Writes a finite x as k * π/2 + hi + lo, with |hi| ≤ π/4. Only k's last two bits are meant. */
function reduceExactly(x: number): [k: number, hi: number, lo: number] {
  if (Math.abs(x) <= HALF_PI_HI / 2) return [0, x, 0];
  // x / (π/2) in fixed point. No double is within 2^-62 of a multiple of π/2, so 156 places are plenty.
  const whole = Math.trunc(x);
  const scaled = (BigInt(whole) << 53n) + BigInt(((x - whole) * 2) / EPSILON);
  const quarters = (scaled * TWO_OVER_PI_BITS) >> (53n + 1200n - 156n);
  const k = (quarters + (1n << 155n)) >> 156n;
  const rest = quarters - (k << 156n);

  const a = Number(rest >> 104n) * EPSILON;
  const b = Number((rest >> 52n) & 0xfffffffffffffn) * EPSILON * EPSILON;
  const c = Number(rest & 0xfffffffffffffn) * EPSILON * EPSILON * EPSILON;
  const hi = a + b + c;
  const lo = sumError(a, b) + sumError(a + b, c);
  const head = hi * HALF_PI_HI;
  const tail = productError(hi, HALF_PI_HI) + hi * HALF_PI_LO + lo * HALF_PI_HI;
  return [Number(k & 3n), head + tail, sumError(head, tail)];
}

/** Makes the function sin(x + phase * π/2). A shared helper would cost each use a second call. */
function wave(phase: number): (x: number) => number {
  return (x) => {
    x = +x;
    let k = x * TWO_OVER_PI + ROUNDER - ROUNDER;
    let r = x - k * STEP_HI - k * STEP_LO;
    let z = r * r;
    if (!(z > k * k * TRUSTED)) {
      if (x * x === 0) return phase ? 1 : x;
      if (!Number.isFinite(x)) return NaN;
      const exact = reduceExactly(x);
      k = exact[0];
      r = exact[1];
      z = r * r;
    }
    k = (k | 0) + phase;
    if (k & 1) r = 1 + z * (z * (C0 + z * (C1 + z * (C2 + z * (C3 + z * (C4 + z * C5))))) - 0.5);
    else r = r + r * z * (S0 + z * (S1 + z * (S2 + z * (S3 + z * (S4 + z * S5)))));
    return k & 2 ? -r : r;
  };
}

export const sin = wave(0);
export const cos = wave(1);

export function tan(x: number): number {
  x = +x;
  let k = x * TWO_OVER_PI + ROUNDER - ROUNDER;
  let r = x - k * STEP_HI - k * STEP_LO;
  let lo = sumError(x - k * STEP_HI, -k * STEP_LO);
  if (!(r * r > k * k * TRUSTED)) {
    if (x * x === 0) return x;
    if (!Number.isFinite(x)) return NaN;
    [k, r, lo] = reduceExactly(x);
  }
  // The errors of a sine and a cosine would add up to more than 2 ulp, so both stay wide.
  const z = r * r;
  const cosHi = 1 - z / 2;
  const cosLo = 1 - cosHi - z / 2 - productError(r, r) / 2 - r * lo + z * z * polynomial(COS, z);
  const sinLo = lo * cosHi + r * z * polynomial(SIN, z);
  return k & 1 ? -divide(cosHi, cosLo, r, sinLo) : divide(r, sinLo, cosHi, cosLo);
}
