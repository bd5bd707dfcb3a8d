import assert from "node:assert/strict";
import { test } from "node:test";
import { mulberry32 } from "watch/sdk";
import { createTypedApp } from "watch/sdk/lifecycle";
import { startCore } from "watch/sdk/lifecycle/checked-core";
import { Lifecycle } from "watch/sdk/lifecycle/lifecycle";
import { withApi } from "watch/sdk/lifecycle/typed-core";
import { Crossing } from "watch/sdk/lifecycle/values";
import { wait } from "./wait";

const number = { kind: "number" };
const api = {
  calls: [
    { name: "add", params: [{ name: "n", type: number }], result: number },
    { name: "ringAt", params: [{ name: "ms", type: { ...number, absent: "null" } }] },
    { name: "maybe", params: [], result: { ...number, absent: "undefined" } },
  ],
  effects: [{ name: "added", params: [{ name: "total", type: number }] }],
  scene: number,
  types: [],
};

const limit = () => Object.assign(new Error("interrupted"), { hitLimit: true });

function createCore(host) {
  let total = Number(host.saved);
  let ringAt = null;
  return {
    add(n) {
      total += n;
      host.added(total);
      if (n < 0) throw new Error("negative");
      return n === 13 ? Number.NaN : total;
    },
    ringAt: (ms) => (ringAt = ms),
    maybe() {},
    tick(nowMs) {
      host.haptic(`tick ${nowMs}`);
      if (ringAt > 0 && nowMs >= ringAt) ringAt = null;
    },
    wakeAt: () => ringAt,
    scene: () => total,
    save: () => `${total}`,
  };
}

function folderOf(files, log) {
  return {
    read: (name) => files.get(name) ?? null,
    write: (name, text) => files.set(name, text),
    rename(from, to) {
      if (files.has(from)) files.set(to, files.get(from)).delete(from);
      if (to === "core.save") log.push(`saved ${files.get(to)}`);
    },
    remove: (name) => files.delete(name),
  };
}

function watch(exports = { createCore }, of = api) {
  const w = { uptime: 0, wakes: 0, log: [], files: new Map(), fail: {} };
  w.app = new Lifecycle({
    folder: folderOf(w.files, w.log),
    start(saved) {
      const core = startCore(withApi(exports, of), { saved, haptic: (name) => w.log.push(name) }, 1);
      // As pxhost does when a limit is passed.
      const limited = (name) => (a, b) => {
        core[name](a, b);
        if (w.fail[name]-- > 0) throw limit();
      };
      return { ...core, call: limited("call"), tick: limited("tick") };
    },
    now: () => w.uptime,
    uptime: () => w.uptime,
    afterJobs: (next) => next(),
    showFrame() {},
    showSaving() {},
    showScene: (json) => w.log.push(`scene ${json}`),
    showMessage: (text) => w.log.push(`message ${text}`),
    effect: (name, json) => w.log.push(name + json),
    report() {},
  });
  w.call = (name, ...args) =>
    w.app.call(name, JSON.stringify(args), (outcome, text) =>
      w.log.push(`${["returned", "threw", "failed"][outcome]} ${text}`),
    );
  w.wait = (ms) => wait(w, ms);
  w.expect = (...lines) => assert.deepEqual(w.log.splice(0), lines);
  return w;
}

function running(exports, of) {
  const w = watch(exports, of);
  w.app.resume();
  w.wait(0);
  w.log.length = w.wakes = 0;
  return w;
}

const DAY = 86_400_000;

test("a core that sleeps is woken only to save an input, and when it asked", () => {
  const w = running();
  assert.equal(w.app.nextWake(), null);
  w.call("ringAt", 5_000_000);
  w.wait(DAY);
  w.expect("returned null", "tick 5000000");
  assert.equal(w.wakes, 3);
  assert.equal(w.app.nextWake(), null);
});

test("a core with no tick, and a library, arm no timer", () => {
  const w = running({ createCore: (host) => ({ ...createCore(host), tick: undefined, wakeAt: undefined }) });
  assert.equal(w.app.nextWake(), null);
  w.call("add", 1);
  w.wait(DAY);
  assert.equal(w.wakes, 1);

  const library = running(
    { add: (n) => n + 1 },
    { library: true, calls: [api.calls[0]], effects: [], types: [] },
  );
  library.call("add", 1);
  assert.equal(library.app.nextWake(), null);
  library.app.pause();
  library.expect("returned 2");
  assert.equal(library.files.size, 0);
});

test("it ticks on starting and resuming, at most once a frame, and never while paused", () => {
  const w = watch();
  w.app.resume();
  w.expect("scene 0", "tick 0");
  w.call("ringAt", -1);
  w.wait(100);
  w.expect("returned null", "saved 0", "tick 33", "tick 66", "tick 99");
  w.app.pause();
  assert.equal(w.app.nextWake(), null);
  w.wait(900);
  w.app.resume();
  w.expect("tick 1000");
});

test("effects come first, then the scene, and a paused call is saved before either", () => {
  const w = running();
  w.call("add", 2);
  w.expect("added[2]", "scene 2", "returned 2");
  w.app.pause();
  w.call("add", 3);
  w.expect("saved 2", "saved 5", "added[5]", "scene 5", "returned 5");

  const unstarted = watch();
  unstarted.call("add", 1);
  unstarted.expect("scene 0", "tick 0", "saved 0", "saved 1", "added[1]", "scene 1", "returned 1");
});

test("a call that throws, or breaks its type, keeps its changes and effects", () => {
  const w = running();
  w.call("add", -1);
  w.expect("added[-1]", "scene -1", "threw Error: negative");
  w.call("add", 13);
  w.expect(
    "added[12]",
    "scene 12",
    "threw ApiError: the result of add() must be a finite number, but is NaN",
  );
});

test("a limit restarts the core from its last save, and drops the call's effects", () => {
  const w = running();
  w.call("add", 2);
  w.wait(1000);
  w.log.length = 0;
  w.fail.call = 1;
  w.call("add", 5);
  w.expect("scene 2", "tick 1000", "failed Error: interrupted");
  w.call("add", 1);
  w.expect("added[3]", "scene 3", "returned 3");
});

test("a core that passes a limit on every tick is restarted once, and then again by a call", () => {
  const w = running();
  w.call("ringAt", 2000);
  w.fail.tick = 2;
  w.wait(DAY);
  w.expect("returned null", "tick 2000", "scene 0", "tick 2000", "message Error: interrupted");
  assert.equal(w.app.nextWake(), null);
  w.call("add", 1);
  assert.equal(w.log.at(-1), "returned 1");
});

test("on a phone, a call made from an effect is queued, and a faulty effect holds nothing up", async (t) => {
  t.mock.method(console, "warn", () => {});
  const log = [];
  let second = null;
  const app = createTypedApp({
    core: { createCore },
    api,
    folder: folderOf(new Map(), []),
    effects: {
      added(total) {
        log.push(`added ${total}`);
        second ??= app.calls.add(10);
        throw new Error("a fault of the app's");
      },
    },
    onScene: (scene) => log.push(`scene ${scene}`),
    onMessage: assert.fail,
  });
  app.resume();
  log.push(await app.calls.add(1), await second);
  assert.deepEqual(log, ["scene 0", "added 1", "scene 1", "added 11", "scene 11", 1, 11]);
  assert.equal(await app.calls.maybe(), undefined);
  await assert.rejects(app.calls.add(-1), /negative/);
  await assert.rejects(app.calls.add(Number.NaN), /in add\(\), n must be a finite number, but is NaN/);
  app.pause();
});

function phone(core, files = new Map(), write = (name, text) => files.set(name, text)) {
  const folder = { ...folderOf(files, []), write };
  return createTypedApp({
    core: { createCore: core },
    api,
    folder,
    effects: {},
    onScene() {},
    onMessage() {},
  });
}

test("on a phone, a pause in the middle of a call saves what the call leaves", async () => {
  const files = new Map();
  const app = phone((host) => {
    const core = createCore(host);
    return { ...core, add: async (n) => core.add(await n) };
  }, files);
  app.resume();
  await app.calls.add(0);
  await new Promise((resolve) => setTimeout(resolve, 5));
  const call = app.calls.add(1);
  app.pause();
  await call;
  assert.equal(files.get("core.save"), "1");
});

test("a paused call says so if it cannot be saved", async (t) => {
  t.mock.method(console, "warn", () => {});
  await assert.rejects(phone(createCore, new Map(), assert.fail).calls.add(1), /cannot be saved/);
});

test("what a core with no tick sets up on starting is saved", () => {
  const w = running({ createCore: (host) => ({ ...createCore(host), tick: undefined, wakeAt: undefined }) });
  assert.equal(w.files.get("core.save"), "0");
});

test("with no menu on screen, a press never gives a save up", () => {
  const w = running({ createCore: (host) => ({ ...createCore(host), press() {} }) });
  w.call("add", 42);
  w.wait(1000);
  w.call("ringAt", 2000);
  w.fail.tick = 2;
  w.wait(10_000);
  for (const button of "AAABAB") w.app.press(button);
  w.wait(1000);
  assert.equal(w.files.get("core.save"), "42");
});

test("a property that is always null, and a short tuple, arrive as the core would write them", () => {
  const pair = {
    name: "Pair",
    kind: "tuple",
    fields: [{ type: number }, { type: { ...number, absent: "undefined" } }],
  };
  const done = {
    name: "Done",
    kind: "object",
    nulls: ["error"],
    fields: [{ name: "at", type: { kind: "named", name: "Pair" } }],
  };
  const inward = new Crossing({ types: [pair, done] }, "in");
  for (const given of [{ at: [1] }, { at: [1, null], error: null }]) {
    assert.deepEqual(inward.value("x", { kind: "named", name: "Done" }, given), { at: [1], error: null });
  }
});

const tree = { kind: "named", name: "Tree" };
const trees = {
  ...api,
  types: [
    {
      name: "Tree",
      kind: "object",
      fields: [
        { name: "constructor", type: { kind: "string", absent: "undefined" } },
        { name: "size", type: { kind: "int", absent: "null" } },
        { name: "named", type: { kind: "record", of: tree } },
      ],
    },
  ],
};

test("a value crosses out and in unchanged, and a wrong one is named by its path", () => {
  const random = mulberry32(1);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const grow = (depth) => ({
    ...pick({}, { constructor: pick("", "한글 🙂", "\0\n") }),
    size: pick(null, 0, -7, 2 ** 53 - 1),
    named: Object.fromEntries(
      Array.from({ length: depth }, () => [pick("b", "a", "__proto__", "1", ""), grow(depth - 1)]),
    ),
  });
  const [outward, inward] = [new Crossing(trees, "out"), new Crossing(trees, "in")];
  for (let i = 0; i < 200; i++) {
    const value = grow(3);
    assert.deepEqual(
      inward.value("x", tree, JSON.parse(JSON.stringify(outward.value("x", tree, value)))),
      value,
    );
  }

  const leaf = { size: 1, named: {} };
  const cycle = { size: 1, named: {} };
  cycle.named.self = cycle;
  for (const [crossing, value, message] of [
    [
      outward,
      { size: 1, named: { "a b": { ...leaf, size: 2 ** 53 } } },
      'x.named["a b"].size must be a whole, safe number, but is 9007199254740992',
    ],
    [outward, { named: {} }, "x.size must be null or a value, but is undefined"],
    [outward, { ...leaf, constructor: null }, "x.constructor must be undefined or a value, but is null"],
    [
      outward,
      { ...leaf, constructor: "\ud83d" },
      "x.constructor must be a string, but is text with half a surrogate pair",
    ],
    [outward, { ...leaf, named: new Map() }, "x.named must be a plain object, but is a Map"],
    [
      outward,
      { size: 1, named: { 한: leaf, 글: leaf, ["한".normalize("NFD")]: leaf } },
      /^x.named has two spellings of the key/,
    ],
    [outward, cycle, "x.named.self.named is nested over 64 deep, or holds itself"],
    [inward, { ...leaf, sise: 1 }, 'x has the property "sise", which its type lacks'],
  ]) {
    assert.throws(() => crossing.value("x", tree, value), { message });
  }
});
