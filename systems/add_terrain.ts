/** Checks new ground, and cuts it into chunks. Nothing changes until all of it has passed. */
import { checkOptions, later, type Rules, wholeBetween } from "../base/checks.ts";
import { aGrid, checkShape, type Grid, type Point } from "../grid/grid.ts";
import { blocksOf, CELL_LIMIT, copyCells, intersection, positionsIn, type Rect } from "../grid/rect.ts";
import { anchorOf, stateBytes } from "../simulation/erode_grid.ts";
import { extrasOf, groundOf, type Layer, LAYERS, type Terrain } from "../simulation/layers.ts";
import { grainOf, resolvePhysics } from "../simulation/options.ts";
import { setPhysics, sweepsFor } from "../simulation/simulation.ts";
import { addNewChunk, checkFree, makeRoom, type NewChunk, pendingTick } from "./chunks.ts";
import { type Engine, engineOf } from "./engine.ts";
import { tickOf, type Timing } from "./queue.ts";

export interface ChunkInput extends Omit<Terrain, keyof Grid> {
  /** Counted in chunks from the origin. */
  x: number;
  y: number;
  /** `columns` * `rows` heights, which are copied. */
  heights: Float32Array;
  /** Nonzero where there is no ground. */
  absent?: Uint8Array;
  /** Both default to `chunkSize`, and can be less. */
  columns?: number;
  rows?: number;
}

function cut<T extends Int32Array | Float32Array | Uint8Array>(array: T, whole: Rect, piece: Rect): T {
  const copy = new (array.constructor as new (length: number) => T)(piece.columns * piece.rows);
  copyCells([array, whole], [copy, piece]);
  return copy;
}

/** Adds a checked grid whose first cell is a chunk's first. `origin` and its `cellSize` become the world's. */
function addGround(
  engine: Engine,
  grid: Grid,
  { first, origin, timing }: { first: Point; origin: Point; timing?: Timing },
): number[] {
  const { chunkSize, sim } = engine;
  const whole = { ...first, columns: grid.columns, rows: grid.rows };
  if (Math.max(-whole.x, -whole.y, whole.x + whole.columns, whole.y + whole.rows) > CELL_LIMIT) {
    throw new RangeError(`cell (${first.x}, ${first.y}) is past the limit of ${CELL_LIMIT} cells from the origin`);
  }
  const block = { columns: chunkSize, rows: chunkSize };
  const pieces = [...positionsIn(blocksOf(whole, block))]
    .map(([x, y]) => intersection({ x: x * chunkSize, y: y * chunkSize, ...block }, whole));
  for (const piece of pieces) checkFree(engine, piece);
  const tick = tickOf(engine, timing, pieces.reduce((last, piece) => Math.max(last, pendingTick(engine, piece)), 0));
  const ground = groundOf(
    grid,
    grainOf(engine.placed ? sim.physics : resolvePhysics(grid.cellSize, engine.given)),
  );
  const physics = engine.placed ? undefined : resolvePhysics(grid.cellSize, engine.applied);
  makeRoom(engine, whole);

  if (physics) {
    setPhysics(sim, physics);
    sim.anchor = anchorOf(engine.origin = { ...origin }, grid.cellSize);
    engine.placed = true;
  }
  sweepsFor(sim, sim.physics, extrasOf(ground));
  return pieces.map((piece) => {
    const absent = grid.absent && cut(grid.absent, whole, piece);
    const holes = absent?.some(Boolean) ? { absent, heights: cut(grid.heights, whole, piece) } : {};
    const own = <T extends Int32Array | Float32Array>(cells: T): T =>
      pieces.length > 1 ? cut(cells, whole, piece) : cells;
    const layers = Object.fromEntries(Object.entries(ground.layers).map(([name, cells]) => [name, own(cells)]));
    const chunk: NewChunk = { ...piece, ...holes, grains: own(ground.grains), layers };
    return addNewChunk(engine, chunk, tick);
  });
}

/** Makes a chunk entity and returns its id. bitecs's `removeEntity` removes it. */
export function addChunk(erosion: object, chunk: ChunkInput, timing?: Timing): number {
  const engine = engineOf(erosion), { chunkSize, origin, sim } = engine;
  const place = wholeBetween(-Math.floor(CELL_LIMIT / chunkSize), Math.floor(CELL_LIMIT / chunkSize) - 1),
    side = wholeBetween(1, chunkSize);
  const rules: Rules<ChunkInput> = {
    x: place,
    y: place,
    heights: later,
    absent: later,
    ...Object.fromEntries(Object.keys(LAYERS).map((name) => [name, later])) as Record<Layer, typeof later>,
    columns: side,
    rows: side,
  };
  const { x, y, ...rest } = checkOptions(chunk, rules);
  place("x", x);
  place("y", y);
  const grid = { columns: chunkSize, rows: chunkSize, cellSize: sim.physics.cellSize, ...rest };
  checkShape(grid);
  return addGround(engine, grid, { first: { x: x * chunkSize + 0, y: y * chunkSize + 0 }, origin, timing })[0];
}

/** Cuts a grid of any shape into chunk entities, and returns their ids row by row. */
export function addTerrain(erosion: object, grid: Terrain, timing?: Timing): number[] {
  const engine = engineOf(erosion), { chunkSize, given, placed } = engine;
  aGrid("grid", grid);
  stateBytes(grid.columns, grid.rows);
  checkShape(grid);
  const cellSize = placed || given.cellSize ? engine.sim.physics.cellSize : grid.cellSize;
  if (grid.cellSize !== cellSize) {
    throw new RangeError(`the grid's cellSize must be the world's, ${cellSize}, but is ${grid.cellSize}`);
  }

  const corner = grid.origin ?? engine.origin;
  const [x, y] = (["x", "y"] as const).map((axis) => (corner[axis] - engine.origin[axis]) / cellSize);
  const first = { x: Math.round(x / chunkSize) * chunkSize + 0, y: Math.round(y / chunkSize) * chunkSize + 0 };
  const aligned = Math.abs(x - first.x) + Math.abs(y - first.y) < 1e-3;
  if (aligned) return addGround(engine, grid, { first, origin: engine.origin, timing });
  if (!placed && !given.origin) return addGround(engine, grid, { first: { x: 0, y: 0 }, origin: corner, timing });
  throw new RangeError(
    `the grid's origin must be on a chunk's corner, a multiple of ${chunkSize * cellSize} from ` +
      `(${engine.origin.x}, ${engine.origin.y}), but is (${corner.x}, ${corner.y})`,
  );
}
