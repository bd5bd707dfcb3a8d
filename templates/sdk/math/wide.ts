// A "wide" number is the sum of two doubles, `hi + lo`, where `lo` holds what `hi` had no room for.

/** Adding this and taking it away again rounds to a whole number, with no call: 1.5 * 2^52. */
export const ROUNDER = 6755399441055744;

/** With s = SPLITTER * x, `s - (s - x)` is x cut to 26 bits, whose products are exact: 2^27 + 1. */
export const SPLITTER = 134217729;

/** What rounding drops from `a + b`, exactly. */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** What rounding drops from `a * b`, exactly, barring overflow and underflow. */
export function productError(a: number, b: number): number {
  const aHi = SPLITTER * a - (SPLITTER * a - a);
  const bHi = SPLITTER * b - (SPLITTER * b - b);
  const aLo = a - aHi;
  const bLo = b - bHi;
  return aHi * bHi - a * b + aHi * bLo + aLo * bHi + aLo * bLo;
}

/** The low part of the square root of `hi + lo`, given the high part: one step of Newton's method. */
export function rootError(root: number, hi: number, lo: number): number {
  return root === 0 ? 0 : (hi - root * root - productError(root, root) + lo) / (2 * root);
}

/** The quotient of two wide numbers, as a double. */
export function divide(aHi: number, aLo: number, bHi: number, bLo: number): number {
  const q = (aHi + aLo) / (bHi + bLo);
  return q + (aHi - q * bHi - productError(q, bHi) + aLo - q * bLo) / (bHi + bLo);
}

/** Evaluates a polynomial whose constant term is first. Hot paths spell theirs out instead. */
export function polynomial(coefficients: readonly number[], x: number): number {
  let sum = 0;
  for (let i = coefficients.length - 1; i >= 0; i--) sum = sum * x + (coefficients[i] as number);
  return sum;
}
