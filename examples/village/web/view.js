import { BOUND, houses, trees } from "./world.js";

/** @typedef {{ x: number, z: number }} Place */
/** @typedef {Place & { heading: number }} Actor */
/** @typedef {[x: number, y: number, z: number]} Corner */

const SCALE = 34; // pixels to a unit
const TILT = 0.62; // how much the ground is foreshortened

/**
 * Draws the village from a camera that looks down on the player at an angle.
 * @param {HTMLCanvasElement} canvas
 */
export function createView(canvas) {
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let centre = { x: 0, z: 0 };
  let sin = 0;
  let cos = 1;

  /** @type {(x: number, z: number) => number} How far towards the camera a point is. */
  const nearness = (x, z) => (x - centre.x) * sin + (z - centre.z) * cos;

  /** @type {(corner: Corner) => [number, number]} */
  const project = ([x, y, z]) => [
    canvas.clientWidth / 2 + SCALE * ((x - centre.x) * cos - (z - centre.z) * sin),
    canvas.clientHeight / 2 + SCALE * (nearness(x, z) * TILT - y * 0.78),
  ];

  /** @type {(colour: string, ...corners: Corner[]) => void} Faces that look away are left out. */
  function face(colour, ...corners) {
    const points = corners.map(project);
    const [[ax, ay], [bx, by], [cx, cy]] = points;
    if ((bx - ax) * (cy - ay) < (by - ay) * (cx - ax)) return;
    ctx.beginPath();
    for (const [x, y] of points) ctx.lineTo(x, y);
    ctx.fillStyle = colour;
    ctx.fill();
  }

  /** @type {(colour: string, at: Corner, r: number, squash?: number) => void} */
  function blob(colour, at, r, squash = 1) {
    ctx.beginPath();
    ctx.ellipse(...project(at), r * SCALE, r * SCALE * squash, 0, 0, 2 * Math.PI);
    ctx.fillStyle = colour;
    ctx.fill();
  }

  /** @type {(colour: string, minX: number, minZ: number, maxX: number, maxZ: number) => void} */
  function patch(colour, minX, minZ, maxX, maxZ) {
    face(colour, [minX, 0, minZ], [maxX, 0, minZ], [maxX, 0, maxZ], [minX, 0, maxZ]);
  }

  /** @param {number[]} box */
  function house([w, n, e, s]) {
    const [eaves, ridge, x, z] = [2, 3.4, (w + e) / 2, (n + s) / 2];
    face("#f1e3c6", [w, eaves, s], [e, eaves, s], [e, 0, s], [w, 0, s]);
    face("#6b4a32", [x - 0.45, 1.5, s], [x + 0.45, 1.5, s], [x + 0.45, 0, s], [x - 0.45, 0, s]);
    face("#e2d2b2", [e, eaves, n], [w, eaves, n], [w, 0, n], [e, 0, n]);
    face("#d3c19e", [e, eaves, s], [e, ridge, z], [e, eaves, n], [e, 0, n], [e, 0, s]);
    face("#d3c19e", [w, eaves, n], [w, ridge, z], [w, eaves, s], [w, 0, s], [w, 0, n]);
    face("#c4583f", [w, ridge, z], [e, ridge, z], [e, eaves, s], [w, eaves, s]);
    face("#a04533", [e, ridge, z], [w, ridge, z], [w, eaves, n], [e, eaves, n]);
  }

  /** @param {number[]} circle */
  function tree([x, z, r]) {
    blob("#0002", [x, 0, z], r * 2, TILT);
    for (let y = 0; y < 1.6; y += 0.1) blob("#6b4a32", [x, y, z], r * (1 - y / 3), TILT);
    blob("#2f7a45", [x, 2.3, z], r * 2.2);
    blob("#439457", [x, 2.7, z], r * 1.5);
  }

  /** @type {(actor: Actor, r: number, coat: string, skin: string, height: number, lean: number) => void} */
  function figure({ x, z, heading }, r, coat, skin, height, lean) {
    /** @type {(ahead: number, y: number, aside?: number) => Corner} */
    const at = (ahead, y, aside = 0) => [
      x + Math.sin(heading) * ahead + Math.cos(heading) * aside,
      y,
      z + Math.cos(heading) * ahead - Math.sin(heading) * aside,
    ];
    blob("#0003", at(0, 0), r, TILT);
    face("#fffc", at(r * 2.4, 0), at(r * 1.3, 0, -r * 0.6), at(r * 1.3, 0, r * 0.6));
    blob(coat, at(-lean, height * 0.45), r, height / (2.6 * r));
    blob(skin, at(lean, height), r * 0.7);
  }

  return {
    /** @type {(azimuth: number, player: Actor, dog: Actor, goal: Place | null) => void} */
    draw(azimuth, player, dog, goal) {
      centre = { x: player.x, z: player.z };
      sin = Math.sin((azimuth * Math.PI) / 180);
      cos = Math.cos((azimuth * Math.PI) / 180);
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      ctx.scale(devicePixelRatio, devicePixelRatio);
      ctx.fillStyle = "#4f8fb0";
      ctx.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);

      const shore = BOUND + 0.5;
      patch("#8fbf6a", -shore, -shore, shore, shore);
      patch("#cdbb8e", -shore, -0.9, shore, 0.9);
      patch("#cdbb8e", -0.4, -6, 1.4, 0);
      if (goal) blob("#fff9", [goal.x, 0, goal.z], 0.3, TILT);

      /** @type {[depth: number, draw: () => void][]} */
      const things = [
        [nearness(player.x, player.z), () => figure(player, 0.4, "#3454a8", "#f2c9a0", 1.4, 0)],
        [nearness(dog.x, dog.z), () => figure(dog, 0.3, "#a8672c", "#d9a066", 0.6, 0.15)],
      ];
      for (const circle of trees) things.push([nearness(circle[0], circle[1]), () => tree(circle)]);
      for (const box of houses) {
        // A house is sorted by its point nearest to the player, who is what it must hide rightly.
        const x = Math.min(Math.max(player.x, box[0]), box[2]);
        const z = Math.min(Math.max(player.z, box[1]), box[3]);
        things.push([nearness(x, z), () => house(box)]);
      }
      for (const [, draw] of things.sort((a, b) => a[0] - b[0])) draw();
    },

    /** @type {(left: number, top: number) => Place} The ground under a point of the canvas. */
    ground(left, top) {
      const across = (left - canvas.clientWidth / 2) / SCALE;
      const near = (top - canvas.clientHeight / 2) / SCALE / TILT;
      return { x: centre.x + across * cos + near * sin, z: centre.z - across * sin + near * cos };
    },
  };
}
