/** What the ground is made of, and the record of what has been worn from it and laid on it. */
import type { Float, Int, Kernel } from "./expression.ts";
import { bed, EXTRA, type Features, settings } from "./state.ts";

/** Rises from 0 to 1 and falls again between whole numbers. */
const zigzag = (phase: Float): Float => phase.sub(phase.floor()).mul(2).sub(1).abs();

/** Level beds of hard and soft rock, `strataRate` pairs to a grain of height, whose thickness wanders. */
function strataHardness(): Float {
  const phase = bed.toFloat().mul(settings.strataRate);
  return zigzag(phase.add(zigzag(phase.mul(0.37)).mul(0.45))).mul(6).sub(3).max(0).min(1).mul(settings.strataContrast);
}

/** How easily the bedrock wears, from 0 to 1; or nothing, where all rock is alike. */
export function softness({ hardness, strata }: Features): Float | undefined {
  const factors = [hardness && EXTRA.hardness, strata && strataHardness()].flatMap((hard) =>
    hard ? [hard.lift(1).sub(hard)] : []
  );
  return factors.length > 0 ? factors.reduce((a, b) => a.mul(b)) : undefined;
}

/** The share of any change that protection lets through. */
export const mobility = (): Float => EXTRA.protection.lift(1).sub(EXTRA.protection);

/** The writes that go with a new bed. What is laid down is loose, and bedrock wears only once the loose is gone. */
export function groundWrites(ground: Int, { deposits }: Features): Kernel["writes"] {
  const loose = EXTRA.deposits.add(ground.sub(bed));
  return deposits
    ? [[EXTRA.wear, EXTRA.wear.sub(loose.min(0))], [EXTRA.deposits, loose.max(0)], [bed, ground]]
    : [[bed, ground]];
}
