import { stamp, swing, WEIGHT } from "../art";
import { MAX_STRENGTH } from "../pet";
import { CENTRE, stand } from "../room";
import type { Action } from "./activity";

const TRIES = 3;
const EFFORT = 2;
const SWEEP_MS = 1000;
const LIFT_MS = 600;

/** A marker sweeps along a bar. Each B pressed while it is over the middle third adds strength. */
export const train: Action = ({ pet, lcd, sfx }) => {
  if (pet.fullness < TRIES * EFFORT) return null;
  let tries = TRIES;
  let liftEndsMs = 0;
  return {
    durationMs: 8000,
    play(timeMs) {
      lcd.fillRect(8, 16, 48, 1);
      lcd.fillRect(24, 15, 16, 3);
      lcd.fillRect(7 + 48 * swing(timeMs, SWEEP_MS), 10, 2, 4);
      const lifting = timeMs < liftEndsMs;
      stamp(lcd, WEIGHT, CENTRE + 4, lifting ? 20 : 26);
      return [stand(lifting ? `${pet.species}-happy` : pet.species, CENTRE, false, lifting ? 4 : 0)];
    },
    press(button, timeMs) {
      if (button === "C") this.durationMs = 0;
      if (button !== "B" || tries === 0) return;
      pet.fullness = Math.max(pet.fullness - EFFORT, 0);
      if (Math.abs(swing(timeMs, SWEEP_MS) - 1 / 2) <= 1 / 6) {
        pet.strength = Math.min(pet.strength + 1, MAX_STRENGTH);
        liftEndsMs = timeMs + LIFT_MS;
        sfx.hit();
      } else {
        sfx.miss();
      }
      if (--tries === 0) this.durationMs = timeMs + LIFT_MS;
    },
  };
};
