/**
 * Returns a stand-in for `Math.random` that gives the same numbers on every engine.
 * The algorithm is Tommy Ettinger's Mulberry32, and the seed is taken modulo 2^32.
 */
export function mulberry32(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 0x100000000;
  };
}

/**
 * Runs `body` with `Math.random` seeded, and puts the old one back even if `body` throws.
 * The seed ends when `body` returns, so it does not reach past an `await`.
 */
export function withSeed<T>(seed: number, body: () => T): T {
  const outer = Math.random;
  Math.random = mulberry32(seed);
  try {
    return body();
  } finally {
    Math.random = outer;
  }
}
