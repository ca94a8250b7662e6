/** Plans the bake of a finite map. */
import { inSlices, type Work } from "../../base/work.ts";
import { rangeOf } from "../../grid/grid.ts";
import { fillGaps, halved } from "../../grid/resample.ts";
import type { Terrain } from "../../simulation/storage/layers.ts";
import { draftPlan, levelOfValleys, shelfOf, type Wishes } from "../options.ts";
import { periodOf, repeating, topWithin } from "./wrap.ts";
import { DRY, type Plan, scaleAt, type Source } from "../plan.ts";
import { characterOf, typicalSlope } from "../survey.ts";
import { lakesOf } from "./hollows.ts";
import { addLakes, fieldOf, type Level, levelsOf, sourceOf } from "./levels.ts";
import { openingsOf, smoothSteps } from "./tidy.ts";

/** A map is halved until it is this small, or this thin. */
const COARSEST = 45;
const THINNEST = 16;
/** The most cells in the level that is surveyed, and in the one that is searched for lakes. */
const SURVEYED = 300 * 300;
const SEARCHED = 1100 * 1100;

function topOf({ columns, rows }: Terrain): number {
  let top = 0;
  while (Math.max(columns, rows) > COARSEST << top && Math.min(columns, rows) >= THINNEST << top) top++;
  return top;
}

/** Leaves a terrain with no gaps and no steps, and absent only where water leaves it. */
function* tidied(terrain: Terrain, { physics }: Wishes): Work<Terrain> {
  const { columns, rows, heights, absent } = terrain;
  if (absent) {
    yield* inSlices(heights.length, (from, to) => {
      for (let i = from; i < to; i++) if (absent[i]) heights[i] = NaN;
    });
    yield* fillGaps({ columns, rows, values: heights });
  }
  if (physics.strength > 0) yield* smoothSteps(terrain, physics.seaLevel ?? DRY);
  return absent ? { ...terrain, absent: yield* openingsOf(terrain) } : terrain;
}

/** The finest level with no more than so many cells, or else the coarsest. */
function finestWithin(levels: readonly Level[], cells: number): number {
  const level = levels.findIndex(({ heights }) => heights.length <= cells);
  return level < 0 ? levels.length - 1 : level;
}

/** Finds the lakes on the finest level that is small enough. Finer ones inherit them. */
function* findLakes(levels: readonly Level[], given: Float32Array | undefined, plan: Plan): Work {
  const level = finestWithin(levels, SEARCHED);
  let water = given;
  for (let finer = 0; water && finer < level; finer++) {
    water = (yield* halved({ ...levels[finer], values: water })).values;
  }
  const keeping = { water, seaLevel: plan.physics.seaLevel ?? DRY, scale: scaleAt(plan, level), reshape: plan.reshape };
  const lake = yield* lakesOf({ ...levels[level], cellSize: 1 }, keeping);
  if (lake) yield* addLakes(levels, level, lake);
}

/** The levels of a map. One that wraps is baked as an endless land is, with a level above its widest. */
function layoutOf(
  terrain: Terrain,
  { given: { wrap, valleySize = Infinity } }: Wishes,
): Pick<Plan, "size" | "period" | "top" | "widest"> {
  const { columns, rows, cellSize } = terrain;
  const wanted = Math.min(topOf(terrain), levelOfValleys(valleySize / cellSize));
  if (!wrap) return { size: { columns, rows }, top: topOf(terrain), widest: wanted };
  const period = periodOf(terrain, wrap);
  const top = topWithin(period, Math.max(1, wanted) + 1);
  return { period, top, widest: top - 1 };
}

/** The plan and the source for a terrain that has been checked. It takes the terrain's heights for its own, and changes them. */
export function* planGrid(terrain: Terrain, wishes: Wishes): Work<{ plan: Plan; source: Source }> {
  const found = yield* rangeOf(terrain);
  const bounds = found.lowest <= found.highest ? found : { lowest: 0, highest: 0 };
  const range = shelfOf(bounds, wishes);
  const { lowest } = range;
  const layout = layoutOf(terrain, wishes);
  const { top, period } = layout;
  const levels = yield* levelsOf(yield* tidied(terrain, wishes), { top, lowest });
  const aboveShelf = (level: number): ReturnType<typeof fieldOf> => {
    const field = fieldOf(levels[level]);
    return { ...field, values: field.values.map((height) => Math.max(lowest, height)) };
  };
  const surveyed = finestWithin(levels, SURVEYED);
  const broad = Math.max(0, (period ? layout.widest : top) - 1);
  const plan = draftPlan(wishes, {
    ...layout,
    range,
    bounds,
    character: yield* characterOf([aboveShelf(surveyed)]),
    broadSlope: (yield* typicalSlope([aboveShelf(broad)])) / (1 << broad),
    fineSlope: (yield* typicalSlope([aboveShelf(surveyed)])) / (1 << surveyed),
  });
  const source = sourceOf(levels);
  if (period) return { plan, source: repeating(source, terrain, period) };
  yield* findLakes(levels, terrain.water, plan);
  return { plan, source };
}
