// Runs the player on any JavaScript shell, and gives the core what pxhost gives it on QuickJS.
import { startCore } from "../sdk/lifecycle/checked-core";
import { capture } from "../sdk/lifecycle/errors";
import { logText } from "./log";
import { isIn, watchingForLoss } from "./lossy";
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
  let stringifyScene = stringify;
  /** It is kept for later, since the core could catch it. @type {Error | undefined} */
  let refusal;
  /** A store may make its text in a call, for save() to return later. @type {import("./lossy").Loss[]} */
  let recentLosses = [];

  const player = new Player({
    ...trace,
    line(kind, text) {
      if (kind === "save") refusal ??= recentLosses.find((loss) => isIn(text, loss))?.error;
      trace.line(kind, text);
    },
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
      return startCore(core, host, width * height, stringifyScene);
    },
    setSaving(kind) {
      saving = kind;
    },
    hour: () => new Date(now).getHours(),
    refuseNaN(onlyInSaves) {
      wrap = (own) =>
        watchingForLoss(own, (loss) => {
          if (saving !== Saving.No || (loss.isOfNaN && !onlyInSaves)) refusal ??= loss.error;
          // Any save may hold a bare null or {}.
          else if (loss.text.length > "null".length) recentLosses = [loss, ...recentLosses.slice(0, 15)];
        });
      stringifyScene = onlyInSaves ? stringify : wrap(stringify);
    },
  });

  return async (/** @type {string} */ batch) => {
    try {
      for (const _ of player.play(batch)) await shell.settle();
      if (refusal) throw refusal;
      if (batch === "") trace.line("done", "{}");
      return true;
    } catch (thrown) {
      trace.line("error", describeWithStack(refusal ?? thrown));
      return false;
    } finally {
      trace.flush();
    }
  };
}
