/** The part of a 2D canvas that a core draws with. A real canvas context fits it. */
export interface PixelCtx {
  /** A colour. `object` stands for a canvas's gradients and patterns, without needing the DOM's types. */
  fillStyle: string | object;
  fillRect(x: number, y: number, width: number, height: number): void;
  clearRect(x: number, y: number, width: number, height: number): void;
}

/** Maps each `fillStyle`, spelled exactly, to a colour number: 0 clear, 1 ink or 2 light cover. */
export type Palette = Readonly<Record<string, number>>;

const UNREGISTERED = 3;

/**
 * A `PixelCtx` that paints colour numbers into a layer.
 *
 * Each edge of a rectangle is rounded to the nearest pixel, so rectangles that touch leave no seam.
 * As on a canvas, a negative size extends left or up, and NaN or an infinity paints nothing.
 */
export class BufferCtx implements PixelCtx {
  readonly width: number;
  readonly height: number;
  /** The layer: put it in `Core.layers`. */
  readonly pixels: Uint8Array;
  /** How many `fillRect` calls used a colour that the palette lacks. They paint 3, which fails a replay. */
  unregistered = 0;

  private readonly palette: Map<string | object, number>;
  private style: string | object = "";
  private colour = UNREGISTERED;

  constructor(width: number, height: number, palette: Palette) {
    if (!(Number.isInteger(width) && width > 0 && Number.isInteger(height) && height > 0)) {
      throw new RangeError(`BufferCtx: the size must be whole and positive, not ${width} by ${height}`);
    }
    const entries = Object.entries(palette);
    for (const [style, colour] of entries) {
      if (colour !== 0 && colour !== 1 && colour !== 2) {
        throw new RangeError(`BufferCtx: the palette must map "${style}" to 0, 1 or 2, not ${colour}`);
      }
    }
    this.width = width;
    this.height = height;
    this.pixels = new Uint8Array(width * height);
    this.palette = new Map(entries);
    this.fillStyle = "#000000"; // what a canvas starts with
  }

  get fillStyle(): string | object {
    return this.style;
  }

  set fillStyle(style: string | object) {
    this.style = style;
    this.colour = this.palette.get(style) ?? UNREGISTERED;
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    const colour = this.colour;
    if (colour === UNREGISTERED) this.unregistered++;
    // Fonts and bitmaps arrive a pixel at a time, and an interpreter pays for every call.
    // The rows need no clipping: a typed array ignores a write outside it.
    if (width === 1 && height === 1 && x >>> 0 === x && (y | 0) === y && x < this.width) {
      this.pixels[y * this.width + x] = colour;
    } else {
      paint(this, colour, x, y, width, height);
    }
  }

  clearRect(x: number, y: number, width: number, height: number): void {
    paint(this, 0, x, y, width, height);
  }
}

function paint(ctx: BufferCtx, colour: number, left: number, top: number, w: number, h: number): void {
  let right = left + w;
  let bottom = top + h;
  if ((left | 0) !== left || (top | 0) !== top || (w | 0) !== w || (h | 0) !== h) {
    if (!Number.isFinite(right) || !Number.isFinite(bottom)) return;
    left = Math.round(left);
    top = Math.round(top);
    right = Math.round(right);
    bottom = Math.round(bottom);
  }
  if (w < 0) [left, right] = [right, left];
  if (h < 0) [top, bottom] = [bottom, top];

  const { width, height, pixels } = ctx;
  if (left < 0) left = 0;
  if (top < 0) top = 0;
  if (right > width) right = width;
  if (bottom > height) bottom = height;
  const span = right - left;
  if (span <= 0 || bottom <= top) return;

  // `fill` runs in native code, so it is called as seldom and on as much as possible.
  const end = bottom * width;
  let i = top * width + left;
  if (span === width) pixels.fill(colour, i, end);
  else if (span === 1) for (; i < end; i += width) pixels[i] = colour;
  else for (; i < end; i += width) pixels.fill(colour, i, i + span);
}
