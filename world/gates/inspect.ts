/** Reads of a world's whole state. Each finishes the tick under way and the changes that are due, outside the budget. */
import { between, checkFields, finite, size } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { keepAbsent } from "../../grid/fixed_point.ts";
import { copyCells, overlaps, type Rect } from "../../grid/rect.ts";
import type { LayersOf, Process } from "../../processes/process.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { countLedger, type Ledger } from "../../simulation/ledgers/ground.ts";
import { countWater, type WaterLedger } from "../../simulation/ledgers/water.ts";
import { hashState } from "../../simulation/storage/hash.ts";
import { type ErodedGrid, readArrays } from "../../simulation/storage/read.ts";
import { type ChunkRecord, chunksOf, loadedBounds } from "../chunks/chunks.ts";
import { loadedPatches } from "../chunks/patches.ts";
import { type ErosionHandle, liveOf, type Running } from "../handle.ts";
import type { Live } from "../live.ts";
import { inCells, inWorld, latticeOf } from "../placement.ts";
import { settled } from "../ticking/ticks.ts";

/** The most cells that `readTerrain` returns. */
const MOST_CELLS = 2 ** 28;

/** Gives a chunk's absent cells, in the heights of some rectangle, the heights that they came with. */
function restoreAbsent(chunk: ChunkRecord, heights: Float32Array, rect: Rect): void {
  const own = new Float32Array(chunk.columns * chunk.rows);
  copyCells([heights, rect], [own, chunk]);
  keepAbsent({ heights: chunk.arrays[HEIGHTS], absent: chunk.absent }, own);
  copyCells([own, chunk], [heights, rect]);
}

/** A copy of a rectangle of cells, with those that are not loaded marked absent. */
export function readCells(live: Live, rect: Rect): ErodedGrid {
  const { columns, rows } = rect;
  const arrays = readArrays(live.sim, rect);
  const absent = new Uint8Array(columns * rows).fill(1);
  for (const chunk of chunksOf(live).loaded.values()) {
    if (!overlaps(chunk, rect)) continue;
    copyCells([chunk.absent ?? new Uint8Array(chunk.columns * chunk.rows), chunk], [absent, rect]);
    if (chunk.absent) restoreAbsent(chunk, arrays.heights, rect);
  }
  const lattice = latticeOf(live);
  const origin = { ...inWorld(rect, lattice), ...live.source && { source: live.source } };
  const grid = { columns, rows, cellSize: lattice.cellSize, origin, ...arrays };
  return absent.includes(1) ? { ...grid, absent } : grid;
}

/** The rectangle of cells that a game has named. */
function cellsNamed(live: Live, area: Rect): Rect {
  const { columns, rows } = checkFields(area, { x: finite, y: finite, columns: size, rows: size });
  between(1, MOST_CELLS)("columns * rows", columns * rows);
  const { x, y } = inCells(area, latticeOf(live));
  return { x: Math.round(x), y: Math.round(y), columns, rows };
}

/** The rectangle around the loaded chunks. Throws if there are none, or if they lie too far apart for one grid. */
function cellsLoaded(live: Live): Rect {
  const chunks = chunksOf(live);
  if (chunks.loaded.size === 0) throw new RangeError("there is no terrain to read: no chunk is loaded");
  const rect = loadedBounds(chunks);
  if (rect.columns * rect.rows <= MOST_CELLS) return rect;
  throw new RangeError(
    `the loaded chunks span ${rect.columns} by ${rect.rows} cells, past the limit of ${MOST_CELLS} in one grid: ` +
      "pass each rectangle of loadedAreas to readTerrain",
  );
}

/**
 * A copy of the terrain as one grid, with whatever is not loaded marked absent. `area` is so many `columns` and `rows` from the
 * cell nearest (x, y). By default it is the smallest that holds every loaded chunk.
 */
export function readTerrain<P extends Process = never>(erosion: Running<P>, area?: Rect): ErodedGrid & LayersOf<P> {
  const named = area === undefined ? undefined : cellsNamed(liveOf(erosion), area);
  const live = settled(erosion);
  return readCells(live, named ?? cellsLoaded(live)) as ErodedGrid & LayersOf<P>;
}

/** The rectangle around each patch of loaded chunks that touch, as `readTerrain` takes it, from north to south. */
export function loadedAreas(erosion: ErosionHandle): Rect[] {
  const live = settled(erosion);
  return loadedPatches(chunksOf(live)).map((patch) => ({ ...patch, ...inWorld(patch, latticeOf(live)) }));
}

/** 16 hex digits that are the same on two machines if their worlds are, down to the bit. */
export function stateHash(erosion: ErosionHandle): string {
  const live = settled(erosion);
  const texts = Array.from(live.features, ([feature, state]) => feature.hashed?.(live, state) ?? "");
  return hashState(live.sim, [...texts.sort(), ...live.sim.model.added.map(({ name }) => ` ${name}`)].join(""));
}

/** Where every grain of a world is, from a fresh count of its cells. */
export const massLedger = (erosion: ErosionHandle): Ledger => complete(countLedger(settled(erosion).sim));

/** Where a world's water has come from and gone, against a fresh measure of its cells. */
export function waterLedger(erosion: ErosionHandle): WaterLedger {
  const live = settled(erosion);
  const { grain, cellSize } = latticeOf(live);
  return countWater(live.sim, grain * cellSize * cellSize);
}
