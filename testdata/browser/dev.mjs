// Plays the project of dev_page.txtar as a user would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pixel, withPage } from "./browser.mjs";

const [INK, CLEAR] = ["#26322b", "#c9d8b6"];

function edit(file, from, to) {
  const text = readFileSync(file, "utf8");
  assert.ok(text.includes(from), from);
  writeFileSync(file, text.replace(from, to));
}

const server = spawn("caliber", ["watch:dev", "--json"], { stdio: ["ignore", "pipe", "inherit"] });
const ended = once(server, "exit");
try {
  const [line] = await once(createInterface(server.stdout), "line");
  await withPage(JSON.parse(line).url, play);
} finally {
  server.kill("SIGINT");
}
assert.deepEqual(await ended, [0, null]);

async function play(page) {
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const canvas = page.locator("#face canvas");

  // The project starts with a fault, which is mended in a file that no finding names.
  await see("#findings", /No matching export.*"gain"/);
  edit("rules.ts", "const gain", "export const gain");
  await see("#state", "running");
  await see(".menu", "one 0");

  await click("A");
  await page.keyboard.press("a");
  await page.keyboard.press("ArrowLeft");
  await see(".menu", "one 3");
  assert.deepEqual([await pixel(canvas, 3, 0), await pixel(canvas, 2, 0)], [INK, CLEAR]);
  await see("#log .haptic", "<b>A</b>");
  await see("#log", "<i>pressed</i>");
  assert.equal(await page.locator("#log b, #log i").count(), 0);

  await see("#findings", "no image pet.png");
  copyFileSync(`${process.env.CHECKOUT}/examples/pet/assets/sprites/mochi.png`, "assets/sprites/pet.png");
  await page.locator(".finding").waitFor({ state: "detached" });
  assert.notEqual(await pixel(canvas, 32, 26), CLEAR);

  // The core's clock is in the browser's zone.
  await page.locator("#until input").fill("23:30");
  await click("Jump to");
  await see(".menu", "hour 23");
  await click("+8 hours");
  await see(".menu", "hour 7");
  await see("#time", /^07:30/);

  edit("rules.ts", '"one"', '"two"');
  await see(".menu", "two 3");

  // A rule's finding does not stop a reload.
  edit("rules.ts", '"two";', '"two"; console.log("sorted", "a".localeCompare("b"));');
  await see("#findings", "locale-call");
  await see("#log", "sorted");
  edit("rules.ts", ' console.log("sorted", "a".localeCompare("b"));', "");
  await page.locator(".finding").waitFor({ state: "detached" });

  // A build that fails leaves the last core playing, and a core that throws keeps its state.
  edit("rules.ts", '"two"', '"two" +;');
  await see("#findings", "rules.ts:2");
  await page.keyboard.press("a");
  await see(".menu", "two 4");
  edit("rules.ts", '"two" +;', '"three"');
  await see(".menu", "three 4");
  await page.keyboard.press("a");
  await page.keyboard.press("c");
  await see("#state", "stopped by an error");
  await see("#findings", /core\.ts:\d+.*Error: <b>no C<\/b>/);
  edit("rules.ts", '"three"', '"four"');
  await see(".menu", "four 5");

  // Other targets run meanwhile.
  execFileSync("caliber", ["watch:check"]);

  await page.keyboard.press("p");
  await see("#state", "paused");
  await click("Save as scenario");
  await see("#answer", "Saved scenarios/played-1.toml");

  // After this edit the same presses lead elsewhere, so the save asks first.
  edit("rules.ts", "gain = 1", "gain = 2");
  edit("rules.ts", '"four"', '"five"');
  await see(".menu", "five 5");
  assert.equal(await page.locator("#answer").textContent(), "");
  await click("Save as scenario");
  await see("#answer", /nothing was saved.*save\.count: 5 ≠ 10/s);
  await click("Replay my inputs on this code, and save");
  await see("#answer", "Saved scenarios/played-2.toml");
  await see(".menu", "five 10");
  const frames = Number((await page.locator("#frame").textContent()).replace("frame ", ""));
  const items = await page.locator(".menu li").allTextContents();

  execFileSync("caliber", ["watch:golden"]);
  const golden = JSON.parse(readFileSync("scenarios/played-2.golden.json", "utf8"));
  assert.equal(golden.frames, frames);
  assert.deepEqual(golden.checkpoints.at(-1).scene.menu.items, items);
}
