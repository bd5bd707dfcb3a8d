import type { PixelCtx } from "../../watch/sdk";

export const SIZE = 64;
export const CLEAR = "#c9d8b6";
export const INK = "#26322b";
export const COVER = "#f4f7e8";
export const PALETTE = { [CLEAR]: 0, [INK]: 1, [COVER]: 2 };

type Bitmap = { x: number; y: number; width: number; height: number }[];

/** Turns rows of "#" and "." into rectangles, once, since a few of those draw faster than many pixels. */
function bitmap(rows: string): Bitmap {
  const rects: Bitmap = [];
  rows.split(" ").forEach((row, y) => {
    for (const { index: x = 0, 0: run } of row.matchAll(/#+/g)) {
      const above = rects.find(
        (rect) => rect.x === x && rect.width === run.length && rect.y + rect.height === y,
      );
      if (above) above.height++;
      else rects.push({ x, y, width: run.length, height: 1 });
    }
  });
  return rects;
}

export function stamp(ctx: PixelCtx, art: Bitmap, x: number, y: number): void {
  for (const rect of art) ctx.fillRect(x + rect.x, y + rect.y, rect.width, rect.height);
}

export const HEART = bitmap("##.## ##### ##### .###. ..#..");
export const SUN = bitmap("#..#..# ..###.. .#####. ####### .#####. ..###.. #..#..#");
export const MOON = bitmap("..###. .##... ###... ###... ###... .###.# ..###.");
export const CLOUD = bitmap("....###..... ..##...#.##. .#......#..# #..........# .##########.");
export const SPARK = bitmap("..#.. ..#.. ##.## ..#.. ..#..");
export const SNORE = bitmap("#### ..#. .#.. ####");
export const POOP = bitmap("...#... ..##... ..###.. .#...#. .#####. #.....# #######");
export const RICE = bitmap("...##... ..#..#.. .#....#. #......# #..##..# #..##..# .######.");
export const BUBBLE = bitmap(".##. #..# #..# .##.");
export const WEIGHT = bitmap(
  ".##..........##. ###..........### ################ ###..........### .##..........##.",
);

const DIGITS = [
  "### #.# #.# #.# ###",
  ".#. ##. .#. .#. ###",
  "### ..# ### #.. ###",
  "### ..# .## ..# ###",
  "#.# #.# ### ..# ..#",
  "### #.. ### ..# ###",
  "### #.. ### #.# ###",
  "### ..# ..# .#. .#.",
  "### #.# ### #.# ###",
  "### #.# ### ..# ###",
].map(bitmap);

export function twoDigits(ctx: PixelCtx, value: number, x: number, y: number): void {
  stamp(ctx, DIGITS[Math.floor(value / 10)] ?? [], x, y);
  stamp(ctx, DIGITS[value % 10] ?? [], x + 4, y);
}

/** A bar that is thick for `fraction` of its width, and a thin line for the rest. */
export function gauge(ctx: PixelCtx, fraction: number, x: number, y: number, width: number): void {
  ctx.fillRect(x, y + 2, width, 1);
  ctx.fillRect(x, y, width * fraction, 2);
}

/** Alternates between 0 and 1, every `periodMs`. */
export function blink(timeMs: number, periodMs: number): number {
  return Math.floor(timeMs / periodMs) & 1;
}

/** Goes from 0 to 1 and back, taking `periodMs` each way. */
export function swing(timeMs: number, periodMs: number): number {
  return 1 - Math.abs(((timeMs / periodMs) % 2) - 1);
}
