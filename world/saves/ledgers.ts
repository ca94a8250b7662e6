/** The running totals of the two ledgers, in a save. Both are loaded just after the chunks. */
import { type Check, finite, objectWith, optional, orNull, rule } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { grainsDue, totalsOf } from "../../simulation/ledgers/ground.ts";
import { withMeters } from "../../simulation/ledgers/water.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import type { SavePart } from "../save_part.ts";

const GRAINS = rule("a whole number in a string", (value) => typeof value === "string" && /^-?\d{1,40}$/.test(value));

/** The rule for the totals of a ledger. A process that the world has gained since has no term in the save. */
function totalsRule({ model }: Simulation, terms: object, total: Check): Check {
  const added = model.added.flatMap(({ terms }) => Object.values(terms!).flat());
  return objectWith(
    Object.fromEntries(Object.keys(terms).map((term) => [term, added.includes(term) ? optional(total) : total])),
  );
}

/** The ground's, which must account for the chunks' every grain. */
export const LEDGER_PART: SavePart<Record<string, string>> = {
  save: ({ sim }) =>
    Object.fromEntries(Object.entries(complete(totalsOf(sim))).map(([term, total]) => [term, `${total}`])),
  load({ sim }, saved): void {
    const { ledger } = sim;
    totalsRule(sim, ledger, GRAINS)("ledger", saved);
    const present = grainsDue(ledger);
    for (const term in ledger) ledger[term] = BigInt(saved[term] ?? 0);
    const error = present - grainsDue(ledger);
    if (error !== 0n) throw new RangeError(`its cells and its ledger differ by ${error} grains`);
  },
};

/** The water's, in grains. It is `null` for a save whose format had none, and then all of the water counts as loaded. */
export const WATER_PART: SavePart<Record<string, number> | null> = {
  save: ({ sim }) => withMeters(sim, sim.list),
  load({ sim }, saved): void {
    orNull(totalsRule(sim, sim.water, finite))("water", saved);
    if (saved) { for (const term in sim.water) sim.water[term] = saved[term] ?? 0; }
  },
};
