// Plays the project of dev_page.txtar as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { edit, fitsAnyWindow, pixel, withPreview } from "./browser.mjs";

const [INK, CLEAR] = ["#26322b", "#c9d8b6"];
const SPRITES = `${process.env.CHECKOUT}/examples/pet/assets/sprites`;

await withPreview(play);

async function play(page) {
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  // Without first(), Playwright throws at once if there are still two.
  const seeNoFinding = () => page.locator(".finding").first().waitFor({ state: "detached" });
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const doubleClick = (name) => page.getByRole("button", { name, exact: true }).dblclick();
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
  await see("#log li.haptic", "<b>A</b>");
  await see("#log", '<i>pressed</i> {button: "A", state: {count: 3}}');
  assert.equal(await page.locator("#log b, #log i").count(), 0);
  assert.equal(await page.locator("#log li", { hasText: /line \d+$/ }).count(), 50);
  await see("#save", "count: 3");
  await see("#scene", "selected: 0");

  // The sprites' folder is outside the project, and this image is a link out of that.
  await see("#findings", "no image pet.png");
  copyFileSync(`${SPRITES}/mochi.png`, "../drawn.png");
  symlinkSync("../drawn.png", "../art/pet.png");
  await seeNoFinding();
  const before = await pixel(canvas, 32, 26);
  assert.notEqual(before, CLEAR);
  copyFileSync(`${SPRITES}/ember.png`, "../drawn.png");
  for (let tries = 0; (await pixel(canvas, 32, 26)) === before; tries++) {
    assert.ok(tries < 400, "the old picture stays");
    await page.waitForTimeout(50);
  }

  await fitsAnyWindow(page, "dev", async ({ width, height }) => {
    const face = await page.locator("#face").boundingBox();
    assert.ok(face.width > Math.min(width, height) / 2, `the face is ${face.width} px wide`);
  });

  // The core's clock is in the browser's zone. Keys work straight after a jump.
  await page.locator("#until input").fill("23:30");
  await page.keyboard.press("Enter");
  await see(".menu", "hour 23");
  await page.keyboard.press("b");
  await see("#log li.haptic", "<b>B</b>");
  await doubleClick("+8 hours");
  await click("+1 min");
  await see("#time", /^07:31/);
  await see(".menu", "hour 7");

  edit("rules.ts", '"one"', '"two"');
  await see(".menu", "two 3");

  // A rule's finding does not stop a reload.
  edit("rules.ts", '"two";', '"two"; console.log("sorted", "a".localeCompare("b"));');
  await see("#findings", "locale-call");
  await see("#log", "sorted");
  edit("rules.ts", ' console.log("sorted", "a".localeCompare("b"));', "");
  await seeNoFinding();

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

  // An endless loop is shown at its own line. A card goes with the edit that mends its error.
  edit("core.ts", "// loop", "while (items.length < 9) {\n double(now);\n }");
  await see("#findings", /core\.ts:13:7.*interrupted/);
  edit("core.ts", "while (items.length < 9)", "");
  await seeNoFinding();
  edit("core.ts", "JSON.stringify(state)", "JSON.stringify(stat)");
  await see("#findings", "stat is not defined");
  edit("core.ts", "JSON.stringify(stat)", "JSON.stringify(state)");
  await see("#log", "the old code could not save");
  await seeNoFinding();

  // Other targets run meanwhile.
  execFileSync("caliber", ["watch:check"]);

  await page.keyboard.press("p");
  await see("#state", "paused");
  await doubleClick("Save as scenario");
  await see("#answer", "Saved scenarios/played-1.toml");

  // After this edit the same presses lead elsewhere, so the save asks first.
  edit("rules.ts", "gain = 1", "gain = 2");
  edit("rules.ts", '"four"', '"five"');
  await see(".menu", "five 5");
  assert.equal(await page.locator("#answer").textContent(), "");
  await click("Save as scenario");
  await see("#answer", /nothing was saved.*save\.count: 5 ≠ 10/s);
  assert.ok(!existsSync("scenarios/played-2.toml"));
  await page.keyboard.press("a");
  await see(".menu", "five 7");
  await click("Replay my inputs on this code, and save");
  await see("#answer", "Saved scenarios/played-2.toml");
  await see(".menu", "five 12");
  const frames = Number((await page.locator("#frame").textContent()).replace("frame ", ""));
  const items = await page.locator(".menu li").allTextContents();

  execFileSync("caliber", ["watch:golden"]);
  const golden = JSON.parse(readFileSync("scenarios/played-2.golden.json", "utf8"));
  assert.equal(golden.frames, frames);
  assert.deepEqual(golden.checkpoints.at(-1).scene.menu.items, items);
}
