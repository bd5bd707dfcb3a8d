import { expWide } from "./exp";
import { logLo, logWide } from "./log";
import { SPLITTER, sumError } from "./wide";

export function pow(x: number, y: number): number {
  x = +x;
  y = +y;
  if (y === 2) return x * x;
  if (!(x > 0 && x < Infinity && y * y < Infinity)) return powOfEdge(x, y);
  if (y === 0.5) return Math.sqrt(x);

  // x^y = e^(y ln x). The exponential magnifies an error in that product up to 745 times, so it stays wide.
  const log = logWide(x);
  let split = SPLITTER * (log + logLo);
  const logHi = split - (split - (log + logLo));
  split = SPLITTER * y;
  const yHi = split - (split - y);
  return expWide(yHi * logHi, (y - yHi) * logHi + y * (log - logHi + logLo), 0, 0);
}

/** x^y where x is not positive and finite, or y is enormous or NaN. */
function powOfEdge(x: number, y: number): number {
  if (y === 0) return 1;
  if (x < 0 || Object.is(x, -0)) {
    if (Math.floor(y) !== y && x < 0 && x > -Infinity) return NaN;
    return Math.abs(y % 2) === 1 ? -pow(-x, y) : pow(-x, y);
  }
  if (x === 1) return Number.isFinite(y) ? 1 : NaN;
  const direction = Math.sign(x - 1) * y;
  return direction < 0 ? 0 : direction * Infinity;
}

export function cbrt(x: number): number {
  x = +x;
  if (x === 0 || !Number.isFinite(x)) return x;
  const log = logWide(Math.abs(x));
  const third = log / 3;
  return Math.sign(x) * expWide(third, (log - 2 * third - third + logLo) / 3, 0, 0);
}

/** 2^600, which brings the square of any huge or tiny double into range. */
const RESCALE = 4.149515568880993e180;

export function hypot(...values: number[]): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i] as number);
    if (size > largest) largest = size;
    values[i] = size;
  }
  if (largest === Infinity) return largest; // even beside a NaN

  const scale = largest > 1e100 ? 1 / RESCALE : largest < 1e-100 ? RESCALE : 1;
  let hi = 0;
  let lo = 0;
  for (let i = 0; i < values.length; i++) {
    const side = (values[i] as number) * scale;
    lo += sumError(hi, side * side);
    hi += side * side;
  }
  return Math.sqrt(hi + lo) / scale;
}
