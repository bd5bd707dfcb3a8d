// The phone bundles the TypeScript, and the watch its compiled copy. They must be the same rules.
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { withDangerousMod } = require("expo/config-plugins");
const { failure, readJSON, root } = require("./project");

const RECORD = "watch/host/sources.json";

/**
 * As Caliber takes it: over UTF-8 with no byte order mark and no CRLF.
 * @param {string} file
 */
function digest(file) {
  let bytes = fs.readFileSync(file);
  if (bytes[0] === 0xff) bytes = Buffer.from(bytes.toString("utf16le"));
  const text = bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, "");
  return crypto.createHash("sha256").update(text.replaceAll("\r\n", "\n"), "latin1").digest("hex");
}

function checkCore() {
  const fix = "run `caliber watch:all`, and commit what it changes";
  if (!fs.existsSync(path.join(root, RECORD))) throw failure("the watch has no compiled core", fix);
  const stale = Object.entries(readJSON(RECORD).files).flatMap(([name, recorded]) => {
    const file = path.join(root, name);
    if (!fs.existsSync(file)) return [`\n  ${name} is gone`];
    return digest(file) === recorded ? [] : [`\n  ${name} has changed`];
  });
  if (stale.length > 0) throw failure(`the watch's compiled core is stale:${stale.join("")}`, fix);
}

/**
 * The check is a mod, so that it stops a prebuild but not `expo start`.
 * @param {import("expo/config-plugins").ExpoConfig} config
 */
function withFreshCore(config) {
  for (const platform of /** @type {const} */ (["ios", "android"])) {
    config = withDangerousMod(config, [
      platform,
      (mod) => {
        checkCore();
        return mod;
      },
    ]);
  }
  return config;
}

module.exports = { withFreshCore };
