/** Checks new ground, and cuts it into chunks. Nothing changes until all of it has passed. */
import { anObject, checkArray, wholeBetween } from "../../base/checks.ts";
import { checkShape, type Grid } from "../../grid/grid.ts";
import { blocksOf, CELL_LIMIT, copyCells, intersection, positionsIn, type Rect } from "../../grid/rect.ts";
import { grainOf } from "../../processes/options.ts";
import type { LayersOf, Process } from "../../processes/process.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { checkAddressable } from "../../simulation/storage/arena.ts";
import { extrasOf, type Terrain, type TerrainWith } from "../../simulation/storage/layers.ts";
import { absentIn, checkGround, checkProperties, type Ground, groundOf } from "../../simulation/storage/terrain.ts";
import { enqueue, tickOf, type Timing } from "../changes.ts";
import { announce } from "../entities.ts";
import { liveOf, type Running } from "../handle.ts";
import type { ChangeKind, Live } from "../live.ts";
import { type Placement, planPlacement, settlePlacement } from "../placement.ts";
import type { ChunkRecord } from "./chunks.ts";
import { checkFree, chunkCells, expectChunk, loadChunk, makeRoom, pendingTick } from "./lifecycle.ts";

/** One chunk's ground, with any of a terrain's layers. */
export interface ChunkInput extends Omit<Terrain, keyof Grid> {
  /** Counted in chunks from the origin. */
  x: number;
  /** Counted in chunks from the origin. */
  y: number;
  /** `columns` * `rows` heights, which are copied. */
  heights: Float32Array;
  /** Nonzero where there is no ground. */
  absent?: Uint8Array;
  /** Default `chunkSize`; it can be less. */
  columns?: number;
  /** Default `chunkSize`; it can be less. */
  rows?: number;
}

/** A chunk's ground, checked and copied. If it has absent cells, they show its `heights`. */
interface NewChunk extends Ground {
  readonly heights?: Float32Array;
}

/** A new chunk, whose cells have been checked. */
export const ADD_CHUNK: ChangeKind<"addChunk", NewChunk, ChunkRecord> = {
  name: "addChunk",
  check(live, chunk): void {
    checkFree(live, chunk);
    prepareExtras(live.sim, extrasOf(chunk.layers));
    makeRoom(live, chunk);
  },
  after: pendingTick,
  preview: (live, chunk, tick) => expectChunk(live, { ...chunk, absent: absentIn(chunk.grains) }, tick),
  apply: (live, ground, chunk) => loadChunk(live, chunk, { ground }),
};

/** A new chunk from a save, whose cells may be anything. */
export const addSavedChunk = (): typeof ADD_CHUNK => ({
  ...ADD_CHUNK,
  check(live, chunk): void {
    chunkCells(live)("chunk", chunk);
    checkGround(chunk, live.sim.model);
    if (chunk.heights !== undefined) checkArray("heights", chunk.heights, [Float32Array, chunk.grains.length]);
    ADD_CHUNK.check(live, chunk);
  },
});

/** The cells of one chunk, from a grid that has been turned into ground and that lies on the rectangle `whole`. */
function cutOut(piece: Rect, { grid, ground, whole }: { grid: Grid; ground: Ground; whole: Rect }): NewChunk {
  const cut = <T extends Int32Array | Float32Array | Uint8Array>(cells: T): T => {
    const copy = new (cells.constructor as new (length: number) => T)(piece.columns * piece.rows);
    copyCells([cells, whole], [copy, piece]);
    return copy;
  };
  // The ground's arrays are copies already.
  const own = piece.columns === whole.columns && piece.rows === whole.rows ? <T>(cells: T): T => cells : cut;
  const layers = Object.fromEntries(Object.entries(ground.layers).map(([name, cells]) => [name, own(cells!)]));
  const hasHoles = grid.absent && cut(grid.absent).some(Boolean);
  return { ...piece, grains: own(ground.grains), layers, heights: hasHoles ? cut(grid.heights) : undefined };
}

/** Adds a grid whose shape has been checked. */
function addGround(live: Live, grid: Terrain, { plan, timing }: { plan: Placement; timing?: Timing }): number[] {
  const { chunkSize } = live;
  const whole = { ...plan.first, columns: grid.columns, rows: grid.rows };
  if (Math.max(-whole.x, -whole.y, whole.x + whole.columns, whole.y + whole.rows) > CELL_LIMIT) {
    throw new RangeError(`cell (${whole.x}, ${whole.y}) is past the limit of ${CELL_LIMIT} cells from the origin`);
  }
  const block = { columns: chunkSize, rows: chunkSize };
  const places = positionsIn(blocksOf(whole, block));
  const pieces = Array.from(places, ([x, y]) => intersection({ x: x * chunkSize, y: y * chunkSize, ...block }, whole));
  for (const piece of pieces) checkFree(live, piece);
  const atTick = tickOf(live, timing, pieces.reduce((last, piece) => Math.max(last, pendingTick(live, piece)), 0));
  const ground = groundOf(grid, grainOf(plan.physics), live.sim.model);
  prepareExtras(live.sim, extrasOf(ground.layers));
  makeRoom(live, whole);

  settlePlacement(live, plan);
  const chunks = pieces.map((piece) =>
    enqueue(live, ADD_CHUNK, { data: cutOut(piece, { grid, ground, whole }), timing: { atTick } }).shown
  );
  announce(live.entities);
  return chunks.map(({ eid }) => eid);
}

/** Makes a chunk entity and returns its id. bitecs's `removeEntity` removes it. */
export function addChunk<P extends Process = never>(
  erosion: Running<P>,
  chunk: ChunkInput & Partial<LayersOf<P>>,
  timing?: Timing,
): number {
  const live = liveOf(erosion);
  const { chunkSize, sim: { physics: { cellSize } } } = live;
  anObject("chunk", chunk);
  checkProperties(chunk, live.sim.model, ["x", "y"]);
  const { x, y, columns = chunkSize, rows = chunkSize } = chunk;
  const farthest = Math.floor(CELL_LIMIT / chunkSize);
  for (const [name, value] of Object.entries({ x, y })) wholeBetween(-farthest, farthest - 1)(name, value);
  for (const [name, value] of Object.entries({ columns, rows })) wholeBetween(1, chunkSize)(name, value);
  const grid = { ...chunk, columns, rows, cellSize };
  checkShape(grid);
  // Adding 0 turns -0 into 0.
  const plan = { ...planPlacement(live, grid), first: { x: x * chunkSize + 0, y: y * chunkSize + 0 } };
  return addGround(live, grid, { plan, timing })[0];
}

/** Cuts a grid of any shape into chunk entities, and returns their ids row by row. */
export function addTerrain<P extends Process = never>(
  erosion: Running<P>,
  grid: TerrainWith<P>,
  timing?: Timing,
): number[] {
  const live = liveOf(erosion);
  const { layout } = live.sim;
  checkShape(grid);
  checkAddressable(Math.ceil(grid.heights.length / layout.columns / layout.rows) * layout.tileBytes, "the terrain");
  checkProperties(grid, live.sim.model);
  const chunks = addGround(live, grid, { plan: planPlacement(live, grid), timing });
  if (grid.origin && "source" in grid.origin) live.source = grid.origin.source as object;
  return chunks;
}
