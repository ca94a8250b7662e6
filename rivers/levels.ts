/** Sets the level of a river's bed so that, once carved, it never rises downstream. */
import { inSlices, type Work } from "../grid/work.ts";
import type { RiverType } from "./river.ts";
import { directionAt, SAMPLES, type Survey } from "./survey.ts";
import { LAYOUT, Q14, toQ14, type Trough, troughOf } from "./trough.ts";

const { BED, DEPTH, VERTEX, X, Y } = LAYOUT;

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

/** Whether a point is in a channel carved before; if so, `earlier` is left pointing at it. */
function inChannel(earlier: Trough, x: number, y: number): boolean {
  return earlier.comesWithin(x, y, 0) && earlier.lowestAt(x, y, Infinity) < Infinity && earlier.inChannel;
}

const valueFound = (trough: Trough, value: number): number => trough.valueAt(trough.segment, trough.share, value);

/** The level that one station asks for: its depth below the lower bank. A channel that is there already is no bank. */
function wantedAt({ samples, vertices }: Survey, i: number, earlier: Trough): number {
  const bankAt = (k: number): number => {
    const filled = inChannel(earlier, samples[k], samples[k + 1])
      ? valueFound(earlier, BED) + valueFound(earlier, DEPTH)
      : -Infinity;
    return Math.max(samples[k + 2], filled);
  };
  const at = i * SAMPLES, left = bankAt(at + 3), right = bankAt(at + 6), axis = samples[at + 2];
  const known = (level: number): number => Number.isNaN(level) ? Infinity : level;
  const lower = Math.min(known(left), known(right)), bank = lower < Infinity ? lower : known(bankAt(at));
  return Math.round(Math.min(bank - vertices[i * VERTEX + DEPTH], known(axis)));
}

/** Sets a river's beds from its own survey. Returns false if none of the ground along it is known. */
function* planBeds(plan: Survey, earlier: Trough, verticalScale: number): Work<boolean> {
  const { stations, vertices, samples, river } = plan, mouth = (stations.length - 1) * VERTEX;
  // A tributary is no deeper than the river that it joins, unless the ground itself is lower.
  const trunk = !river.stagnant && inChannel(earlier, vertices[mouth + X], vertices[mouth + Y])
    ? Math.round(valueFound(earlier, BED))
    : -Infinity;
  let level = Infinity, first = Infinity;
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const { bed } = stations[i], axis = samples[i * SAMPLES + 2];
      const wanted = bed === undefined
        ? Math.max(wantedAt(plan, i, earlier), axis < trunk ? axis : trunk)
        : toQ14(bed * verticalScale);
      vertices[i * VERTEX + BED] = level = Math.min(level, wanted);
      if (first === Infinity) first = level;
    }
  }, SLICE);
  for (let at = BED; at < vertices.length; at += VERTEX) {
    vertices[at] = Math.min(vertices[at], river.stagnant ? level : first);
  }
  return level < Infinity;
}

/**
 * Where a lower limb, a crossing or a tributary cuts below a line's bed, lowers the rest of the line to match. Writes the
 * level that the ground will have into `beds`, and says whether it lowered anything.
 */
function* deepen(trough: Trough, start: number, beds: Float64Array): Work<boolean> {
  const { vertices } = trough;
  let level = Infinity, first = -1;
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
  return free.map(({ course }) => course);
}
