/** The running totals of the two ledgers, in a save. Both are loaded just after the chunks. */
import { finite, objectWith, orNull, rule } from "../../base/checks.ts";
import { COUNTED } from "../../kernels/expression.ts";
import { countOf } from "../../simulation/ledgers/ground.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { WATER_TERMS, type WaterTerms, withMeters } from "../../simulation/ledgers/water.ts";
import type { SavePart } from "../save_part.ts";

type Term = keyof Simulation["ledger"];

const TERMS: readonly Term[] = ["loaded", "unloaded", "edited", ...COUNTED];
const GRAINS = rule("a whole number in a string", (value) => typeof value === "string" && /^-?\d{1,40}$/.test(value));

/** The ground's, which must account for the chunks' every grain. */
export const LEDGER_PART: SavePart<Record<Term, string>> = {
  save({ sim }) {
    const totals = { ...sim.ledger };
    for (const tile of sim.list) for (const term of COUNTED) totals[term] += countOf(sim, tile, term);
    return Object.fromEntries(TERMS.map((term) => [term, `${totals[term]}`])) as Record<Term, string>;
  },
  load({ sim: { ledger } }, saved): void {
    objectWith(Object.fromEntries(TERMS.map((term) => [term, GRAINS])))("ledger", saved);
    const present = ledger.loaded;
    for (const term of TERMS) ledger[term] = BigInt(saved[term]);
    const error = present + ledger.exported + ledger.unloaded - ledger.loaded - ledger.edited - ledger.uplifted;
    if (error !== 0n) throw new RangeError(`its cells and its ledger differ by ${error} grains`);
  },
};

/** The water's, in grains. It is `null` for a save whose format had none, and then all of the water counts as loaded. */
export const WATER_PART: SavePart<WaterTerms | null> = {
  save: ({ sim }) => withMeters(sim, sim.water, sim.list),
  load({ sim }, saved): void {
    orNull(objectWith(Object.fromEntries(WATER_TERMS.map((term) => [term, finite]))))("water", saved);
    if (saved) { for (const term of WATER_TERMS) sim.water[term] = saved[term]; }
  },
};
