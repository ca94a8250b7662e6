/**
 * The talus pass: ground steeper than it can stand slides to its neighbours. Musgrave, Kolb and Mace's law (1989) moves
 * share * (drop - talus) down each pipe. It works in whole grains from the heights before the pass, so it conserves
 * ground and prefers no direction. It overshoots nothing while the shares out of a cell sum to 1 or less.
 */
import { underSea } from "./depth.ts";
import { type Int, type Kernel, sum } from "./expression.ts";
import { AXIS_PIPES, back, gain, type Pipe, PIPES } from "./pipes.ts";
import { groundWrites, mobility, softness } from "./rock.ts";
import { bed, type Features, isGround, settings, water, weakness } from "./state.ts";

/** A share of this many is the whole. */
export const WHOLE = 2 ** 14;

/** Among eight neighbours, a taller cliff slides no faster than one of this many grains, so products fit 32 bits. */
export const TALLEST_DROP = 2 ** 20 - 1;

/** The hardest rock stands this many times as steep. */
const CLIFF = 4;

/** How many grains go down a pipe whose ends differ by `drop`. */
type Law = (drop: Int, pipe: Pipe) => Int;

function slide(pipes: readonly Pipe[], law: Law): Int {
  const flows = pipes.map((pipe) => {
    const drop = bed.sub(bed.at(pipe));
    const sign = drop.shr(31);
    return law(drop.abs(), pipe).xor(sign).sub(sign);
  });
  return bed.add(gain(flows));
}

/** floor(excess * share / WHOLE), in two halves so that the product cannot overflow. */
const shareOf = (excess: Int, share: Int): Int =>
  excess.shr(14).mul(share).add(excess.and(WHOLE - 1).mul(share).shr(14));

const overhangOf = (drop: Int): Int => drop.sub(settings.overhang).max(0);

/** Within this of zero, no difference between heights overflows. */
export const TALUS_HEIGHT_LIMIT = 2 ** 30 - 1;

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

/**
 * Eight neighbours, as the systems run it. The slope that stands is `talus`, less `talusSpread` for the weakest rock.
 * Ground that is wet or under rain also creeps on any slope: `creep` 4096ths of the drop count as excess.
 */
export function talusKernel(features: Features): Kernel {
  const { border, sea, protection, watched } = features;
  const soft = softness(features);
  const usual = settings.talus.sub(weakness.mul(settings.talusSpread)).mul(0.5);
  const halfTalus = soft ? usual.mul(soft.lift(1).sub(soft).mul(CLIFF - 1).add(1)) : usual;
  const free = protection ? settings.talusShare.toFloat().mul(mobility()).round() : settings.talusShare;
  const share = border ? free.where(isGround) : free;
  const creep = settings.creep.where(water.add(settings.rain).gt(0));
  const law: Law = (cliff, pipe) => {
    const drop = cliff.min(TALLEST_DROP);
    const stands = halfTalus.mul(pipe.length).round();
    const steep = drop.sub(stands.add(stands.at(pipe)));
    const crept = drop.mul(creep.min(creep.at(pipe))).shr(12);
    return steep.max(crept).mul(border || protection ? share.min(share.at(pipe)) : share).shr(14);
  };
  const ground = slide(PIPES, law);
  return {
    writes: [...sea ? [[water, underSea(water, ground)] as const] : [], ...groundWrites(ground, features)],
    watched,
  };
}
