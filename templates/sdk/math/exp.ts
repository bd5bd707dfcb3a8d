import { EXP, EXP2_HI, EXP2_LO, EXPM1, LN2_SHORT } from "./constants";
import { polynomial, ROUNDER, sumError } from "./wide";

const [E0, E1, E2, E3, E4] = EXP;
const STEP_HI = LN2_SHORT[0] / 32;
const STEP_LO = LN2_SHORT[1] / 32;
const STEPS_PER_UNIT = 32 / Math.LN2;

/** 2^n is at index n + 540. Any double's exponent is the sum of two of these. */
const TWO_TO = new Float64Array(1081);
for (let n = 0, power = 1; n <= 540; n++, power *= 2) {
  TWO_TO[540 + n] = power;
  TWO_TO[540 - n] = 1 / power;
}

/**
 * e^(hi + lo) * 2^shift - less, for |lo| < 2^-12; `less` needs |hi| < 300. All but the last
 * rounding come to a small part of an ulp, so a result that a double can hold comes out exactly.
 */
export function expWide(hi: number, lo: number, shift: number, less: number): number {
  if (!(hi * hi < 556_516)) return hi < 0 ? 0 : hi * Infinity; // |hi| ≥ 746, or NaN
  // e^hi = 2^(k/32) * e^r, where the first factor is a table entry times a power of two.
  const k = (hi * STEPS_PER_UNIT + ROUNDER - ROUNDER) | 0;
  const r = hi - k * STEP_HI + (lo - k * STEP_LO);
  const head = EXP2_HI[k & 31] as number;
  const tail =
    (EXP2_LO[k & 31] as number) + head * (r + r * r * (E0 + r * (E1 + r * (E2 + r * (E3 + r * E4)))));
  const n = (k >> 5) + shift;
  if (less) {
    const scale = TWO_TO[540 + n] as number;
    return head * scale - less + (sumError(head * scale, -less) + tail * scale);
  }
  return (head + tail) * (TWO_TO[540 + (n >> 1)] as number) * (TWO_TO[540 + n - (n >> 1)] as number);
}

export function exp(x: number): number {
  return expWide(+x, 0, 0, 0);
}

export function expm1(x: number): number {
  x = +x;
  const a = Math.abs(x);
  if (a <= 0.125) return x === 0 ? x : x + x * x * polynomial(EXPM1, x);
  return a < 50 ? expWide(x, 0, 0, 1) : exp(x) - 1;
}
