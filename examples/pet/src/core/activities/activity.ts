import type { Sounds } from "@/phone/audio";
import type { PixelCtx, Sfx, Sprite } from "../../../watch/sdk";
import type { Pet } from "../pet";

export interface Stage {
  pet: Pet;
  lcd: PixelCtx;
  curtain: PixelCtx;
  sfx: Sfx<Sounds>;
}

/**
 * Something that takes over the screen for a while. Its outcome is written to the pet as soon
 * as it is known, never when the animation ends, so the app can be closed on any frame.
 */
export interface Activity {
  durationMs: number;
  /** Plays the frame at `timeMs` from the start. */
  play(timeMs: number): Sprite[];
  press?(button: string, timeMs: number): void;
}

/** Starts an activity, or returns null if the pet will not do it now. */
export type Action = (stage: Stage) => Activity | null;
