// The village on a watch, where QuickJS has no WebAssembly and both kernels run
// as JavaScript. A walks or stops, and B and C turn.
import { MoveEngine } from "../../web/movement.mjs";
import { type Dog, NpcKernel } from "../../web/npc.mjs";
import { BOUND, boxes, circles, houses, newDog, thousandths, trees } from "../../web/world.js";

const SIZE = 64;
const INK = 1;

interface State {
  x: number;
  z: number;
  azimuth: number;
  walking: boolean;
  dog: Dog;
}

function fill(layer: Uint8Array, minX: number, minZ: number, maxX: number, maxZ: number): void {
  const pixel = (units: number) => Math.round(((units + BOUND) / (2 * BOUND)) * (SIZE - 1));
  const left = Math.max(pixel(minX), 0);
  const right = Math.min(pixel(maxX), SIZE - 1);
  for (let row = Math.max(pixel(minZ), 0); row <= pixel(maxZ); row++) {
    layer.fill(INK, row * SIZE + left, row * SIZE + right + 1);
  }
}

export function createCore(host: { saved: string | null }) {
  const state: State = host.saved
    ? JSON.parse(host.saved)
    : { x: 0, z: 0, azimuth: 0, walking: false, dog: newDog() };

  const map = new Uint8Array(SIZE * SIZE);
  const actors = new Uint8Array(SIZE * SIZE);
  for (const [minX, minZ, maxX, maxZ] of houses) fill(map, minX, minZ, maxX, maxZ);
  for (const [x, z, r] of trees) fill(map, x - r, z - r, x + r, z + r);

  return {
    layers: [map, actors],
    tick(_nowMs: number, dtMs: number): void {
      const { nx, nz } = MoveEngine.step({
        px: state.x,
        pz: state.z,
        mode: 1,
        mz: state.walking ? -1 : 0,
        azim: state.azimuth,
        step: dtMs / 400,
        bound: BOUND,
        boxes: houses,
        circles: trees,
      });
      state.x = nx;
      state.z = nz;
      const player = { x: thousandths(nx), z: thousandths(nz) };
      state.dog = NpcKernel.tick(state.dog, player, Math.round(dtMs), boxes, circles);

      const [dogX, dogZ] = [state.dog.at.x / 1000, state.dog.at.z / 1000];
      actors.fill(0);
      fill(actors, nx - 0.4, nz - 0.4, nx + 0.4, nz + 0.4);
      fill(actors, dogX, dogZ, dogX, dogZ);
    },
    press(button: string): void {
      if (button === "A") state.walking = !state.walking;
      else state.azimuth = (state.azimuth + (button === "B" ? 30 : -30)) % 360;
    },
    save: () => JSON.stringify(state),
  };
}
