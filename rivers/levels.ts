/** Sets the level of a river's bed so that, once carved, it never rises downstream. */
import { inSlices, type Work } from "../base/work.ts";
import type { RiverType } from "./river.ts";
import { directionAt, SAMPLE_LAYOUT, type Survey } from "./survey.ts";
import { LAYOUT, Q14, toQ14, type Trough, troughOf } from "./trough.ts";

const { BED, DEPTH, VERTEX, X, Y, SLOPE, SPAN } = LAYOUT;
const { AXIS, GROUND, LEFT, RIGHT, SAMPLES } = SAMPLE_LAYOUT;

/** A river laid into the ground, as a renderer needs it. The arrays have a value for each point, from source to mouth. */
export interface Course {
  /** The type of the river that it was made from. */
  readonly type: RiverType;
  /** A lake: level, with no direction. */
  readonly stagnant: boolean;
  /** The centre line's x, in world units. */
  readonly x: Float64Array;
  /** The centre line's y, in world units. */
  readonly y: Float64Array;
  /** From one edge of the water to the other, in world units, without `bankWidth`. */
  readonly width: Float64Array;
  /** The level of the bed, in height units. It never rises downstream. */
  readonly bed: Float64Array;
  /** The level of the water, in height units. It never rises downstream. */
  readonly surface: Float64Array;
  /** The x of the direction of flow, which is a unit vector, or zero in a lake. */
  readonly directionX: Float64Array;
  /** The y of that direction. */
  readonly directionY: Float64Array;
  /** The shape that is carved, for the library's own use. */
  readonly vertices: Float64Array;
  /** The river's own `floodplain`. */
  readonly floodplain?: number;
  /** Whether its bed was given, and not taken from the ground. */
  readonly isGiven?: boolean;
  /** If it is a delta's and builds land, the level of the sea in world units. */
  readonly sea?: number;
}

/** The water stands at this share of the channel's depth. */
export const FULLNESS = 0.75;
/** Stations in a slice that searches a trough for each, and in one that only copies them. */
const SLICE = 64;
const COPY_SLICE = 512;
/** A valley's side keeps its slope for `spare` times the width that the cut needs, plus `cells`. */
const VALLEY_SPAN = { spare: 1.5, cells: 2 };
/** Where the ground is not known, it keeps it for this many cells. */
export const UNKNOWN_CELLS = 2 ** 20;

/** The span of a valley's side for a cut of some depth. Lengths are in Q14. */
export const spanFor = (cut: number, slope: number, cellSize: number): number =>
  Math.round(
    Math.min(UNKNOWN_CELLS * cellSize, VALLEY_SPAN.spare * Math.max(0, cut) / slope + VALLEY_SPAN.cells * cellSize),
  );

/** Of the channels that a point is in, if any: the nearest one's bed, and the highest bank. */
function channelAt(trough: Trough, x: number, y: number): { bed: number; bank: number } | undefined {
  let nearest = Infinity;
  let bed = 0;
  let bank = -Infinity;
  trough.someWithin({ x, y, distance: 0 }, (segment, share, away) => {
    const level = Math.round(trough.valueAt(segment, share, BED));
    if (away < nearest) {
      nearest = away;
      bed = level;
    }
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
  const axis = known(samples[at + AXIS + GROUND]);
  const here = channelAt(earlier, samples[at + AXIS + X], samples[at + AXIS + Y]);
  if (here) return Math.round(here.bank - depth);
  if (carved[i]) return axis;
  const bankAt = (k: number): number =>
    known(Math.max(samples[k + GROUND], channelAt(earlier, samples[k + X], samples[k + Y])?.bank ?? -Infinity));
  const bank = Math.min(bankAt(at + LEFT), bankAt(at + RIGHT));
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
      const axis = samples[i * SAMPLES + AXIS + GROUND];
      const wanted = bed === undefined
        ? Math.max(wantedAt(plan, i, earlier), axis < trunk ? axis : trunk)
        : toQ14(bed * verticalScale);
      level = Math.min(level, wanted);
      vertices[i * VERTEX + BED] = level;
      if (first === Infinity) first = level;
    }
  }, SLICE);
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from, at = from * VERTEX; i < to; i++, at += VERTEX) {
      vertices[at + BED] = Math.min(vertices[at + BED], river.stagnant ? level : first);
      // The valley is as wide as the cut is deep. Where the ground is not known, it may have to be any width.
      const k = i * SAMPLES;
      const banks = (samples[k + LEFT + GROUND] + samples[k + RIGHT + GROUND]) / 2;
      const ground = Math.max(known(samples[k + AXIS + GROUND]), banks || -Infinity);
      const cut = ground - vertices[at + BED] - vertices[at + DEPTH];
      vertices[at + SPAN] = spanFor(cut, vertices[at + SLOPE], plan.cellSize);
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
      level = Math.min(level, cut);
      beds[i] = level;
      if (cut <= level + 1) continue;
      vertices[at + BED] = Math.round(level);
      if (first < 0) first = i;
    }
  }, SLICE);
  if (first >= 0) yield* trough.fit(start + first, start + beds.length);
  return first >= 0;
}

function* courseOf({ river, stations, vertices, sea }: Survey): Work<Course> {
  const [x, y, width, bed, surface, directionX, directionY] = Array.from(
    { length: 7 },
    () => new Float64Array(stations.length),
  );
  yield* inSlices(stations.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const direction = river.stagnant ? { x: 0, y: 0 } : directionAt(stations, i);
      x[i] = stations[i].x;
      y[i] = stations[i].y;
      width[i] = stations[i].width;
      directionX[i] = direction.x;
      directionY[i] = direction.y;
    }
  }, COPY_SLICE);
  const { type, stagnant, floodplain } = river;
  const kind = { type, stagnant, floodplain, isGiven: stations[0].bed !== undefined, ...sea !== undefined && { sea } };
  return { ...kind, x, y, width, bed, surface, directionX, directionY, vertices };
}

/** Turns the Q14 levels in `bed` into height units, and sets the water's. */
function fill({ bed, surface, vertices, stagnant }: Course, { verticalScale, seaLevel = -Infinity }: Levelling): void {
  for (let i = 0, level = Infinity; i < bed.length; i++) {
    if (stagnant) bed[i] = vertices[i * VERTEX + BED];
    level = Math.min(level, bed[i] + FULLNESS * vertices[(stagnant ? bed.length >> 1 : i) * VERTEX + DEPTH]);
    surface[i] = Math.max(seaLevel, level / Q14 / verticalScale);
    bed[i] /= Q14 * verticalScale;
  }
}

/** A course, and the place of its first vertex in a trough of several. */
interface Placed {
  readonly course: Course;
  readonly start: number;
}

function placeInOrder(courses: readonly Course[]): Placed[] {
  const placed: Placed[] = [];
  let start = 0;
  for (const course of courses) {
    placed.push({ course, start });
    start += course.x.length;
  }
  return placed;
}

/** Raises the water near each mouth to that of the river that it joins. */
function* backUp(trough: Trough, all: readonly Placed[], free: readonly Placed[]): Work {
  const surfaces = new Float64Array(trough.segments + 1);
  for (const { course, start } of all) surfaces.set(course.surface, start);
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
        level = away < nearest ? there : Math.max(level, there);
        nearest = away;
        return false;
      });
      for (let i = last; i >= 0 && surface[i] < level && !stagnant; i--) {
        surfaces[start + i] = level;
        surface[i] = level;
        raised = true;
      }
      yield;
    }
  }
}

/** What new rivers are laid among, and the world units in each unit of height. */
export interface Levelling {
  readonly verticalScale: number;
  /** No water stands lower, in height units. */
  readonly seaLevel?: number;
  /** Courses that are in the ground already. */
  readonly earlier: readonly Course[];
  /** Whether those may be lowered too, and so are part of the result. */
  readonly relevel: boolean;
}

/** Lays surveyed rivers into the ground together. A river along which no ground is known is left out. */
export function* levelCourses(
  plans: readonly Survey[],
  levelling: Levelling,
): Work<Course[]> {
  const { verticalScale, earlier, relevel } = levelling;
  const before = yield* troughOf(earlier.map(({ vertices }) => vertices));
  const courses = earlier.map((course) =>
    relevel
      ? { ...course, bed: course.bed.slice(), surface: course.surface.slice(), vertices: course.vertices.slice() }
      : course
  );
  for (const plan of plans) {
    const hasGround = yield* planBeds(plan, before, verticalScale);
    if (hasGround) courses.push(yield* courseOf(plan));
  }

  const trough = yield* troughOf(courses.map(({ vertices }) => vertices));
  const all = placeInOrder(courses);
  const free = relevel ? all : all.slice(earlier.length);
  for (let lowered = true; lowered;) {
    lowered = false;
    for (const { course, start } of free) {
      if (course.stagnant) continue;
      const deepened = yield* deepen(trough, start, course.bed);
      lowered ||= deepened;
    }
  }
  for (const { course, start } of free) {
    course.vertices.set(trough.vertices.subarray(start * VERTEX, start * VERTEX + course.vertices.length));
    yield;
    fill(course, levelling);
    yield;
  }
  yield* backUp(trough, all, free);
  return free.map(({ course }) => course);
}
