/**
 * Where a world's cells lie. The first ground settles that, and nothing else does, so the order of the calls before it
 * does not matter: features keep their positions in world units, and turn them into cells again when it comes.
 */
import { anchorOf, type Grid, type Point } from "../grid/grid.ts";
import { clamp } from "../grid/math.ts";
import { CELL_LIMIT, type Rect } from "../grid/rect.ts";
import { resolvePhysics } from "../processes/model.ts";
import { grainOf, type Physics, type PhysicsOptions } from "../processes/options.ts";
import { setPhysics } from "../simulation/simulation.ts";
import { waitingChanges } from "./changes.ts";
import type { Live } from "./live.ts";

/** How a world's cells lie. */
export interface Lattice {
  readonly origin: Point;
  readonly cellSize: number;
  /** The height of a grain. */
  readonly grain: number;
}

/** Where some new ground lies, and the placement that the world has with it. */
export interface Placement {
  readonly origin: Point;
  readonly physics: Physics;
  /** The world's cell that is the grid's first. */
  readonly first: Point;
}

/** A grid's origin counts as on a chunk's corner within this many cells. */
const CORNER_TOLERANCE = 1e-3;

const knowsCellSize = ({ placement, options }: Live): boolean =>
  placement.settled || options.applied.cellSize !== undefined;

/** The world's lattice as it stands. */
export function latticeOf({ placement, sim: { physics } }: Live): Lattice {
  return { origin: placement.origin, cellSize: physics.cellSize, grain: grainOf(physics) };
}

/** Throws unless the cell size is known, which a change needs if its limits are in cells. */
export function checkCellSize(live: Live): void {
  if (knowsCellSize(live)) return;
  throw new RangeError("the world has no cellSize yet: give it to createErosion, or add a terrain first");
}

/** A length in cells. Past any ground it is cut short, so that it stays an exact integer when rounded. */
export const lengthInCells = (length: number, cellSize: number): number =>
  clamp(length / cellSize, -2 * CELL_LIMIT, 2 * CELL_LIMIT);

/** A position in cells. */
export const inCells = ({ x, y }: Point, { origin, cellSize }: Lattice): Point => ({
  x: lengthInCells(x - origin.x, cellSize),
  y: lengthInCells(y - origin.y, cellSize),
});

/** A position in world units, from one in cells. */
export const inWorld = ({ x, y }: Point, { origin, cellSize }: Lattice): Point => ({
  x: origin.x + x * cellSize,
  y: origin.y + y * cellSize,
});

/** The cells that cover a rectangle given in world units. */
export function cellsOver(rect: Rect, lattice: Lattice): Rect {
  const from = inCells(rect, lattice);
  const to = inCells({ x: rect.x + rect.columns, y: rect.y + rect.rows }, lattice);
  const x = Math.floor(from.x);
  const y = Math.floor(from.y);
  return { x, y, columns: Math.ceil(to.x) + 1 - x, rows: Math.ceil(to.y) + 1 - y };
}

/** The physics for a cell size. Throws if the options, now or after any change that waits, do not suit it. */
function physicsFor(live: Live, cellSize: number): Physics {
  const { applied } = live.options;
  for (const { kind, data } of waitingChanges(live)) {
    if (kind.name === "options") resolvePhysics(cellSize, { ...applied, ...data as PhysicsOptions }, live.sim.model);
  }
  return resolvePhysics(cellSize, applied, live.sim.model);
}

/** Where a grid would lie. Throws if it does not fit the world's lattice, and changes nothing. */
export function planPlacement(live: Live, grid: Pick<Grid, "cellSize" | "origin">): Placement {
  const { chunkSize, placement: { origin, settled }, options, sim } = live;
  const { cellSize, origin: corner = origin } = grid;
  if (knowsCellSize(live) && cellSize !== sim.physics.cellSize) {
    throw new RangeError(`the grid's cellSize must be the world's, ${sim.physics.cellSize}, but is ${cellSize}`);
  }
  const physics = knowsCellSize(live) ? sim.physics : physicsFor(live, cellSize);
  const x = (corner.x - origin.x) / cellSize;
  const y = (corner.y - origin.y) / cellSize;
  // Adding 0 turns -0 into 0.
  const first = { x: Math.round(x / chunkSize) * chunkSize + 0, y: Math.round(y / chunkSize) * chunkSize + 0 };
  if (Math.abs(x - first.x) + Math.abs(y - first.y) < CORNER_TOLERANCE) return { origin, physics, first };
  if (!settled && !options.applied.origin) {
    return { origin: { x: corner.x, y: corner.y }, physics, first: { x: 0, y: 0 } };
  }
  throw new RangeError(
    `the grid's origin must be on a chunk's corner, a multiple of ${chunkSize * cellSize} from ` +
      `(${origin.x}, ${origin.y}), but is (${corner.x}, ${corner.y})`,
  );
}

/** Fixes the origin, the cell size and the anchor of the rock's noise, if they are still open. By default they stay as they are. */
export function settlePlacement(live: Live, plan?: Placement): void {
  if (live.placement.settled) return;
  const { sim } = live;
  const { origin = live.placement.origin, physics = sim.physics } = plan ?? {};
  live.placement = { origin, settled: true };
  sim.anchor = anchorOf(origin, physics.cellSize);
  setPhysics(sim, physics);
  for (const [feature, state] of live.features) feature.placed?.(live, state);
}
