import { BUBBLE, blink, HEART, RICE, SIZE, stamp, swing } from "../art";
import { FULL } from "../pet";
import { CENTRE, drawPoops, GROUND, stand } from "../room";
import type { Action } from "./activity";

const MEAL = FULL / 2;
const DIGESTION_TURNS = 18;

export const feed: Action = ({ pet, lcd, sfx }) => {
  if (pet.fullness > FULL - MEAL / 2) return null;
  pet.fullness = Math.min(pet.fullness + MEAL, FULL);
  pet.digesting ||= DIGESTION_TURNS;
  sfx.eat();
  return {
    durationMs: 2000,
    play(timeMs) {
      const [x, y] = [CENTRE + 25, GROUND - 8];
      stamp(lcd, RICE, x, y);
      lcd.clearRect(x, y, 2 * Math.floor(timeMs / 500), 7);
      return [stand(blink(timeMs, 250) ? `${pet.species}-happy` : pet.species, CENTRE)];
    },
  };
};

export const clean: Action = ({ pet, lcd, sfx }) => {
  const poops = pet.poops;
  if (poops === 0) return null;
  pet.poops = 0;
  sfx.clean();
  return {
    durationMs: 1600,
    play(timeMs) {
      const wave = Math.floor((SIZE * timeMs) / 1400);
      drawPoops(lcd, poops);
      lcd.clearRect(0, 10, wave + 6, GROUND - 10);
      for (let i = 0; i < 7; i++) stamp(lcd, BUBBLE, wave + 3 * blink(timeMs + 150 * i, 150), 12 + 6 * i);
      return [stand(`${pet.species}-happy`, CENTRE)];
    },
  };
};

export const pat: Action = ({ pet, lcd, sfx }) => {
  sfx.purr();
  return {
    durationMs: 1200,
    play(timeMs) {
      stamp(lcd, HEART, CENTRE + 22, 28 - Math.floor(timeMs / 100));
      return [stand(`${pet.species}-happy`, CENTRE, false, 4 * swing(timeMs, 200))];
    },
  };
};
