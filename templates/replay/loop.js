// Runs the player on any JavaScript shell, and gives the core what pxhost gives it on QuickJS.
import { startCore } from "../sdk/lifecycle/checked-core";
import { capture } from "../sdk/lifecycle/errors";
import { logText } from "./log";
import { Player, Saving } from "./player";
import { createTrace } from "./trace";

/**
 * @typedef {[now: () => number, seed: number, isAside: () => boolean]} World the arguments of world.js
 * @typedef {(own: typeof JSON.stringify) => typeof JSON.stringify} Wrap
 *
 * @typedef {object} Host
 * @property {() => Promise<void>} settle runs promise jobs out, as pxhost does after each call
 * @property {() => boolean} mayHaveJobs
 * @property {(zone: string) => void} setZone
 * @property {(console: object, world: World, wrap?: Wrap) => any} load
 *   runs world.js and the core, with JSON.stringify wrapped, and returns the bundle's exports
 *
 * @typedef {Host & import("./trace").Output} Shell
 */

const { stringify } = JSON;

/** Returns the message and stack of anything thrown. A string has any stack in it. @param {unknown} thrown */
export function describeWithStack(thrown) {
  if (typeof thrown === "string") return thrown.slice(0, 8000);
  const { text, frames } = capture(thrown);
  return text + frames;
}

/**
 * Returns a JSON.stringify that, while isOn, calls found where it makes null of a NaN.
 * @param {typeof JSON.stringify} stringify
 * @param {() => boolean} isOn
 * @param {(error: Error) => void} found
 * @returns {typeof JSON.stringify}
 */
function watchingForNaN(stringify, isOn, found) {
  return (/** @type {unknown} */ value, /** @type {any} */ replacer, /** @type {any} */ space) => {
    if (!isOn()) return stringify(value, replacer, space);
    /** @this {unknown} @param {string} key @param {unknown} member */
    function watch(key, member) {
      const result = typeof replacer === "function" ? replacer.call(this, key, member) : member;
      const isKept = key === "" || !Array.isArray(replacer) || Array.isArray(this) || replacer.includes(key);
      if (isKept && Number.isNaN(result))
        found(new TypeError(`NaN reached JSON.stringify, at ${stringify(key)}`));
      return isKept ? result : undefined;
    }
    const text = stringify(value, watch, space);
    return Array.isArray(replacer) ? stringify(value, replacer, space) : text;
  };
}

/**
 * Returns a function that plays a batch of one script's events. An empty batch ends the script.
 * It gives false after an error.
 * @param {Shell} shell @param {number} width @param {number} height
 */
export function createLoop(shell, width, height) {
  const trace = createTrace(shell, width * height);

  /** @param {unknown[]} values */
  function log(...values) {
    const texts = values.flatMap((value) => {
      try {
        return logText(value);
      } catch {
        return []; // a value without a text form is no reason to stop a game
      }
    });
    trace.line("log", texts.join(" ").slice(0, 1024));
  }

  let now = 0;
  let saving = Saving.No;
  /** @type {any} */
  let core;
  /** @type {Wrap | undefined} */
  let wrap;
  /** @type {Error | undefined} */
  let nan;

  const player = new Player({
    ...trace,
    setZone: shell.setZone,
    mayHaveJobs: shell.mayHaveJobs,
    setNow(ms) {
      now = ms;
    },
    load(seed) {
      const console = { log, debug: log, info: log, warn: log, error: log };
      core = shell.load(console, [() => now, seed, () => saving === Saving.Extra], wrap);
    },
    start(saved) {
      const host = { saved, haptic: trace.line.bind(null, "haptic") };
      return startCore(core, host, width * height, wrap?.(stringify) ?? stringify);
    },
    setSaving(kind) {
      saving = kind;
    },
    hour: () => new Date(now).getHours(),
    refuseNaN(onlyInSaves) {
      const isOn = () => !onlyInSaves || saving !== Saving.No;
      // The error is kept for later, since the core could catch it.
      wrap = (own) =>
        watchingForNaN(own, isOn, (error) => {
          nan ??= error;
        });
    },
  });

  return async (/** @type {string} */ batch) => {
    try {
      for (const _ of player.play(batch)) await shell.settle();
      if (nan) throw nan;
      if (batch === "") trace.line("done", "{}");
      return true;
    } catch (thrown) {
      trace.line("error", describeWithStack(nan ?? thrown));
      return false;
    } finally {
      trace.flush();
    }
  };
}
