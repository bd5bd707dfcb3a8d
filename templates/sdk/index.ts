export { BufferCtx, type Palette, type PixelCtx } from "./buffer-ctx";
export type { Core, Host, Menu, Scene, Sprite } from "./contract";
export { mulberry32, withSeed } from "./random";
export { createSfx, type Sfx } from "./sfx";
export { clampDt } from "./time";
