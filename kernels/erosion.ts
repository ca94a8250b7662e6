/**
 * Stage 5, erosion and deposition. Water with discharge q can carry C = capacity * q * slope, and its load s moves
 * towards that by settling * (C - s) a tick. It can loosen no more than cutting * sqrt(q) * slope - threshold, which is
 * the stream power law.
 *
 * The paper's capacity uses speed, so its films dig as hard as its rivers and no valleys form. The slope is the lesser
 * of the bed's and the water surface's, so lakes leave their floors alone.
 */
import { GRAINS_PER_CELL, VOID } from "../grid/fixed_point.ts";
import { type Float, type Int, least, ROUND_LIMIT } from "./expression.ts";
import { dischargeOf, FILM, type Flow, GAIN } from "./flux.ts";
import { around, AXIS_PIPES, DIAGONAL_PIPES } from "./pipes.ts";
import { mobility, softness } from "./rock.ts";
import { bed, EXTRA, type Features, rim, settings, weakness } from "./state.ts";

/** A tick moves the bed by at most this share of the way to a limit, as the neighbours are moving too. */
export const CAUTION = 0.25;
/** Above water, deposits all but stop at this slope, so that a heavy load spreads into a fan and builds no pillar. */
export const FAN_SLOPE = 0.25 * GRAINS_PER_CELL;
/** Deposits always have this many grains of room, few enough for talus to spread, so that a delta can leave the sea. */
const TRICKLE = 256;
/** Load past this is dropped whatever the slope, which keeps `sediment` within 32 bits. */
export const LOAD_LIMIT = 2 ** 28;

/** The steepest way down from a cell, in grains per cell; zero in a pit. */
function descent({ border }: Features): Float {
  const lowest = least([...around(bed, AXIS_PIPES), border ? rim.min(bed) : bed]);
  const diagonal = bed.sub(least(around(bed, DIAGONAL_PIPES))).toFloat().mul(Math.SQRT1_2);
  return bed.sub(lowest).toFloat().max(diagonal).min(ROUND_LIMIT);
}

/** Running water lays nothing above a channel's carved level, so that a river is not buried in its own floodplain. */
function keptOpen(discharge: Float): Float {
  const room = bed.sub(EXTRA.channel.add(VOID)).min(0).toFloat();
  return discharge.gt(FILM).select(room, -VOID);
}

/** The most that the flow can break from the bed. */
function loosened(discharge: Float, slope: Float, features: Features): Float {
  const power = discharge.sqrt().mul(slope.mul(weakness.mul(settings.cuttingSpread).add(settings.cutting)));
  const rock = power.mul(softness(features) ?? 1).sub(settings.threshold);
  if (!features.loose) return rock;
  return rock.max(power.mul(settings.looseness).sub(settings.threshold).min(EXTRA.deposits.toFloat()));
}

/** Grains that go from the bed into the water: negative where they settle. */
export function pickedUp({ depth, load }: { depth: Float; load: Int }, flow: Flow, features: Features): Int {
  const fall = descent(features).beforehand();
  const slope = fall.min(flow.demand.mul(1 / GAIN));
  const discharge = dischargeOf(depth, flow);

  const capacity = discharge.mul(slope.mul(settings.capacity));
  const wanted = capacity.sub(load.min(ROUND_LIMIT).toFloat()).mul(settings.settling);

  const most = loosened(discharge, slope, features).min(fall.mul(CAUTION)).max(0);
  const fewest = fall.min(FAN_SLOPE).sub(depth.add(FAN_SLOPE + TRICKLE)).mul(CAUTION);

  const exchange = most.min(wanted.max(features.channel ? fewest.max(keptOpen(discharge)) : fewest));
  return (features.protection ? exchange.mul(mobility()) : exchange).round().min(load.lift(LOAD_LIMIT).sub(load));
}
