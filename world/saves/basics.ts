/** The part of a save that belongs to no feature: the tick, the options, the placement and the ledger. */
import {
  arrayOf,
  checkFields,
  checkOptions,
  count,
  flag,
  objectWith,
  oneOf,
  pick,
  point,
  rule,
  scale,
} from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { EXTRA, type Extra } from "../../kernels/state.ts";
import { COUNTED } from "../../kernels/expression.ts";
import { countOf } from "../../simulation/ledger.ts";
import {
  type Physics,
  PHYSICS_RULES,
  resolvePhysics,
  TERRAIN_RULES,
  type TerrainOptions,
} from "../../simulation/options.ts";
import { setPhysics, type Simulation, useExtras } from "../../simulation/simulation.ts";
import { createLive } from "../create.ts";
import type { Host, Live } from "../live.ts";
import { CHUNK_SIZE_RULE, STATE_RULES, type StateOptions } from "../options/rules.ts";
import type { SavePart } from "../save_part.ts";

/** What a world is made from before any feature's part is loaded. */
export interface Basics {
  readonly tick: number;
  readonly chunkSize: number;
  readonly origin: Point;
  readonly anchor: Point;
  /** Whether the placement is settled. */
  readonly placed: boolean;
  /** Every option, and only those that were given, which decides what a later preset overrides. */
  readonly physics: Physics;
  readonly options: StateOptions;
  readonly extras: readonly Extra[];
  readonly nextId: number;
}

const whole = rule("a whole number", Number.isInteger);

const BASICS = objectWith({
  tick: count,
  chunkSize: CHUNK_SIZE_RULE,
  origin: point,
  anchor: objectWith({ x: whole, y: whole }),
  placed: flag,
  physics: objectWith({}),
  options: objectWith({}),
  extras: arrayOf(oneOf(Object.keys(EXTRA))),
  nextId: count,
});

/** The basics of a world, between ticks. */
export function basicsOf({ sim, chunkSize, placement, options, nextId }: Live): Basics {
  const { tick, anchor, physics, extras } = sim;
  const { origin, settled: placed } = placement;
  return { tick, chunkSize, origin, anchor, placed, physics, options: options.applied, extras, nextId };
}

/** A world with a save's basics, and nothing in it. Throws unless they are sound. */
export function liveFrom(host: Host, saved: Basics): Live {
  BASICS("save", saved);
  const { tick, chunkSize, origin, anchor, placed, extras, nextId } = saved;
  const physics = checkFields(saved.physics, { ...TERRAIN_RULES, ...PHYSICS_RULES, cellSize: scale });
  const { cellSize } = physics;
  // A later change of options starts from these, and may not undo what is fixed.
  const options = { ...checkOptions(saved.options, STATE_RULES), ...pick<TerrainOptions>(physics, TERRAIN_RULES) };
  resolvePhysics(cellSize, physics);
  const live = createLive(host, { ...options, chunkSize, origin, cellSize });
  Object.assign(live.options, { requested: options, applied: options });
  live.placement = { origin, settled: placed };
  live.nextId = nextId;
  live.sim.tick = tick;
  live.sim.anchor = anchor;
  setPhysics(live.sim, physics);
  useExtras(live.sim, extras);
  return live;
}

type Term = keyof Simulation["ledger"];

const TERMS: readonly Term[] = ["loaded", "unloaded", "edited", ...COUNTED];
const GRAINS = rule("a whole number in a string", (value) => typeof value === "string" && /^-?\d{1,40}$/.test(value));

/** The ledger's running totals. It is loaded just after the chunks, and must account for their every grain. */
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
