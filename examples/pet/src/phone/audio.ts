import { createAudioPlayer } from "expo-audio";

/** Each sound is one beep, played at its own speed. */
const RATES = {
  click: 2,
  refuse: 0.4,
  purr: 0.7,
  eat: 1.2,
  clean: 1.6,
  hit: 1.4,
  miss: 0.5,
  win: 1.8,
  lose: 0.3,
  hatch: 1.5,
  evolve: 1,
  fuse: 0.8,
  sleep: 0.6,
  wake: 1.3,
};

export type Sounds = Record<keyof typeof RATES, () => void>;

const player = createAudioPlayer(require("../../assets/beep.wav"));
player.shouldCorrectPitch = false;

export async function playSound(name: string): Promise<void> {
  player.setPlaybackRate(RATES[name as keyof Sounds]);
  await player.seekTo(0);
  player.play();
}
