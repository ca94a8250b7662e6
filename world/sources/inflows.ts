/** The water that springs, drains, storms and rivers give and take in every tick. It is kept in world units. */
import { between, type Check, count, finite, notNegative, objectWith, oneOf, point } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { addSource, dropSource } from "../../simulation/sources/sources.ts";
import type { ActiveSource, Source } from "../../simulation/sources/state.ts";
import { KEY_RULE, type KeyOption } from "../keys.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import { inCells, type Lattice, latticeOf, lengthInCells } from "../placement.ts";

/** A disc that gives or takes a volume in every tick. */
export interface Well extends Point, KeyOption {
  readonly kind: "spring" | "drain";
  readonly radius: number;
  readonly flow: number;
}

/** A disc of rain that moves, and lasts some ticks. */
export interface Storm extends Point, KeyOption {
  readonly kind: "storm";
  readonly radius: number;
  readonly rain: number;
  readonly velocity: Point;
  readonly ticks: number;
}

/** One source of water, as plain data. */
export type Inflow = Well | Storm;

/** The inflows of one entity, and the tick at which they began. */
export interface InflowGroup {
  readonly id: number;
  readonly since: number;
  readonly inflows: readonly Inflow[];
}

/** A source's radius is at least and at most this many cells. */
const NARROWEST = 1;
const WIDEST = 2048;

/** The rule for a source's radius. */
export const radiusRule = ({ cellSize }: Lattice): Check => between(0, WIDEST * cellSize);

/** The radius that a source has in effect, in world units. */
export const radiusOf = ({ radius }: Inflow, { cellSize }: Lattice): number => Math.max(NARROWEST * cellSize, radius);

/** The rule for an inflow from a change or a save. */
export const inflowRule = (lattice: Lattice): Check => (name, value) => {
  const kind = oneOf(["spring", "drain", "storm"]);
  objectWith({ kind, x: finite, y: finite, radius: radiusRule(lattice), key: KEY_RULE })(name, value);
  const isStorm = (value as Inflow).kind === "storm";
  objectWith(isStorm ? { rain: notNegative, velocity: point, ticks: count } : { flow: notNegative })(name, value);
};

function sourceOf(inflow: Inflow, since: number, lattice: Lattice): Source {
  const { cellSize, grain } = lattice;
  const centre = inCells(inflow, lattice);
  const radius = Math.max(NARROWEST, inflow.radius / cellSize);
  if (inflow.kind === "storm") {
    const { velocity: { x, y }, ticks, rain } = inflow;
    const drift = { x: lengthInCells(x, cellSize), y: lengthInCells(y, cellSize), from: since, until: since + ticks };
    return { ...centre, radius, depth: rain / grain, drift };
  }
  const flow = inflow.flow / grain / cellSize / cellSize;
  return { ...centre, radius, depth: 0, flow: inflow.kind === "drain" ? -flow : flow };
}

/** The groups in effect, by id, in the order that they pour. */
const INFLOWS: Feature<Map<number, { group: InflowGroup; sources: ActiveSource[] }>> = {
  create: () => new Map(),
  placed(live): void {
    for (const group of inflowsOf(live)) startInflows(live, group);
  },
};

/** The groups in effect, in the order that they pour. */
export const inflowsOf = (live: Live): InflowGroup[] =>
  Array.from(stateOf(live, INFLOWS).values(), ({ group }) => group);

/** Stops an entity's inflows, between ticks. */
export function stopInflows(live: Live, id: number): void {
  const groups = stateOf(live, INFLOWS);
  for (const source of groups.get(id)?.sources ?? []) dropSource(live.sim, source);
  groups.delete(id);
}

/** Puts an entity's inflows into effect, between ticks, in place of any that it had. */
export function startInflows(live: Live, group: InflowGroup): void {
  stopInflows(live, group.id);
  const sources = group.inflows.map((inflow) => addSource(live.sim, sourceOf(inflow, group.since, latticeOf(live))));
  if (sources.length > 0) stateOf(live, INFLOWS).set(group.id, { group, sources });
}
