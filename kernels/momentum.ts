/**
 * The advection term of the shallow-water equations, dq/dt = -div(q u), which Mei's pipes lack. It makes a dam break run as
 * a bore, a jet carry on into a pool, and a weir pass no more than its critical flow.
 *
 * As in Stelling and Duinmeijer's scheme (2003), the momentum that arrives in a cell, less what leaves, goes to the pipes
 * that drain it. The sweep stands for `advection` ticks, and is stable as it moves momentum less than half a cell.
 */
import { VOID } from "../grid/fixed_point.ts";
import { type Float, type Kernel, sum } from "./expression.ts";
import { OUTFLOW_EXCESS, PIPES_ACROSS, pushOf, weightOf } from "./flux.ts";
import { back, PIPES } from "./pipes.ts";
import { bed, type Features, flux, settings, water } from "./state.ts";

/** The farthest that momentum moves in a sweep, in cells. */
export const FARTHEST = 0.45;
/** Keeps a cell with no flow from dividing by zero. */
const NO_FLOW = 1e-12;
/** More than twice this would overshoot. */
const MOST_VISCOSITY = 0.1;
/** The push, times the square of the ticks between sweeps, at which that ripple turns by 2.5 radians between them. */
const RESONANCE = 0.78;

type Vector = Record<"dx" | "dy", Float>;

/** The sum of some signed flows, one along each pipe. */
function vectorOf(flows: readonly Float[]): Vector {
  const [east, south, southEast, southWest] = flows;
  return { dx: east.add(southEast).sub(southWest), dy: south.add(southEast).add(southWest) };
}

/** The part of a vector that lies along a pipe, times the pipe's length. */
function along({ dx, dy }: Vector, i: number): Float {
  return [dx, dy, dx.add(dy), dy.sub(dx)][i];
}

/**
 * Falls from 1 to 0 in deep water, where the shortest ripple makes half a swing between sweeps and would be pumped up by them.
 * Such water is too slow, beside its waves, for momentum to matter.
 */
function belowResonance(push: Float): Float {
  const nearness = push.mul(settings.advection).mul(settings.advection).mul(1 / RESONANCE);
  return nearness.lift(1).sub(nearness).mul(2).max(0).min(1);
}

/** Moves momentum with the water, and damps the ripples that are too short for the grid. */
export function momentumKernel(features: Features): Kernel {
  const behind = PIPES.map((pipe, i) => flux[i].at(back(pipe)));
  // Each pair is the flow along a pipe's direction, and the flow against it, which is negative.
  const arriving = flux.map((own, i) => [behind[i].max(0), own.min(0)]);
  const leaving = flux.map((own, i) => [own.max(0), behind[i].min(0)]);
  const total = (pairs: Float[][]): Float => sum(pairs.map(([forward, backward]) => forward.sub(backward)));
  const net = (pairs: Float[][]): Vector => vectorOf(pairs.map(([forward, backward]) => forward.add(backward)));
  const inflow = total(arriving);
  const outflow = total(leaving);

  const depths = PIPES.map((pipe, i) =>
    arriving[i][0].mul(water.at(back(pipe))).sub(arriving[i][1].mul(water.at(pipe)))
  );
  const push = pushOf(water, features);
  const inStep = belowResonance(push);
  const depthUpstream = sum(depths).div(inflow.max(NO_FLOW));
  const reach = (flow: Float, depth: Float): Float =>
    flow.mul(settings.advection.mul(1 / OUTFLOW_EXCESS)).div(depth.max(NO_FLOW)).min(FARTHEST).mul(inStep);
  const gainedAlong = (axis: keyof Vector): Float =>
    net(arriving)[axis].mul(reach(inflow, depthUpstream)).sub(net(leaving)[axis].mul(reach(outflow, water)));
  const gained = { dx: gainedAlong("dx"), dy: gainedAlong("dy") };

  // This viscosity acts only where the surface is rising or falling, so a steady flow does not feel it.
  const rise = inflow.sub(outflow);
  const viscosity = push.sqrt().mul(settings.viscosity).min(MOST_VISCOSITY).mul(inStep);

  // A film has no momentum to speak of, so ground that is only wet costs little.
  const isDeep = PIPES.map((pipe) => water.max(water.at(pipe)).gt(settings.shallow));

  const writes = PIPES.map((pipe, i) => {
    const fromHere = along(gained, i);
    const fromThere = along({ dx: gained.dx.at(pipe), dy: gained.dy.at(pipe) }, i);
    const advected = fromHere.where(flux[i].gt(0)).add(fromThere.where(flux[i].lt(0)));
    const damped = rise.sub(rise.at(pipe)).mul(viscosity.min(viscosity.at(pipe)));
    const lost = advected.mul(1 / PIPES_ACROSS).add(damped).mul(-weightOf(pipe));
    const applies = features.border ? isDeep[i].and(bed.max(bed.at(pipe)).lt(VOID)) : isDeep[i];
    // Taking away zero leaves even the sign of a zero flow as it was.
    return [flux[i], flux[i].sub(lost.where(applies))] as const;
  });
  return { writes, only: isDeep.reduce((a, b) => a.or(b)), watched: features.watched };
}
