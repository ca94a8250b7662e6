/** The part of a save that belongs to no feature: the tick, the options and the placement. */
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
import { complete } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { resolvePhysics } from "../../processes/model.ts";
import { type Physics, TERRAIN_RULES, type TerrainOptions } from "../../processes/options.ts";
import { EXTRA, type Extra } from "../../processes/state.ts";
import { physicsWith, setPhysics, useExtras } from "../../simulation/simulation.ts";
import { createLive } from "../create.ts";
import type { Host, Live } from "../live.ts";
import { CHUNK_SIZE_RULE, STATE_RULES, type StateOptions } from "../options/rules.ts";
import { type Needed, neededBy } from "./processes.ts";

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
  readonly processes: readonly Needed[];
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
  return {
    tick,
    chunkSize,
    origin,
    anchor,
    placed,
    physics,
    options: options.applied,
    extras,
    processes: neededBy(sim.model),
    nextId,
  };
}

/** The options of a world's processes that a save does not have: those that the game has set, and all with their defaults. */
function optionsBeyond({ sim, options }: Live, { processes }: Basics): [given: object, all: object] {
  const inSave = processes.flatMap(({ options }) => options);
  const names = neededBy(sim.model).flatMap(({ options }) => options).filter((name) => !inSave.includes(name));
  const ownOf = (values: object): object =>
    Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
  return [ownOf(options.requested), ownOf(physicsWith(sim, options.requested))];
}

/** A world with a save's basics, and nothing in it. Throws unless they are sound. */
export function liveFrom(host: Host, saved: Basics): Live {
  BASICS("save", saved);
  const { tick, chunkSize, origin, anchor, placed, extras, nextId } = saved;
  const { model } = host;
  const [kept, usual] = optionsBeyond(host.live!, saved);
  const physics = checkFields({ ...usual, ...saved.physics }, { ...TERRAIN_RULES, ...model.rules, cellSize: scale });
  const { cellSize } = physics;
  // A later change of options starts from these, and may not undo what is fixed.
  const options = {
    ...kept,
    ...checkOptions(saved.options, { ...STATE_RULES, ...model.rules }),
    ...pick<TerrainOptions>(physics, TERRAIN_RULES),
  };
  resolvePhysics(cellSize, physics, model);
  const live = createLive(host, { ...options, chunkSize, origin, cellSize });
  Object.assign(live.options, { requested: options, applied: options });
  live.placement = { origin, settled: placed };
  live.nextId = nextId;
  live.sim.tick = tick;
  live.sim.anchor = anchor;
  setPhysics(live.sim, physics);
  complete(useExtras(live.sim, extras));
  return live;
}
