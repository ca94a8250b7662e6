import { checkOptions, oneOf, type Rules, scale } from "../base/checks.ts";
import { checkGrid, type Grid, interpolate, rangeOf, withHeights } from "../grid/grid.ts";
import { complete } from "../base/work.ts";
import { cutPatch } from "./cut.ts";
import { type Course, levelCourses } from "./levels.ts";
import { channelOf } from "./lookup.ts";
import { asRivers, type Rivers } from "./river.ts";
import { checkLength, type Site, survey } from "./survey.ts";
import { troughOf } from "./trough.ts";

/** How `carveRiver` cuts the ground. */
export interface CarveOptions {
  /** `"valley"`, the default, cuts a bed that never rises. `"subtract"` only takes `carveDepthAt` off the ground. */
  mode?: "valley" | "subtract";
  /** World units for each unit of height. Default 1. */
  verticalScale?: number;
}

/** A grid that remembers its rivers, so that a later `carveRiver` joins them instead of cutting them again. */
export interface CarvedGrid extends Grid {
  /** Every river that has been carved into it as a valley. */
  courses: readonly Course[];
  /** Nonzero in their channels, which erosion then keeps open. */
  channel?: Uint8Array;
}

const RULES: Rules<CarveOptions> = { mode: oneOf(["valley", "subtract"]), verticalScale: scale };

/**
 * A copy of a grid with rivers carved into it. Their beds never rise downstream, tributaries meet their trunks at one
 * level, and overlaps do not add up, also from one call to the next.
 */
export function carveRiver(
  grid: Grid & Partial<CarvedGrid>,
  river: Rivers,
  options: CarveOptions = {},
): CarvedGrid {
  const { mode = "valley", verticalScale = 1 } = checkOptions(options, RULES);
  checkGrid(grid);
  const rivers = asRivers(river);
  const { columns, rows, cellSize, absent, origin = { x: 0, y: 0 }, courses: earlier = [] } = grid;
  const cell = (i: number, j: number): number =>
    i < 0 || j < 0 || i >= columns || j >= rows || absent?.[j * columns + i] ? NaN : grid.heights[j * columns + i];
  const site: Site = {
    cellSize,
    verticalScale,
    heightAt: (x, y) => interpolate(cell, (x - origin.x) / cellSize, (y - origin.y) / cellSize),
    isChannel: (x, y) => {
      const i = Math.round((x - origin.x) / cellSize);
      const j = Math.round((y - origin.y) / cellSize);
      return !Number.isNaN(cell(i, j)) && Boolean(grid.channel?.[j * columns + i]);
    },
    bounds: [origin, { x: origin.x + (columns - 1) * cellSize, y: origin.y + (rows - 1) * cellSize }],
  };
  checkLength(rivers, site);
  const heights = grid.heights.slice();
  const whole = { x: 0, y: 0, columns, rows, origin, cellSize };

  if (mode === "subtract") {
    // The channel is cut into level ground at height 0, and what that takes away comes off the real ground.
    const ground = (i: number, j: number): number => Number.isNaN(cell(i, j)) ? NaN : 0;
    const lower = (i: number, j: number, level: number): void => {
      heights[j * columns + i] += level / verticalScale;
    };
    complete(cutPatch(channelOf(rivers), { ...whole, top: 0, ground, lower }));
    return { ...grid, ...withHeights(grid, heights), courses: earlier };
  }
  const channel = grid.channel?.slice() ?? new Uint8Array(heights.length);
  const plans = rivers.map((river) => complete(survey(river, site)));
  const courses = complete(levelCourses(plans, { verticalScale, earlier, relevel: true }));
  complete(cutPatch(complete(troughOf(courses.map(({ vertices }) => vertices))), {
    ...whole,
    top: complete(rangeOf(grid)).highest * verticalScale,
    ground: (i, j) => cell(i, j) * verticalScale,
    lower(i, j, level, inChannel): void {
      heights[j * columns + i] = level / verticalScale;
      if (inChannel) channel[j * columns + i] = 1;
    },
  }));
  return { ...grid, ...withHeights(grid, heights), courses, channel };
}
