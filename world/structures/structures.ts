/** Walls, footprints, pumps, culverts and gauges as entities. Those come and go at once, and take effect through the queue. */
import { arrayOf, count, finite, objectWith, oneOf, optional, orNull } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { NOWHERE, overlaps, type Rect, union } from "../../grid/rect.ts";
import { RectIndex } from "../../grid/rect_index.ts";
import { HEIGHTS, WATER } from "../../processes/view.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { floorUnder } from "../../simulation/storage/cells.ts";
import { claimId, enqueue, overrule } from "../changes.ts";
import { chunksOf } from "../chunks/chunks.ts";
import { type Entity, newEntity, retire, setComponent } from "../entities.ts";
import { giveKey, takeKey } from "../keys.ts";
import { type ChangeKind, type Feature, type Live, type Service, stateOf } from "../live.ts";
import { checkCellSize, inCells, latticeOf } from "../placement.ts";
import type { SavePart } from "../save_part.ts";
import { READINGS_EVERY } from "../sensors/sensors.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import { raiseBarriers, type Shape, shapeOf } from "./barriers.ts";
import { CONDUITS_EVERY, runConduit } from "./conduits.ts";
import { readGauge, type Reading } from "./gauges.ts";
import { type Barrier, boxOf, checkPlan, type Plan } from "./plans.ts";

/** A structure's entity, with its plan as it was last set, and the tick at which its first takes effect. */
export interface StructureRecord extends Entity {
  readonly id: number;
  plan: Plan;
  since: number;
}

/** A structure in effect, with what it last read or moved. A conduit's `discharge` is what it moved. */
export interface Standing {
  readonly id: number;
  readonly plan: Plan;
  readonly reading?: Reading & { readonly tick: number };
}

/** The maps are by id. Conduits run in the order that they first took effect. */
interface Structures {
  readonly records: Map<number, StructureRecord>;
  readonly standing: Map<number, Standing>;
  /** The ids of the conduits and of the gauges among them. */
  readonly served: Map<Service, Set<number>>;
  readonly shapes: Map<number, Shape>;
  readonly index: RectIndex<Shape>;
}

/** The `type` of a structure's entity. */
export const STRUCTURE_TYPE = "wall, footprint, pump, culvert or gauge";

/** In cells. */
const INDEX_BLOCK = 16;

const isBarrier = (plan: Plan): plan is Barrier => plan.kind === "wall" || plan.kind === "footprint";

function show(live: Live, id: number): void {
  const { records, standing } = structuresOf(live);
  const record = records.get(id);
  if (!record) return;
  const { plan } = record;
  const { tick = -1, discharge = 0, volume = 0, level = null } = standing.get(id)?.reading ?? {};
  const box = boxOf(plan);
  const span = plan.kind === "footprint"
    ? { x: box.x, y: box.y, toX: box.x + box.columns, toY: box.y + box.rows }
    : { x: plan.x, y: plan.y, toX: (plan.to ?? plan).x, toY: (plan.to ?? plan).y };
  if (isBarrier(plan)) {
    const width = plan.kind === "wall" ? plan.width ?? 0 : 0;
    setComponent(live.entities, record, ["Wall", () => ({ ...span, kind: plan.kind, width, top: plan.top })]);
  } else if (plan.kind === "gauge") {
    const read = { tick, discharge: Math.abs(discharge), direction: Math.sign(discharge), volume, level: level ?? NaN };
    setComponent(live.entities, record, ["Gauge", () => ({ ...span, radius: plan.radius ?? 0, ...read })]);
  } else {
    setComponent(live.entities, record, [
      "Conduit",
      () => ({ ...span, kind: plan.kind, flow: plan.flow, moved: discharge }),
    ]);
  }
}

function serviceOf(every: number, rank: number): Service {
  const service: Service = {
    every,
    rank,
    *work(live): Work {
      const { standing, served } = structuresOf(live);
      const { sim } = live;
      for (const id of served.get(service)!) {
        const { plan } = standing.get(id)!;
        if (isBarrier(plan)) continue;
        const reading = plan.kind === "gauge"
          ? yield* readGauge(sim, plan, latticeOf(live))
          : { discharge: yield* runConduit(sim, plan, latticeOf(live)), volume: 0, level: null };
        if (reading) standing.set(id, { id, plan, reading: { ...reading, tick: sim.tick } });
        show(live, id);
        yield;
      }
    },
  };
  return service;
}

const CONDUITS = serviceOf(CONDUITS_EVERY, 0);
const GAUGES = serviceOf(READINGS_EVERY, 1);

function raiseIn(live: Live, rect: Rect): Work {
  return raiseBarriers(live.sim, rect, structuresOf(live).index.overlapping(rect));
}

function allowForWalls(live: Live, position: Point, views: Float64Array): void {
  const { sim } = live;
  const lattice = latticeOf(live);
  const { x, y } = inCells(position, lattice);
  const at = groundAt(sim, { x: Math.round(x), y: Math.round(y) });
  if (at === undefined) return;
  const filled = Math.min(views[WATER], (floorUnder(sim, at) - sim.arena.ints[at]) * lattice.grain);
  views[HEIGHTS] += filled;
  views[WATER] -= filled;
}

const STRUCTURES: Feature<Structures> = {
  create(live): Structures {
    chunksOf(live).hooks.structures = {
      *loaded(chunk): Work {
        if (live.sim.extras.includes("wall")) yield* raiseIn(live, chunk);
      },
      allowFor: (position, views) => allowForWalls(live, position, views),
    };
    const served = new Map([CONDUITS, GAUGES].map((service) => [service, new Set<number>()]));
    return { records: new Map(), standing: new Map(), served, shapes: new Map(), index: new RectIndex(INDEX_BLOCK) };
  },
  placed(live, { standing }): void {
    for (const structure of standing.values()) setStanding(live, structure.id, structure);
  },
};

const structuresOf = (live: Live): Structures => stateOf(live, STRUCTURES);

/** Puts a structure into effect, or with none takes it out. Returns the cells whose barriers are to be raised again. */
function setStanding(live: Live, id: number, structure?: Standing): Rect[] {
  const { standing, served, shapes, index } = structuresOf(live);
  const { plan } = structure ?? standing.get(id)!;
  if (structure) standing.set(id, structure);
  else standing.delete(id);
  if (!isBarrier(plan)) {
    const service = plan.kind === "gauge" ? GAUGES : CONDUITS;
    served.get(service)![structure ? "add" : "delete"](id);
    live.ticking.services[served.get(service)!.size > 0 ? "add" : "delete"](service);
    return [];
  }
  const old = shapes.get(id);
  if (old) index.delete(old);
  shapes.delete(id);
  if (!structure) return [old!.rect];
  const shape = shapeOf(plan, latticeOf(live));
  shapes.set(id, shape);
  index.set(shape, shape.rect);
  return !old || overlaps(old.rect, shape.rect) ? [union(old?.rect ?? NOWHERE, shape.rect)] : [old.rect, shape.rect];
}

function createRecord(live: Live, structure: Pick<StructureRecord, "id" | "plan" | "since">): StructureRecord {
  const record: StructureRecord = {
    ...newEntity(STRUCTURE_TYPE, structure.id, () => enqueue(live, DEMOLISH, { data: structure.id })),
    ...structure,
    likeness: () => JSON.stringify([record.plan.kind, boxOf(record.plan)]),
  };
  giveKey(live, record, structure.plan.key);
  return record;
}

function setRecord(live: Live, { id, plan }: Pick<Standing, "id" | "plan">, since: number): StructureRecord {
  const { records } = structuresOf(live);
  const record = Object.assign(records.get(id) ?? createRecord(live, { id, plan, since }), { plan });
  overrule(live, "build", { id, tick: since });
  claimId(live, id);
  records.set(id, record);
  show(live, id);
  return record;
}

/** A new structure, or a new plan for the one that has its id. */
export const BUILD: ChangeKind<"build", { id: number; plan: Plan }, StructureRecord> = {
  name: "build",
  check(live, data): void {
    checkCellSize(live);
    objectWith({ id: count })("structure", data);
    checkPlan(data.plan, latticeOf(live));
    const { records, standing } = structuresOf(live);
    oneOf([(records.get(data.id) ?? standing.get(data.id) ?? data).plan.kind])("kind", data.plan.kind);
    if (isBarrier(data.plan)) prepareExtras(live.sim, ["wall"]);
  },
  after: (live, { id }) => structuresOf(live).records.get(id)?.since ?? 0,
  preview: setRecord,
  *apply(live, { id, plan }): Work {
    const { reading } = structuresOf(live).standing.get(id) ?? {};
    for (const rect of setStanding(live, id, { id, plan, reading })) yield* raiseIn(live, rect);
  },
};

function recordWith(live: Live, id: number): StructureRecord {
  count("a structure's id", id);
  const record = structuresOf(live).records.get(id);
  if (!record) throw new RangeError(`no structure has the id ${id}`);
  return record;
}

/** The end of the structure with some id. */
export const DEMOLISH: ChangeKind<"demolish", number, void> = {
  name: "demolish",
  check: (live, id) => void recordWith(live, id),
  after: (live, id) => recordWith(live, id).since,
  preview(live, id, tick): void {
    overrule(live, "build", { id, tick });
    takeKey(live, recordWith(live, id));
    retire(live.entities, recordWith(live, id));
    structuresOf(live).records.delete(id);
  },
  *apply(live, id): Work {
    for (const rect of setStanding(live, id)) yield* raiseIn(live, rect);
  },
};

const READING = objectWith({ tick: count, discharge: finite, volume: finite, level: orNull(finite) });

/** The structures in effect. The cells that they cover are saved with the chunks. */
export const STRUCTURES_PART: SavePart<Standing[]> = {
  save: (live) => [...structuresOf(live).standing.values()],
  load(live, saved): void {
    arrayOf(objectWith({ id: count, reading: optional(READING) }))("structures", saved);
    structuresOf(live);
    for (const structure of saved) {
      BUILD.check(live, structure);
      setStanding(live, structure.id, structure);
      setRecord(live, structure, live.sim.tick);
    }
  },
  rewind(live, saved): void {
    const { standing } = structuresOf(live);
    for (const structure of saved.filter((structure) => standing.get(structure.id) !== structure)) {
      standing.set(structure.id, structure);
      show(live, structure.id);
    }
  },
};
