/** How much water a carved river takes, and where it enters. */
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import { hypot } from "../grid/math.ts";
import type { Work } from "../base/work.ts";
import { DIAGONAL, GAIN } from "../kernels/flux.ts";
import type { Course } from "../rivers/levels.ts";
import { LAYOUT, Q14 } from "../rivers/trough.ts";
import type { Physics } from "../simulation/options.ts";
import type { Engine } from "./engine.ts";
import { type Source, sourceOf } from "../simulation/sources.ts";

const { DEPTH, REACH, VERTEX } = LAYOUT;

/** A steep river gets no more water than it can hold once it has worn its bed down to this slope. */
const WORN_SLOPE = 0.02;

/**
 * The most that a course carries without leaving its banks, in cubic cells a tick. In steady flow the pipes pass
 * `conductance` for each cell of width and unit of slope, so the surface rises upstream at least in step with discharge.
 */
function* bankfull(
  { x, y, bed, vertices }: Course,
  { cellSize, verticalScale }: Physics,
  conductance: number,
): Work<number> {
  const inCells = (i: number, value: number): number => vertices[i * VERTEX + value] / Q14 / cellSize;
  const most = conductance * Math.max(1, inCells(x.length >> 1, REACH)) * WORN_SLOPE;
  let fits = 0;
  for (let step = 1024; step > 1e-6; step /= 2) {
    let surface = -Infinity, i = x.length - 1;
    for (; i > 0 && surface <= bed[i] * verticalScale / cellSize + inCells(i, DEPTH); i--) {
      const width = Math.max(1, inCells(i, REACH)), length = hypot(x[i] - x[i - 1], y[i] - y[i - 1]) / cellSize;
      // However steep the bed, water moves no faster than a cell a tick.
      surface = Math.max(surface, bed[i] * verticalScale / cellSize + (fits + step) / width) +
        (fits + step) * length / (width * conductance);
      if (i % 2048 === 0) yield;
    }
    if (i === 0 && fits + step <= most) fits += step;
  }
  return fits;
}

/** The courses that begin at a spring, and not where another ends or begins. */
export function headsOf(courses: readonly Course[]): Course[] {
  const flowing = courses.filter(({ stagnant }) => !stagnant);
  const taken = new Set(flowing.map(({ x, y }) => `${x.at(-1)} ${y.at(-1)}`));
  return flowing.filter(({ x, y }) => taken.size < taken.add(`${x[0]} ${y[0]}`).size);
}

/** Sources that fill the fullest of some courses to a share of what it carries. Discharge goes as the square of width. */
export function* sourcesOf({ sim, origin }: Engine, courses: readonly Course[], share: number): Work<Source[]> {
  if (share === 0) return [];
  const { cellSize, friction } = sim.physics, conductance = GAIN * (1 + 2 * DIAGONAL) / Math.max(friction, 0.05);
  const size = ({ width }: Course): number => Math.max(1e-9, width[width.length >> 1] * width[width.length >> 1]);
  let least = Infinity;
  for (const course of courses) {
    if (!course.stagnant) least = Math.min(least, (yield* bankfull(course, sim.physics, conductance)) / size(course));
  }
  return headsOf(courses).map((head) => {
    const centre = { x: (head.x[0] - origin.x) / cellSize, y: (head.y[0] - origin.y) / cellSize };
    return sourceOf(centre, {
      radius: Math.min(64, head.width[0] / 2 / cellSize),
      volume: share * least * size(head) * GRAINS_PER_CELL,
    });
  });
}
