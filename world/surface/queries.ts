/** What the chunks show at any position on the map. Each gives `undefined` where there is no ground. */
import { oneOf, show } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import type { LayerOf, Process } from "../../processes/process.ts";
import { HEIGHTS, VELOCITY_X, VELOCITY_Y, WATER } from "../../processes/view.ts";
import { chunksOf } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf, type Running } from "../handle.ts";
import type { Live } from "../live.ts";
import { gradient, shownCell, type Vector } from "./surface.ts";

/** Positions this close to a line of cells are on it, so that rounding cannot push one off the map's edge. */
const SNAP = 1e-7;

/** A value between the corners of the triangle that holds a position, or NaN. */
function blend(
  { placement: { origin }, sim }: Live,
  { x, y }: Point,
  corner: (i: number, j: number) => number,
): number {
  const u = (x - origin.x) / sim.physics.cellSize;
  const v = (y - origin.y) / sim.physics.cellSize;
  const i = Math.floor(u);
  const j = Math.floor(v);
  const s = u - i;
  const t = v - j;
  const weighted = (weight: number, di: number, dj: number): number =>
    weight <= SNAP ? 0 : weight * corner(i + di, j + dj);
  if (s + t > 1) return weighted(s + t - 1, 1, 1) + weighted(1 - t, 1, 0) + weighted(1 - s, 0, 1);
  return weighted(1 - s - t, 0, 0) + weighted(s, 1, 0) + weighted(t, 0, 1);
}

function viewAt(erosion: ErosionHandle, view: number, position: Point): number | undefined {
  const live = liveOf(erosion);
  const chunks = chunksOf(live);
  const value = blend(live, position, (i, j) => shownCell(chunks, view, i, j));
  return Number.isNaN(value) ? undefined : value;
}

/** The height of the ground's mesh, in height units. */
export const heightAt = (erosion: ErosionHandle, x: number, y: number): number | undefined =>
  viewAt(erosion, HEIGHTS, { x, y });

/** The depth of the water, in height units. */
export const waterDepthAt = (erosion: ErosionHandle, x: number, y: number): number | undefined =>
  viewAt(erosion, WATER, { x, y });

/** The value of a layer of one of the world's `processes`. */
export function layerAt<P extends Process>(
  erosion: Running<P>,
  layer: LayerOf<P>,
  x: number,
  y: number,
): number | undefined {
  const { views, model: { shown } } = liveOf(erosion).sim;
  if (shown.length === 0) throw new RangeError(`layer is ${show(layer)}, but this world has no process with a layer`);
  oneOf(shown)("layer", layer);
  return viewAt(erosion, views.indexOf(layer), { x, y });
}

/** The water's velocity across the map, in world units a tick. */
export function waterVelocityAt(erosion: ErosionHandle, x: number, y: number): Point | undefined {
  const east = viewAt(erosion, VELOCITY_X, { x, y });
  return east === undefined ? undefined : { x: east, y: viewAt(erosion, VELOCITY_Y, { x, y })! };
}

function normalised({ x, y, z }: Vector): Vector {
  const length = Math.sqrt(x * x + y * y + z * z);
  return { x: x / length, y: y / length, z: z / length };
}

/** The unit normal of the ground, blended between those of the mesh's vertices. */
export function normalAt(erosion: ErosionHandle, x: number, y: number): Vector | undefined {
  if (heightAt(erosion, x, y) === undefined) return undefined;
  const live = liveOf(erosion);
  const chunks = chunksOf(live);
  const { cellSize, verticalScale } = live.sim.physics;
  const height = (i: number, j: number): number => shownCell(chunks, HEIGHTS, i, j) * verticalScale / cellSize;
  const vertexNormal = (i: number, j: number): Vector => {
    const here = height(i, j);
    const dx = gradient(height(i - 1, j), here, height(i + 1, j));
    const dz = gradient(height(i, j - 1), here, height(i, j + 1));
    return normalised({ x: 0 - dx, y: 1, z: 0 - dz });
  };
  const along = (axis: keyof Vector): number => blend(live, { x, y }, (i, j) => vertexNormal(i, j)[axis]);
  return normalised({ x: along("x"), y: along("y"), z: along("z") });
}
