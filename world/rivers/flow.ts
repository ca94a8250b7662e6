/** How much water a carved river takes, and where it enters. */

import type { Work } from "../../base/work.ts";
import { hypot } from "../../grid/math.ts";
import type { Physics } from "../../processes/options.ts";
import { frictionSlope } from "../../processes/water/settings.ts";
import type { Course } from "../../rivers/levels.ts";
import { LAYOUT, Q14 } from "../../rivers/trough.ts";
import type { Well } from "../sources/inflows.ts";

const { DEPTH, REACH, VERTEX } = LAYOUT;

/** A steep river gets no more water than it can hold once it has worn its bed down to this slope. */
const WORN_SLOPE = 0.02;
/** A channel carries about as much as a square one of its width and this share of its depth. */
const MEAN_DEPTH = 0.6;
/** The search for what a course carries halves its step from the first of these to the last, in cubic cells a tick. */
const FIRST_STEP = 1024;
const LAST_STEP = 1e-6;
/** A river's spring is at most this many cells in radius. */
const WIDEST_SPRING = 64;
const POINTS_IN_SLICE = 2048;
/** Keeps a river with no width from dividing by zero. */
const LEAST_SIZE = 1e-9;

/** The most that a course carries without leaving its banks, in cubic cells a tick. It follows the surface up from the mouth. */
function* bankfull({ x, y, bed, vertices }: Course, physics: Physics): Work<number> {
  const { cellSize, verticalScale } = physics;
  const inCells = (i: number, value: number): number => vertices[i * VERTEX + value] / Q14 / cellSize;
  const bedAt = (i: number): number => bed[i] * verticalScale / cellSize;
  const slopeAt = frictionSlope(physics);
  const widthAt = (i: number): number => Math.max(1, inCells(i, REACH));
  const depthAt = (i: number): number => Math.max(LEAST_SIZE, MEAN_DEPTH * inCells(i, DEPTH));
  const middle = x.length >> 1;
  let fits = 0;
  for (let step = FIRST_STEP; step > LAST_STEP; step /= 2) {
    const flow = fits + step;
    if (slopeAt(flow / widthAt(middle), depthAt(middle)) > WORN_SLOPE) continue;
    let surface = -Infinity;
    let i = x.length - 1;
    for (; i > 0 && surface <= bedAt(i) + inCells(i, DEPTH); i--) {
      const length = hypot(x[i] - x[i - 1], y[i] - y[i - 1]) / cellSize;
      // However steep the bed, water moves no faster than a cell a tick.
      surface = Math.max(surface, bedAt(i) + flow / widthAt(i)) + length * slopeAt(flow / widthAt(i), depthAt(i));
      if (i % POINTS_IN_SLICE === 0) yield;
    }
    if (i === 0) fits = flow;
  }
  return fits;
}

/** The courses that begin at a spring, and not where another ends or begins. */
export function headsOf(courses: readonly Course[]): Course[] {
  const flowing = courses.filter(({ stagnant }) => !stagnant);
  const taken = new Set(flowing.map(({ x, y }) => `${x.at(-1)} ${y.at(-1)}`));
  const heads: Course[] = [];
  for (const course of flowing) {
    const start = `${course.x[0]} ${course.y[0]}`;
    if (!taken.has(start)) heads.push(course);
    taken.add(start);
  }
  return heads;
}

/** Discharge goes as the square of width. */
function sizeOf({ width }: Course): number {
  const middle = width[width.length >> 1];
  return Math.max(LEAST_SIZE, middle * middle);
}

/** Springs that fill the fullest of some courses to a share of what it carries. */
export function* springsOf(courses: readonly Course[], share: number, physics: Physics): Work<Well[]> {
  if (share === 0) return [];
  const { cellSize, verticalScale } = physics;
  const cubicCell = cellSize * cellSize * cellSize / verticalScale;
  let least = Infinity;
  for (const course of courses) {
    if (!course.stagnant) least = Math.min(least, (yield* bankfull(course, physics)) / sizeOf(course));
  }
  return headsOf(courses).map((head) => ({
    kind: "spring",
    x: head.x[0],
    y: head.y[0],
    radius: Math.min(WIDEST_SPRING * cellSize, head.width[0] / 2),
    flow: share * least * sizeOf(head) * cubicCell,
  }));
}
