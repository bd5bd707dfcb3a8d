// Plays scenarios on Node. It mirrors pxhost.c and pxreplay.c, and writes the
// same trace; docs/architecture.md describes it.
//
//   node replay.cjs core.js world.js WIDTH HEIGHT < events > trace
const fs = require("node:fs");
const vm = require("node:vm");

/** @typedef {{ tick: Function, press: Function, save: Function, layers?: unknown, scene?: Function }} Core */

const MAX_LAYERS = 8;
const MAX_DT_MS = 100;

const [corePath, worldPath, ...size] = process.argv.slice(2);
const [width, height] = size.map(Number);

let pending = "";
let flushed = 0;

function flush() {
  fs.writeFileSync(1, pending);
  pending = "";
  flushed = Date.now();
}

/** @param {string} text */
function put(text) {
  pending += text;
  if (pending.length > 65536) flush();
}

/** @param {string} kind @param {string | number} text */
function line(kind, text) {
  put(`${kind} ${`${text}`.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`);
}

/** @param {string} text */
const unescapeLine = (text) => text.replace(/\\(.)/g, (_, escaped) => (escaped === "n" ? "\n" : escaped));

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

/** @param {any} thrown */
function describe(thrown) {
  try {
    const frames = `${thrown?.stack}`.split("\n").filter((frame) => frame.startsWith("    at "));
    return [`${thrown}`.slice(0, 2000), ...frames].join("\n");
  } catch {
    return "an exception that cannot be shown";
  }
}

/** @type {string | undefined} */
let failure;
process.on("unhandledRejection", (reason) => {
  failure ??= `unhandled rejection: ${describe(reason)}`;
});
process.on("uncaughtException", (thrown) => {
  failure ??= describe(thrown);
});

/** Lets promise jobs run out, as pxhost does after each call. */
async function settle() {
  await new Promise(setImmediate);
  if (failure) throw failure;
}

/** @param {any} object @param {string} name @param {unknown[]} args */
function call(object, name, ...args) {
  const method = object?.[name];
  if (typeof method !== "function") throw new TypeError(`the core has no ${name}() function`);
  return Reflect.apply(method, object, args);
}

/** @param {string} path @param {string} filename */
const compile = (path, filename) => new vm.Script(fs.readFileSync(path, "utf8"), { filename });
/** @type {[vm.Script, vm.Script] | undefined} */
let scripts;

class Player {
  now = 0;
  /** @type {string | null} */
  saved = null;
  audit = false;
  core = /** @type {Core} */ ({});
  /** @type {JSON} */
  json = JSON;

  // The last frame. The trace holds only what differs from it.
  scene = "";
  layerCount = 0;
  pixels = Buffer.alloc(width * height * MAX_LAYERS);

  /** A fresh realm each time, with only the globals that a watch has too. @param {number} seed */
  async start(seed) {
    scripts ??= [compile(worldPath, "world.js"), compile(corePath, "core.js")];
    const realm = vm.createContext(vm.constants?.DONT_CONTEXTIFY);
    const console = { log, debug: log, info: log, warn: log, error: log };
    Object.assign(realm, { console, queueMicrotask, atob, btoa, DOMException });
    this.json = vm.runInContext("({ stringify: JSON.stringify })", realm);
    scripts[0].runInContext(realm)(() => this.now, seed);
    scripts[1].runInContext(realm);
    await settle();

    const host = { saved: this.saved, haptic: (/** @type {unknown} */ name) => line("haptic", `${name}`) };
    this.core = call(realm.CaliberCore, "createCore", host);
    if (Object(this.core) !== this.core) throw new TypeError("createCore() must return an object");
  }

  /** @param {number} dt */
  async tick(dt) {
    call(this.core, "tick", this.now, Math.min(dt, MAX_DT_MS));
    await settle();
    const scene = this.json.stringify(this.core.scene?.()) ?? "null";
    await settle();
    this.traceLayers();
    if (scene !== this.scene) line("scene", scene);
    this.scene = scene;
    if (this.audit) await this.save();
    put("frame\n");
    // Flushing each second lets the reader tell slow from hung.
    if (Date.now() - flushed > 1000) flush();
  }

  traceLayers() {
    const layers = this.core.layers ?? [];
    if (!Array.isArray(layers) || layers.length > MAX_LAYERS) {
      throw new TypeError(`layers must be an array of at most ${MAX_LAYERS} layers`);
    }
    if (layers.length !== this.layerCount) line("layers", layers.length);
    this.layerCount = layers.length;

    const area = width * height;
    for (let index = 0; index < layers.length; index++) {
      const layer = layers[index];
      if (
        !ArrayBuffer.isView(layer) ||
        !/^Uint8(Clamped)?Array$/.test(Reflect.get(layer, Symbol.toStringTag))
      ) {
        throw new TypeError(`layers[${index}] is detached or not a Uint8Array`);
      }
      if (layer.byteLength !== area) {
        throw new TypeError(`layers[${index}] has ${layer.byteLength} pixels, but the screen has ${area}`);
      }
      const now = Buffer.from(layer.buffer, layer.byteOffset, area);
      const before = this.pixels.subarray(index * area, (index + 1) * area);
      if (now.equals(before)) continue;
      traceRows(now, before, index * height);
      before.set(now);
    }
  }

  async save() {
    const saved = call(this.core, "save");
    if (typeof saved !== "string") throw new TypeError("save() must return a string");
    if (/[\0\p{Surrogate}]/u.test(saved)) {
      throw new TypeError("save() returned U+0000 or a lone surrogate; use JSON or base64");
    }
    await settle();
    this.saved = saved;
    line("save", saved);
  }

  /** @param {string} event "KIND NOW REST" */
  async play(event) {
    const [kind, now, ...rest] = event.split(" ");
    this.now = Number(now);
    if (kind === "zone") process.env.TZ = rest[0];
    else if (kind === "audit") this.audit = true;
    else if (kind === "load") this.saved = unescapeLine(rest.join(" "));
    else if (kind === "start") await this.start(Number(rest[0]));
    else if (kind === "press") call(this.core, "press", rest.join(" "));
    else if (kind === "save") await this.save();
    else if (kind === "hour") line("hour", new Date(this.now).getHours());
    else if (kind === "ticks") {
      const [count, dt] = rest.map(Number);
      for (let i = 0; i < count; i++, this.now += dt) await this.tick(dt);
    } else throw new Error("the replay holds an unknown or misplaced event");
    await settle();
  }
}

const digits = Buffer.alloc(width);

/** @param {Buffer} now @param {Buffer} before @param {number} firstRow */
function traceRows(now, before, firstRow) {
  for (let y = 0, start = 0; y < height; y++, start += width) {
    let x = 0;
    while (x < width && now[start + x] === before[start + x]) x++;
    if (x === width) continue;
    for (x = 0; x < width; x++) digits[x] = 48 + Math.min(now[start + x], 9);
    put(`row ${firstRow + y} ${digits.toString("latin1")}\n`);
  }
}

/** Events arrive in batches, each ended by a NUL. An empty batch ends a script. */
async function serve() {
  let input = "";
  let player = new Player();
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const batches = (input + chunk).split("\0");
    input = batches.pop() ?? "";
    for (const batch of batches) {
      for (const event of batch.split("\n")) if (event) await player.play(event);
      if (batch === "") {
        put("done {}\n");
        player = new Player();
      }
      flush();
    }
  }
}

serve().catch((thrown) => {
  line("error", describe(thrown));
  flush();
  process.exit();
});
