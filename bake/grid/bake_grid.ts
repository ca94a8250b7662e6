/** The bake of a finite map, from start to end. */
import { checkOptions, scale } from "../../base/checks.ts";
import { inSlices, type Work } from "../../base/work.ts";
import { checkGrid, checkShape, type Grid, nameCell, withHeights } from "../../grid/grid.ts";
import { blocksOf, NOWHERE, type Rect, union } from "../../grid/rect.ts";
import { carveCourses, coursesIn } from "../../rivers/carve.ts";
import type { Course } from "../../rivers/levels.ts";
import { asRivers } from "../../rivers/river.ts";
import { siteOver } from "../../rivers/site.ts";
import { checkLength } from "../../rivers/survey.ts";
import { LAYERS, MASKS, type Masks, type Terrain } from "../../simulation/storage/layers.ts";
import { checkLayer, checkProperties } from "../../simulation/storage/terrain.ts";
import { blocksIn, clipped, firstCopyOf, windowOf } from "../blocks.ts";
import { type GivenRivers, withRivers } from "../given_rivers.ts";
import { BAKE_RULES, type BakeOptions, type Wishes, wishesOf } from "../options.ts";
import { cellsIn, extentAt, type Place, type Plan } from "../plan.ts";
import { Pyramid } from "../pyramid.ts";
import { bakedFrom, type BakedGrid, grainsIn, ledgerOf } from "../result.ts";
import { FINISHED } from "../site.ts";
import { effortOf, type Working } from "../window.ts";
import { magnified } from "./levels.ts";
import { planGrid } from "./plan_grid.ts";
import { periodOf } from "./wrap.ts";

/** The most cells in a result. */
const MOST_CELLS = 16385 * 16385;
/** The bytes of windows that are kept for each column of the result: enough for those above two rows of the finest. */
const KEPT_BYTES = { perColumn: 36_000, forHeights: 22_000, least: 2 ** 26 };
/** The layers of a terrain that a bake reads or passes on. */
const COPIED = [...MASKS, "water"] as const;
/** The share of the progress that the windows make. */
const WINDOWS_SHARE = 0.99;

/** Throws unless a terrain can be baked. */
function checkTerrain(grid: Terrain & { verticalScale?: number }, { upscale = 1, wrap, rivers }: BakeOptions): void {
  if (wrap && rivers) throw new RangeError("rivers cannot be given for a map that wraps");
  checkShape(grid);
  const [columns, rows] = [grid.columns * upscale, grid.rows * upscale];
  if (columns * rows > MOST_CELLS) {
    throw new RangeError(
      `a result of ${columns} columns by ${rows} rows is too large: a bake makes up to ${MOST_CELLS} cells`,
    );
  }
  checkGrid(grid);
  checkProperties(grid);
  const hole = grid.heights.findIndex((height, i) => (height === -9999 || height === -32768) && !grid.absent?.[i]);
  if (hole >= 0) throw new RangeError(`${nameCell(grid, hole)}, which stands for no data; mark such cells in absent`);
  for (const name of COPIED) if (grid[name] !== undefined) checkLayer(grid, LAYERS[name], Infinity);
  if (grid.verticalScale !== undefined) scale("the grid's verticalScale", grid.verticalScale);
  if (wrap) periodOf(grid, wrap);
}

/** A copy of what the bake needs of a terrain. */
function copyOf(grid: Terrain): Terrain {
  const copy: Terrain = withHeights(grid, grid.heights.slice());
  for (const name of COPIED) if (grid[name]) copy[name] = grid[name].slice();
  return copy;
}

/** The position and the masks of a place in the result. Upscaled cells share out the ground of the cell that they come from. */
function* layoutOf(terrain: Terrain, place: Place): Work<Omit<Grid, "heights"> & Masks> {
  const { columns, rows } = place;
  const cellSize = terrain.cellSize * cellsIn(place.level);
  const layout: Omit<Grid, "heights"> & Masks = { columns, rows, cellSize };
  const [x, y] = [place.x, place.y].map((cell) => cell * cellSize - (terrain.cellSize - cellSize) / 2);
  if (terrain.origin || x !== 0 || y !== 0) {
    layout.origin = { ...terrain.origin, x: (terrain.origin?.x ?? 0) + x, y: (terrain.origin?.y ?? 0) + y };
  }
  if (terrain.absent) layout.absent = yield* magnified(terrain.absent, terrain.columns, place);
  for (const name of MASKS) if (terrain[name]) layout[name] = yield* magnified(terrain[name], terrain.columns, place);
  return layout;
}

/** The effort of all the windows that a place needs. */
function effortIn(plan: Plan, place: Place): number {
  const blocks = new Map(blocksIn(plan, place).map((block) => [JSON.stringify(firstCopyOf(plan, block)), block]));
  const windows = Array.from(blocks.values(), (block) => windowOf(plan, block));
  const own = windows.reduce((effort, window) => effort + effortOf(plan, window), 0);
  if (place.level === plan.top) return own;
  const above = blocksOf(windows.reduce(union, NOWHERE), { columns: 2, rows: 2 });
  return own + effortIn(plan, clipped(plan, above, place.level + 1));
}

/** Gives the absent cells of a result the heights that they came with, if those are finite, and nothing in its maps. */
function* restoreAbsent({ absent, heights }: Grid, given: Float32Array, maps: Float32Array[]): Work {
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to; i++) {
      if (!absent![i]) continue;
      heights[i] = Number.isFinite(given[i]) ? given[i] : 0;
      for (const map of maps) map[i] = 0;
    }
  });
}

/** Where a bake's work is done. */
export type Hands = Pick<Working, "runner" | "crew">;

/** A map that is ready to be baked, whole or in parts. A cell has the same bits either way. */
export interface PlannedGrid {
  /** All the cells of the result. */
  readonly extent: Rect;
  /** A rectangle of the result, with all its maps. Its ledger is that of the whole map only if the rectangle is. */
  readonly bake: (rect: Rect) => Work<BakedGrid>;
  /** Its heights alone, in a fifth of the memory. */
  readonly bakeHeights: (rect: Rect) => Work<Grid>;
}

/** Carves the rivers that were asked for into a terrain, in place. Returns them with those that it had. */
function* carveGiven(terrain: Terrain, { given }: Wishes, earlier: readonly Course[]): Work<GivenRivers> {
  const { verticalScale = 1, seaLevel, rivers = [] } = given;
  const { cellSize, origin = { x: 0, y: 0 } } = terrain;
  const added = asRivers(rivers);
  if (added.length === 0) return { courses: earlier, origin, cellSize, verticalScale };
  const site = siteOver(terrain, { verticalScale, seaLevel: seaLevel ?? undefined });
  checkLength(added, site);
  const courses = yield* coursesIn(site, added, earlier);
  yield* carveCourses(terrain, courses, verticalScale);
  return { courses, origin, cellSize, verticalScale };
}

function* planned(
  terrain: Terrain,
  wishes: Wishes,
  { earlier, ...hands }: Hands & { earlier: readonly Course[] },
): Work<PlannedGrid> {
  const { onProgress = () => {}, upscale = 1 } = wishes.given;
  const given = terrain.absent && terrain.heights.slice();
  const rivers = yield* carveGiven(terrain, wishes, earlier);
  const { plan, source: land } = yield* planGrid(terrain, wishes);
  const source = withRivers(land, rivers, plan.finest);
  const extent = extentAt({ size: terrain }, plan.finest)!;
  const roomFor = (perColumn: number): number => Math.max(KEPT_BYTES.least, perColumn * extent.columns);
  const pyramid = new Pyramid(plan, source, roomFor(KEPT_BYTES.perColumn));
  const ofHeights = new Pyramid(plan, source, roomFor(KEPT_BYTES.forHeights), "heights");
  const placeOf = (rect: Rect): Place => ({ ...rect, level: plan.finest });
  function workingOn(place: Place): Working {
    const effort = effortIn(plan, place);
    const advanced = (): void => onProgress(WINDOWS_SHARE * Math.min(1, working.effort / effort));
    const working = { ...hands, advanced, effort: 0, error: 0 };
    return working;
  }
  function* bake(rect: Rect): Work<BakedGrid> {
    const place = placeOf(rect);
    const working = workingOn(place);
    const land = yield* bakedFrom(plan, yield* pyramid.read(place, FINISHED, working), yield* layoutOf(terrain, place));
    const loaded = yield* grainsIn(plan, terrain, upscale * upscale);
    const ledger = ledgerOf(plan, { loaded, bed: yield* grainsIn(plan, land, 1), error: working.error });
    const maps = [land.water, land.flow, land.wear, land.deposits];
    if (given) yield* restoreAbsent(land, yield* magnified(given, terrain.columns, place), maps);
    onProgress(1);
    return { ...land, ledger, ...rivers.courses.length > 0 && { courses: rivers.courses } };
  }
  function* bakeHeights(rect: Rect): Work<Grid> {
    const place = placeOf(rect);
    const grid = { ...yield* layoutOf(terrain, place), ...yield* ofHeights.read(place, ["heights"], workingOn(place)) };
    if (given) yield* restoreAbsent(grid, yield* magnified(given, terrain.columns, place), []);
    onProgress(1);
    return grid;
  }
  return { extent, bake, bakeHeights };
}

/** Checks the input now, and returns its planning as work. Unless it is `taken`, to be changed at will, it is copied now too. */
export function planWork(
  grid: Terrain & { verticalScale?: number; courses?: readonly Course[] },
  options: BakeOptions,
  { taken, ...hands }: Hands & { taken?: boolean },
): Work<PlannedGrid> {
  const given = checkOptions(options, BAKE_RULES);
  checkTerrain(grid, given);
  const { verticalScale } = grid;
  const wishes = wishesOf(grid.cellSize, verticalScale === undefined ? given : { verticalScale, ...given });
  return planned(taken ? grid : copyOf(grid), wishes, { ...hands, earlier: grid.courses ?? [] });
}

/** Checks and copies the input now, and returns its whole bake as work. */
export function bakeWork(grid: Terrain, options: BakeOptions, hands: Hands): Work<BakedGrid> {
  const planning = planWork(grid, options, hands);
  return (function* () {
    const { bake, extent } = yield* planning;
    return yield* bake(extent);
  })();
}
