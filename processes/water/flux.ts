/**
 * Stage 2, pipe flux: the local inertial form of the shallow-water equations, on Mei's pipes.
 *
 *     push:      f* = f + push * (drop in water surface),    push = min(GAIN, gravity * depth on the pipe's sill)
 *     friction:  f' = f* * d / (drag - rise),                drag = max(d + film, d / 2 + sqrt(d² / 4 + Cf * sum of f*))
 *
 * The second term of `drag` is Manning's law, solved implicitly, with Cf = roughness * d^(-1/3). The first is the drag of
 * slow water on its bed. Both fade with depth, so a lake lies level. As in the paper, the flows out of a cell are also
 * scaled so that it gives no more than it holds.
 *
 * `rise` is what the cell's depth d gained in the last tick. It makes water keep its speed, and not its flow, as it thins or
 * deepens. A flow that stayed as it was would race out of a draining cell, with energy from nowhere.
 *
 * Waves are stable while push < 1/2, so in water that is too deep for the tick they slow down. A time-lapse is the limit
 * in which all water is: its push is the same at any depth, its only friction is the film's, and `rise` is
 * left out.
 */
import type { Float } from "../../kernels/expression.ts";
import { spillLevel } from "./inflow.ts";
import { outflow, type Pipe, PIPES } from "./pipes.ts";
import { isOpen } from "../walls/saddle.ts";
import { EXTRA, type Features, floorAt, floorOf, flux, settings, water } from "../state.ts";

/** The most that a drop of one grain adds to a pipe's flow in a tick. */
export const GAIN = 0.2;
/** The push of a time-lapse. It is less, so that the shortest ripple makes under half a swing between sweeps of the ground. */
export const TIME_LAPSE_GAIN = 0.06;
/** How much a diagonal pipe carries beside a straight one. At this weight gullies favour no direction. */
export const DIAGONAL = 0.28;
/** What the pipes carry across one side of a cell, for each unit in the straight one. */
export const PIPES_ACROSS: number = 1 + 2 * DIAGONAL;
/** The flows out of a cell add up to 1 to 1.19 times the true flow, as its direction goes. This is the middle. */
export const OUTFLOW_EXCESS = 1.1;
/** Water stops if its surface is level to this share of its depth, which is a few times what a float can tell. */
const STILL = 2 ** -19;

/** The flows of a cell in a tick. */
export interface Flow {
  /** What would go through each pipe that the cell owns, before friction and scaling. */
  readonly wanted: readonly Float[];
  /** What would go over the rim, where there is a border. */
  readonly overRim?: Float;
  /** What would leave the cell in all. */
  readonly demand: Float;
  /** The share of the cell's contents that each unit of wanted flow takes. */
  readonly share: Float;
}

/** A pipe's share of a flow along it. */
export const weightOf = (pipe: Pipe): number => pipe.length > 1 ? DIAGONAL : 1;

/** What a drop of one grain adds to the flow of a pipe of some weight, in water of some depth. */
export const pushOf = (depth: Float, { realTime }: Features, weight: number = 1): Float =>
  realTime ? depth.min(settings.deep).mul(settings.gravity.mul(weight)) : depth.lift(TIME_LAPSE_GAIN * weight);

/** How far the floor falls along a pipe. */
const fallAlong = (pipe: Pipe, features: Features): Float => floorOf(features).sub(floorAt(features, pipe)).toFloat();

/** The depth of the water at a pipe's far end, counted from the floor at its near end. */
const surfaceBeyond = (pipe: Pipe, features: Features): Float => water.at(pipe).sub(fallAlong(pipe, features));

/** The depth of water that a pipe has to flow in: from the higher of its two floors to the higher of its two surfaces. */
export const sillDepth = (pipe: Pipe, features: Features): Float =>
  water.max(surfaceBeyond(pipe, features)).add(fallAlong(pipe, features).min(0));

/** x^(-1/3), to within 4%. A float's bits rise as its logarithm does, so a third of them is a cube root. */
function inverseCubeRoot(x: Float): Float {
  const BITS_OF_RESULT_AT_ZERO = 0x549d_0000;
  const third = x.bits().shr(10).mul(341);
  return third.lift(BITS_OF_RESULT_AT_ZERO).sub(third).asFloat();
}

/**
 * Water that joins a flow takes on its speed until momentum next moves and mixes the two. So between those sweeps a flow
 * swells with its depth by no more than this share, or it would be fed with speed that nothing paid for.
 */
const MOST_SWELL = 0.25;

/** A flow follows a falling surface this many times over. The rest goes in eddies, which calms water that outruns its waves. */
const EDDIES = 1.25;

/** The `rise` that a flow follows. Where waves are slowed momentum does not move, so there it follows little of a rising one. */
function swellOf(depth: Float): Float {
  const most = depth.min(settings.deep).mul(depth.lift(MOST_SWELL).div(settings.advection));
  return EXTRA.rise.min(EXTRA.rise.mul(EDDIES)).min(most);
}

/** Full vegetation adds this many times the friction. It so trebles Manning's n. */
const THICKET = 8;

function dragOf(depth: Float, demand: Float, { realTime, vegetation }: Features): Float {
  const overgrown = (friction: Float): Float =>
    vegetation ? friction.mul(EXTRA.vegetation.mul(THICKET).add(1)) : friction;
  if (!realTime) return depth.add(overgrown(settings.film));
  const half = depth.mul(0.5);
  const root = inverseCubeRoot(depth);
  // Past the depth `deep` the push is held back, and so is friction: waves slow down, but a river keeps its depth.
  const held = settings.deep.div(depth.max(settings.deep));
  const friction = root.mul(overgrown(settings.roughness)).add(EXTRA.crest).mul(demand.mul(held));
  const slow = depth.mul(settings.stilling).add(settings.film);
  const drag = depth.add(slow.mul(held)).max(half.add(half.mul(half).add(friction).sqrt()));
  return drag.sub(swellOf(depth));
}

/** What a pipe's flow gains in a tick from the drop in the surface along it. */
function pushAlong(pipe: Pipe, features: Features, head: Float): Float {
  const drop = features.realTime
    ? water.sub(surfaceBeyond(pipe, features))
    : fallAlong(pipe, features).add(head.sub(head.at(pipe)));
  return drop.mul(pushOf(sillDepth(pipe, features), features, weightOf(pipe)));
}

/**
 * The flows of a cell whose depth, with this tick's rain, is `depth`. In a time-lapse the pipes feel the surface at the depth
 * `head`.
 */
export function flowOf(depth: Float, features: Features, head: Float = water): Flow {
  const floor = floorOf(features);
  const wanted = PIPES.map((pipe, i) => {
    const pushed = flux[i].add(pushAlong(pipe, features, head));
    return pipe.length > 1 ? pushed.where(isOpen(pipe)) : pushed;
  });
  // Nothing drains to below the sea.
  const level = features.sea ? spillLevel(features).max(settings.seaLevel) : spillLevel(features);
  const overRim = features.border ? floor.sub(level).toFloat().add(depth).max(0).mul(settings.spill) : undefined;
  const throughPipes = outflow(wanted);
  const demand = overRim ? throughPipes.add(overRim) : throughPipes;
  const drag = dragOf(depth, demand, features);
  // Flows too faint to matter stop altogether: still water comes to rest, and nothing decays into denormals.
  const faintest = drag.mul(pushOf(depth, features, STILL));
  const share = demand.lift(1).where(demand.gt(faintest)).div(demand.max(drag));
  return { wanted, overRim, demand, share };
}

/** How much of something in the water goes through each pipe, and over the rim. Each takes from the cell it drains. */
export function carried(amount: Float, { wanted, overRim, share }: Flow): { pipes: Float[]; spill?: Float } {
  const each = amount.mul(share);
  return {
    pipes: wanted.map((flow, i) => flow.max(0).mul(each).add(flow.min(0).mul(each.at(PIPES[i])))),
    spill: overRim?.mul(each),
  };
}

/** All the water that leaves a cell. */
export const dischargeOf = (depth: Float, { demand, share }: Flow): Float => demand.mul(depth.mul(share));

/** What friction takes from a cell's flows in a tick. */
export function lostOf(depth: Float, flow: Flow, { realTime }: Features): Float {
  const lost = flow.demand.sub(dischargeOf(depth, flow));
  return realTime ? lost.add(flow.demand.mul(flow.share).mul(swellOf(depth))).max(0) : lost;
}
