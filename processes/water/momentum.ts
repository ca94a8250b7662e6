/**
 * The advection term of the shallow-water equations, du/dt = -(u . grad) u, which Mei's pipes lack. It makes a dam break run
 * as a bore, a jet carry on into a pool, and a weir pass no more than its critical flow.
 *
 * As in Stelling and Duinmeijer's scheme (2003), each pipe has a speed, which is its flow over the depth that it drains, and
 * mixes that with the speeds of the pipes of its kind from which water arrives:
 *
 *     u' = u + sum of arriving * (u upstream - u) / max(depth, sum of arriving)
 *
 * That is a weighted mean, so it makes no speed greater than one that was there, however far the water goes in the
 * `advection` ticks that a sweep stands for. Eight pipes also hold flows that only circle, and it mixes those away too.
 */
import { VOID } from "../../grid/fixed_point.ts";
import { type Float, type Kernel, type Offset, sum } from "../../kernels/expression.ts";
import { pushOf, sillDepth, weightOf } from "./flux.ts";
import { back, type Pipe, PIPES } from "./pipes.ts";
import { bed, EXTRA, type Features, flux, settings, water } from "../state.ts";

/** Sweeps are spaced so that swift water goes about this many cells between them. */
export const FARTHEST = 0.8;
/** Keeps a dry pipe from dividing by zero, in grains. */
const NO_WATER = 1e-3;
/** Less than this has no direction. */
const NO_FLOW = 1e-20;
/** More than twice this would overshoot. */
const MOST_VISCOSITY = 0.1;
/** The push, times the square of the ticks between sweeps, at which the shortest ripple turns by 2.5 radians between them. */
const RESONANCE = 0.78;

const [EAST, SOUTH] = PIPES;
const [WEST, NORTH] = [back(EAST), back(SOUTH)];

/** Falls from 1 to 0 as a value goes from half of a limit to the limit. */
const fading = (value: Float, limit: Float): Float => value.mul(limit.lift(-2).div(limit)).add(2).max(0).min(1);

/** The water that comes into a cell from one side between sweeps. It is halved, so that two cells' add up to their mean. */
interface Arrival {
  readonly side: Offset;
  readonly depth: Float;
}

/** What comes through each of the four sides. A diagonal flow goes half by one way round its corner, and half by the other. */
function arrivals(): Arrival[] {
  const [east, south, southEast, southWest] = flux;
  const diagonalsEast = southEast.add(southEast.at(NORTH)).sub(southWest.at(EAST).add(southWest.at(EAST).at(NORTH)));
  const diagonalsSouth = southEast.add(southEast.at(WEST)).add(southWest.add(southWest.at(EAST)));
  // Where waves are slowed, water can outrun them by any amount, and is left to the flows alone.
  const ticks = settings.advection.mul(0.5).mul(fading(water, settings.deep));
  const eastwards = east.add(diagonalsEast.mul(0.5)).mul(ticks);
  const southwards = south.add(diagonalsSouth.mul(0.5)).mul(ticks);
  return [
    { side: WEST, depth: eastwards.at(WEST).max(0) },
    { side: EAST, depth: eastwards.neg().max(0) },
    { side: NORTH, depth: southwards.at(NORTH).max(0) },
    { side: SOUTH, depth: southwards.neg().max(0) },
  ];
}

/**
 * Water that comes round a bank or a boulder brings no speed along the pipe. If all of it counted, the steps of a slanting bank
 * would drag on a river. If none did, a pipe in a boulder's lee would pass on speed that it never paid for. So this share counts.
 */
const FROM_BANKS = 0.1;

/** What a pipe's speed gains from the water that arrives. */
function advected(pipe: Pipe, { speed, sill }: Record<"speed" | "sill", Float>, { inflow }: Features): Float {
  const all = arrivals().map(({ side, depth }) => ({ side, depth: depth.add(depth.at(pipe)) }));
  const open = all.map(({ side, depth }) => ({ side, depth: depth.min(sill.at(side)) }));
  const [allDepth, openDepth] = [all, open].map((sides) => sum(sides.map(({ depth }) => depth)));
  const fromBanks = allDepth.sub(openDepth).mul(FROM_BANKS);
  // A river that enters at the edge of the ground comes with its speed.
  const isInland = EXTRA.inflow.abs().max(EXTRA.inflow.at(pipe).abs()).lt(NO_FLOW);
  const arriving = openDepth.add(inflow ? fromBanks.where(isInland) : fromBanks);
  const brought = sum(open.map(({ side, depth }) => depth.mul(speed.at(side)))).sub(arriving.mul(speed));
  const held = water.add(water.at(pipe)).mul(0.5);
  return brought.div(held.max(arriving));
}

/**
 * A pressure that resists the rise of the surface, and so damps the ripples that are too short for the grid. A steady flow
 * does not feel it. It fades in deep water, where such a ripple makes half a swing between sweeps and would be pumped up.
 */
function viscousPressure(features: Features): Float {
  const push = pushOf(water, features);
  const inStep = fading(push, push.lift(RESONANCE).div(settings.advection.mul(settings.advection)));
  const viscosity = push.sqrt().mul(settings.viscosity).min(MOST_VISCOSITY).mul(inStep);
  return EXTRA.rise.div(water.max(EXTRA.rise.abs()).max(NO_WATER)).mul(viscosity);
}

/** The depth of the cell that a pipe drains, or of the deeper of its two if it has no flow. */
const depthUpstream = (pipe: Pipe, flow: Float): Float =>
  water.where(flow.gt(-NO_FLOW)).max(water.at(pipe).where(flow.lt(NO_FLOW)));

/** Moves momentum with the water. */
export function momentumKernel(features: Features): Kernel {
  const pressure = viscousPressure(features);
  const isWet = PIPES.reduce((depth, pipe) => depth.max(water.at(pipe)), water).gt(settings.shallow);
  const writes = PIPES.map((pipe, i) => {
    const sill = sillDepth(pipe, features).min(depthUpstream(pipe, flux[i])).max(NO_WATER);
    const speed = flux[i].div(sill);
    const slowing = pressure.at(pipe).sub(pressure).mul(weightOf(pipe)).sub(advected(pipe, { speed, sill }, features));
    // A film has no momentum to speak of, so ground that is only wet costs little.
    const isDeep = sill.gt(settings.shallow).and(isWet);
    const applies = features.border ? isDeep.and(bed.max(bed.at(pipe)).lt(VOID)) : isDeep;
    // Taking away zero leaves even the sign of a zero flow as it was.
    return [flux[i], flux[i].sub(slowing.mul(sill).where(applies))] as const;
  });
  return { writes, only: isWet, watched: features.watched };
}
