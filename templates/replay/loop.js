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

/** @typedef {{ words: Int32Array, pixels: Uint8Array }} Layer one buffer, seen in two ways */

/** Returns the first pixel, from the given one on, in which two layers differ, or one past their end. */
function nextDifference(/** @type {Layer} */ a, /** @type {Layer} */ b, /** @type {number} */ from) {
  let at = from;
  while (at % 4 !== 0 && a.pixels[at] === b.pixels[at]) at++;
  if (at % 4 !== 0) return at;
  const left = a.words;
  const right = b.words;
  const count = left.length;
  let word = at >> 2;
  while (word < count && left[word] === right[word]) word++;
  for (at = word * 4; word < count && a.pixels[at] === b.pixels[at]; ) at++;
  return at;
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
  const rows = new Uint8Array((width + 16) * height);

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
    for (let at = nextDifference(fresh, before, 0); at < area; ) {
      const y = Math.floor(at / width);
      used = writeRow(used, index * height + y, y * width);
      at = nextDifference(fresh, before, (y + 1) * width);
    }
    put(shell.ascii(rows.subarray(0, used)));
    before.words.set(fresh.words);
  }

  /** Adds a row of the fresh layer to rows, and returns the new length. */
  function writeRow(/** @type {number} */ used, /** @type {number} */ row, /** @type {number} */ start) {
    const { pixels } = fresh;
    const head = `row ${row} `;
    for (let i = 0; i < head.length; i++) rows[used++] = head.charCodeAt(i);
    for (let at = start, end = start + width; at < end; at++) rows[used++] = 48 + Math.min(pixels[at], 9);
    rows[used++] = 10;
    return used;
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
