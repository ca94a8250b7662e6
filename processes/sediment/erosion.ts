/**
 * Stage 5, erosion and deposition. Water with discharge q on a slope S can carry capacity * q * S grains in a tick, and its
 * load moves towards that by the share `settling`. It can loosen no more than the stream power law allows:
 *
 *     deposits:  looseness * power - threshold,                         power = cutting * sqrt(q) * S
 *     bedrock:   softness * power - threshold - hardening * depth²,     depth = how far it is worn below its soil
 *
 * So each flow cuts to a depth of its own and stops, and the land comes to rest until a stronger one comes.
 *
 * The paper's capacity uses speed, so its films dig as hard as its rivers and no valleys form. S is the slope that friction
 * takes from the flow, so lakes and waves leave their floors alone.
 */
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import { type Float, type Int, least, ROUND_LIMIT } from "../../kernels/expression.ts";
import {
  dischargeOf,
  type Flow,
  lostOf,
  OUTFLOW_EXCESS,
  PIPES_ACROSS,
  pushOf,
  TIME_LAPSE_GAIN,
} from "../water/flux.ts";
import { around, AXIS_PIPES, DIAGONAL_PIPES } from "../water/pipes.ts";
import { mobility, sandier, shielded, softness, soilDepth } from "./rock.ts";
import { bed, deposits, EXTRA, type Features, rim, settings, water, weakness, wear } from "../state.ts";

/** A sweep moves the bed by at most this share of the way to a limit, as the neighbours are moving too. */
const CAUTION = 0.25;
/** Water falls clear of a steeper slope than this, and cuts it no harder. So the lip of a cliff lasts. */
const STEEPEST = GRAINS_PER_CELL;
/** Above water, deposits all but stop at this slope, so that a heavy load spreads into a fan and builds no pillar. */
const FAN_SLOPE = 0.25 * GRAINS_PER_CELL;
/** Deposits always have this many grains of room, few enough for talus to spread, so that a delta can leave the sea. */
const TRICKLE = 256;

/**
 * Of a load that its water cannot hold, this share or this many grains settle in a sweep, times `dropping`. Any faster, it
 * would fall in heaps.
 */
const OVERLOAD_SHARE = 1 / 256;
const LEAST_DROPPED = 160;
/** Water this much deeper than a cell's own starts to count as a pool, and at twice this it is one. */
const POOL = GRAINS_PER_CELL / 10;
/** The share of its power that a flow has there: enough for a river to breach a dam. */
const BESIDE_POOL = 0.03;
/** Water runs in a channel if it is the usual rain of this many cells. */
const RUNNING = 400;
/** Keeps a dry cell from dividing by zero. */
const NO_PUSH = 1e-20;
/** Load past this is dropped even on protected ground, which keeps `sediment` within 32 bits. */
const LOAD_LIMIT = 2 ** 28;

/** The water of a cell, and the ground in it. */
export interface Muddy {
  readonly depth: Float;
  readonly load: Int;
}

/** The steepest way down from a cell, in grains per cell; zero in a pit. */
function descent({ border }: Features): Float {
  const lowest = least([...around(bed, AXIS_PIPES), border ? rim.min(bed) : bed]);
  const diagonal = bed.sub(least(around(bed, DIAGONAL_PIPES))).toFloat().mul(Math.SQRT1_2);
  return bed.sub(lowest).toFloat().max(diagonal).min(STEEPEST);
}

/** Running water lays nothing above a channel's carved level, so that a river is not buried in its own floodplain. */
function keptOpen(discharge: Float): Float {
  const room = bed.sub(EXTRA.channel.add(VOID)).min(0).toFloat();
  return discharge.mul(settings.flowUnit).gt(RUNNING).select(room, -VOID);
}

/**
 * Falls from 1 to `BESIDE_POOL` near a pool's edge. A time-lapse cuts so fast, beside the water that a pool holds, that the least
 * overflow would otherwise feed on itself and empty it. In nature too, water leaves a lake with no grit to cut rock with.
 */
function awayFromPools(): Float {
  const twoAway = AXIS_PIPES.map(({ dx, dy }) => ({ dx: 2 * dx, dy: 2 * dy, length: 2 }));
  const deepest = around(water, twoAway).reduce((a, b) => a.max(b));
  return water.sub(deepest).mul(1 / POOL).add(2).max(BESIDE_POOL).min(1).beforehand();
}

/** The most that the flow can break from the bed. */
function loosened(discharge: Float, slope: Float, features: Features): Float {
  const cutting = weakness.mul(settings.cuttingSpread).add(settings.cutting);
  const power = shielded(discharge.sqrt().mul(slope.mul(cutting)), features);
  const belowSoil = wear.toFloat().sub(soilDepth(features)).max(0);
  const onRock = features.realTime ? power : power.mul(awayFromPools());
  const rock = onRock.mul(softness(features) ?? 1).sub(belowSoil.mul(belowSoil).mul(settings.hardening));
  return rock.sub(settings.threshold).max(
    sandier(power, features).mul(settings.looseness).sub(settings.threshold).min(deposits.toFloat()),
  );
}

/** Grains that go from the bed into the water: negative where they settle. `left` is the depth that the tick ends with. */
export function pickedUp({ depth, load }: Muddy, { flow, left }: { flow: Flow; left: Float }, features: Features): Int {
  const discharge = dischargeOf(depth, flow);
  const lost = lostOf(depth, flow, features);
  const fall = descent(features).beforehand();
  const push = pushOf(depth, features, PIPES_ACROSS * OUTFLOW_EXCESS);
  const slope = (features.realTime ? lost.div(push.max(NO_PUSH)) : lost.mul(1 / TIME_LAPSE_GAIN)).min(fall);

  // The load that carries that much, at the speed that it moves.
  const capacity = depth.max(discharge.mul(settings.transport)).min(settings.stirred).mul(slope.mul(settings.capacity));
  const held = load.min(ROUND_LIMIT).toFloat();
  const wanted = sandier(capacity, features).sub(held).mul(settings.settling);

  const most = loosened(discharge, slope, features).min(fall.mul(CAUTION)).max(0);
  const room = fall.min(FAN_SLOPE).sub(depth.add(FAN_SLOPE + TRICKLE)).mul(CAUTION);
  const fewest = features.channel ? room.max(keptOpen(discharge)) : room;

  // Whatever the slope, water takes up no more than `concentration` times its volume, and soon drops what it has beyond that.
  const spare = left.mul(settings.concentration).sub(held);
  const dropped = spare.mul(OVERLOAD_SHARE).min(-LEAST_DROPPED).mul(settings.dropping).min(fewest);
  const exchange = most.min(wanted.max(fewest)).min(spare.max(dropped));
  const free = mobility(features);
  return (free ? exchange.mul(free) : exchange).round().min(load.lift(LOAD_LIMIT).sub(load));
}
