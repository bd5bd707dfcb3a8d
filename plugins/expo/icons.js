// Makes the watch apps' icons from the Expo config's, in ios/ and android/. The starters stay as they are.
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { WarningAggregator } = require("expo/config-plugins");
const { sha256 } = require("./fresh");
const { readText, root } = require("./project");

/**
 * @typedef {import("expo/config-plugins").ModConfig<unknown>} Mod
 * @typedef {import("./project").WearOS} Target
 */

/** Under ios/ and android/, these hold nothing but the icons. */
const CATALOG = "CaliberIcon.xcassets";
const RES = "caliber-icon";
const ICON_SET = "CaliberIcon";

/** @param {Target} target */
function hasPlaceholder({ folder, placeholder: { file, digest, namedIn, name } }) {
  const [icon, referrer] = [file, namedIn].map((entry) => path.join(root, folder, entry));
  if (!fs.existsSync(icon) || !fs.existsSync(referrer) || !readText(referrer).includes(name)) return false;
  // A checkout on Windows changes the line endings of a text.
  const content = icon.endsWith(".png") ? fs.readFileSync(icon) : readText(icon).replaceAll("\r\n", "\n");
  return sha256(Buffer.from(content)) === digest;
}

/**
 * Returns the image to make an icon from, unless the app has one of its own.
 * @param {Target | undefined} target
 * @param {"ios" | "android"} platform
 * @param {(string | undefined)[]} candidates
 */
function sourceFor(target, platform, candidates) {
  if (!target || !hasPlaceholder(target)) return undefined;
  // A .icon is a folder for Apple's Icon Composer, and no image.
  const source = candidates.find((name) => name && path.extname(name) !== ".icon");
  if (!source) {
    const file = `${target.folder}/${target.placeholder.file}`;
    const text = `the watch app still has Caliber's placeholder icon; set icon in the Expo config, or replace ${file}`;
    WarningAggregator.addWarningForPlatform(platform, "icon", text);
  }
  return source;
}

/**
 * Resizes with the package that makes the phone's icons, found by way of those that depend on it.
 * @param {Mod} mod
 * @param {string} source
 * @param {number} size
 * @param {object} options
 * @returns {Promise<Buffer>}
 */
async function resize({ modRequest: { projectRoot } }, source, size, options) {
  const expo = createRequire(require.resolve("expo/config-plugins"));
  const { generateImageAsync } = createRequire(expo.resolve("@expo/cli/package.json"))("@expo/image-utils");
  const src = /^https?:/.test(source) ? source : path.resolve(projectRoot, source);
  const image = {
    src,
    width: size,
    height: size,
    resizeMode: "cover",
    backgroundColor: "#ffffff",
    ...options,
  };
  return (await generateImageAsync({ projectRoot, cacheType: "caliber-icon" }, image)).source;
}

/**
 * @param {string} dir
 * @param {Record<string, string | Buffer>} files all that it is to hold
 */
function replaceFolder(dir, files) {
  fs.rmSync(dir, { recursive: true, force: true });
  for (const [name, data] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), data);
  }
}

/**
 * The App Store takes one image, 1024 pixels wide and opaque.
 * @param {Mod} mod
 * @param {Target | undefined} watch
 */
async function writeWatchOSIcon(mod, watch) {
  const dir = path.join(mod.modRequest.projectRoot, "ios", CATALOG);
  const own = mod.ios?.icon;
  const source = sourceFor(
    watch,
    "ios",
    typeof own === "object" ? [own.light, mod.icon, own.dark] : [own, mod.icon],
  );
  if (!source) return replaceFolder(dir, {});
  const info = { author: "caliber", version: 1 };
  const images = [{ filename: "icon.png", idiom: "universal", platform: "watchos", size: "1024x1024" }];
  replaceFolder(dir, {
    "Contents.json": JSON.stringify({ info }, null, 2),
    [`${ICON_SET}.appiconset/Contents.json`]: JSON.stringify({ images, info }, null, 2),
    [`${ICON_SET}.appiconset/icon.png`]: await resize(mod, source, 1024, { removeTransparency: true }),
  });
}

/**
 * The launcher and the splash screen both show a circle of 48 dp. The XML takes the placeholder's name.
 * @param {Mod} mod
 * @param {Target | undefined} wear
 */
async function writeWearOSIcon(mod, wear) {
  const dir = path.join(mod.modRequest.projectRoot, "android", RES);
  const { icon, adaptiveIcon } = mod.android ?? {};
  const source = sourceFor(wear, "android", [icon, mod.icon, adaptiveIcon?.foregroundImage]);
  if (!source) return replaceFolder(dir, {});
  const backgroundColor = adaptiveIcon?.backgroundColor ?? "#ffffff";
  replaceFolder(dir, {
    "drawable/ic_launcher.xml":
      '<bitmap xmlns:android="http://schemas.android.com/apk/res/android" android:src="@mipmap/caliber_icon" />\n',
    "mipmap-xxxhdpi/caliber_icon.png": await resize(mod, source, 192, { backgroundColor, borderRadius: 96 }),
  });
}

module.exports = { CATALOG, ICON_SET, RES, writeWatchOSIcon, writeWearOSIcon };
