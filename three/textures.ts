/** The textures that give a patch all the detail of its cells, however few vertices it has. */
// @ts-types="npm:@types/three@0"
import { DataTexture, FloatType, LinearFilter, RGBAFormat } from "npm:three@0";
import { COVERS, type CoverSigns, weighCover } from "../grid/cover.ts";
import { clamp } from "../grid/math.ts";
import type { View } from "../processes/view.ts";
import type { Physics } from "../processes/options.ts";
import type { Sheet } from "../world/surface/mesh.ts";
import { gradient, WINDOW_EXTRA } from "../world/surface/surface.ts";
import { layerKey, type ShownLayer } from "./look.ts";

/** A patch's cells, with one more before them and two more after. Cells with no ground are NaN. */
export type Windows = Record<"heights" | "water", Float32Array> & Partial<Record<View, Float32Array>>;

/** A texel for each of a patch's vertices. `shaders/common.ts` says what each holds. */
export type Textures = Record<"landMap" | "coverMap" | "waterMap", DataTexture>;

/** A time-lapse's speeds are given for this many ticks a second. */
const USUAL_RATE = 30;
const WHITE = 255;

/** Blank textures for a patch. */
export function createTextures({ columns, rows }: Sheet): Textures {
  const length = 4 * (columns + 1) * (rows + 1);
  const smooth = { minFilter: LinearFilter, magFilter: LinearFilter };
  // Every GPU can filter half floats.
  const floats = (): DataTexture =>
    Object.assign(new DataTexture(new Float32Array(length), columns + 1, rows + 1, RGBAFormat, FloatType), smooth, {
      internalFormat: "RGBA16F",
    });
  const coverMap = Object.assign(new DataTexture(new Uint8Array(length), columns + 1, rows + 1), smooth);
  return { landMap: floats(), waterMap: floats(), coverMap };
}

/** From a cell to its colour in a layer, from 0 to 1. `weights` are the cell's own when this is called. */
function shaderOf(show: ShownLayer, windows: Windows, physics: Physics, weights: Float32Array): (at: number) => number {
  const { from, to, logarithmic } = layerKey(show, physics);
  const rate = 1 / (physics.secondsPerTick ?? 1 / USUAL_RATE);
  const cover = (COVERS as readonly string[]).indexOf(show);
  const valueAt = (at: number): number => {
    if (show === "speed") return rate * Math.hypot(windows.velocityX?.[at] ?? 0, windows.velocityY?.[at] ?? 0);
    return cover >= 0 ? weights[cover] : windows[show as View]?.[at] ?? 0;
  };
  const scaled = logarithmic ? Math.log : (value: number): number => value;
  return (at) => clamp((scaled(valueAt(at)) - scaled(from)) / (scaled(to) - scaled(from)), 0, 1) || 0;
}

/** Fills a patch's textures. */
export function fillTextures(
  textures: Textures,
  { sheet, windows, physics, show }: { sheet: Sheet; windows: Windows; physics: Physics; show: ShownLayer | null },
): void {
  const { heights, water, sediment, velocityX, velocityY, flow, deposits } = windows;
  const [land, cover, wet] = [textures.landMap, textures.coverMap, textures.waterMap].map(({ image }) => image.data!);
  const stride = sheet.columns + WINDOW_EXTRA;
  const steepness = sheet.verticalScale / sheet.cellSize;
  const inCells = physics.verticalScale / physics.cellSize;
  const sea = physics.seaLevel ?? -Infinity;
  const signs: CoverSigns = { slope: 0.5, flow: 0.5, depth: 0.5, deposits: 0.5, aboveSea: 0.5 };
  const weights = new Float32Array(COVERS.length);
  const shade = show && shaderOf(show, windows, physics, weights);
  for (let j = 0, out = 0; j <= sheet.rows; j++) {
    for (let i = 0, at = (j + 1) * stride + 1; i <= sheet.columns; i++, at++, out += 4) {
      const here = heights[at];
      if (Number.isNaN(here)) continue;
      const slopeX = steepness * gradient(heights[at - 1], here, heights[at + 1]);
      const slopeZ = steepness * gradient(heights[at - stride], here, heights[at + stride]);
      signs.slope = Math.sqrt(slopeX * slopeX + slopeZ * slopeZ);
      signs.flow = flow ? flow[at] : 0;
      signs.depth = water[at] * inCells;
      signs.deposits = deposits ? deposits[at] * inCells : 0;
      signs.aboveSea = (here - sea) * inCells;
      weighCover(signs, weights);
      land[out] = slopeX;
      land[out + 1] = slopeZ;
      land[out + 2] = Math.sqrt(signs.flow);
      land[out + 3] = shade ? shade(at) : 0;
      cover[out] = WHITE * weights[0];
      cover[out + 1] = WHITE * weights[1];
      cover[out + 2] = WHITE * weights[3];
      cover[out + 3] = WHITE * weights[4];
      wet[out] = velocityX ? velocityX[at] / physics.cellSize : 0;
      wet[out + 1] = velocityY ? velocityY[at] / physics.cellSize : 0;
      wet[out + 2] = signs.depth;
      wet[out + 3] = sediment ? sediment[at] * inCells : 0;
    }
  }
  for (const texture of Object.values(textures)) texture.needsUpdate = true;
}
