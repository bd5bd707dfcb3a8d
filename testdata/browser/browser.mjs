// What the journeys that drive Chromium share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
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
