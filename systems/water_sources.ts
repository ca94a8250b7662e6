/** Springs, drains and storms as entities. */
import { forget } from "../components/components.ts";
import { between, type Check, checkOptions, count, finite, notNegative, point, show } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import type { Work } from "../base/work.ts";
import { inCells } from "../simulation/brush.ts";
import { placeAt, type Source, sourceOf } from "../simulation/sources.ts";
import { type Engine, engineOf, latticeOf, type SourceRecord } from "./engine.ts";
import { attach, despawn, spawn } from "./entities.ts";
import { HYDRAULIC } from "./frame.ts";
import { enqueue, tickOf, type Timing } from "./queue.ts";

export interface SpringOptions extends Point {
  /** The volume in a tick: height units times square world units. */
  flow: number;
  /** In world units. Default: one and a half cells. */
  radius?: number;
}

export interface StormOptions extends Point {
  radius: number;
  /** Depth in a tick at its middle, in height units, on top of the world's own rain. */
  rain: number;
  /** In world units a tick. Default: still. */
  velocity?: Point;
  /** Its entity is removed after this many. Default: never. */
  ticks?: number;
}

/** In cells. */
const WIDEST = 2048;

/** Checks options, of which `x`, `y` and the first `required` of `own` must be given. */
function checked<T extends object>(options: T, own: Record<string, Check>, required: number): T {
  const rules: Record<string, Check> = { x: finite, y: finite, ...own };
  const given = checkOptions(options as Record<string, unknown>, rules);
  for (const name of Object.keys(rules).slice(0, 2 + required)) rules[name](name, given[name]);
  return given as T;
}

/** Makes the entity of a source that is in effect, or will be. */
export function enrolSource(engine: Engine, data: Pick<SourceRecord, "id" | "kind" | "source" | "tick">): SourceRecord {
  const { world, components: { WaterSource } } = engine, record = { ...data, eid: spawn(world), leavesAt: 0 };
  engine.sourceEntities.set(record.eid, record);
  WaterSource.kind[record.eid] = data.kind;
  WaterSource.radius[record.eid] = data.source.radius * engine.sim.physics.cellSize;
  showSource(engine, record);
  attach(world, record.eid, WaterSource);
  return record;
}

function showSource({ components: { WaterSource }, origin, sim }: Engine, { eid, source, tick }: SourceRecord): void {
  WaterSource.x[eid] = origin.x + placeAt(source, Math.max(tick, sim.tick), "x") * sim.physics.cellSize;
  WaterSource.y[eid] = origin.y + placeAt(source, Math.max(tick, sim.tick), "y") * sim.physics.cellSize;
}

/** Moves the storms' entities to where they are, and removes those that are over. */
export function followStorms(engine: Engine): void {
  for (const record of engine.sourceEntities.values()) {
    if (record.source.drift && engine.sim.tick >= record.source.drift.until) despawn(engine.world, record.eid);
    else if (record.source.drift) showSource(engine, record);
  }
}

export function startSource(engine: Engine, data: Pick<SourceRecord, "id" | "kind" | "source" | "tick">): number {
  const record = enrolSource(engine, data);
  function* start(): Work {
    engine.sources.push(record.source);
    engine.pouring.add(record);
    yield;
  }
  engine.placed = true;
  enqueue(engine, { tick: data.tick, system: HYDRAULIC, work: start(), record: { kind: "source", source: data } });
  return record.eid;
}

function addWell(
  erosion: object,
  options: SpringOptions,
  { kind, timing }: { kind: "spring" | "drain"; timing?: Timing },
): number {
  const engine = engineOf(erosion), lattice = latticeOf(engine), { cellSize, grain } = lattice;
  const own = { flow: between(0, 2 ** 28 * grain * cellSize * cellSize), radius: between(0, WIDEST * cellSize) };
  const { flow, radius = 1.5 * cellSize } = checked(options, own, 1),
    volume = flow / grain / cellSize / cellSize;
  const source = sourceOf(inCells(options, lattice), {
    radius: radius / cellSize,
    volume: kind === "spring" ? volume : -volume,
  });
  return startSource(engine, { kind, source, tick: tickOf(engine, timing), id: engine.nextId++ });
}

/** Makes an entity that gives water in every tick, and returns its id. */
export const addSpring = (erosion: object, options: SpringOptions, timing?: Timing): number =>
  addWell(erosion, options, { kind: "spring", timing });

/** Makes an entity that takes up to `flow` of water in every tick, and returns its id. */
export const addDrain = (erosion: object, options: SpringOptions, timing?: Timing): number =>
  addWell(erosion, options, { kind: "drain", timing });

/** Makes an entity that rains on a moving disc, and returns its id. */
export function addStorm(erosion: object, options: StormOptions, timing?: Timing): number {
  const engine = engineOf(erosion), lattice = latticeOf(engine), { cellSize, grain } = lattice;
  const own = { radius: between(0, WIDEST * cellSize), rain: notNegative, velocity: point, ticks: count };
  const { radius, rain, velocity = { x: 0, y: 0 }, ticks = 2 ** 52 } = checked(options, own, 2),
    tick = tickOf(engine, timing);
  between(0, cellSize / engine.sim.physics.verticalScale)("rain", rain);
  const drift = { ...inCells(velocity, { origin: { x: 0, y: 0 }, cellSize }), from: tick, until: tick + ticks };
  const source: Source = {
    ...inCells(options, lattice),
    radius: Math.max(1, radius / cellSize),
    depth: rain / grain,
    drift,
  };
  return startSource(engine, { kind: "storm", source, tick, id: engine.nextId++ });
}

/** Forgets a source whose entity is going. */
export function retireSource(engine: Engine, record: SourceRecord): void {
  engine.sourceEntities.delete(record.eid);
  forget(engine.components.WaterSource, record.eid);
  function* stop(): Work {
    engine.sources = engine.sources.filter((source) => source !== record.source);
    engine.pouring.delete(record);
    yield;
  }
  const tick = Math.max(record.leavesAt, tickOf(engine, {}, record.tick));
  enqueue(engine, { tick, system: HYDRAULIC, work: stop(), record: { kind: "remove", id: record.id } });
}

/** Like bitecs's `removeEntity`, but a spring, drain or storm can last until a tick of your choosing. */
export function removeSource(erosion: object, eid: number, timing?: Timing): void {
  const engine = engineOf(erosion), record = engine.sourceEntities.get(eid);
  if (!record) throw new RangeError(`entity ${show(eid)} is not a spring, drain or storm of this world`);
  record.leavesAt = tickOf(engine, timing, record.tick);
  despawn(engine.world, eid);
}
