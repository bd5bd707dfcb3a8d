// Plays events on any JavaScript shell. It mirrors pxhost.c and pxreplay.c, and
// writes the same trace; docs/architecture.md describes both. Caliber puts
// node.js or shell.js after it.

/**
 * @typedef {object} Shell
 * @property {(text: string) => void} write whole lines
 * @property {() => Promise<void>} settle runs promise jobs out, as pxhost does after each call
 * @property {(bytes: Uint8Array) => string} ascii
 * @property {(a: Uint8Array, b: Uint8Array) => boolean} same a quick test, which may miss
 * @property {() => boolean} mayHaveJobs
 * @property {(zone: string) => void} setZone
 * @property {(console: object, now: () => number, seed: number) => any} load runs world.js and the core, and returns their global object
 */

/** Returns the message and stack of anything thrown. @param {any} thrown */
function describe(thrown) {
  try {
    const frames = `${thrown?.stack}`.split("\n").filter((frame) => frame.startsWith("    at "));
    return [`${thrown}`.slice(0, 2000), ...frames].join("\n");
  } catch {
    return "an exception that cannot be shown";
  }
}

/** A layer is traced in blocks of this many pixels, two to a digit. */
const BLOCK = 256;

/** Reports whether two layers, seen as words of four pixels, differ in a range of words. */
function differ(
  /** @type {Int32Array} */ a,
  /** @type {Int32Array} */ b,
  /** @type {number} */ from,
  /** @type {number} */ to,
) {
  for (let at = from; at < to; at++) if (a[at] !== b[at]) return true;
  return false;
}

/** Writes the digits of a range of words. Its first pixel is a word's lowest byte. */
function writeDigits(
  /** @type {Uint8Array} */ out,
  /** @type {number} */ used,
  /** @type {Int32Array} */ words,
  /** @type {number} */ from,
  /** @type {number} */ to,
) {
  for (let at = from; at < to; at++) {
    let word = words[at];
    // Any colour above 3 becomes 3. The sum carries into bit 6 of each such byte.
    const above = ((((word >>> 2) & 0x3f3f3f3f) + 0x3f3f3f3f) >>> 6) & 0x01010101;
    word = (word & 0x03030303) | (above * 3);
    const pairs = (word << 2) | (word >>> 8);
    out[used++] = 48 | (pairs & 15);
    out[used++] = 48 | ((pairs >>> 16) & 15);
  }
}

/** @param {Shell} shell @param {number} width @param {number} height */
// biome-ignore lint/correctness/noUnusedVariables: the file that follows this one calls it
function createPlayer(shell, width, height) {
  const MAX_LAYERS = 8;
  const MAX_DT_MS = 100;
  const { stringify } = JSON;
  const { now: realNow } = Date;

  let pending = "";
  let flushed = 0;
  function flush() {
    if (pending) shell.write(pending);
    pending = "";
    flushed = realNow();
  }

  /** @param {string} text */
  function put(text) {
    pending += text;
    if (pending.length > 65536) flush();
  }

  /** @param {string} kind @param {unknown} text */
  const line = (kind, text) => put(`${kind} ${`${text}`.replace(/\\/g, "\\\\").replace(/\n/g, "\\n")}\n`);

  /** @param {unknown[]} values */
  function log(...values) {
    const texts = values.flatMap((value) => {
      try {
        return `${value}`;
      } catch {
        return []; // a value without a text form is no reason to stop a game
      }
    });
    line("log", texts.join(" ").slice(0, 1024));
  }

  /** @param {any} object @param {string} name */
  function getMethod(object, name) {
    const method = object?.[name];
    if (typeof method !== "function") throw new TypeError(`the core has no ${name}() function`);
    return method;
  }

  /** @param {any} object @param {string} name @param {unknown[]} args */
  const call = (object, name, ...args) => Reflect.apply(getMethod(object, name), object, args);

  let now = 0;
  let audit = false;
  /** @type {string | null} */
  let saved = null;
  /** @type {any} */
  let core;

  // The last frame. The trace holds only what differs from it.
  const area = width * height;
  const newLayer = () => {
    const words = new Int32Array(Math.ceil(area / 4));
    return { words, pixels: new Uint8Array(words.buffer) };
  };
  const last = { scene: "", count: 0, layers: Array.from({ length: MAX_LAYERS }, newLayer) };
  const fresh = newLayer();
  const lines = new Uint8Array(Math.ceil(area / BLOCK) * (32 + BLOCK / 2));

  /** @param {number} index @param {any} layer */
  function traceLayer(index, layer) {
    const kind = ArrayBuffer.isView(layer) && Reflect.get(layer, Symbol.toStringTag);
    if (kind !== "Uint8Array" && kind !== "Uint8ClampedArray") {
      throw new TypeError(`layers[${index}] is detached or not a Uint8Array`);
    }
    if (layer.length !== area) {
      throw new TypeError(`layers[${index}] has ${layer.length} pixels, but the screen has ${area}`);
    }
    const before = last.layers[index];
    if (shell.same(layer, before.pixels)) return;
    fresh.pixels.set(layer);
    let used = 0;
    for (let start = 0; start < area; start += BLOCK) {
      const count = Math.min(BLOCK, area - start);
      const [from, to] = [start >> 2, (start + count + 3) >> 2];
      if (!differ(fresh.words, before.words, from, to)) continue;
      const head = `pixels ${index * area + start} `;
      for (let i = 0; i < head.length; i++) lines[used++] = head.charCodeAt(i);
      writeDigits(lines, used, fresh.words, from, to);
      used += (count + 1) >> 1;
      lines[used++] = 10;
    }
    put(shell.ascii(lines.subarray(0, used)));
    before.words.set(fresh.words);
  }

  /** Awaiting costs more than most frames, so it is done only when a job may be waiting. */
  async function ticks(/** @type {number} */ count, /** @type {number} */ dt) {
    for (let i = 0; i < count; i++, now += dt) {
      call(core, "tick", now, Math.min(dt, MAX_DT_MS));
      if (shell.mayHaveJobs()) await shell.settle();
      const scene = stringify(core.scene?.()) ?? "null";
      if (shell.mayHaveJobs()) await shell.settle();
      traceFrame(scene);
      if (audit) await save();
      put("frame\n");
      // Flushing each second lets the reader tell slow from hung.
      if (realNow() - flushed > 1000) flush();
    }
  }

  /** @param {string} scene */
  function traceFrame(scene) {
    const layers = core.layers ?? [];
    if (!Array.isArray(layers) || layers.length > MAX_LAYERS) {
      throw new TypeError(`layers must be an array of at most ${MAX_LAYERS} layers`);
    }
    if (layers.length !== last.count) line("layers", layers.length);
    last.count = layers.length;
    for (let index = 0; index < layers.length; index++) traceLayer(index, layers[index]);
    if (scene !== last.scene) line("scene", scene);
    last.scene = scene;
  }

  /** @param {number} seed */
  async function start(seed) {
    const realm = shell.load({ log, debug: log, info: log, warn: log, error: log }, () => now, seed);
    await shell.settle();
    core = call(realm.CaliberCore, "createCore", { saved, haptic: line.bind(null, "haptic") });
    if (Object(core) !== core || core[Symbol.toStringTag] === "Promise") {
      throw new TypeError("createCore() must return an object, and not a promise");
    }
    for (const name of ["tick", "press", "save"]) getMethod(core, name);
  }

  async function save() {
    const text = call(core, "save");
    if (typeof text !== "string") throw new TypeError("save() must return a string");
    if (/[\0\ud800-\udfff]/u.test(text)) {
      throw new TypeError("save() returned U+0000 or a lone surrogate; use JSON or base64");
    }
    await shell.settle();
    saved = text;
    line("save", text);
  }

  /** @param {string} event "KIND NOW REST" */
  async function play(event) {
    const [kind, time, ...words] = event.split(" ");
    const rest = words.join(" ");
    now = Number(time);
    if (kind === "zone") shell.setZone(rest);
    else if (kind === "audit") audit = true;
    else if (kind === "load")
      saved = rest.replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));
    else if (kind === "start") await start(Number(rest));
    else if (kind === "press") call(core, "press", rest);
    else if (kind === "save") await save();
    else if (kind === "hour") line("hour", new Date(now).getHours());
    else if (kind === "ticks") await ticks(Number(words[0]), Number(words[1]));
    else throw new Error("the replay holds an unknown or misplaced event");
    await shell.settle();
  }

  /** Plays a batch of events; an empty one ends the script. Returns false after an error. */
  return async (/** @type {string} */ batch) => {
    try {
      for (const event of batch.split("\n")) if (event) await play(event);
      if (batch === "") put("done {}\n");
      return true;
    } catch (thrown) {
      line("error", describe(thrown));
      return false;
    } finally {
      flush();
    }
  };
}
