import assert from "node:assert/strict";
import { test } from "node:test";
import { mulberry32 } from "watch/sdk";
import { type App, createApp } from "watch/sdk/lifecycle";
import { startCore } from "watch/sdk/lifecycle/checked-core";
import { Lifecycle } from "watch/sdk/lifecycle/lifecycle";
import { wait } from "./wait";

/** A folder whose power can be cut after any number of changes. A write that is cut leaves half a file. */
function disk(files = new Map()) {
  const folder = {
    files,
    changesLeft: Number.POSITIVE_INFINITY,
    read: (name) => files.get(name) ?? null,
    write(name, text) {
      if (folder.changesLeft === 0) files.set(name, text.slice(0, text.length >> 1));
      if (folder.changesLeft-- > 0) files.set(name, text);
    },
    rename(from, to) {
      if (folder.changesLeft-- > 0 && files.has(from)) files.set(to, files.get(from)).delete(from);
    },
    remove: (name) => folder.changesLeft-- > 0 && files.delete(name),
  };
  return folder;
}

/** Its save is a bare number, so that half of one reads as another. */
const counter = (host) => {
  let count = Number(host.saved);
  return { tick() {}, press: () => (count += 1001), save: () => `${count}`, scene: () => ({ count }) };
};

function watch(folder = disk(), createCore = counter) {
  const w = { uptime: 0, offset: 0, wakes: 0, savedAt: [], messages: [], scene: null };
  const start = (saved) => {
    const core = startCore({ createCore }, { saved, haptic() {} }, 1);
    return { ...core, save: () => w.savedAt.push(w.uptime) && core.save() };
  };
  w.app = new Lifecycle({
    folder,
    start,
    now: () => w.uptime + w.offset,
    uptime: () => w.uptime,
    afterJobs: (next) => next(),
    showFrame: (_, scene) => Object.assign(w, { scene: JSON.parse(scene) }),
    showMessage: (text) => w.messages.push(text),
    showsMenu: true,
    showSaving() {},
    report() {},
  });
  w.wait = (ms) => wait(w, ms);
  w.app.resume();
  w.wait(0);
  return w;
}

test("it saves within a second of an input, every 5 s under input, and every 30 s while ticking", () => {
  const w = watch();
  w.app.press("A");
  w.wait(1000);
  assert.deepEqual(w.savedAt.splice(0), [800]);

  for (let i = 0; i < 100; i++, w.wait(110)) w.app.press("A");
  w.wait(1000);
  assert.deepEqual(w.savedAt.splice(0), [6000, 11_060, 12_690]);

  w.offset = -3_600_000; // the schedule does not follow the wall clock
  w.wait(95_000);
  assert.deepEqual(
    w.savedAt.map((ms) => Math.round((ms - 12_690) / 1000)),
    [30, 60, 90],
  );
});

test("a paused or stopped core arms no timer, and an unchanged save is not written", () => {
  const folder = disk();
  const w = watch(folder);
  w.app.pause();
  assert.equal(w.app.nextWake(), null);
  folder.changesLeft = 1000;
  w.app.resume();
  w.wait(100_000);
  assert.deepEqual([w.savedAt.length, folder.changesLeft], [4, 1000]);

  const broken = watch(disk(), () => assert.fail("no"));
  broken.wait(1e6);
  assert.deepEqual([broken.wakes, broken.app.nextWake(), broken.messages.length], [1, null, 1]);
});

test("dtMs is a frame at first, and then follows the wall clock within 0 to 100", () => {
  const dts = [];
  const w = watch(disk(), (host) => ({ ...counter(host), tick: (_, dt) => dts.push(dt) }));
  for (const jump of [0, -10, -1e6, 1e6]) {
    w.offset += jump;
    w.wait(33);
  }
  assert.deepEqual(dts, [33, 33, 23, 0, 100]);
});

test("wherever the power is cut, again and again, the last save or the one being written comes back", () => {
  const random = mulberry32(1);
  for (let life = 0; life < 300; life++) {
    const { files } = disk();
    let [written, unfinished] = [0, 0];
    for (let launch = 0; launch < 20; launch++) {
      const folder = Object.assign(disk(files), { changesLeft: Math.floor(random() * 20) });
      const w = watch(folder);
      assert.deepEqual(w.messages, []);
      assert.ok([written, unfinished].includes(w.scene.count), `${w.scene.count} after ${written}`);
      written = unfinished = w.scene.count;
      while (folder.changesLeft > 0) {
        w.app.press("A");
        w.app.pause();
        w.app.resume();
        unfinished = written + 1001;
        if (folder.changesLeft >= 0) written = unfinished;
      }
    }
    assert.ok(![...files.keys()].some((name) => name.includes("unreadable")));
  }
});

test("a truncated save that the core would accept gives way to the previous write", () => {
  const folder = disk();
  const w = watch(folder);
  for (const _ of "ab") w.app.press("A") ?? w.wait(1000);
  folder.files.set("core.save", "20");
  assert.equal(watch(folder).scene.count, 1001);
  assert.ok([...folder.files.values()].includes("20"));
});

test("an empty save whose length is lost too does not start the game afresh", () => {
  for (const length of ["", undefined]) {
    const folder = disk();
    const w = watch(folder);
    for (const _ of "ab") w.app.press("A") ?? w.wait(1000);
    folder.files.set("core.save", "").set("core.save.length", length);
    assert.equal(watch(folder).scene.count, 1001);
  }
});

test("a save that loads and then fails does not replace the last that worked", () => {
  const folder = disk(new Map([["core.save", "1"]]));
  const picky = (host) => ({ ...counter(host), tick: () => assert.equal(host.saved, "1") });
  watch(folder, picky);
  folder.files.set("core.save", "2");
  assert.equal(watch(folder, picky).messages.length, 1);
  assert.equal(folder.read("core.save.loaded"), "1");
});

test("the phone gets the same lifecycle, with the core's jobs run before each frame is read", async () => {
  const folder = disk(new Map([["core.save", "5"]]));
  const createCore = (host) => {
    const core = counter(host);
    let late = false;
    const tick = () => queueMicrotask(() => (late = true));
    return { ...core, tick, scene: () => ({ ...core.scene(), late, sprites: [{ x: 1.5, y: 0.4 }] }) };
  };
  let app: App;
  const frame = await new Promise((onFrame, onMessage) => {
    app = createApp({ createCore, width: 1, height: 1, folder, haptic() {}, onFrame, onMessage });
    app.resume();
    app.press("A");
  });
  app.pause();
  assert.deepEqual(frame, { layers: [], scene: { count: 1006, late: true, sprites: [{ x: 2, y: 0 }] } });
  assert.equal(folder.read("core.save"), "1006");
});
