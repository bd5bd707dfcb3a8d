// Runs loop.js on Node: many scripts in one process, each start in a fresh realm.
//
//   node replay.cjs core.js world.js WIDTH HEIGHT [shared] < events > trace
//
// With "shared", every start evaluates the core again in one realm, where V8 keeps its optimised code.
import { createLoop, describeWithStack } from "./loop";

(async () => {
  const fs = require("node:fs");
  const vm = require("node:vm");
  const { isUint8Array } = require("node:util/types");
  const [corePath, worldPath, width, height, isShared] = process.argv.slice(2);

  Error.stackTraceLimit = Number.POSITIVE_INFINITY;

  /** @type {string | undefined} */
  let failure;
  process.on("unhandledRejection", (reason) => {
    failure ??= `unhandled rejection: ${describeWithStack(reason)}`;
  });
  process.on("uncaughtException", (thrown) => {
    failure ??= describeWithStack(thrown);
  });

  // A core has no jobs until it makes a promise, which is of its own realm, or queues one.
  let usesJobs = false;
  require("node:v8").promiseHooks.onInit((promise) => {
    usesJobs ||= !(promise instanceof Promise);
  });
  /** @param {() => void} job */
  function queueMicrotask(job) {
    usesJobs = true;
    globalThis.queueMicrotask(job);
  }

  /** @param {string} path @param {string} filename */
  const compile = (path, filename) => new vm.Script(fs.readFileSync(path, "utf8"), { filename });
  const worldScript = compile(worldPath, "world.js");
  /** @type {import("node:vm").Script | undefined} */
  let coreScript;

  /** The realm has no process, timers or modules, as a watch has none. */
  function newRealm() {
    const globals = vm.createContext(vm.constants?.DONT_CONTEXTIFY);
    vm.runInContext("Error.stackTraceLimit = Infinity", globals); // to reach past a package's frames
    const [json, date] = vm.runInContext("[JSON, Date]", globals);
    const realm = {
      globals,
      json,
      stringify: json.stringify,
      date,
      installWorld: worldScript.runInContext(globals),
    };
    if (isShared) {
      const body = `${fs.readFileSync(corePath, "utf8")}\n;return CaliberCore;`;
      return { ...realm, runCore: vm.compileFunction(body, [], { parsingContext: globals }).bind(globals) };
    }
    const runCore = () => {
      coreScript ??= compile(corePath, "core.js");
      coreScript.runInContext(globals);
      return globals.CaliberCore;
    };
    return { ...realm, runCore };
  }
  /** @type {ReturnType<typeof newRealm> | undefined} */
  let realm;

  /** @type {import("./loop").Shell} */
  const shell = {
    write: (text) => fs.writeFileSync(1, text),
    ascii: (bytes) => Buffer.from(bytes.buffer, 0, bytes.length).toString("latin1"),
    same: (a, b) => isUint8Array(a) && Buffer.compare(a, b) === 0,
    settle: () =>
      new Promise((resolve, reject) => setImmediate(() => (failure ? reject(failure) : resolve()))),
    mayHaveJobs: () => usesJobs,
    setZone(zone) {
      process.env.TZ = zone;
    },
    load(console, world, wrap) {
      if (!realm || !isShared) realm = newRealm();
      Object.assign(realm.globals, { console, queueMicrotask, atob, btoa, DOMException, Date: realm.date });
      realm.json.stringify = wrap?.(realm.stringify) ?? realm.stringify;
      realm.installWorld(...world);
      return realm.runCore();
    },
  };

  // Events arrive in batches, each ended by a NUL.
  let input = "";
  /** @type {ReturnType<typeof createLoop> | undefined} */
  let play;
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const batches = chunk.split("\0"); // a large save comes in hundreds of chunks
    batches[0] = input + batches[0];
    input = batches.pop() ?? "";
    for (const batch of batches) {
      play ??= createLoop(shell, Number(width), Number(height));
      if (!(await play(batch))) process.exit();
      if (batch === "") play = undefined;
    }
  }
})();
