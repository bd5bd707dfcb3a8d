import { ASIN, ATAN, ATAN_HI, ATAN_LO, HALF_PI } from "./constants";
import { polynomial, rootError } from "./wide";

const [A0, A1, A2] = ATAN;
const [HALF_PI_HI, HALF_PI_LO] = HALF_PI;
const PI_HI = 2 * HALF_PI_HI;
const PI_LO = 2 * HALF_PI_LO;

export function atan2(y: number, x: number): number {
  y = +y;
  x = +x;
  // Fold the plane into the first octant.
  let below = y < 0;
  let behind = x < 0;
  if (below) y = -y;
  if (behind) x = -x;
  const steep = y > x;
  let t = steep ? x / y : y / x;
  // Every zero, infinity and NaN ends up here, so that other arguments pay for only one test.
  if (!t) {
    if (Number.isNaN(x + y)) return NaN;
    if (Object.is(y, -0)) below = true;
    if (Object.is(x, -0)) behind = true;
    t = x === Infinity && y === Infinity ? 1 : 0;
  }

  // atan t = atan c + atan((t - c) / (1 + tc)), for c = j/64. With c below t the terms cannot cancel.
  const j = (t * 64) | 0;
  t = (t * 64 - j) / (64 + t * j);
  const z = t * t;
  t = (ATAN_HI[j] as number) + (t + ((ATAN_LO[j] as number) + t * z * (A0 + z * (A1 + z * A2))));

  if (steep) t = (behind ? HALF_PI_HI + t : HALF_PI_HI - t) + HALF_PI_LO;
  else if (behind) t = PI_HI - (t - PI_LO);
  return below ? -t : t;
}

export function atan(x: number): number {
  return atan2(x, 1);
}

/** asin x - x, for |x| ≤ 1/2 and z = x². */
function asinExcess(x: number, z: number): number {
  return x * z * polynomial(ASIN, z);
}

/** The wide `hi + lo` less acos a, for a > 1/2, by acos a = 2 asin √((1 - a) / 2). */
function lessAcos(hi: number, lo: number, a: number): number {
  const z = (1 - a) / 2;
  const root = Math.sqrt(z);
  return hi - 2 * root + (lo - 2 * (rootError(root, z, 0) + asinExcess(root, z)));
}

export function asin(x: number): number {
  x = +x;
  const a = Math.abs(x);
  return a <= 0.5 ? x + asinExcess(x, x * x) : Math.sign(x) * lessAcos(HALF_PI_HI, HALF_PI_LO, a);
}

export function acos(x: number): number {
  x = +x;
  if (x > 0.5) return 0 - lessAcos(0, 0, x);
  if (x < -0.5) return lessAcos(PI_HI, PI_LO, -x);
  return HALF_PI_HI - x + (HALF_PI_LO - asinExcess(x, x * x));
}
