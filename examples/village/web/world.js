// The village, in world units. The page and the watch core share it.

export const BOUND = 16;

/** Each is [minX, minZ, maxX, maxZ]. */
export const houses = [
  [-9, -9, -4, -5],
  [-2, -10, 3, -6],
  [6, -7, 10, -2],
  [-11, 0, -7, 4],
  [5, 4, 9, 7],
];

/** Each is [x, z, r]. */
export const trees = [
  [-3, -2, 0.5],
  [3, -3, 0.4],
  [-4, 5, 0.6],
  [0, 8, 0.5],
  [12, 2, 0.6],
  [-13, -5, 0.5],
  [-9, 9, 0.6],
  [11, 11, 0.5],
  [6, -12, 0.6],
  [-13, -12, 0.4],
];

/** @type {(units: number) => number} A kernel's own functions take whole numbers. */
export const thousandths = (units) => Math.round(units * 1000);

export const boxes = houses
  .map((house) => house.map(thousandths))
  .map(([minX, minZ, maxX, maxZ]) => ({ minX, minZ, maxX, maxZ }));

export const circles = trees.map((tree) => tree.map(thousandths)).map(([x, z, r]) => ({ x, z, r }));

/** @type {() => import("./npc.js").Dog} */
export function newDog() {
  const home = { x: 1500, z: 5500 };
  return { at: home, home, goal: home, following: false, patience: 0, seed: 7 };
}
