/** Rectangles of an endless land: at once, on threads, or a little in each frame. */
import { checkFields, checkOptions, oneOf, optional, size, wholeBetween } from "../../base/checks.ts";
import { complete, completeAsync, mapped, type Work } from "../../base/work.ts";
import { allCores } from "../../base/workers.ts";
import { NEIGHBOURS } from "../../grid/connected.ts";
import { CELL_LIMIT, grown, type Rect } from "../../grid/rect.ts";
import { cropped } from "../../grid/resample.ts";
import type { LayersOf, Process } from "../../processes/process.ts";
import { THREAD_RULES, type ThreadOptions } from "../../simulation/grids/erode_grid.ts";
import { type Inlet, type MaskName, masksOf } from "../../simulation/storage/layers.ts";
import { cellsIn, type Place, scaleAt } from "../plan.ts";
import { bakedFrom, type BakedLand } from "../result.ts";
import { FINISHED, type Finished } from "../site.ts";
import { type Bake, stepped } from "../stepped.ts";
import { crewOf } from "../threads/crew.ts";
import { type Working, workingHere } from "../window.ts";
import { sample } from "./generator.ts";
import { type Land, landOf, type Landscape } from "./landscape.ts";

/** A rectangle of an endless land, counted in cells. */
export interface Region extends Rect {
  /** For far land: 2, 4, 8 and so on. Each cell then covers so many a side, and the rectangle is counted in those. */
  step?: number;
}

/** A baked rectangle of an endless land. `addTerrain` takes it as it is, if it starts on a chunk's corner. */
export interface BakedRegion extends BakedLand {
  /** The rivers that enter it from the land around. */
  inlets: Inlet[];
}

/** The most cells in a region. */
const MOST_CELLS = 8192 * 8192;
/** A stream that drains this many cells is an inlet. */
const INLET_CELLS = 200;

/** The place of a region. Throws unless it is sound. */
function placeOf(landscape: Landscape, region: Region): Place {
  const steps = Array.from({ length: landOf(landscape).pyramid.plan.widest + 1 }, (_, level) => cellsIn(level));
  const step = steps.includes(region?.step ?? 1) ? region?.step ?? 1 : 1;
  const corner = wholeBetween(-CELL_LIMIT / step, CELL_LIMIT / step);
  const { x, y, columns, rows } = checkFields(region, {
    x: corner,
    y: corner,
    columns: size,
    rows: size,
    step: optional(oneOf(steps)),
  });
  if (columns * rows > MOST_CELLS) {
    throw new RangeError(`a region of ${columns} columns by ${rows} rows is past the limit of ${MOST_CELLS} cells`);
  }
  return { x, y, columns, rows, level: steps.indexOf(step) };
}

/** A coarse level in the caller's units, as if it were the finest. */
function* coarseLayers({ pyramid }: Land, place: Place, working: Working): Work<Finished> {
  const { input, change, lake, area } = yield* pyramid.read(place, ["input", "change", "lake", "area"], working);
  const { plan } = pyramid;
  const scale = scaleAt(plan, place.level);
  return {
    heights: yield* mapped(input, (height, i) => (height + change[i]) / scale + plan.datum),
    lake: yield* mapped(lake, (level) => level / scale + plan.datum),
    flow: yield* mapped(area, (cells) => cells * cellsIn(2 * place.level)),
    wear: new Float32Array(input.length),
    deposits: new Float32Array(input.length),
  };
}

/** The streams that step from the outermost cells of a place to those inside. Cells are counted from its second row and column. */
function inletsOf({ columns, rows }: Rect, { heights, flow }: Finished): Inlet[] {
  const inlets: Inlet[] = [];
  const isInside = (x: number, y: number): boolean => x > 0 && y > 0 && x < columns - 1 && y < rows - 1;
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x += y > 0 && y < rows - 1 ? columns - 1 : 1) {
      const cells = flow[y * columns + x];
      if (cells < INLET_CELLS) continue;
      // A river goes on to the lower neighbour that carries most, and that must carry about as much as it does.
      let to: { x: number; y: number; cells: number } | undefined;
      for (const [k, dx] of NEIGHBOURS.dx.entries()) {
        const [u, v] = [x + dx, y + NEIGHBOURS.dy[k]];
        if (u < 0 || v < 0 || u >= columns || v >= rows || heights[v * columns + u] > heights[y * columns + x]) {
          continue;
        }
        if (flow[v * columns + u] > (to?.cells ?? cells / 2)) to = { x: u, y: v, cells: flow[v * columns + u] };
      }
      if (to && isInside(to.x, to.y)) inlets.push({ x: to.x - 1, y: to.y - 1, cells });
    }
  }
  return inlets;
}

/** The one body of `bakeRegion` and its other forms. */
export function* bakingRegion(land: Land, place: Place, working: Working): Work<BakedRegion> {
  const { generator, model, pyramid } = land;
  const { x, y, columns, rows, level } = place;
  const wide = { ...grown(place, 1), level };
  const around = level === 0 ? yield* pyramid.read(wide, FINISHED, working) : yield* coarseLayers(land, wide, working);
  const inlets = level === 0 ? inletsOf(wide, around) : [];
  for (const name of FINISHED) around[name] = yield* cropped(around[name], wide.columns, { x: 1, y: 1, columns, rows });
  const [left, top] = [x, y].map((cell) => ((cell + 0.5) * cellsIn(level) - 0.5) * generator.cellSize);
  const shape = { columns, rows, cellSize: generator.cellSize * cellsIn(level), origin: { x: left, y: top } };
  const region = { ...yield* bakedFrom(pyramid.plan, around, shape), inlets };
  for (const name of masksOf(model) as MaskName[]) {
    if (generator[name]) region[name] = yield* sample(generator, name, place, model);
  }
  return region;
}

/** Bakes a rectangle of an endless land. A cell has the same bits in every rectangle that holds it. */
export function bakeRegion<P extends Process = never>(
  landscape: Landscape<P>,
  region: Region,
): BakedRegion & Partial<LayersOf<P>> {
  return complete(bakingRegion(landOf(landscape), placeOf(landscape, region), workingHere())) as
    & BakedRegion
    & Partial<LayersOf<P>>;
}

/** `bakeRegion` on worker threads, with the same bits. The generator is still called on this one. */
export async function bakeRegionAsync(
  landscape: Landscape,
  region: Region,
  options: ThreadOptions = {},
): Promise<BakedRegion> {
  const { workers = allCores(), signal } = checkOptions(options, THREAD_RULES);
  const working = { ...workingHere(), crew: crewOf(workers) };
  return await completeAsync(bakingRegion(landOf(landscape), placeOf(landscape, region), working), signal);
}

/** `bakeRegion` in steps: call `step` once a frame. The result has the same bits. */
export function startRegion(landscape: Landscape, region: Region): Omit<Bake<BakedRegion>, "progress"> {
  return stepped(bakingRegion(landOf(landscape), placeOf(landscape, region), workingHere()));
}
