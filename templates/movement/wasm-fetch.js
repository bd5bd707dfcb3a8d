/** @type {(file: string, checksum: number) => Promise<BufferSource>} Fetches the wasm from beside this script. */
export async function fetchWasm(file, checksum) {
  const script = /** @type {HTMLScriptElement | undefined} */ (globalThis.document?.currentScript);
  const response = await fetch(new URL(file, script?.src || location.href));
  if (!response.ok) throw new Error(`${response.url} answered with status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // A stale or damaged module may still load, and would then give other answers.
  const fnv1a = bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0;
  if (fnv1a !== checksum) throw new Error(`${response.url} is damaged, or from another build`);
  return bytes;
}
