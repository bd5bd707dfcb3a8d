// The phone bundles the project as it is now, and the watch what watch:wire made of it. They must be the same.
const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { withDangerousMod } = require("expo/config-plugins");
const { failure, inputs, readJSON, readText, root, targets } = require("./project");

const SOURCES = "watch/host/sources.json";
const FIX = "run `caliber watch:all`, commit what it changes, and prebuild again";

/** @param {string} name from the root */
const exists = (name) => fs.existsSync(path.resolve(root, name));

/** @param {string} folder from the root */
const entriesOf = (folder) => (exists(folder) ? fs.readdirSync(path.resolve(root, folder)) : []);

/** @param {Uint8Array} bytes */
const sha256 = (bytes) => crypto.createHash("sha256").update(bytes).digest("hex");

/**
 * As Caliber takes text: UTF-8, with no byte order mark and no CRLF.
 * @param {Buffer} bytes
 */
function asText(bytes) {
  if (bytes[0] === 0xfe && bytes.length % 2 === 0) bytes.swap16();
  if (bytes[0] === 0xff) bytes = Buffer.from(bytes.toString("utf16le"));
  const text = bytes.toString("latin1").replace(/^\xEF\xBB\xBF/, "");
  return Buffer.from(text.replaceAll("\r\n", "\n"), "latin1");
}

/**
 * @param {string} name from the root
 * @param {string} recorded the digest of its bytes, or of its text
 * @returns {string[]}
 */
function compare(name, recorded) {
  if (!exists(name)) return [`${name} is gone`];
  const bytes = fs.readFileSync(path.resolve(root, name));
  return sha256(bytes) === recorded || sha256(asText(bytes)) === recorded ? [] : [`${name} has changed`];
}

/** @param {Record<string, string>} digests by path */
const changedFiles = (digests) =>
  Object.entries(digests).flatMap(([name, recorded]) => compare(name, recorded));

/**
 * A package.json can lead an import to another file, while every file stays as it was.
 * @param {Record<string, Record<string, unknown>>} manifests
 */
function changedManifests(manifests) {
  return Object.entries(manifests).flatMap(([name, fields]) => {
    const now = exists(name) ? JSON.parse(readText(name)) : {};
    return Object.keys(fields)
      .filter((field) => JSON.stringify(now[field] ?? null) !== JSON.stringify(fields[field]))
      .map((field) => `"${field}" in ${name} has changed`);
  });
}

/** A new file can take over an import while every old one stays as it was. */
function newModules() {
  const ending = new RegExp(inputs.moduleEnding);
  return Object.entries(inputs.modules).flatMap(([folder, { imports, files }]) =>
    entriesOf(folder)
      .map((entry) => entry.normalize())
      .filter(
        (name) => ending.test(name) && imports.includes(name.replace(ending, "")) && !files.includes(name),
      )
      .map((name) => `${path.posix.join(folder, name)} is new, and the phone may run it`),
  );
}

/**
 * @param {string} folder from the root
 * @param {string} prefix of the names in it
 * @returns {[string, string][]} the name that a scene uses, and the file
 */
function spritesIn(folder, prefix = "") {
  return entriesOf(folder).flatMap((entry) => {
    const file = path.posix.join(folder, entry);
    if (entry !== ".git" && exists(file) && fs.statSync(path.resolve(root, file)).isDirectory())
      return spritesIn(file, `${prefix}${entry}/`);
    return /^[^.].*\.png$/i.test(entry) ? [[(prefix + entry.slice(0, -4)).normalize(), file]] : [];
  });
}

function changedSprites() {
  if (!inputs.sprites) return [];
  const { folder, digests } = inputs.sprites;
  const now = new Map(spritesIn(folder));
  const added = [...now].filter(([name]) => !Object.hasOwn(digests, name));
  return [
    ...Object.entries(digests).flatMap(([name, recorded]) =>
      compare(now.get(name) ?? path.posix.join(folder, `${name}.png`), recorded),
    ),
    ...added.map(([, file]) => `${file} is new`),
  ];
}

/**
 * After a merge or a partial commit, the records can be current and the files that ship old.
 * @param {string} folder from the root
 */
function changedOutput(folder) {
  const ledger = `${folder}/.caliber-files`;
  if (!exists(ledger)) return [`${ledger} is gone`];
  return [...readText(ledger).matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm)].flatMap(([, recorded, name]) =>
    compare(`${folder}/${name}`, recorded),
  );
}

/**
 * @param {{ folder: string } | undefined} target
 * @param {string} starter the one without which its app cannot build
 */
function check(target, starter) {
  if (!exists(SOURCES)) throw failure("the watch has no compiled core", FIX);
  const { files, manifests } = readJSON(SOURCES);
  const stale = new Set([
    ...changedFiles(files),
    ...changedManifests(manifests),
    ...changedFiles(inputs.engine ?? {}),
    ...compare("caliber.toml", inputs.config),
    ...newModules(),
    ...changedSprites(),
    ...["watch/host", "watch/plugin", ...(target ? [target.folder] : [])].flatMap(changedOutput),
  ]);
  if (stale.size > 0) throw failure(["the watch apps are stale:", ...stale].join("\n  "), FIX);
  if (target && !exists(`${target.folder}/${starter}`)) {
    const fix = `restore it, or delete its line in ${target.folder}/.caliber-files and run \`caliber watch:all\``;
    throw failure(`${target.folder}/${starter} is gone, and the app cannot build without it`, fix);
  }
}

/**
 * The check is a mod, so that it stops a prebuild but not `expo start`.
 * @param {import("expo/config-plugins").ExpoConfig} config
 */
function withFreshWiring(config) {
  for (const platform of /** @type {const} */ (["ios", "android"])) {
    config = withDangerousMod(config, [
      platform,
      (mod) => {
        if (platform === "ios") check(targets.watchos, "Info.plist");
        else check(targets.wearos, "build.gradle");
        return mod;
      },
    ]);
  }
  return config;
}

module.exports = { withFreshWiring };
