// What the journeys that drive Chromium share.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** Runs body with a page, and fails on a script error, a dialog or a request for anything else. */
export async function withPage(url, body) {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    chromiumSandbox: process.getuid() !== 0,
    args: [
      "--headless",
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 }, timezoneId: "Asia/Seoul" });
    const faults = [];
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await page.goto(url);
    await body(page).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}

/** Returns the colour of a canvas's pixel, as in "#26322b". */
export function pixel(canvas, x, y) {
  return canvas.evaluate(
    (element, at) => {
      const [red, green, blue] = element.getContext("2d").getImageData(...at, 1, 1).data;
      return `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`;
    },
    [x, y],
  );
}

/** Runs body with the page of watch:dev, which must then end cleanly. */
export async function withPreview(body) {
  const server = spawn("caliber", ["watch:dev", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const [line] = await once(createInterface(server.stdout), "line");
    await withPage(JSON.parse(line).url, body);
  } finally {
    server.kill("SIGINT");
  }
  assert.deepEqual(await ended, [0, null]);
}

/** Replaces the file in one step, since watch:dev would load one that stayed empty for a moment. */
export function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(from), from);
  writeFileSync(".edited", text.replace(from, to));
  renameSync(".edited", file);
}

/**
 * Fails unless the page fits a phone, a laptop and a large window. Calls each at every size.
 * With CALIBER_TEST_SCREENSHOTS set to a folder, it leaves pictures there.
 */
export async function fitsAnyWindow(page, name, each = async () => {}) {
  const folder = process.env.CALIBER_TEST_SCREENSHOTS;
  for (const size of [
    { width: 360, height: 640 },
    { width: 2200, height: 1300 },
    { width: 1200, height: 720 },
  ]) {
    await page.setViewportSize(size);
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      size.width,
      `${name} overflows`,
    );
    await each(size);
    if (folder) await page.screenshot({ path: `${folder}/${name}-${size.width}.png`, fullPage: true });
  }
}
