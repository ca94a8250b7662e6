/** What differs between a time-lapse and real time, and how often the slow parts of a tick come. */
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import { clamp } from "../grid/math.ts";
import { grainOf, type Physics, USUAL_RAIN } from "./options.ts";

/** How a kind of world behaves at its usual settings, in cells and ticks. */
export interface Pace {
  /** The flow, for each cell of width, whose power on a slope of 1 is the unit of `threshold`. */
  readonly unitFlow: number;
  /** The depth cut in a tick for each unit of power. */
  readonly cutting: number;
  /** Rock this far below its soil resists one more unit of power. */
  readonly hardeningDepth: number;
  /** The volume carried by a volume of water on a slope of 1, and the most that it can hold on any. */
  readonly capacity: number;
  readonly concentration: number;
  /** Only this depth of water counts towards that, so that waves on a lake keep nothing up. */
  readonly stirred: number;
  /** At a `friction` of 1, slow water drags on its bed as if this much more of it stood still there. */
  readonly film: number;
  /** The depth from which water evaporates. */
  readonly skin: number;
  /** Thinner water vanishes. */
  readonly trace: number;
  /** The share of the water above an open border's rim that leaves. */
  readonly spill: number;
}

const TIME_LAPSE: Pace = {
  unitFlow: 1e-5,
  cutting: 1.5e-3,
  hardeningDepth: 0.7,
  capacity: 6000,
  concentration: 500,
  stirred: 0.03,
  film: 0.02,
  skin: 0.05,
  trace: 2 ** -20,
  spill: 0.5,
};

/** The same in metres and seconds. The ground gives way some thousands of times as fast as it does in nature. */
const REAL_TIME: Pace = {
  unitFlow: 1.8e-4,
  cutting: 4e-3,
  hardeningDepth: 1,
  capacity: 3,
  concentration: 2,
  stirred: 100,
  film: 0.025,
  skin: 0.01,
  trace: 1e-7,
  spill: 4,
};

/** Ticks between the sweeps that move the ground: in a time-lapse, and at most in real time. */
const GROUND_EVERY = { timeLapse: 4, realTime: 32 };
/** In real time, the load keeps up with water of this speed, in metres a second. */
const FASTEST_LOAD = 3;

/** The pace of some physics, in cells and ticks. */
export function paceOf({ secondsPerTick: seconds, cellSize }: Physics): Pace {
  if (seconds === null) return TIME_LAPSE;
  const speed = seconds / cellSize;
  return {
    ...REAL_TIME,
    unitFlow: REAL_TIME.unitFlow * speed / cellSize,
    cutting: REAL_TIME.cutting * speed,
    hardeningDepth: REAL_TIME.hardeningDepth / cellSize,
    stirred: REAL_TIME.stirred / cellSize,
    film: REAL_TIME.film * speed,
    skin: REAL_TIME.skin / cellSize,
    trace: REAL_TIME.trace / cellSize,
    spill: Math.min(TIME_LAPSE.spill, REAL_TIME.spill * speed),
  };
}

/** How many ticks water of some speed takes to go some cells, within limits. */
export function ticksToGo(
  { cellSize, secondsPerTick }: Physics,
  cells: number,
  { speed, most }: Record<"speed" | "most", number>,
): number {
  return clamp(Math.floor(cells * cellSize / (speed * secondsPerTick!)), 2, most);
}

/** The ground moves, and water evaporates, in one tick of this many. */
export function groundEvery(physics: Physics): number {
  if (physics.secondsPerTick !== null) {
    return ticksToGo(physics, 1, { speed: FASTEST_LOAD, most: GROUND_EVERY.realTime });
  }
  // A fiercer world takes shorter steps, so that each cuts and carries about as much.
  const rain = physics.rain / grainOf(physics) / GRAINS_PER_CELL / USUAL_RAIN;
  const fierceness = physics.strength * Math.sqrt(Math.max(1, rain) * Math.max(1, physics.capacity));
  return clamp(Math.round(GROUND_EVERY.timeLapse / fierceness), 1, GROUND_EVERY.timeLapse);
}

/** Something slow waits until so many `grains` have built up, so that rounding loses little, within limits on the ticks. */
type Batching = Record<"grains" | "least" | "most", number>;

/** The ticks in a batch of something that comes at a rate, in height units a tick; or 0 if none does. */
export function ticksInBatch(physics: Physics, rate: number, { grains, least, most }: Batching): number {
  if (rate === 0) return 0;
  let ticks = least;
  while (ticks < most && ticks * rate < grains * grainOf(physics)) ticks *= 2;
  return ticks;
}

/** The share that goes in some ticks, if `share` of what is left goes in each. */
export function compounded(share: number, ticks: number): number {
  let left = 1;
  for (let tick = 0; tick < ticks; tick++) left *= 1 - share;
  return 1 - left;
}
