/** River entities: made at once, and levelled and carved through the queue. */
import { forget } from "../components/components.ts";
import { between, callable, checkOptions, count, type Rules, show, wholeBetween } from "../base/checks.ts";
import { interpolate, type Point } from "../grid/grid.ts";
import { grown, NOWHERE, type Rect, union } from "../grid/rect.ts";
import { complete, type Work } from "../base/work.ts";
import { EXTRA } from "../kernels/state.ts";
import { crosses } from "../rivers/cut.ts";
import { levelCourses } from "../rivers/levels.ts";
import { channelOf } from "../rivers/lookup.ts";
import { asRivers, type River, type Rivers } from "../rivers/river.ts";
import { checkLength, type Site, type Survey, survey } from "../rivers/survey.ts";
import { type Trough, troughOf } from "../rivers/trough.ts";
import { grainsAt, valueAt } from "../simulation/cells.ts";
import { grainOf } from "../simulation/options.ts";
import { sweepsFor, useExtras } from "../simulation/simulation.ts";
import { type ChunkRecord, type Engine, engineOf, latticeOf, type RiverRecord } from "./engine.ts";
import { attach, despawn, detach, spawn } from "./entities.ts";
import { HYDRAULIC, RIVER } from "./frame.ts";
import { enqueue, tickOf, type Timing } from "./queue.ts";
import { carveStep } from "./river_carving.ts";
import { headsOf, sourcesOf } from "./river_flow.ts";

export interface AddRiverOptions extends Timing {
  /** Ticks over which the ground sinks to the river's bed. Default 0: at once. */
  ticks?: number;
  /** Water from its source, as a share of what the channel carries, 0 to 100. Default 0; above 1 it floods. */
  flow?: number;
  /** The ground's height anywhere along the river, for a world that is not all loaded. It is called before this returns. */
  heightAt?: (x: number, y: number) => number;
}

const RULES: Rules<AddRiverOptions> = {
  atTick: count,
  ticks: wholeBetween(0, 1e6),
  flow: between(0, 100),
  heightAt: callable,
};

function cornersOf({ origin, sim }: Engine, { x, y, columns, rows }: Rect): [Point, Point] {
  const at = (i: number, j: number): Point => ({
    x: origin.x + i * sim.physics.cellSize,
    y: origin.y + j * sim.physics.cellSize,
  });
  return [at(x, y), at(x + columns - 1, y + rows - 1)];
}

const isCrossed = (engine: Engine, chunk: ChunkRecord, channel: Trough): boolean =>
  crosses(channel, cornersOf(engine, grown(chunk, 0.5)), engine.sim.physics.cellSize / 4);

/** Gives a chunk the `River` component if this river crosses it. */
export function tagChunk(engine: Engine, chunk: ChunkRecord, { eid, channel }: RiverRecord): void {
  if (!isCrossed(engine, chunk, channel)) return;
  const { River } = engine.components;
  River.rivers[chunk.eid] = [...River.rivers[chunk.eid] ?? [], eid];
  attach(engine.world, chunk.eid, River);
}

function siteOf(engine: Engine, chunks: Iterable<Rect>): Site {
  const { sim, origin } = engine, { cellSize, verticalScale } = sim.physics, grain = grainOf(sim.physics);
  const cell = (i: number, j: number): number => grainsAt(sim, i, j) * grain;
  const heightAt = (x: number, y: number): number =>
    interpolate(cell, (x - origin.x) / cellSize, (y - origin.y) / cellSize);
  const isChannel = (x: number, y: number): boolean =>
    sim.extras.includes("channel") &&
    valueAt(sim, EXTRA.channel, {
        x: Math.round((x - origin.x) / cellSize),
        y: Math.round((y - origin.y) / cellSize),
      }) < 0;
  return {
    cellSize,
    verticalScale,
    heightAt,
    isChannel,
    bounds: cornersOf(engine, [...chunks].reduce(union, NOWHERE)),
  };
}

/** A call of `addRiver` as data. */
export interface RiverRequest {
  readonly id: number;
  readonly rivers: readonly River[];
  readonly ticks: number;
  readonly flow: number;
  /** What the caller's `heightAt` returned, in order. */
  readonly answers?: Float64Array;
}

/** Surveys the rivers whose levels come from the caller, and not from the loaded ground. */
function surveyEarly(engine: Engine, rivers: readonly River[], heightAt?: Site["heightAt"]): (Survey | undefined)[] {
  const loaded = siteOf(engine, engine.list),
    given: Site = { ...loaded, heightAt: heightAt!, isChannel: undefined, bounds: undefined };
  const levelled = ({ points }: River): boolean => heightAt !== undefined || points[0].bed !== undefined;
  checkLength(rivers.filter(levelled), given);
  checkLength(rivers, loaded);
  return rivers.map((river) => levelled(river) ? complete(survey(river, given)) : undefined);
}

/** Puts a river whose courses are set into effect. */
export function* installRiver(engine: Engine, river: RiverRecord): Work {
  river.trough = yield* troughOf(river.courses.map(({ vertices }) => vertices));
  river.heads = headsOf(river.courses);
  useExtras(engine.sim, ["channel"]);
  engine.rivers.push(river);
  if (engine.riverEntities.get(river.eid) === river) engine.components.Watercourse.courses[river.eid] = river.courses;
}

function* layRiver(
  engine: Engine,
  river: RiverRecord,
  { rivers, flow }: RiverRequest,
  surveys: (Survey | undefined)[],
): Work {
  const site = siteOf(engine, engine.loaded), plans: Survey[] = [];
  for (const [i, line] of rivers.entries()) plans.push(surveys[i] ?? (yield* survey(line, site)));
  const earlier = engine.rivers.flatMap(({ courses }) => courses);
  river.courses = yield* levelCourses(plans, { verticalScale: site.verticalScale, earlier, relevel: false });
  river.sources = yield* sourcesOf(engine, river.courses, flow);
  river.serial = engine.riverCount++;
  for (const source of river.sources) engine.sources.push(source);
  yield* installRiver(engine, river);
  yield* carveStep(engine, river);
}

export function enrolRiver(
  engine: Engine,
  data: Pick<RiverRecord, "id" | "tick" | "channel" | "stepsLeft"> & Partial<RiverRecord>,
): RiverRecord {
  const { world, components: { Watercourse } } = engine;
  const river: RiverRecord = {
    leavesAt: 0,
    serial: -1,
    courses: [],
    heads: [],
    sources: [],
    ...data,
    eid: spawn(world),
  };
  engine.riverEntities.set(river.eid, river);
  Watercourse.courses[river.eid] = river.courses;
  attach(world, river.eid, Watercourse);
  for (const chunk of [...engine.list]) tagChunk(engine, chunk, river);
  return river;
}

export function requestRiver(engine: Engine, request: RiverRequest, tick: number): number {
  const { id, rivers, ticks, answers } = request;
  let asked = 0;
  const surveys = surveyEarly(engine, rivers, answers && (() => answers[asked++]));
  sweepsFor(engine.sim, engine.sim.physics, ["channel"]);
  engine.placed = true;
  const river = enrolRiver(engine, { id, tick, channel: channelOf(rivers), stepsLeft: ticks + 1 });
  enqueue(engine, {
    tick,
    system: RIVER,
    work: layRiver(engine, river, request, surveys),
    record: { kind: "river", river: request },
  });
  return river.eid;
}

/** Asks the caller for every height that a survey of some rivers needs. */
function answersOf(engine: Engine, rivers: readonly River[], heightAt: Site["heightAt"]): Float64Array {
  const answers: number[] = [];
  surveyEarly(engine, rivers, (x, y) => {
    const height = heightAt(x, y);
    if (!Number.isFinite(height)) {
      throw new RangeError(`heightAt must return a finite number, but heightAt(${x}, ${y}) is ${show(height)}`);
    }
    return answers[answers.push(height) - 1];
  });
  return Float64Array.from(answers);
}

/**
 * Makes an entity of a river, of several, or of a drainage graph, and returns its id. The river system carves it into the
 * chunks that are loaded and into those that come later. `removeEntity` stops that, and its water.
 */
export function addRiver(erosion: object, river: Rivers, options: AddRiverOptions = {}): number {
  const engine = engineOf(erosion), { ticks = 0, flow = 0, heightAt, atTick } = checkOptions(options, RULES);
  const tick = tickOf(engine, { atTick }), rivers = asRivers(river);
  latticeOf(engine);
  if (!heightAt && rivers.some(({ points }) => points[0].bed === undefined)) {
    const channel = channelOf(rivers);
    if (!engine.list.some((chunk) => isCrossed(engine, chunk, channel))) {
      throw new RangeError(
        "the river crosses no chunk, so its bed has no level: add chunks first, or give heightAt, or a bed for each point",
      );
    }
  }
  return requestRiver(engine, {
    rivers,
    ticks,
    flow,
    answers: heightAt && answersOf(engine, rivers, heightAt),
    id: engine.nextId++,
  }, tick);
}

/** Forgets a river whose entity is going. */
export function retireRiver(engine: Engine, river: RiverRecord): void {
  const { River, Watercourse } = engine.components;
  engine.riverEntities.delete(river.eid);
  forget(Watercourse, river.eid);
  for (const { eid } of engine.list.filter(({ eid }) => River.rivers[eid]?.includes(river.eid))) {
    River.rivers[eid] = River.rivers[eid].filter((other) => other !== river.eid);
    if (River.rivers[eid].length > 0) continue;
    forget(River, eid);
    detach(engine.world, eid, River);
  }
  function* dryUp(): Work {
    engine.rivers = engine.rivers.filter((other) => other !== river);
    engine.sources = engine.sources.filter((source) => !river.sources.includes(source));
    yield;
  }
  enqueue(engine, {
    tick: Math.max(river.leavesAt, tickOf(engine, {}, river.tick)),
    system: HYDRAULIC,
    work: dryUp(),
    record: { kind: "remove", id: river.id },
  });
}

/** Like bitecs's `removeEntity`, but the river can last until a tick of your choosing. What it has carved stays. */
export function removeRiver(erosion: object, eid: number, timing?: Timing): void {
  const engine = engineOf(erosion), river = engine.riverEntities.get(eid);
  if (!river) throw new RangeError(`entity ${show(eid)} is not a river of this world`);
  river.leavesAt = tickOf(engine, timing, river.tick);
  despawn(engine.world, eid);
}
