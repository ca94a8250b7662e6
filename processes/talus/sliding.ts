/**
 * The talus pass: ground steeper than it can stand slides to its neighbours. Musgrave, Kolb and Mace's law (1989) moves
 * share * (drop - talus) down each pipe. It works in whole grains from the heights before the pass, so it conserves
 * ground and prefers no direction. It overshoots nothing while the shares out of a cell sum to 1 or less.
 */

import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { type Int, type Kernel, sum } from "../../kernels/expression.ts";
import { AXIS_PIPES, back, gain, type Pipe, PIPES } from "../water/pipes.ts";
import { groundWrites, mobility, softness, soilDepth, standing } from "../sediment/rock.ts";
import { bed, deposits, type Features, isGround, sediment, settings, water, weakness, wear } from "../state.ts";

const WHOLE_BITS = 14;
/** A share of this many is the whole. */
export const WHOLE: number = 2 ** WHOLE_BITS;

/** Among eight neighbours, a taller cliff slides no faster than one of this many grains, so products fit 32 bits. */
export const TALLEST_DROP = 2 ** 20 - 1;

/** The hardest rock stands this many times as steep. */
const CLIFF = 4;

/** How many grains go down a pipe whose ends differ by `drop`. */
type Law = (drop: Int, pipe: Pipe) => Int;

/** A value, negated where a pipe runs uphill. */
function withSignOf(pipe: Pipe, value: Int): Int {
  const sign = bed.sub(bed.at(pipe)).shr(31);
  return value.xor(sign).sub(sign);
}

function slide(pipes: readonly Pipe[], law: Law): Int {
  const flows = pipes.map((pipe) => withSignOf(pipe, law(bed.sub(bed.at(pipe)).abs(), pipe)));
  return bed.add(gain(flows));
}

/** floor(excess * share / WHOLE), in two halves so that the product cannot overflow. */
const shareOf = (excess: Int, share: Int): Int =>
  excess.shr(WHOLE_BITS).mul(share).add(excess.and(WHOLE - 1).mul(share).shr(WHOLE_BITS));

const overhangOf = (drop: Int): Int => drop.sub(settings.overhang).max(0);

/** Within this of zero, no difference between heights overflows. */
export const TALUS_HEIGHT_LIMIT = 0x3fffffff;

/** Among four neighbours, on heights that nothing has checked yet. */
const slideOnAxes = (law: Law): Kernel => ({
  writes: [[bed, slide(AXIS_PIPES, law)]],
  alarm: bed.lt(-TALUS_HEIGHT_LIMIT).or(bed.gt(TALUS_HEIGHT_LIMIT)),
});

/** Four neighbours; one unit to each that a cell overhangs by more than `overhang`. */
export const voxelTalusKernel = (): Kernel => slideOnAxes((drop) => overhangOf(drop).min(1));

/** Four neighbours; `talusShare` of the excess over `overhang`. Safe for shares up to a quarter. */
export const shareTalusKernel = (): Kernel => slideOnAxes((drop) => shareOf(overhangOf(drop), settings.talusShare));

/** The same for any share: it is cut to 1/n in a cell where n pipes slide. */
export function limitedTalusKernel(): Kernel {
  const sliding = sum(AXIS_PIPES.flatMap((pipe) => {
    const slides = overhangOf(bed.sub(bed.at(pipe)).abs()).min(1);
    return [slides, slides.at(back(pipe))];
  }));
  const count = sliding.max(1).toFloat();
  const share = count.lift(WHOLE).div(count).round().min(settings.talusShare);
  return slideOnAxes((drop, pipe) => shareOf(overhangOf(drop), share.min(share.at(pipe))));
}

/** With more creep than this, its product with a drop would not fit 32 bits. */
export const MOST_CREEP = 2047;
/** `creep` is in parts of 2 to this power. */
const CREEP_BITS = 12;
/** Under deeper water than this, deposits keep their slope, as the front of a delta does. */
const DEEPEST_MUD = GRAINS_PER_CELL / 5;

/**
 * Eight neighbours, as the systems run it. The slope that stands is `talus`, less `talusSpread` for the weakest rock.
 *
 * Deposits and soil slide from any steeper slope, and where they are wet or under rain they creep on any slope at all:
 * `creep` 4096ths of the drop count as excess. Deposits under a laden stream are mud, which runs level and so makes smooth fans.
 *
 * Rock slides only as far as the ground below it has been worn more than it has. So a gully widens as it deepens, and a cliff
 * that was there from the start stands.
 */
export function talusKernel(features: Features): Kernel {
  const { border, watched } = features;
  const mobile = mobility(features);
  const soft = softness(features);
  const usual = standing(settings.talus.sub(weakness.mul(settings.talusSpread)).mul(0.5), features);
  const halfTalus = soft ? usual.mul(soft.lift(1).sub(soft).mul(CLIFF - 1).add(1)) : usual;
  const free = mobile ? settings.talusShare.toFloat().mul(mobile).round() : settings.talusShare;
  const share = border ? free.where(isGround) : free;
  const isAshore = water.lt(DEEPEST_MUD);
  const creep = settings.creep.where(water.add(settings.rain).gt(0).and(isAshore));
  const loose = deposits.add(soilDepth(features).round().sub(wear).max(0));
  const mud = sediment.shr(1).min(deposits).where(isAshore);
  const law: Law = (cliff, pipe) => {
    const drop = cliff.min(TALLEST_DROP);
    const stands = halfTalus.mul(pipe.length).round();
    const steep = drop.sub(stands.add(stands.at(pipe)));
    const crept = drop.mul(creep.min(creep.at(pipe))).shr(CREEP_BITS);
    const isUpper = bed.gt(bed.at(pipe));
    const undercut = withSignOf(pipe, wear.at(pipe).sub(wear));
    const slumped = drop.min(mud.min(mud.at(pipe)));
    const excess = steep.max(crept).max(slumped).min(isUpper.select(loose, loose.at(pipe))).max(steep.min(undercut));
    return excess.mul(border || mobile ? share.min(share.at(pipe)) : share).shr(WHOLE_BITS);
  };
  return { writes: groundWrites(slide(PIPES, law)), watched };
}
