import { byId, count, el } from "../report/dom.js";
import { findingCard } from "../report/findings.js";
import { lcd, spritesOf } from "../report/lcd.js";

/**
 * @typedef {import("../report/findings.js").Finding} Finding
 * @typedef {object} Status
 * @property {string} project
 * @property {number} width
 * @property {number} height
 * @property {string} zone
 * @property {number} builds
 * @property {number} reloads
 * @property {boolean} stale
 * @property {boolean} paused
 * @property {boolean} crashed
 * @property {Finding[] | null} findings
 */

const KEPT_LINES = 200;
/** @type {Record<string, string>} */
const KEYS = { a: "A", b: "B", c: "C", arrowleft: "A", arrowdown: "B", arrowright: "C" };

/** @type {Status | undefined} */
let watch;
/** @type {import("../report/lcd.js").Picture | undefined} */
let picture;
/** @type {EventSource | undefined} */
let events;
/** @type {Map<string, HTMLImageElement>} */
const images = new Map();
let shownFindings = "";
let sending = Promise.resolve();

// Showing

/**
 * An edited sprite replaces the old one only when it has loaded, so nothing flickers.
 * @param {string} name
 */
function loadImage(name) {
  const image = new Image();
  image.onload = image.onerror = () => {
    images.set(name, image);
    draw();
  };
  const path = name.split("/").map(encodeURIComponent).join("/");
  image.src = `/sprites/${path}.png?build=${watch?.builds}`;
  return image;
}

/** @param {string} name */
function imageOf(name) {
  if (!images.has(name)) images.set(name, loadImage(name));
  return images.get(name) ?? null;
}

function draw() {
  if (!watch) return;
  if (picture) byId("face").replaceChildren(lcd({ ...watch, image: imageOf }, picture));
  const findings = [...(watch.findings ?? []), ...findingsInPicture()];
  // Redrawing them at every frame would undo a selection.
  if (JSON.stringify(findings) !== shownFindings)
    byId("findings").replaceChildren(...findings.map(findingCard));
  shownFindings = JSON.stringify(findings);
}

/** @returns {Generator<Finding>} */
function* findingsInPicture() {
  if (picture?.layers?.some((rows) => rows.some((row) => row.includes("?")))) {
    yield {
      name: "unknown-colour",
      message: "the core painted a colour that the palette lacks, shown in pink; a replay fails on it",
      fix: "add the colour to the palette, or paint with one that is in it",
    };
  }
  for (const name of new Set(spritesOf(picture?.scene).map((sprite) => sprite.image))) {
    const image = images.get(name);
    if (image?.complete && image.naturalWidth === 0) {
      yield { severity: "warning", name: "sprite", message: `the sprites' folder has no image ${name}.png` };
    }
  }
}

/**
 * @param {string} text
 * @param {"passed" | "warning" | "error"} level
 */
function showState(text, level) {
  Object.assign(byId("state"), { textContent: text, className: `badge ${level}` });
  document.body.classList.toggle("idle", level === "error");
}

/** @param {Status} next */
function onStatus(next) {
  const rebuilt = next.builds !== watch?.builds;
  // What was said of the old code is no longer so.
  if (watch && next.reloads !== watch.reloads) byId("answer").replaceChildren();
  watch = next;
  if (rebuilt) for (const name of images.keys()) loadImage(name);
  byId("project").textContent = next.project || "watch:dev";
  document.title = `${next.project} · watch:dev`;
  byId("reloads").textContent = `on QuickJS · ${count(next.reloads, "reload")}`;
  byId("pause").textContent = next.paused ? "Resume" : "Pause";
  if (next.crashed) showState("stopped by an error", "error");
  else if (next.stale && !next.project) showState("the build failed", "error");
  else if (next.stale) showState("the build failed: this is the last good core", "warning");
  else showState(next.paused ? "paused" : "running", next.paused ? "warning" : "passed");
  draw();
}

/** @param {{ frame: number, now: number }} clock */
function onClock({ frame, now }) {
  const timeZone = watch?.zone || "UTC";
  byId("time").textContent = new Date(now).toLocaleTimeString("en-GB", { timeZone });
  byId("date").textContent =
    `${new Date(now).toLocaleDateString("en-GB", { timeZone, dateStyle: "full" })} · ${timeZone}`;
  byId("frame").textContent = `frame ${frame}`;
}

/** @param {{ haptics: string[] | null, logs: string[] | null }} happened */
function onHappened({ haptics, logs }) {
  const log = byId("log");
  const add = (/** @type {Node | string} */ what) =>
    log.prepend(el("li", el("span.dim", byId("time").textContent), what));
  for (const line of logs ?? []) add(line);
  for (const name of haptics ?? []) add(el("span.haptic", `≋ ${name}`));
  while (log.children.length > KEPT_LINES) log.lastChild?.remove();
  if (haptics && !matchMedia("(prefers-reduced-motion)").matches) {
    byId("watch").animate({ translate: ["0", "-3px", "3px", "-2px", "0"] }, 140);
  }
}

// Talking to the server

/** The watch's clock runs only while a page listens, so a hidden page hangs up. */
function connect() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(
    `/events?${new URLSearchParams({ zone: Intl.DateTimeFormat().resolvedOptions().timeZone })}`,
  );
  events.onerror = () => showState("watch:dev is not running", "error");
  events.addEventListener("status", ({ data }) => onStatus(JSON.parse(data)));
  events.addEventListener("clock", ({ data }) => onClock(JSON.parse(data)));
  events.addEventListener("happened", ({ data }) => onHappened(JSON.parse(data)));
  events.addEventListener("picture", ({ data }) => {
    picture = JSON.parse(data);
    draw();
  });
}

/**
 * Sends a command after those before it, since presses must keep their order.
 * @param {{ do: string, button?: string, ms?: number, time?: string }} command
 */
function send(command) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(command),
  };
  sending = sending
    .then(async () => {
      if (command.do === "save") byId("answer").replaceChildren(el("p.dim", "Replaying it, to be sure…"));
      showAnswer(await (await fetch("/command", request)).json());
    })
    .catch(() => showAnswer({ findings: [{ message: "watch:dev did not answer" }] }));
}

/** @param {{ said?: string, findings?: Finding[] }} answer */
function showAnswer({ said, findings = [] }) {
  const replay = el("button", "Replay my inputs on this code, and save");
  replay.onclick = () => {
    send({ do: "replay" });
    send({ do: "save" });
  };
  const diverged = findings.some(({ name }) => name === "diverged");
  const parts = [
    ...(said ? [el("p", said)] : []),
    ...findings.map(findingCard),
    ...(diverged ? [replay] : []),
  ];
  byId("answer").replaceChildren(...parts);
}

// Controls

/** @param {string} button */
function press(button) {
  send({ do: "press", button });
  document
    .querySelector(`[data-button="${button}"]`)
    ?.animate({ translate: ["0 3px", "0"], filter: ["brightness(1.6)", "none"] }, 160);
}

for (const control of document.querySelectorAll("button")) {
  const { button, skip, do: action } = control.dataset;
  if (button) control.onclick = () => press(button);
  if (skip) control.onclick = () => send({ do: "skip", ms: Number(skip) });
  if (action) control.onclick = () => send({ do: action });
}
byId("pause").onclick = () => send({ do: watch?.paused ? "resume" : "pause" });
byId("reset").onclick = () => {
  if (confirm("Forget the core's state, and all that was played?")) send({ do: "reset" });
};
byId("until").onsubmit = (event) => {
  event.preventDefault();
  send({ do: "until", time: document.querySelector("input")?.value });
};
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement) return;
  // The key's place serves where the layout has no Latin letters, as in Korean.
  const key =
    /^[ -~]+$/.test(event.key) && event.key !== "Process" ? event.key : event.code.replace("Key", "");
  const button = KEYS[key.toLowerCase()];
  if (key === ".") send({ do: "step" });
  else if (event.repeat) return;
  else if (key.toLowerCase() === "p") byId("pause").click();
  else if (button) press(button);
  else return;
  event.preventDefault();
};
document.onvisibilitychange = connect;
connect();
