/**
 * The compiled kernel, as JavaScript or as wasm. Both take their arguments from
 * the same memory of 32-bit words, and leave their results there.
 * @typedef {object} Backend
 * @property {Int32Array} words
 * @property {(size: number) => Int32Array} grow
 * @property {Record<string, (input: number) => void>} entries
 */

/**
 * @typedef {object} Build
 * @property {number} input the address of the arguments
 * @property {string[]} faults
 */

/** @typedef {ReturnType<typeof startKernel>} Kernel */

/**
 * Runs on the fallback at once, and changes to the wasm if and when it loads.
 * @param {Build} build
 * @param {Backend} fallback
 * @param {() => BufferSource | Promise<BufferSource>} readWasm
 */
export function startKernel(build, fallback, readWasm) {
  /** @type {unknown} */
  let failure;

  const kernel = {
    backend: fallback,
    input: build.input,

    /** @type {(size: number) => Int32Array} Returns the memory, with room for arguments. */
    reserve(size) {
      const backend = kernel.backend;
      if (backend.words.length < build.input + size) backend.words = backend.grow(2 * (build.input + size));
      return backend.words;
    },

    /** @type {(name: string) => void} */
    run(name) {
      const { words, entries } = kernel.backend;
      words[0] = 0;
      try {
        entries[name](build.input);
      } catch (error) {
        throw words[0] === 0 ? error : new RangeError(`${name} panicked: ${build.faults[words[0] - 1]}`);
      }
    },

    status: {
      ready: Promise.resolve(false),
      wasmReady: () => kernel.backend !== fallback,
      wasmError: () => failure,
    },
  };

  if (typeof WebAssembly === "undefined") {
    failure = new Error("this engine has no WebAssembly");
  } else {
    kernel.status.ready = new Promise((resolve) => resolve(readWasm()))
      .then((bytes) => WebAssembly.instantiate(/** @type {BufferSource} */ (bytes)))
      .then(({ instance }) => {
        kernel.backend = wasmBackend(instance.exports);
        return true;
      })
      .catch((error) => {
        failure = error;
        return false;
      });
  }
  return kernel;
}

/** @type {(exports: WebAssembly.Exports) => Backend} */
function wasmBackend(exports) {
  const memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  return {
    words: new Int32Array(memory.buffer),
    grow(size) {
      memory.grow(Math.ceil((size * 4 - memory.buffer.byteLength) / 65536));
      return new Int32Array(memory.buffer);
    },
    entries: /** @type {Backend["entries"]} */ ({ ...exports }),
  };
}
