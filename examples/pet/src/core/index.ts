import type { Sounds } from "@/phone/audio";
import { BufferCtx, type Core, createSfx, type Host, type Sprite } from "../../watch/sdk";
import type { Action, Activity, Stage } from "./activities/activity";
import { battle } from "./activities/battle";
import { clean, feed, pat } from "./activities/care";
import { train } from "./activities/train";
import { fuse, grow } from "./activities/transform";
import { INK, PALETTE, SIZE } from "./art";
import { layEgg, live, nextForm } from "./pet";
import { drawFrame, drawIdle } from "./room";
import { decode, encode } from "./save";

const RUB_MS = 2000;

/** The whole game. A opens the menu and moves down it, B chooses, and C backs out. */
export function createCore(host: Host): Core {
  const pet = host.saved === null ? layEgg() : decode(host.saved);
  const lcd = new BufferCtx(SIZE, SIZE, PALETTE);
  const curtain = new BufferCtx(SIZE, SIZE, PALETTE);
  const sfx = createSfx<Sounds>(host);
  const stage: Stage = { pet, lcd, curtain, sfx };

  const actions: Record<string, Action> = {
    Feed: feed,
    Clean: clean,
    Train: train,
    Battle: battle,
    Fuse: fuse,
    [`Pat ${pet.name}`]: pat,
  };
  const items = Object.keys(actions);

  let selected: number | null = null;
  let activity: Activity | null = null;
  let timeMs = 0; // since the activity, or the idling, began
  let sprites: Sprite[] = [];

  function begin(next: Activity | null): void {
    activity = next;
    selected = null;
    timeMs = 0;
  }

  function choose(index: number): void {
    const next = pet.asleep ? null : Object.values(actions)[index]?.(stage);
    selected = null;
    if (next) begin(next);
    else sfx.refuse();
  }

  return {
    layers: [lcd.pixels, curtain.pixels],

    tick(nowMs, dtMs) {
      const wasAsleep = pet.asleep;
      live(pet, nowMs);
      if (pet.asleep && !wasAsleep) sfx.sleep();
      if (wasAsleep && !pet.asleep) sfx.wake();
      // An egg warms only while it is watched, so nobody misses the hatching.
      if (pet.species === "egg") pet.growth += dtMs;

      timeMs += dtMs;
      if (activity && timeMs >= activity.durationMs) begin(null);
      const form = activity ? null : nextForm(pet);
      if (form) begin(grow(stage, form));

      lcd.clearRect(0, 0, SIZE, SIZE);
      curtain.clearRect(0, 0, SIZE, SIZE);
      lcd.fillStyle = INK;
      drawFrame(lcd, pet, nowMs);
      sprites = activity ? activity.play(timeMs) : drawIdle(lcd, pet, timeMs);
    },

    press(button) {
      if (activity) {
        activity.press?.(button, timeMs);
      } else if (pet.species === "egg") {
        pet.growth += RUB_MS;
        sfx.purr();
      } else if (button === "A") {
        selected = selected === null ? 0 : (selected + 1) % items.length;
        sfx.click();
      } else if (button === "B" && selected !== null) {
        choose(selected);
      } else if (button === "C") {
        selected = null;
      }
    },

    scene: () => ({ sprites, menu: selected === null ? null : { items, selected } }),
    save: () => encode(pet),
  };
}
