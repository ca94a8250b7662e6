/** Sets the level of a river's bed so that, once carved, it never rises downstream. */
import { inSlices, type Work } from "../base/work.ts";
import type { RiverType } from "./river.ts";
import { directionAt, SAMPLES, type Survey } from "./survey.ts";
import { LAYOUT, Q14, toQ14, type Trough, troughOf } from "./trough.ts";

const { BED, DEPTH, VERTEX, X, Y, SLOPE, SPAN } = LAYOUT;

/** A river laid into the ground, as a renderer needs it. The arrays have a value for each point, from source to mouth. */
export interface Course {
  readonly type: RiverType;
  /** A lake: level, with no direction. */
  readonly stagnant: boolean;
  /** The centre line and the width, in world units. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly width: Float64Array;
  /** The levels of the bed and of the water, in height units. Neither rises downstream. */
  readonly bed: Float64Array;
  readonly surface: Float64Array;
  /** The direction of flow, as a unit vector. */
  readonly directionX: Float64Array;
  readonly directionY: Float64Array;
  /** The shape that is carved, for the library's own use. */
  readonly vertices: Float64Array;
}

/** The water stands at this share of the channel's depth. */
const FULLNESS = 0.75;
const SLICE = 64;

/** Of the channels that a point is in, if any: the nearest one's bed, and the highest bank. */
function channelAt(trough: Trough, x: number, y: number): { bed: number; bank: number } | undefined {
  let nearest = Infinity;
  let bed = 0;
  let bank = -Infinity;
  trough.someWithin({ x, y, distance: 0 }, (segment, share, away) => {
    const level = Math.round(trough.valueAt(segment, share, BED));
    if (away < nearest) [nearest, bed] = [away, level];
    bank = Math.max(bank, level + trough.valueAt(segment, share, DEPTH));
    return false;
  });
  return nearest < Infinity ? { bed, bank } : undefined;
}

const known = (level: number): number => Number.isNaN(level) ? Infinity : level;

/** The level that one station asks for: its depth below the lower bank, but no deeper for a channel being there already. */
function wantedAt({ samples, vertices, carved }: Survey, i: number, earlier: Trough): number {
  const at = i * SAMPLES;
  const depth = vertices[i * VERTEX + DEPTH];
  const axis = known(samples[at + 2]);
  const here = channelAt(earlier, samples[at], samples[at + 1]);
  if (here) return Math.round(here.bank - depth);
  if (carved[i]) return axis;
  const bankAt = (k: number): number =>
    known(Math.max(samples[k + 2], channelAt(earlier, samples[k], samples[k + 1])?.bank ?? -Infinity));
  const bank = Math.min(bankAt(at + 3), bankAt(at + 6));
  return Math.round(Math.min((bank < Infinity ? bank : axis) - depth, axis));
}

/** Sets a river's beds from its own survey. Returns false if none of the ground along it is known. */
function* planBeds(plan: Survey, earlier: Trough, verticalScale: number): Work<boolean> {
  const { stations, vertices, samples, river } = plan;
  const mouth = (stations.length - 1) * VERTEX;
  // A tributary is no deeper than the river that it joins, unless the ground itself is lower.
  const trunk = river.stagnant
    ? -Infinity
    : channelAt(earlier, vertices[mouth + X], vertices[mouth + Y])?.bed ?? -Infinity;
  let level = Infinity;
  let first = Infinity;
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const { bed } = stations[i];
      const axis = samples[i * SAMPLES + 2];
      const wanted = bed === undefined
        ? Math.max(wantedAt(plan, i, earlier), axis < trunk ? axis : trunk)
        : toQ14(bed * verticalScale);
      vertices[i * VERTEX + BED] = level = Math.min(level, wanted);
      if (first === Infinity) first = level;
    }
  }, SLICE);
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from, at = from * VERTEX; i < to; i++, at += VERTEX) {
      vertices[at + BED] = Math.min(vertices[at + BED], river.stagnant ? level : first);
      // The valley is as wide as the cut is deep. Where the ground is not known, it may have to be any width.
      const k = i * SAMPLES;
      const ground = Math.max(known(samples[k + 2]), (samples[k + 5] + samples[k + 8]) / 2 || -Infinity);
      const cut = ground - vertices[at + BED] - vertices[at + DEPTH];
      vertices[at + SPAN] = Math.round(
        Math.min(2 ** 20 * plan.cellSize, 1.5 * Math.max(0, cut) / vertices[at + SLOPE] + 2 * plan.cellSize),
      );
    }
  });
  return level < Infinity;
}

/**
 * Where a lower limb, a crossing or a tributary cuts below a line's bed, lowers the rest of the line to match. Writes the
 * level that the ground will have into `beds`, and says whether it lowered anything.
 */
function* deepen(trough: Trough, start: number, beds: Float64Array): Work<boolean> {
  const { vertices } = trough;
  let level = Infinity;
  let first = -1;
  yield* inSlices(beds.length, (from, to) => {
    for (let i = from, at = (start + from) * VERTEX; i < to; i++, at += VERTEX) {
      const cut = trough.lowestAt(vertices[at + X], vertices[at + Y], vertices[at + BED]);
      beds[i] = level = Math.min(level, cut);
      if (cut <= level + 1) continue;
      vertices[at + BED] = Math.round(level);
      if (first < 0) first = i;
    }
  }, SLICE);
  if (first >= 0) yield* trough.fit(start + first, start + beds.length);
  return first >= 0;
}

function* courseOf({ river, stations, vertices }: Survey): Work<Course> {
  const [x, y, width, bed, surface, directionX, directionY] = Array.from(
    { length: 7 },
    () => new Float64Array(stations.length),
  );
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const direction = river.stagnant ? { x: 0, y: 0 } : directionAt(stations, i);
      [x[i], y[i], width[i], directionX[i], directionY[i]] = [
        stations[i].x,
        stations[i].y,
        stations[i].width,
        direction.x,
        direction.y,
      ];
    }
  }, 512);
  return { type: river.type, stagnant: river.stagnant, x, y, width, bed, surface, directionX, directionY, vertices };
}

/** Turns the Q14 levels in `bed` into height units, and sets the water's. */
function fill({ bed, surface, vertices, stagnant }: Course, verticalScale: number): void {
  for (let i = 0, level = Infinity; i < bed.length; i++) {
    if (stagnant) bed[i] = vertices[i * VERTEX + BED];
    level = Math.min(level, bed[i] + FULLNESS * vertices[(stagnant ? bed.length >> 1 : i) * VERTEX + DEPTH]);
    surface[i] = level / Q14 / verticalScale;
    bed[i] /= Q14 * verticalScale;
  }
}

/** Raises the water near each mouth to that of the river that it joins. */
function* backUp(trough: Trough, all: readonly Course[], free: readonly { course: Course; start: number }[]): Work {
  const surfaces = new Float64Array(trough.segments + 1);
  all.reduce((start, { surface }) => (surfaces.set(surface, start), start + surface.length), 0);
  for (let raised = true; raised;) {
    raised = false;
    for (const { course: { surface, vertices, stagnant }, start } of free.toReversed()) {
      const last = surface.length - 1;
      const mouth = { x: vertices[last * VERTEX + X], y: vertices[last * VERTEX + Y], distance: 0 };
      let level = -Infinity;
      let nearest = Infinity;
      trough.someWithin(mouth, (segment, share, away) => {
        const there = surfaces[segment + (share > 0 ? 1 : 0)];
        if (segment >= start && segment < start + last || away > nearest) return false;
        [level, nearest] = [away < nearest ? there : Math.max(level, there), away];
        return false;
      });
      for (let i = last; i >= 0 && surface[i] < level && !stagnant; i--) {
        [surfaces[start + i], surface[i], raised] = [level, level, true];
      }
      yield;
    }
  }
}

export interface Levelling {
  readonly verticalScale: number;
  /** Courses that are in the ground already. */
  readonly earlier: readonly Course[];
  /** Whether those may be lowered too, and so are part of the result. */
  readonly relevel: boolean;
}

/** Lays surveyed rivers into the ground together. A river along which no ground is known is left out. */
export function* levelCourses(
  plans: readonly Survey[],
  { verticalScale, earlier, relevel }: Levelling,
): Work<Course[]> {
  const before = yield* troughOf(earlier.map(({ vertices }) => vertices));
  const courses = earlier.map((course) =>
    relevel
      ? { ...course, bed: course.bed.slice(), surface: course.surface.slice(), vertices: course.vertices.slice() }
      : course
  );
  for (const plan of plans) if (yield* planBeds(plan, before, verticalScale)) courses.push(yield* courseOf(plan));

  const trough = yield* troughOf(courses.map(({ vertices }) => vertices));
  let count = 0;
  const free = courses.map((course) => ({ course, start: (count += course.x.length) - course.x.length })).slice(
    relevel ? 0 : earlier.length,
  );
  for (let lowered = true; lowered;) {
    lowered = false;
    for (const { course, start } of free) {
      if (!course.stagnant && (yield* deepen(trough, start, course.bed))) lowered = true;
    }
  }
  for (const { course, start } of free) {
    course.vertices.set(trough.vertices.subarray(start * VERTEX, start * VERTEX + course.vertices.length));
    fill(course, verticalScale);
    yield;
  }
  yield* backUp(trough, courses, free);
  return free.map(({ course }) => course);
}
