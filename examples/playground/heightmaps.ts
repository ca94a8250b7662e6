/** From a heightmap file to a land, and from a game back to a file. */
import { heightRangeOf, readHeightmap, sourceOf, writeHeightmap } from "../../io/mod.ts";
import { type Grid, readTerrain } from "../../mod.ts";
import type { Game } from "./game.ts";
import type { Land } from "./land.ts";

/** Every cell is drawn, so a larger map would be too slow to play with. */
const LARGEST_SIDE = 1025;

function thinned(grid: Grid): Grid {
  const step = Math.ceil((Math.max(grid.columns, grid.rows) - 1) / (LARGEST_SIDE - 1));
  if (step <= 1) return grid;
  const columns = Math.ceil(grid.columns / step), rows = Math.ceil(grid.rows / step), length = columns * rows;
  const from = (i: number): number => step * (Math.floor(i / columns) * grid.columns + i % columns);
  const heights = Float32Array.from({ length }, (_, i) => grid.heights[from(i)]);
  const absent = grid.absent && Uint8Array.from({ length }, (_, i) => grid.absent![from(i)]);
  return { ...grid, columns, rows, cellSize: step * grid.cellSize, heights, absent };
}

/** A map with much of its ground, but not all, at or below 0 is taken to have a coast. */
function seaLevelOf({ heights, absent }: Grid): number | null {
  const ground = heights.filter((_, i) => !absent?.[i]), low = ground.filter((height) => height <= 0).length;
  return low > 0.05 * ground.length && low < 0.95 * ground.length ? 0 : null;
}

export async function readLand(file: File): Promise<{ land: Land; notes: string[] }> {
  const { name } = file, grid = await readHeightmap(new Uint8Array(await file.arrayBuffer()), { name });
  const terrain = thinned(grid), notes = [...sourceOf(grid)!.notes];
  if (terrain !== grid) notes.push(`it is thinned to ${terrain.columns} by ${terrain.rows} cells`);
  return { land: { terrain, seaLevel: seaLevelOf(terrain), file: { name, grid: terrain } }, notes };
}

/** The ground as it stands, in the place and at the scale of the file that it came from. */
export async function writeLand({ erosion, land }: Game, ending: string): Promise<{ file: File; notes: string[] }> {
  const grid = readTerrain(erosion), like = land.file?.grid, asRead = like && sourceOf(like)?.heightRange;
  const name = `${land.file?.name.replace(/\.[^.]*$/, "") ?? "island"}-eroded.${ending}`;
  const scaled = ending === "png" || ending === "r16" || ending === "r32" && asRead;
  // Digging and raising can leave the range that was read, and nothing should be clipped.
  const ends = [...heightRangeOf(grid, "fit"), ...asRead ?? []];
  const heightRange = scaled ? [Math.min(...ends), Math.max(...ends)] as const : undefined;
  const file = new File([await writeHeightmap(grid, { name, like, heightRange })], name);
  return {
    file,
    notes: heightRange ? [`heights run from ${heightRange.map((end) => end.toFixed(2)).join(" to ")}`] : [],
  };
}
