/** Every function works at once, and gives the same answers with or without the wasm. */
export interface Status {
  /** Settles when the wasm has loaded (true) or has failed to (false). It never rejects. */
  readonly ready: Promise<boolean>;
  /** Reports whether calls now run on the wasm. */
  wasmReady(): boolean;
  /** Returns why the wasm failed to load, if it did. */
  wasmError(): unknown;
}
