/** Measures the ground along a river, a cell at a time, on its axis and beyond both banks. */
import type { Point } from "../grid/grid.ts";
import { clamp, hypot, tanDegrees } from "../grid/math.ts";
import { inSlices, type Work } from "../base/work.ts";
import { channelVertices } from "./lookup.ts";
import { pointBetween, type River, type RiverPoint } from "./river.ts";
import { LAYOUT, Q14, toQ14 } from "./trough.ts";

const { FLOOR, JOINED, REACH, SLOPE, VERTEX, X, Y } = LAYOUT;

/** The ground that a river is laid into. */
export interface Site {
  readonly cellSize: number;
  readonly verticalScale: number;
  /** In height units, or NaN where it is not known. */
  readonly heightAt: (x: number, y: number) => number;
  /** The level of the sea in height units, if deltas are to build into one. */
  readonly seaLevel?: number;
  /** Whether a river has been carved there before. */
  readonly isChannel?: (x: number, y: number) => boolean;
  /** Nothing is known outside these corners. */
  readonly bounds?: readonly [Point, Point];
}

/** The ground along one river, from which `levelCourses` sets its bed without looking at the site again. */
export interface Survey {
  readonly river: River;
  /** The river's own points, and enough between them to miss no cell. */
  readonly stations: readonly RiverPoint[];
  /** A trough's vertices for the stations, with beds still to be set. */
  readonly vertices: Float64Array;
  /** For each station, its axis and its two banks as x, y and ground, in Q14. */
  readonly samples: Float64Array;
  /** For each station, whether it is in a channel that was carved before. */
  readonly carved: Uint8Array;
  /** The level of the sea that it builds into, in world units, if it is a delta's. */
  readonly sea?: number;
  /** In Q14. */
  readonly cellSize: number;
}

/** A sample starts as a vertex does, with `X` and `Y`, and then has the height of the ground. */
const GROUND = 2;
const SAMPLE = 3;
/** A station's samples. `LEFT` is a quarter turn from the flow, the way that leads from x to y. */
const AXIS = 0;
const LEFT = SAMPLE;
const RIGHT = 2 * SAMPLE;
const SAMPLES = 3 * SAMPLE;

/** The places of a station's values in a survey's `samples`, and how many there are. */
export const SAMPLE_LAYOUT = { GROUND, AXIS, LEFT, RIGHT, SAMPLES } as const;

/** The levees of a delta stand this many depths above the sea. */
export const LEVEE = 0.45;

/** Bounds the memory that one call's surveys take. */
const MOST_STATIONS = 2 ** 22;
/** Stations in a slice that places them, and in one that samples the ground at them. */
const PLACING_SLICE = 64;
const SAMPLING_SLICE = 64;
/** The banks are sampled this many cells beyond the channel, where no cell is its own if it has been carved before. */
const BANK_CLEARANCE = 1.5;

/** A channel narrower than a few cells gets a level floor this wide each way, in cells, so that its cells join up. */
const NARROW_FLOOR = 0.71;
/** The floor fades out over the last cell of width before a channel, with its banks, is this many cells wide. */
const NARROW_CELLS = 3;

/** The shares of the way along a segment between which it is inside some bounds. */
function within(a: Point, b: Point, bounds?: Site["bounds"]): [number, number] {
  let from = 0;
  let to = 1;
  for (const axis of ["x", "y"] as const) {
    if (!bounds || a[axis] === b[axis] && a[axis] >= bounds[0][axis] && a[axis] <= bounds[1][axis]) continue;
    const [first, second] = bounds.map((corner) => (corner[axis] - a[axis]) / (b[axis] - a[axis]));
    from = Math.max(from, Math.min(first, second));
    to = Math.min(to, Math.max(first, second));
  }
  return [from, to];
}

/** How many cells of each segment are inside the site. */
function stepsOf(a: Point, b: Point, { bounds, cellSize }: Site): { from: number; to: number; steps: number } {
  const length = hypot(b.x - a.x, b.y - a.y);
  const [from, to] = length > cellSize ? within(a, b, bounds) : [0, 0];
  return { from, to, steps: to > from ? Math.ceil((to - from) * length / cellSize) : 0 };
}

function lengthIn(rivers: readonly River[], site: Site): number {
  let cells = 0;
  for (const { points } of rivers) {
    for (let i = 1; i < points.length; i++) cells += stepsOf(points[i - 1], points[i], site).steps;
  }
  return cells;
}

/** Throws if some rivers are too long to survey. If they are too long for `site`, they may still fit a `smaller` one. */
export function checkLength(rivers: readonly River[], site: Site, smaller?: () => Site): void {
  const cells = lengthIn(rivers, site);
  if (cells <= MOST_STATIONS) return;
  if (smaller) return checkLength(rivers, smaller());
  throw new RangeError(`the river is ${cells} cells long, past the limit of ${MOST_STATIONS}`);
}

/** The highest level that a survey found or was given, in world units. */
export function highestIn({ stations, samples }: Survey, verticalScale: number): number {
  let highest = -Infinity;
  for (let k = GROUND; k < samples.length; k += SAMPLE) {
    if (samples[k] / Q14 > highest) highest = samples[k] / Q14;
  }
  for (const { bed = -Infinity } of stations) highest = Math.max(highest, bed * verticalScale);
  return highest;
}

function* stationsOf({ points }: River, site: Site): Work<RiverPoint[]> {
  const stations = [points[0]];
  for (let i = 1; i < points.length; i++) {
    const a = points[i - 1];
    const b = points[i];
    const { from, to, steps } = stepsOf(a, b, site);
    for (let step = from > 0 ? 0 : 1; steps > 0 && step < steps + (to < 1 ? 1 : 0); step++) {
      stations.push(pointBetween(a, b, from + (to - from) * step / steps));
      if (stations.length % PLACING_SLICE === 0) yield;
    }
    stations.push(b);
    if (stations.length % PLACING_SLICE === 0) yield;
  }
  return stations;
}

/** The direction of flow at a station, from the nearest stations that lie apart. */
export function directionAt(stations: readonly Point[], i: number): Point {
  for (let reach = 1;; reach *= 2) {
    const a = stations[Math.max(0, i - reach)];
    const b = stations[Math.min(stations.length - 1, i + reach)];
    const length = hypot(b.x - a.x, b.y - a.y);
    if (length > 0) return { x: (b.x - a.x) / length, y: (b.y - a.y) / length };
    if (reach > stations.length) return { x: 1, y: 0 };
  }
}

/** Samples the ground at stations about a cell apart. Where the river gives its own bed, no heights are asked for. */
export function* survey(river: River, site: Site): Work<Survey> {
  const { cellSize, verticalScale, heightAt } = site;
  const slope = tanDegrees(river.valleyAngle);
  const builds = river.type === "delta" && river.floodplain > 0 && !river.stagnant && site.seaLevel !== undefined;
  const sea = builds ? site.seaLevel! * verticalScale : undefined;
  const stations = yield* stationsOf(river, site);
  const vertices = new Float64Array(stations.length * VERTEX);
  const samples = new Float64Array(stations.length * SAMPLES);
  const carved = new Uint8Array(stations.length);
  yield* inSlices(stations.length, (from, to) => {
    vertices.set(channelVertices(river, stations.slice(from, to)), from * VERTEX);
    for (let i = from, at = from * VERTEX; i < to; i++, at += VERTEX) {
      const reach = vertices[at + REACH] / Q14;
      const floor = NARROW_FLOOR * cellSize * clamp(NARROW_CELLS - 2 * reach / cellSize, 0, 1);
      vertices[at + FLOOR] = toQ14(floor);
      vertices[at + REACH] = toQ14(Math.max(reach - floor, cellSize / 2));
      vertices[at + SLOPE] = slope;
      carved[i] = site.isChannel?.(stations[i].x, stations[i].y) ? 1 : 0;
      vertices[at + JOINED] = i < stations.length - 1 ? 1 : 0;
      const out = (vertices[at + REACH] + vertices[at + FLOOR]) / Q14 + BANK_CLEARANCE * cellSize;
      const along = directionAt(stations, i);
      for (let side = AXIS; side < SAMPLES; side += SAMPLE) {
        const k = i * SAMPLES + side;
        const toBank = side === LEFT ? out : -out;
        const offset = side === AXIS ? 0 : toBank;
        const x = stations[i].x - offset * along.y;
        const y = stations[i].y + offset * along.x;
        samples[k + X] = toQ14(x);
        samples[k + Y] = toQ14(y);
        const built = (sea ?? -Infinity) + LEVEE * stations[i].depth;
        const isWanted = stations[i].bed === undefined;
        samples[k + GROUND] = isWanted ? toQ14(Math.max(built, heightAt(x, y) * verticalScale)) : NaN;
      }
    }
  }, SAMPLING_SLICE);
  return { river, stations, vertices, samples, carved, sea, cellSize: toQ14(cellSize) };
}
