/** The water's options in the kernels' units: grains, cells and ticks. */
import { GRAINS_PER_CELL, toGrains, VOID } from "../../grid/fixed_point.ts";
import { power } from "../../grid/math.ts";
import { grainOf, type Physics, usualRainOf } from "../options.ts";
import { compounded, groundEvery, paceOf, ticksInBatch, ticksToGo } from "../pace.ts";
import type { Settings } from "../state.ts";
import { DEPTH_LIMIT } from "./evaporation.ts";
import { GAIN, OUTFLOW_EXCESS, PIPES_ACROSS, TIME_LAPSE_GAIN } from "./flux.ts";
import { FARTHEST } from "./momentum.ts";

/** In real time, the momentum keeps up with water of this `speed`, in metres a second, and waits for at `most` so many ticks. */
const MOMENTUM_GAP = { speed: 6, most: 16 };
/** Water has momentum once it is this many metres deep, or on very small cells this many cells. */
const SHALLOW = 0.02;
const SHOWERS = { grains: 1 / 8, least: 1, most: 256 };

/** At a `friction` of 1, real water loses at least this share of its speed in a second, so that a lake stops sloshing. */
const STILLING = 0.03;
/** Viscosity, for each unit of a wave's speed and each tick that it stands for. */
const VISCOSITY = 0.15;

/** Under finer rain the trace is one of this many parts of a tick's rain, so that the rain can still gather. */
const TRACES_IN_RAIN = 16;
/** Keeps still water with no friction from dividing by zero, in grains. */
const LEAST_FILM = 1e-6;

/** Momentum moves in one tick of this many. A time-lapse has none to move. */
export function momentumEvery(physics: Physics): number {
  if (physics.secondsPerTick === null) return 0;
  return ticksToGo(physics, FARTHEST, MOMENTUM_GAP);
}

/** Rain falls in one tick of this many. A time-lapse has no showers, as its rain falls with the flow. */
export const showerEvery = (physics: Physics): number =>
  physics.secondsPerTick === null ? 0 : ticksInBatch(physics, physics.rain, SHOWERS);

/** With no friction a channel would carry any flow at all, so `frictionSlope` takes there to be this much. */
const LEAST = { friction: 0.05, roughness: 0.01 };

/** Gives the slope down which water of some depth carries some flow for each cell of width, in cells and ticks. */
export function frictionSlope(physics: Physics): (flow: number, depth: number) => number {
  const { secondsPerTick, cellSize, friction, roughness } = physics;
  if (secondsPerTick === null) {
    const drag = Math.max(friction, LEAST.friction) * paceOf(physics).film / (TIME_LAPSE_GAIN * PIPES_ACROSS);
    return (flow, depth) => drag * flow / depth;
  }
  return (flow, depth) => {
    const resisted = Math.max(roughness, LEAST.roughness) * flow / depth * cellSize / secondsPerTick;
    return resisted * resisted / power(depth * cellSize, 4 / 3);
  };
}

/** All but `upstreamShare`, which the frontier sets. */
export function waterSettings(physics: Physics): Partial<Settings> {
  const pace = paceOf(physics);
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
    flowUnit: 1 / (usualRainOf(physics) * GRAINS_PER_CELL),
    heightUnit: grainOf(physics),
    speedUnit: cellSize,
  };
}
