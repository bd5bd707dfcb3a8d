// What watch:wire recorded of the Caliber project around this folder.
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {{ name?: string, id?: string, version?: string, build?: number }} App
 *   What caliber.toml sets.
 * @typedef {object} Settings
 * @property {Record<string, string>} fixed replace what anyone else set
 * @property {Record<string, string>} defaults give way to it
 * @property {Record<string, string[]>} lists are appended to it, once
 * @typedef {{ folder: string, app: App, sources: string[], settings: Settings }} WatchOS
 * @typedef {{ folder: string }} WearOS
 */

/** The folder of caliber.toml. In a monorepo it need not be the Expo app's. */
const root = fs.realpathSync(path.join(__dirname, "..", ".."));

/** @param {string} name */
function readJSON(name) {
  return JSON.parse(new TextDecoder().decode(fs.readFileSync(path.join(root, name))));
}

/** @type {{ watchos?: WatchOS, wearos?: WearOS }} */
const targets = readJSON("watch/plugin/wiring.json").targets;

/**
 * The way to the root from a native project, which holds on any machine.
 * @param {string} appRoot
 * @param {"ios" | "android"} platform
 */
function rootFrom(appRoot, platform) {
  return path.relative(path.join(fs.realpathSync(appRoot), platform), root).replaceAll(path.sep, "/");
}

/**
 * @param {string} problem
 * @param {string} fix
 */
function failure(problem, fix) {
  return new Error(`Caliber: ${problem}\n  fix: ${fix}`);
}

module.exports = { failure, readJSON, root, rootFrom, targets };
