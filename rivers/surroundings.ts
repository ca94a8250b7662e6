/** The land that goes with a channel: its floodplain and point bars, which are cut, and a delta's lobe, which is built. */
import type { Work } from "../base/work.ts";
import { clamp, hypot, mix } from "../grid/math.ts";
import type { Course } from "./levels.ts";
import { noiseAt } from "./meander.ts";
import { LEVEE } from "./survey.ts";
import { LAYOUT, Q14, SHAPES, type Trough, troughOf } from "./trough.ts";

const { BED, DEPTH, FLOOR, JOINED, REACH, SHAPE, SLOPE, SPAN, VERTEX, X, Y } = LAYOUT;

/** A floodplain follows the mean of the river over so many widths each way, and has a vertex for each width. */
const BELT_WIDTHS = 6;
/** Its edge wanders by this share of its width, over so many of those. */
const EDGE = { share: 0.4, spacing: 2.5 };
/** It lies this many depths above the banks, and rises by so many more to its edge. */
const PLAIN = { above: 0.05, rise: 0.3 };
/** It is no wider than the run in which the river falls this many depths, and narrows where the cut is so many deep. */
const CONFINED = { fall: 0.3, cut: 12 };
/** A bend of this many widths' radius has a full bar: this deep, and this many reaches towards its inside. */
const BAR = { radius: 3, depth: 0.55, offset: 0.9, widening: 0.5 };

/** A lobe reaches so many widths from its channel, and this share of the way to the mouth. Its front has this slope. */
const LOBE = { widths: 11, toMouth: 0.6, front: 0.04 };

const SLICE_VERTICES = 16;

/** The first vertex of each step of about so many widths along a course. */
function stepsAlong({ x, y, width }: Course, widths: number, least: number): number[] {
  const steps = [0];
  for (let i = 1; i < x.length; i++) {
    const last = steps.at(-1)!;
    if (i === x.length - 1 || hypot(x[i] - x[last], y[i] - y[last]) >= Math.max(least, widths * width[i])) {
      steps.push(i);
    }
  }
  return steps;
}

/** Copies of some of a course's vertices, as one line of dry ground. */
function* dryLine(
  { vertices }: Course,
  steps: readonly number[],
  alter: (vertex: Float64Array, step: number) => void,
): Work<Float64Array> {
  yield;
  const line = new Float64Array(steps.length * VERTEX);
  for (const [step, i] of steps.entries()) {
    const vertex = line.subarray(step * VERTEX, (step + 1) * VERTEX);
    vertex.set(vertices.subarray(i * VERTEX, (i + 1) * VERTEX));
    vertex[SHAPE] = SHAPES.dry | SHAPES.rough;
    vertex[JOINED] = step < steps.length - 1 ? 1 : 0;
    alter(vertex, step);
    if (step % SLICE_VERTICES === 0) yield;
  }
  return line;
}

/** A multiple of a width that wanders from place to place. */
function wanderAt(vertex: Float64Array, width: number): number {
  const spacing = EDGE.spacing * width || 1;
  return 1 + EDGE.share * noiseAt(1, vertex[X] / spacing, vertex[Y] / spacing);
}

function floodplainOf(course: Course, cellSize: number): Work<Float64Array> {
  const { vertices, width, floodplain = 0 } = course;
  const steps = stepsAlong(course, 1, cellSize);
  const valueAt = (step: number, name: number): number => vertices[steps[step] * VERTEX + name];
  const usual = floodplain * width[width.length >> 1] * Q14;
  return dryLine(course, steps, (vertex, step) => {
    const reach = Math.min(BELT_WIDTHS, step, steps.length - 1 - step);
    const mean = (name: number): number => {
      let sum = 0;
      for (let k = step - reach; k <= step + reach; k++) sum += valueAt(k, name);
      return sum / (2 * reach + 1);
    };
    const [towardsX, towardsY] = [mean(X) - vertex[X], mean(Y) - vertex[Y]];
    const wanted = hypot(towardsX, towardsY) + floodplain * width[steps[step]] * Q14 * wanderAt(vertex, usual);
    const [first, last] = [Math.max(0, step - BELT_WIDTHS), Math.min(steps.length - 1, step + BELT_WIDTHS)];
    const run = hypot(valueAt(last, X) - valueAt(first, X), valueAt(last, Y) - valueAt(first, Y));
    const level = CONFINED.fall * vertex[DEPTH] * run / (valueAt(first, BED) - valueAt(last, BED) + 1);
    // Where the ground was not known, the span says nothing of the cut.
    const cut = course.isGiven ? 0 : mean(SPAN) * vertex[SLOPE] / (vertex[DEPTH] + 1);
    const radius = Math.min(level, wanted / (1 + cut * cut / (CONFINED.cut * CONFINED.cut)));
    const share = radius / wanted || 0;
    vertex[X] = Math.round(vertex[X] + share * towardsX);
    vertex[Y] = Math.round(vertex[Y] + share * towardsY);
    vertex[BED] = Math.round(vertex[BED] + (1 + PLAIN.above) * vertex[DEPTH]);
    vertex[DEPTH] = Math.round(PLAIN.rise * vertex[DEPTH]);
    vertex[FLOOR] = 0;
    vertex[REACH] = Math.round(radius) + 1;
  });
}

/** The gentle slopes on the insides of bends, which leave the steep bank on the outside. */
function barsOf(course: Course, cellSize: number): Work<Float64Array> {
  const { x, y, width } = course;
  const steps = stepsAlong(course, 0.75, cellSize);
  return dryLine(course, steps, (vertex, step) => {
    const [a, i, b] = [steps[Math.max(0, step - 2)], steps[step], steps[Math.min(steps.length - 1, step + 2)]];
    const chord = hypot(x[b] - x[a], y[b] - y[a]);
    const cross = (x[i] - x[a]) * (y[b] - y[i]) - (y[i] - y[a]) * (x[b] - x[i]);
    const curvature = 2 * cross / (hypot(x[i] - x[a], y[i] - y[a]) * hypot(x[b] - x[i], y[b] - y[i]) * chord);
    const bend = clamp(BAR.radius * width[i] * curvature, -1, 1) || 0;
    const offset = BAR.offset * bend * vertex[REACH] / chord || 0;
    vertex[X] = Math.round(vertex[X] - offset * (y[b] - y[a]));
    vertex[Y] = Math.round(vertex[Y] + offset * (x[b] - x[a]));
    vertex[BED] = Math.ceil(vertex[BED] + (1 - BAR.depth) * vertex[DEPTH]);
    vertex[DEPTH] = Math.ceil(BAR.depth * vertex[DEPTH]);
    vertex[REACH] = Math.round(vertex[REACH] * (1 + BAR.widening * Math.abs(bend)));
  });
}

/** A course's own vertices, with valley sides that have spurs and gullies unless it is a plain channel. */
export function channelLine({ vertices, floodplain }: Course): Float64Array {
  if (!floodplain) return vertices;
  const line = vertices.slice();
  for (let at = SHAPE; at < line.length; at += VERTEX) line[at] |= SHAPES.rough;
  return line;
}

/** The lines of the floodplains and the bars of some courses. */
export function* surroundingsOf(courses: readonly Course[], cellSize: number): Work<Float64Array[]> {
  const lines: Float64Array[] = [];
  for (const course of courses) {
    if (!course.floodplain || course.stagnant) continue;
    yield;
    lines.push(yield* floodplainOf(course, cellSize));
    lines.push(yield* barsOf(course, cellSize));
  }
  return lines;
}

/** All that some courses cut. */
export function* cutOf(courses: readonly Course[], cellSize: number): Work<Trough> {
  return yield* troughOf([...courses.map(channelLine), ...yield* surroundingsOf(courses, cellSize)]);
}

/** The land that the deltas among some courses build, upside down: its level at a point is minus the height. */
export function* lobesOf(courses: readonly Course[], cellSize: number): Work<Trough | undefined> {
  const lobes = courses.filter(({ sea }) => sea !== undefined).map((course) => {
    const { x, y, width, sea } = course;
    const steps = stepsAlong(course, 0.5, cellSize);
    const usual = LOBE.widths * width.at(-1)! * Q14;
    return dryLine(course, steps, (vertex, step) => {
      const i = steps[step];
      const toMouth = LOBE.toMouth * hypot(x.at(-1)! - x[i], y.at(-1)! - y[i]);
      const reach = Math.min(toMouth, LOBE.widths * Math.sqrt(width[i] * width.at(-1)!));
      const levee = LEVEE * vertex[DEPTH] * mix(0.2, 1, Math.min(1, toMouth / (LOBE.widths * width[i] || 1)));
      vertex[BED] = -Math.round(sea! * Q14 + levee);
      vertex[DEPTH] = Math.round(levee) + 1;
      vertex[REACH] = Math.round(reach * Q14 * wanderAt(vertex, usual / 2)) + 1;
      vertex[FLOOR] = 0;
      vertex[SLOPE] = LOBE.front;
      vertex[SPAN] = Math.round(usual) + 1;
      vertex[SHAPE] = SHAPES.linear;
    });
  });
  const lines: Float64Array[] = [];
  for (const lobe of lobes) lines.push(yield* lobe);
  return lines.length > 0 ? yield* troughOf(lines) : undefined;
}
