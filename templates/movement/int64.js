// A 64-bit integer is a number while that is exact, and a BigInt only beyond
// 2^53. So ordinary values are fast, each value has one form, and === and <
// work as they are. A uint64 is held as the int64 with the same bits.

/** @typedef {number | bigint} Int64 */

export const $SAFE = Number.MAX_SAFE_INTEGER;

/** @type {(n: bigint) => Int64} */
export function $wrap(n) {
  const wrapped = BigInt.asIntN(64, n);
  const near = Number(wrapped);
  return Math.abs(near) <= $SAFE ? near : wrapped;
}

/** @type {(a: Int64) => bigint} */
export function $unsigned(a) {
  return BigInt(a) & 0xffffffffffffffffn;
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $add(a, b) {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a + b) <= $SAFE) return a + b;
  return $wrap(BigInt(a) + BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $sub(a, b) {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= $SAFE) return a - b;
  return $wrap(BigInt(a) - BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $mul(a, b) {
  if (typeof a === "number" && typeof b === "number" && Math.abs(a * b) <= $SAFE) return a * b;
  return $wrap(BigInt(a) * BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $div(a, b) {
  // Below 2^53, rounding never carries a quotient up to the next integer.
  if (typeof a === "number" && typeof b === "number") return Math.trunc(a / b);
  return $wrap(BigInt(a) / BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $rem(a, b) {
  if (typeof a === "number" && typeof b === "number") return a % b;
  return $wrap(BigInt(a) % BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $divUnsigned(a, b) {
  return a >= 0 && b >= 0 ? $div(a, b) : $wrap($unsigned(a) / $unsigned(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $remUnsigned(a, b) {
  return a >= 0 && b >= 0 ? $rem(a, b) : $wrap($unsigned(a) % $unsigned(b));
}

/** @type {(a: Int64, b: Int64) => boolean} */
export function $below(a, b) {
  return a < 0 === b < 0 ? a < b : b < 0;
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $and(a, b) {
  return $wrap(BigInt(a) & BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $or(a, b) {
  return $wrap(BigInt(a) | BigInt(b));
}

/** @type {(a: Int64, b: Int64) => Int64} */
export function $xor(a, b) {
  return $wrap(BigInt(a) ^ BigInt(b));
}

/** @type {(n: number) => number} */
export function $twoTo(n) {
  return n < 32 ? (1 << n) >>> 0 : ((1 << (n - 32)) >>> 0) * 0x100000000;
}

/** @type {(a: Int64, n: number) => Int64} */
export function $shl(a, n) {
  return $mul(a, $twoTo(n));
}

/** @type {(a: Int64, n: number) => Int64} */
export function $shr(a, n) {
  return typeof a === "number" ? Math.floor(a / $twoTo(n)) : $wrap(a >> BigInt(n));
}

/** @type {(a: Int64, n: number) => Int64} */
export function $shrUnsigned(a, n) {
  return a >= 0 ? $shr(a, n) : $wrap($unsigned(a) >> BigInt(n));
}

/** @type {(a: Int64) => number} */
export function $low(a) {
  return typeof a === "number" ? a | 0 : Number(a & 0xffffffffn) | 0;
}

/** @type {(m: Int32Array, at: number) => Int64} */
export function $load(m, at) {
  const low = m[at] >>> 0;
  const high = m[at + 1];
  return Math.abs(high) < 0x200000 ? high * 0x100000000 + low : $wrap((BigInt(high) << 32n) + BigInt(low));
}

/** @type {(m: Int32Array, at: number, a: Int64) => void} */
export function $store(m, at, a) {
  m[at] = $low(a);
  m[at + 1] = $low($shr(a, 32));
}
