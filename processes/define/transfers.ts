/** How a rule moves things. Whatever it asks for, the ground stays in whole grains and within its limits, and all of it is counted. */
import { HEIGHT_LIMIT, VOID } from "../../grid/fixed_point.ts";
import { type Float, type Int, type Kernel, type Numeric, type Offset, sum } from "../../kernels/expression.ts";
import { DUMPED_ROCK, mobility, soilDepth } from "../sediment/rock.ts";
import { bed, deposits, EXTRA, type Features, flux, isGround, rim, water, wear } from "../state.ts";
import { SEA } from "../water/border.ts";
import { DEPTH_LIMIT } from "../water/evaporation.ts";
import { AXIS_PIPES, back, gain, outflow, PIPES } from "../water/pipes.ts";
import { bounded, constant } from "./guards.ts";

/** A cell gains or gives at most this many grains in one call, which is 64 of its widths. */
const MOST_GRAINS = 2 ** 20;
/** Keeps a cell that gives nothing from dividing by zero. */
const NOTHING = 1e-30;
/** Wear stops counting here, so that it fits 32 bits however long a rule digs and fills. */
const DEEPEST_WEAR = 2 * HEIGHT_LIMIT;
/** Four of these add up to a finite float. */
const MOST_WANTED = 1e30;

const SIDES: readonly Offset[] = AXIS_PIPES.flatMap((pipe) => [pipe, back(pipe)]);

/** A whole number of grains may come back from height units short by this share. */
const ROUNDING = 2 ** -22;

/** Rounds towards zero, so that a rule that pays for its ground from a layer never overdraws that. */
function wholeGrainsIn(amount: Float): Int {
  const whole = amount.abs().mul(1 + ROUNDING).floor().round();
  return amount.gt(0).select(whole, whole.neg());
}

/** What a cell wants to give to the neighbour on one side. */
export type Giving = (side: Offset) => Float;

/** What a cell gives to each side: what it wants to, as far as it holds enough. Nothing goes where there is no ground. */
function gifts(held: Float, giving: Giving): Float[] {
  // Higher ground than this has no room for what four cells can give it.
  const canTake = bed.lt(HEIGHT_LIMIT - SIDES.length * MOST_GRAINS);
  const wanted = SIDES.map((side) => bounded(giving(side), 0, MOST_WANTED).where(canTake.at(side).and(isGround)));
  const share = bounded(held.div(sum(wanted).max(NOTHING)), 0, 1);
  return wanted.map((amount) => amount.mul(share));
}

/** What a cell gains when every cell gives so much to each side. */
const netOf = <T extends Numeric>(given: readonly T[]): T =>
  sum(given.map((amount, i) => amount.at(back(SIDES[i])))).sub(sum(given));

/** An amount, once each cell has given some of it to its neighbours. */
export const moved = (held: Float, giving: Giving): Float => held.add(netOf(gifts(held, giving)));

/** An amount in the water, once the last tick's flows have gone on for some ticks. It goes no further than a cell. */
export function carriedFor(ticks: number, amount: Float, { border }: Features): Float {
  const gained = gain(flux);
  const spills = rim.eq(SEA).or(rim.lt(VOID).and(water.gt(rim.sub(bed).toFloat())));
  // What runs over the edge leaves no record, but it is about what runs into the cell.
  const overRim = border ? gained.max(0).where(spills) : constant(0);
  const before = water.sub(gained).add(overRim);
  const leaving = outflow(flux).add(overRim).mul(ticks);
  const each = amount.mul(ticks).div(before.max(leaving).max(NOTHING));
  const through = flux.map((flow, i) => flow.max(0).mul(each).add(flow.min(0).mul(each.at(PIPES[i]))));
  return amount.sub(overRim.mul(each)).add(gain(through));
}

/** A cell's ground and water, as the calls that a rule has made so far leave them. Amounts are in grains. */
export class Transfers {
  private bed: Int = bed;
  private deposits: Int = deposits;
  private wear: Int = wear;
  private water: Float = water;

  constructor(private readonly features: Features) {}

  private changeLoose(grains: Int): void {
    const loose = this.deposits.add(grains);
    this.wear = this.wear.sub(loose.min(0)).min(DEEPEST_WEAR);
    this.deposits = loose.max(0);
    this.bed = this.bed.add(grains);
  }

  /** As an edit does, this buries what is loose and makes the cell as hard as deep bedrock. */
  private layRock(grains: Int): void {
    const hardened = this.wear.max(soilDepth(this.features).round().add(DUMPED_ROCK.depth));
    this.wear = hardened.min(this.wear.add(grains.mul(DUMPED_ROCK.perGrain)));
    this.deposits = this.deposits.sub(grains).max(0);
    this.bed = this.bed.add(grains);
  }

  /** Adds ground, or takes it from the top down. Returns what the cell has gained. */
  addGround(wanted: Float, isRock: boolean): Float {
    const allowed = wholeGrainsIn(bounded(wanted, -MOST_GRAINS, MOST_GRAINS).mul(mobility(this.features) ?? 1));
    const grains = this.bed.add(allowed).max(-HEIGHT_LIMIT).min(HEIGHT_LIMIT).sub(this.bed).where(isGround);
    this.changeLoose(isRock ? grains.min(0) : grains);
    if (isRock) this.layRock(grains.max(0));
    return grains.toFloat();
  }

  /** Moves loose ground to the neighbours. Returns what the cell has gained. */
  moveGround(giving: Giving): Float {
    const free = mobility(this.features);
    const allowed: Giving = (side) => free ? giving(side).mul(free.min(free.at(side))) : giving(side);
    const grains = netOf(gifts(this.deposits.min(MOST_GRAINS).toFloat(), allowed).map((gift) => gift.floor().round()));
    this.changeLoose(grains);
    return grains.toFloat();
  }

  private setWater(depth: Float): Float {
    const before = this.water;
    // Adding 0 turns -0 into 0.
    this.water = bounded(depth, 0, DEPTH_LIMIT).add(0).where(isGround);
    return this.water.sub(before);
  }

  /** Adds water, or takes it. Returns what the cell has gained. */
  addWater(wanted: Float): Float {
    return this.setWater(this.water.add(bounded(wanted, -DEPTH_LIMIT, DEPTH_LIMIT)));
  }

  /** Moves water to the neighbours. Returns what the cell has gained. */
  moveWater(giving: Giving): Float {
    return this.setWater(moved(this.water, giving));
  }

  /** What it has written, and what that adds to a term of each ledger. */
  outcome(terms: Record<"ground" | "water", string>): Kernel {
    const poured = this.water.sub(water);
    const ofGround: Kernel["writes"] = [[bed, this.bed], [deposits, this.deposits], [wear, this.wear]];
    // As with a drain, water that is taken counts as a fall of the surface, so that it takes its momentum with it.
    const fall: Kernel["writes"] = this.features.realTime ? [[EXTRA.rise, EXTRA.rise.add(poured.min(0))]] : [];
    const [movesGround, movesWater] = [this.bed !== bed, this.water !== water];
    return {
      writes: [...movesGround ? ofGround : [], ...movesWater ? [[water, this.water] as const, ...fall] : []],
      counted: movesGround ? { [terms.ground]: this.bed.sub(bed) } : undefined,
      metered: movesWater && this.features.metered ? { [terms.water]: poured } : undefined,
    };
  }
}
