/** The physics in the kernels' units: grains, cells and ticks. */
import { GRAINS_PER_CELL, toGrains, VOID } from "../grid/fixed_point.ts";
import { clamp, power, tanDegrees } from "../grid/math.ts";
import { ROUND_LIMIT } from "../kernels/expression.ts";
import { DEPTH_LIMIT } from "./water/evaporation.ts";
import { GAIN, OUTFLOW_EXCESS, PIPES_ACROSS, TIME_LAPSE_GAIN } from "./water/flux.ts";
import { FARTHEST } from "./water/momentum.ts";
import type { Settings } from "./state.ts";
import { MOST_CREEP, WHOLE } from "./talus/sliding.ts";
import { grainOf, type Physics, USUAL_RAIN, usualRainOf } from "./options.ts";

/** How a kind of world behaves at its usual settings, in cells and ticks. */
interface Pace {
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
/** In real time, the load and the momentum keep up with water of these speeds, in metres a second. */
const FASTEST = { load: 3, momentum: 6 };
const LONGEST_MOMENTUM_GAP = 16;
/** Water has momentum once it is this many metres deep, or on very small cells this many cells. */
const SHALLOW = 0.02;
/** Slow rain and uplift wait until this many grains have built up, so that rounding loses little, but no longer than `most` ticks. */
const BATCHES = { shower: { grains: 1 / 8, least: 1, most: 256 }, uplift: { grains: 32, least: 16, most: 4096 } };

/** At a `friction` of 1, real water loses at least this share of its speed in a second, so that a lake stops sloshing. */
const STILLING = 0.03;
/** Viscosity, for each unit of a wave's speed and each tick that it stands for. */
const VISCOSITY = 0.15;

/** Under finer rain the trace is one of this many parts of a tick's rain, so that the rain can still gather. */
const TRACES_IN_RAIN = 16;
/** Keeps still water with no friction from dividing by zero, in grains. */
const LEAST_FILM = 1e-6;
/** At full `rockVariation`, the slope that stands differs by up to this share either way. */
const TALUS_VARIATION = 0.5;
/** Ground slides to this many neighbours, and is stable while their shares add up to no more than the whole. */
const NEIGHBOURS = 8;
/** At full `creep`, this many 4096ths of a drop count as excess. */
const FULL_CREEP = 256;

/** How many ticks water of some speed takes to go some cells, within limits. */
function ticksToGo(
  { cellSize, secondsPerTick }: Physics,
  cells: number,
  { speed, most }: Record<"speed" | "most", number>,
): number {
  return clamp(Math.floor(cells * cellSize / (speed * secondsPerTick!)), 2, most);
}

/** The ground moves, and water evaporates, in one tick of this many. */
export function groundEvery(physics: Physics): number {
  if (physics.secondsPerTick !== null) {
    return ticksToGo(physics, 1, { speed: FASTEST.load, most: GROUND_EVERY.realTime });
  }
  // A fiercer world takes shorter steps, so that each cuts and carries about as much.
  const rain = physics.rain / grainOf(physics) / GRAINS_PER_CELL / USUAL_RAIN;
  const fierceness = physics.strength * Math.sqrt(Math.max(1, rain) * Math.max(1, physics.capacity));
  return clamp(Math.round(GROUND_EVERY.timeLapse / fierceness), 1, GROUND_EVERY.timeLapse);
}

/** Momentum moves in one tick of this many. A time-lapse has none to move. */
export function momentumEvery(physics: Physics): number {
  if (physics.secondsPerTick === null) return 0;
  return ticksToGo(physics, FARTHEST, { speed: FASTEST.momentum, most: LONGEST_MOMENTUM_GAP });
}

/** The ticks in a batch of something that comes at a rate, in height units a tick; or 0 if none does. */
function ticksInBatch(physics: Physics, rate: number, { grains, least, most }: typeof BATCHES.shower): number {
  if (rate === 0) return 0;
  let ticks = least;
  while (ticks < most && ticks * rate < grains * grainOf(physics)) ticks *= 2;
  return ticks;
}

/** Rain falls in one tick of this many. A time-lapse has no showers, as its rain falls with the flow. */
export const showerEvery = (physics: Physics): number =>
  physics.secondsPerTick === null ? 0 : ticksInBatch(physics, physics.rain, BATCHES.shower);

/** The ground rises in one tick of this many. */
export const upliftEvery = (physics: Physics): number => ticksInBatch(physics, physics.uplift, BATCHES.uplift);

function paceOf({ secondsPerTick: seconds, cellSize }: Physics): Pace {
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

/** With no friction a channel would carry any flow at all, so `frictionSlope` takes there to be this much. */
const LEAST = { friction: 0.05, roughness: 0.01 };

/** Gives the slope down which water of some depth carries some flow for each cell of width, in cells and ticks. */
export function frictionSlope(physics: Physics): (flow: number, depth: number) => number {
  const { secondsPerTick, cellSize, friction, roughness } = physics;
  if (secondsPerTick === null) {
    const drag = Math.max(friction, LEAST.friction) * TIME_LAPSE.film / (TIME_LAPSE_GAIN * PIPES_ACROSS);
    return (flow, depth) => drag * flow / depth;
  }
  return (flow, depth) => {
    const resisted = Math.max(roughness, LEAST.roughness) * flow / depth * cellSize / secondsPerTick;
    return resisted * resisted / power(depth * cellSize, 4 / 3);
  };
}

/** The share that goes in some ticks, if `share` of what is left goes in each. */
function compounded(share: number, ticks: number): number {
  let left = 1;
  for (let tick = 0; tick < ticks; tick++) left *= 1 - share;
  return 1 - left;
}

function waterSettings(physics: Physics, pace: Pace): Partial<Settings> {
  const { cellSize, gravity, roughness } = physics;
  const seconds = physics.secondsPerTick ?? 0;
  const rain = physics.rain / grainOf(physics) * Math.max(1, showerEvery(physics));
  const trace = pace.trace * GRAINS_PER_CELL;
  // Manning's law has depth in metres to the power -1/3, and the kernel has it in grains.
  const friction = gravity * roughness * roughness * power(GRAINS_PER_CELL / cellSize, 1 / 3);
  const push = gravity * seconds * seconds / cellSize / GRAINS_PER_CELL / PIPES_ACROSS;
  return {
    rain,
    upstreamRain: physics.rain / grainOf(physics),
    gravity: push,
    deep: Math.min(DEPTH_LIMIT, GAIN / push),
    shallow: SHALLOW * Math.min(1, 1 / cellSize) * GRAINS_PER_CELL,
    film: Math.max(LEAST_FILM, physics.friction * pace.film * GRAINS_PER_CELL),
    stilling: physics.friction * STILLING * seconds,
    roughness: friction * GRAINS_PER_CELL / OUTFLOW_EXCESS,
    spill: pace.spill,
    advection: momentumEvery(physics),
    viscosity: VISCOSITY * momentumEvery(physics),
    evaporation: compounded(physics.evaporation, groundEvery(physics)),
    skin: pace.skin * GRAINS_PER_CELL,
    trace: rain > 0 ? Math.min(trace, rain / TRACES_IN_RAIN) : trace,
    // With no sea, its level is below all ground.
    seaLevel: physics.seaLevel === null ? -VOID : toGrains(physics.seaLevel, grainOf(physics)),
  };
}

function erosionSettings(physics: Physics, pace: Pace): Partial<Settings> {
  const { strength, rockVariation } = physics;
  const ticks = groundEvery(physics);
  const grain = grainOf(physics);
  /** The grains that a sweep cuts for each unit of power. */
  const rate = strength * pace.cutting * GRAINS_PER_CELL * ticks;
  const cutting = rate / Math.sqrt(pace.unitFlow * GRAINS_PER_CELL) / GRAINS_PER_CELL;
  const hardeningDepth = pace.hardeningDepth * GRAINS_PER_CELL;
  return {
    transport: ticks,
    offshore: physics.border === "open" ? 1 : 0,
    capacity: strength * physics.capacity * pace.capacity / GRAINS_PER_CELL,
    stirred: pace.stirred * GRAINS_PER_CELL,
    concentration: pace.concentration * Math.max(1, strength * physics.capacity),
    dropping: ticks / Math.max(1, physics.capacity),
    cutting,
    cuttingSpread: cutting * rockVariation,
    threshold: rate * physics.threshold,
    hardening: rate / (hardeningDepth * hardeningDepth),
    settling: compounded(physics.settling, ticks),
    soil: Math.min(ROUND_LIMIT, physics.soilDepth / grain),
    strataRate: physics.strata > 0 ? Math.min(1, grain / physics.strata) : 0,
    strataContrast: physics.strataContrast,
    looseness: physics.looseness,
    uplift: physics.uplift / grain * upliftEvery(physics),
  };
}

function talusSettings({ talusAngle, talusRate, creep, strength, rockVariation }: Physics): Partial<Settings> {
  const talus = tanDegrees(talusAngle) * GRAINS_PER_CELL;
  return {
    talus,
    talusSpread: talus * rockVariation * TALUS_VARIATION,
    // Sliding can go no faster and be stable, so above the usual strength only creep does.
    talusShare: Math.ceil(talusRate * Math.min(1, strength) * WHOLE / NEIGHBOURS),
    creep: Math.min(MOST_CREEP, Math.ceil(creep * Math.max(1, strength) * FULL_CREEP)),
  };
}

/** Every setting but `overhang`, which only `talusPass` uses, and `upstreamShare`, which the frontier sets. */
export function settingsOf(physics: Physics): Partial<Settings> {
  const pace = paceOf(physics);
  return {
    ...waterSettings(physics, pace),
    ...erosionSettings(physics, pace),
    ...talusSettings(physics),
    flowUnit: 1 / (usualRainOf(physics) * GRAINS_PER_CELL),
    heightUnit: grainOf(physics),
    speedUnit: physics.cellSize,
  };
}
