/** Springs, drains and storms as entities. */
import { arrayOf, count, objectWith, oneOf } from "../../base/checks.ts";
import { claimId, enqueue, overrule } from "../changes.ts";
import { type Entity, newEntity, retire, setComponent } from "../entities.ts";
import { giveKey, takeKey } from "../keys.ts";
import { type ChangeKind, type Feature, type Live, stateOf } from "../live.ts";
import { checkCellSize, latticeOf } from "../placement.ts";
import type { SavePart } from "../save_part.ts";
import {
  type Inflow,
  type InflowGroup,
  inflowRule,
  inflowsOf,
  radiusOf,
  startInflows,
  stopInflows,
} from "./inflows.ts";

/** A spring, a drain or a storm. */
export interface SourceRecord extends Entity {
  /** The tick at which it first takes effect. */
  readonly born: number;
  readonly id: number;
  /** As it was last set, and the tick at which that takes effect. */
  inflow: Inflow;
  since: number;
}

/** The `type` of a source's entity. */
export const SOURCE_TYPE = "spring, drain or storm";

interface Sources {
  /** Those that have an entity, by id, and the storms among them. */
  readonly records: Map<number, SourceRecord>;
  readonly storms: Set<SourceRecord>;
  /** The ids of those in effect, which lag behind the entities. */
  readonly inEffect: Set<number>;
}

function showSource(live: Live, record: SourceRecord): void {
  const { inflow, since } = record;
  const { x, y } = inflow.kind === "storm" ? inflow.velocity : { x: 0, y: 0 };
  const age = Math.max(0, live.sim.tick - since);
  const radius = radiusOf(inflow, latticeOf(live));
  const values = {
    kind: inflow.kind,
    x: inflow.x + x * age,
    y: inflow.y + y * age,
    radius,
    flow: "flow" in inflow ? inflow.flow : 0,
  };
  setComponent(live.entities, record, ["WaterSource", () => values]);
}

/** Moves the storms' entities to where they are, and removes those that are over. */
function followStorms(live: Live, storms: ReadonlySet<SourceRecord>): void {
  for (const record of storms) {
    const isOver = record.inflow.kind === "storm" && live.sim.tick >= record.since + record.inflow.ticks;
    if (isOver) enqueue(live, REMOVE_SOURCE, { data: record.id });
    else showSource(live, record);
  }
}

const SOURCES: Feature<Sources> = {
  create: () => ({ records: new Map(), storms: new Set(), inEffect: new Set() }),
  follow(live, { storms }): void {
    if (storms.size > 0) followStorms(live, storms);
  },
};

function createSource(live: Live, source: Pick<SourceRecord, "id" | "inflow" | "since">): SourceRecord {
  const { records, storms } = stateOf(live, SOURCES);
  const record: SourceRecord = {
    ...newEntity(SOURCE_TYPE, source.id, () => enqueue(live, REMOVE_SOURCE, { data: source.id })),
    ...source,
    born: source.since,
    likeness: () => [record.inflow.kind, record.inflow.x, record.inflow.y].join(),
  };
  giveKey(live, record, source.inflow.key);
  claimId(live, record.id);
  records.set(record.id, record);
  if (record.inflow.kind === "storm") storms.add(record);
  showSource(live, record);
  return record;
}

function sourceWith(live: Live, id: number): SourceRecord {
  count("a source's id", id);
  const record = stateOf(live, SOURCES).records.get(id);
  if (!record) throw new RangeError(`no source has the id ${id}`);
  return record;
}

/** A new source. */
export const ADD_SOURCE: ChangeKind<
  "addSource",
  { id: number; inflow: Inflow },
  { record: SourceRecord; since: number }
> = {
  name: "addSource",
  check(live, data): void {
    checkCellSize(live);
    objectWith({ id: count, inflow: inflowRule(latticeOf(live)) })("source", data);
    if (stateOf(live, SOURCES).records.has(data.id)) throw new RangeError(`the id ${data.id} is in use`);
  },
  preview: (live, { id, inflow }, since) => ({ record: createSource(live, { id, inflow, since }), since }),
  apply(live, { id, inflow }, { since }): void {
    stateOf(live, SOURCES).inEffect.add(id);
    startInflows(live, { id, since, inflows: [inflow] });
  },
};

/** New values for a source. A storm begins its drift and its count of ticks again. */
export const UPDATE_SOURCE: ChangeKind<"updateSource", { id: number; inflow: Inflow }, { since: number }> = {
  name: "updateSource",
  check(live, data): void {
    objectWith({ inflow: inflowRule(latticeOf(live)) })("source", data);
    oneOf([sourceWith(live, data.id).inflow.kind])("source.inflow.kind", data.inflow.kind);
  },
  after: (live, { id }) => sourceWith(live, id).born,
  preview(live, { id, inflow }, since): { since: number } {
    overrule(live, "updateSource", { id, tick: since });
    showSource(live, Object.assign(sourceWith(live, id), { inflow, since }));
    return { since };
  },
  apply: (live, { id, inflow }, { since }) => startInflows(live, { id, since, inflows: [inflow] }),
};

/** The end of the source with some id. */
export const REMOVE_SOURCE: ChangeKind<"removeSource", number, void> = {
  name: "removeSource",
  check: (live, id) => void sourceWith(live, id),
  after: (live, id) => sourceWith(live, id).born,
  preview(live, id, tick): void {
    overrule(live, "updateSource", { id, tick });
    const { records, storms } = stateOf(live, SOURCES);
    const record = sourceWith(live, id);
    records.delete(id);
    storms.delete(record);
    takeKey(live, record);
    retire(live.entities, record);
  },
  apply(live, id): void {
    stateOf(live, SOURCES).inEffect.delete(id);
    stopInflows(live, id);
  },
};

/** All the inflows in effect, rivers' among them, and the ids of those that are entities of their own. */
export const SOURCES_PART: SavePart<{ groups: InflowGroup[]; entities: number[] }> = {
  save: (live) => ({ groups: inflowsOf(live), entities: [...stateOf(live, SOURCES).inEffect] }),
  load(live, saved): void {
    const group = objectWith({ id: count, since: count, inflows: arrayOf(inflowRule(latticeOf(live))) });
    objectWith({ groups: arrayOf(group), entities: arrayOf(count) })("sources", saved);
    const unclaimed = new Set(saved.entities);
    for (const { id, since, inflows } of saved.groups) {
      claimId(live, id);
      startInflows(live, { id, since, inflows });
      if (inflows.length !== 1 || !unclaimed.delete(id)) continue;
      createSource(live, { id, since, inflow: inflows[0] });
      stateOf(live, SOURCES).inEffect.add(id);
    }
    for (const id of unclaimed) throw new RangeError(`the source with the id ${id} has no inflow`);
  },
};
