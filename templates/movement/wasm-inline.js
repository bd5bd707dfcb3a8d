/** @type {(hex: string) => BufferSource} */
export function decodeWasm(hex) {
  return new Uint8Array(hex.length / 2).map((_, i) => Number.parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}
