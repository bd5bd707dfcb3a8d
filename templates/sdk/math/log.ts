import { LN2_SHORT, LOG, LOG_HI, LOG_LO, LOG2_E, LOG10_E } from "./constants";
import { productError, ROUNDER, sumError } from "./wide";

const [L0, L1, L2, L3, L4, L5] = LOG;
const [LN2_HI, LN2_LO] = LN2_SHORT;
const FIRST_ROW = 90;
const TO_2_MINUS_33 = ROUNDER / 0x200000000;

const double = new Float64Array([1]);
const words = new Int32Array(double.buffer);
/** Which word has the exponent, whatever the byte order. */
const TOP = words[0] ? 0 : 1;
const TOP_OF_ROOT_HALF = 0x3fe6a09e;

/** The low part of what `logWide` last returned. Returning a pair would allocate on every call. */
export let logLo = 0;

/** ln x for a positive, finite x: the high part, with the rest in `logLo`. Together they have 66 good bits. */
export function logWide(x: number): number {
  // x = m * 2^n, with m between √½ and √2.
  double[0] = x;
  let top = words[TOP] as number;
  let n = 0;
  if (top < 0x100000) {
    double[0] = x / Number.EPSILON; // a subnormal has no exponent to read
    top = words[TOP] as number;
    n = -52;
  }
  const exponent = (top - TOP_OF_ROOT_HALF) >> 20;
  n += exponent;
  words[TOP] = top - (exponent << 20);
  const m = double[0];

  // ln m = ln(128/j) + ln(1 + r). The factor j has so few bits that r is exact.
  const j = (128 / m + 0.5) | 0;
  const mHi = m + TO_2_MINUS_33 - TO_2_MINUS_33;
  const r = (mHi * j - 128 + (m - mHi) * j) / 128;

  // ln(1 + r) = r - r²/2 + r³ LOG(r). The first two terms are added without loss.
  const base = n * LN2_HI + (LOG_HI[j - FIRST_ROW] as number);
  const linear = base + r;
  const rHi = r + TO_2_MINUS_33 - TO_2_MINUS_33;
  const square = rHi * rHi * 0.5;
  const hi = linear - square;
  logLo =
    base -
    linear +
    r +
    (linear - hi - square) +
    (n * LN2_LO + (LOG_LO[j - FIRST_ROW] as number) - (r - rHi) * (r + rHi) * 0.5) +
    r * r * r * (L0 + r * (L1 + r * (L2 + r * (L3 + r * (L4 + r * L5)))));
  return hi;
}

/** ln(hi + lo), for a positive, finite `hi`. */
export function logOfWide(hi: number, lo: number): number {
  const head = logWide(hi);
  return head + (logLo + lo / hi);
}

/** The logarithm of whatever is not positive and finite. */
function logOfEdge(x: number): number {
  if (x === 0) return -Infinity;
  return x > 0 ? x : NaN;
}

export function log(x: number): number {
  x = +x;
  return x > 0 && x < Infinity ? logWide(x) + logLo : logOfEdge(x);
}

function logTimes([factorHi, factorLo]: readonly [number, number]): (x: number) => number {
  return (x) => {
    x = +x;
    if (!(x > 0 && x < Infinity)) return logOfEdge(x);
    const hi = logWide(x);
    return hi * factorHi + (productError(hi, factorHi) + logLo * factorHi + hi * factorLo);
  };
}

export const log2 = logTimes(LOG2_E);
export const log10 = logTimes(LOG10_E);

export function log1p(x: number): number {
  x = +x;
  if (Math.abs(x) < 1e-9) return x - (x * x) / 2;
  return x > -1 && x < Infinity ? logOfWide(1 + x, sumError(1, x)) : logOfEdge(1 + x);
}
