/**
 * The unit of speed: a step of Mei's model as the paper gives it (four pipes, floats, backward-traced sediment), in plain
 * TypeScript. Machines differ and are noisy, so speeds are quoted as multiples of this, measured in the same run.
 */
import { hills } from "../examples/terrain.ts";
import { fastest } from "./measure.ts";

const N = 256, STEP = 0.05, PULL = STEP * 9.81, RAIN = 0.001;
const field = (): Float32Array => new Float32Array(N * N);
const ground = hills(N, 1).heights.map((height) => height / 10);
const [depth, load, stirred, toWest, toEast, toNorth, toSouth, speedX, speedY, dug] = Array.from({ length: 10 }, field);

function pipes(): void {
  for (let row = N; row < N * (N - 1); row += N) {
    for (let c = row + 1; c < row + N - 1; c++) {
      const surface = ground[c] + depth[c];
      const west = Math.max(toWest[c] + PULL * (surface - ground[c - 1] - depth[c - 1]), 0);
      const east = Math.max(toEast[c] + PULL * (surface - ground[c + 1] - depth[c + 1]), 0);
      const north = Math.max(toNorth[c] + PULL * (surface - ground[c - N] - depth[c - N]), 0);
      const south = Math.max(toSouth[c] + PULL * (surface - ground[c + N] - depth[c + N]), 0);
      const k = Math.min((depth[c] + RAIN) / ((west + east + north + south) * STEP + 1e-9), 1);
      toWest[c] = k * west;
      toEast[c] = k * east;
      toNorth[c] = k * north;
      toSouth[c] = k * south;
    }
  }
}

function dig(): void {
  for (let row = N; row < N * (N - 1); row += N) {
    for (let c = row + 1; c < row + N - 1; c++) {
      const fromWest = toEast[c - 1] - toWest[c], fromEast = toWest[c + 1] - toEast[c];
      const fromNorth = toSouth[c - N] - toNorth[c], fromSouth = toNorth[c + N] - toSouth[c];
      const d1 = depth[c] + RAIN, d2 = Math.max(d1 + STEP * (fromWest + fromEast + fromNorth + fromSouth), 0);
      const u = speedX[c] = (fromWest - fromEast) / (d1 + d2), v = speedY[c] = (fromNorth - fromSouth) / (d1 + d2);
      const gx = 0.5 * (ground[c + 1] - ground[c - 1]), gy = 0.5 * (ground[c + N] - ground[c - N]);
      const steep = gx * gx + gy * gy;
      dug[c] = 0.1 * STEP * (0.05 * Math.sqrt((u * u + v * v) * steep / (steep + 1)) - load[c]);
      stirred[c] = load[c] + dug[c];
      depth[c] = 0.99 * d2;
    }
  }
}

function carry(): void {
  for (let j = 1; j < N - 1; j++) {
    for (let i = 1, c = j * N + 1; i < N - 1; i++, c++) {
      const x = Math.max(0, Math.min(i - STEP * speedX[c], N - 2)),
        y = Math.max(0, Math.min(j - STEP * speedY[c], N - 2));
      const at = (y | 0) * N + (x | 0), across = x - (x | 0);
      const upper = stirred[at] + across * (stirred[at + 1] - stirred[at]);
      const lower = stirred[at + N] + across * (stirred[at + N + 1] - stirred[at + N]);
      load[c] = upper + (y - (y | 0)) * (lower - upper);
      ground[c] -= dug[c];
    }
  }
}

/** Cell-steps in a millisecond. */
export function baseline(): number {
  const steps = (): void => {
    for (let i = 0; i < 25; i++) for (const stage of [pipes, dig, carry]) stage();
  };
  return 25 * N * N / fastest(steps, 12);
}
