/** What the chunks show at any position on the map. Each gives `undefined` where there is no ground. */
import type { Point } from "../grid/grid.ts";
import { type Engine, engineOf } from "./engine.ts";
import { gradient, HEIGHTS, shownCell, VELOCITY_X, VELOCITY_Y, WATER } from "./surface.ts";

/** In the space of the meshes: `y` is up, in world units, and `z` is the map's y. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

/** Positions this close to a line of cells are on it, so that rounding cannot push one off the map's edge. */
const SNAP = 1e-7;

/** A value between the corners of the triangle that holds a position, or NaN. */
function between({ origin, sim }: Engine, { x, y }: Point, corner: (i: number, j: number) => number): number {
  const u = (x - origin.x) / sim.physics.cellSize, v = (y - origin.y) / sim.physics.cellSize;
  const i = Math.floor(u), j = Math.floor(v), s = u - i, t = v - j, far = s + t > 1 ? 1 : 0;
  const weighted = (weight: number, di: number, dj: number): number =>
    weight <= SNAP ? 0 : weight * corner(i + di, j + dj);
  return weighted(Math.abs(1 - s - t), far, far) + weighted(far ? 1 - t : s, 1, 0) + weighted(far ? 1 - s : t, 0, 1);
}

function viewAt(erosion: object, view: number, position: Point): number | undefined {
  const engine = engineOf(erosion), value = between(engine, position, (i, j) => shownCell(engine, view, i, j));
  return Number.isNaN(value) ? undefined : value;
}

/** The height of the ground's mesh, in height units. */
export const heightAt = (erosion: object, x: number, y: number): number | undefined =>
  viewAt(erosion, HEIGHTS, { x, y });

/** In height units. */
export const waterDepthAt = (erosion: object, x: number, y: number): number | undefined =>
  viewAt(erosion, WATER, { x, y });

/** Across the map, in world units a tick. */
export function waterVelocityAt(erosion: object, x: number, y: number): Point | undefined {
  const east = viewAt(erosion, VELOCITY_X, { x, y });
  return east === undefined ? undefined : { x: east, y: viewAt(erosion, VELOCITY_Y, { x, y })! };
}

/** The unit normal of the ground, blended between those of the mesh's vertices. */
export function normalAt(erosion: object, x: number, y: number): Vector | undefined {
  const engine = engineOf(erosion), { cellSize, verticalScale } = engine.sim.physics;
  const height = (i: number, j: number): number => shownCell(engine, HEIGHTS, i, j) * verticalScale / cellSize;
  const [across, up, along] = [0, 1, 2].map((axis) =>
    between(engine, { x, y }, (i, j) => {
      const here = height(i, j),
        dx = gradient(height(i - 1, j), here, height(i + 1, j)),
        dz = gradient(height(i, j - 1), here, height(i, j + 1));
      return 0 * here + [-dx, 1, -dz][axis] / Math.sqrt(dx * dx + 1 + dz * dz);
    })
  );
  const length = Math.sqrt(across * across + up * up + along * along);
  return length > 0 ? { x: across / length, y: up / length, z: along / length } : undefined;
}
