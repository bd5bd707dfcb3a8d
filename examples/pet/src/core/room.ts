import type { PixelCtx, Sprite } from "../../watch/sdk";
import * as art from "./art";
import { FULL, MAX_STRENGTH, type Pet } from "./pet";

export const GROUND = 54;
const SKY = 9;
export const SPRITE_SIZE = 24;
/** The x of a sprite in the middle of the screen. */
export const CENTRE = (art.SIZE - SPRITE_SIZE) / 2;

const STARS = [
  [6, 14],
  [15, 23],
  [25, 13],
  [35, 19],
  [58, 27],
] as const;

/** Places a sprite on the ground, or `lift` pixels above it. Unflipped, sprites face right. */
export function stand(image: string, x: number, flip = false, lift = 0): Sprite {
  return { image, x: Math.round(x), y: GROUND - SPRITE_SIZE - Math.round(lift), flip };
}

/** Draws the meters, the clock and the ground, which are always in view. */
export function drawFrame(lcd: PixelCtx, pet: Pet, nowMs: number): void {
  const hearts = Math.ceil((4 * pet.fullness) / FULL);
  for (let i = 0; i < 4; i++) {
    if (i < hearts) art.stamp(lcd, art.HEART, 2 + 6 * i, 2);
    else lcd.fillRect(4 + 6 * i, 4, 1, 1);
  }

  const now = new Date(nowMs);
  art.twoDigits(lcd, now.getHours(), 45, 2);
  art.twoDigits(lcd, now.getMinutes(), 55, 2);
  if (art.blink(nowMs, 1000)) {
    lcd.fillRect(53, 3, 1, 1);
    lcd.fillRect(53, 5, 1, 1);
  }

  lcd.fillRect(0, GROUND, art.SIZE, 1);
  art.stamp(lcd, art.WEIGHT, 2, 57);
  art.gauge(lcd, pet.strength / MAX_STRENGTH, 22, 58, 40);
}

export function drawPoops(lcd: PixelCtx, count: number): void {
  for (let i = 0; i < count; i++) art.stamp(lcd, art.POOP, 56, GROUND - 8 * (i + 1));
}

/** Draws the pet while it has nothing to do. */
export function drawIdle(lcd: PixelCtx, pet: Pet, timeMs: number): Sprite[] {
  if (pet.asleep) return drawNight(lcd, pet, timeMs);

  art.stamp(lcd, art.SUN, 52, 11);
  art.stamp(lcd, art.CLOUD, (Math.floor(timeMs / 400 + 20) % (art.SIZE + 12)) - 12, 20);
  drawPoops(lcd, pet.poops);
  if (pet.species === "egg") return [stand("egg", CENTRE + art.blink(timeMs, 600))];
  if (pet.fullness === 0) {
    if (art.blink(timeMs, 500)) art.stamp(lcd, art.RICE, 9, 30);
    return [stand(pet.species, CENTRE, true)];
  }
  const x = 4 + 26 * art.swing(timeMs, 6000);
  return [stand(pet.species, x, art.blink(timeMs, 6000) === 1, art.blink(timeMs, 400))];
}

function drawNight(lcd: PixelCtx, pet: Pet, timeMs: number): Sprite[] {
  lcd.fillRect(0, SKY, art.SIZE, GROUND - SKY);
  lcd.fillStyle = art.CLEAR;
  art.stamp(lcd, art.MOON, 52, 12);
  STARS.forEach(([x, y], i) => {
    if (art.blink(timeMs, 700 + 130 * i)) lcd.fillRect(x, y, 1, 1);
    else art.stamp(lcd, art.SPARK, x - 2, y - 2);
  });
  const breath = art.blink(timeMs, 1200);
  art.stamp(lcd, art.SNORE, 44 + 3 * breath, 32 - 5 * breath);
  drawPoops(lcd, pet.poops);
  return [stand(`${pet.species}-asleep`, CENTRE)];
}
