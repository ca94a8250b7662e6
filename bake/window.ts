/** One window from start to end. What it gives depends on nothing but its plan and its place. */
import { inSlices, mapped, type Work } from "../base/work.ts";
import { accumulate, brimming, type FlowMap, stepsIn } from "../grid/flow.ts";
import { clamp, mix } from "../grid/math.ts";
import { doubled, halved } from "../grid/resample.ts";
import { gradeTrunks } from "./basins.ts";
import { tilingAt } from "./blocks.ts";
import { type Runner, THIS_THREAD } from "../simulation/grids/runner.ts";
import { layAlluvium } from "./alluvium.ts";
import { showBeds } from "./beds.ts";

import { drain } from "./drain.ts";
import { glaciate } from "./glaciers.ts";
import { DRY, type Place, type Plan, scaleAt, seaAt } from "./plan.ts";
import { recipeOf } from "./recipe.ts";
import { rockOf, wearCrests } from "./rock.ts";
import { runoffOf } from "./runoff.ts";
import { layScree } from "./scree.ts";
import { fieldOver, type Finished, type Layers, routeOver, type Shaped, type Site } from "./site.ts";
import { type Job, type Start, startOf } from "./start.ts";
import { cutValleys } from "./valleys.ts";
import { weather, type Weathered } from "./weather.ts";

/** A window's layers, and the error of the kernels' ledger in it. */
export interface Worked {
  readonly layers: Layers<string>;
  readonly error: number;
}

/** Threads that work whole windows. */
export interface Crew {
  /** How many windows keep them all busy. */
  readonly lanes: number;
  readonly isWorking: () => boolean;
  /** Gives nothing if its thread fails. */
  readonly work: (job: Job) => Promise<Worked | undefined>;
}

/** Where windows are worked, and the account of them. */
export interface Working {
  /** Where the kernels run, for a window that is worked on this thread. */
  readonly runner: Runner;
  readonly crew?: Crew;
  /** Called when `effort` may have grown. */
  readonly advanced: () => void;
  /** The effort so far, in the units of `effortOf`, and the errors of the kernels' ledgers. */
  effort: number;
  error: number;
}

/** Work on this thread alone, of which nobody is told. */
export const workingHere = (): Working => ({ runner: THIS_THREAD, advanced(): void {}, effort: 0, error: 0 });

/** The efforts of a round of valleys, and of a window's start and end, in ticks. */
const EFFORT = { round: 12, ends: 20 };

/** How long a window takes, in ticks of one cell. */
export function effortOf(plan: Plan, place: Place): number {
  const { rounds, ticks, dryTicks } = recipeOf(plan, place);
  return place.columns * place.rows * (EFFORT.ends + EFFORT.round * rounds + ticks + dryTicks);
}

/** Takes back what a level of `upscale` has changed beyond its own detail, so that it halves to the level above. */
function* keepBroadShape({ site, bed }: Start): Work {
  const { ground, sinks, floor, ceiling } = site;
  const change = yield* mapped(ground, (height, i) => sinks[i] ? 0 : height - bed[i]);
  const { values: broad } = yield* doubled(yield* halved(fieldOver(site, change)), site);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) ground[i] = clamp(ground[i] - broad[i], floor[i], ceiling[i]);
  });
}

/** The last draining, which leaves the rivers' beds and fills what small hollows are left. */
const LAST_DRAINING = { filled: 0.7, grade: 0.02 };

/** Drains a site for good. From level 0 down, hollows are filled even where the level had no leeway. */
function* settle({ site, guard }: Start): Work<FlowMap> {
  const { sinks, ceiling, level } = site;
  const flow = yield* routeOver(site);
  const unbounded = (most: number, i: number): number => sinks[i] || guard?.[i] === 1 ? most : Infinity;
  yield* drain(level > 0 ? site : { ...site, ceiling: yield* mapped(ceiling, unbounded) }, flow, LAST_DRAINING);
  return flow;
}

/** Lets the masks take back their share of all that this level has done. */
function* spare({ site: { ground, sinks }, bed }: Start, guard: Float32Array): Work {
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) if (!sinks[i]) ground[i] = mix(bed[i], ground[i], 1 - guard[i]);
  });
}

/** All that changes the ground of a window, in order. */
function* erode(start: Start, working: Working): Work<{ flow: FlowMap; weathered?: Weathered }> {
  const { site, guard } = start;
  const { plan, level } = site;
  const recipe = recipeOf(plan, site);
  const advanced = (ticks: number): void => {
    working.effort += ticks * site.ground.length;
    working.advanced();
  };
  const rock = yield* rockOf(site);
  const paths = yield* cutValleys(site, { ...recipe, rock, onRound: () => advanced(EFFORT.round) });
  const { area } = paths;
  if (!plan.size && level === plan.top) yield* gradeTrunks(start, paths);
  if (recipe.gullies) yield* wearCrests(site, rock, area);
  const weathered = recipe.ticks > 0
    ? yield* weather(site, { ...recipe, area, runner: working.runner, ticked: advanced })
    : undefined;

  if (recipe.glaciers) yield* glaciate(site, area);
  if (level < 0) yield* keepBroadShape(start);
  let flow = yield* settle(start);
  if (recipe.flooring) yield* layAlluvium(site, flow, { ...recipe.flooring, rock });
  if (level === plan.finest && plan.bare * (1 - plan.reshape) > 0) {
    yield* layScree(site, flow, { rock, deposits: weathered!.deposits });
    flow = yield* settle(start);
  }
  if (level === plan.finest) yield* showBeds(site);
  if (guard) yield* spare(start, guard);
  advanced(EFFORT.ends);
  return { flow, weathered };
}

/** The paths of rivers that flow on through a map's lakes. An endless land's lakes are where they end. */
function* throughLakes({ site, patch: { absent } }: Start, flow: FlowMap): Work<FlowMap> {
  const { columns, rows, ground, input, lake, plan, level } = site;
  if (!plan.size || !lake.some((level) => level > DRY)) return flow;
  const sea = seaAt(plan, level);
  const sinks = site.sinks.map((sink, i) => sink && (input[i] <= sea || absent?.[i]) ? 1 : 0);
  return yield* routeOver({ columns, rows, ground, sinks });
}

function waysOf({ columns, ground }: Site, { receiver }: FlowMap): Work<Float32Array> {
  const steps = stepsIn(columns);
  return mapped(ground, (_, i) => receiver[i] < 0 ? -1 : steps.indexOf(receiver[i] - i));
}

/** Works a window of any level but the finest. */
function* shapeWindow(job: Job, working: Working): Work<Worked> {
  const start = yield* startOf(job);
  const { site, bed } = start;
  const { ground, input, sinks, lake, flat, inflow: area } = site;
  const { flow: paths, weathered } = yield* erode(start, working);
  const flow = yield* throughLakes(start, paths);
  yield* accumulate(area, flow);
  const change = yield* mapped(ground, (height, i) => (sinks[i] ? bed[i] : height) - input[i]);
  const layers: Shaped = { input, change, lake, flat, area, way: yield* waysOf(site, flow) };
  return { layers, error: weathered?.error ?? 0 };
}

/** A hollow behind protected ground is a lake where it is this many cells deep. */
const POND = 0.02;

/** Fills the hollows that protected ground has kept from draining. Only a window that is the whole map can know their levels. */
function* fillPonds({ site, guard }: Start, flow: FlowMap): Work {
  const { plan, level, ground, lake } = site;
  if (tilingAt(plan, level)) return;
  const brim = yield* brimming(ground, flow);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) if (brim[i] - ground[i] > POND && guard![i] < 0.5) lake[i] = brim[i];
  });
}

/** Works a window of the finest level. */
function* finishWindow(job: Job, working: Working): Work<Worked> {
  const { plan, place: { level } } = job;
  const start = yield* startOf(job);
  const { site, bed, patch } = start;
  const { ground, input, sinks } = site;
  const { flow, weathered } = yield* erode(start, working);
  if (patch.protection) yield* fillPonds(start, flow);
  const { area } = yield* runoffOf(site, yield* throughLakes(start, flow));
  const scale = scaleAt(plan, level);
  const { lowest, highest } = plan.bounds;
  // Below full strength the result is blended with the input.
  const share = Math.sqrt(Math.min(1, plan.physics.strength)) / scale;
  const moved = (height: number, i: number): number =>
    clamp(height + share * ((sinks[i] ? bed[i] : ground[i]) - input[i]), lowest, highest);
  const lakeLevel = (level: number, i: number): number =>
    patch.lake && patch.lake[i] > DRY ? patch.lake[i] : level / scale + plan.datum;
  const layers: Finished = {
    heights: yield* mapped(patch.heights, moved),
    lake: yield* mapped(site.lake, lakeLevel),
    flow: patch.river ? yield* mapped(area, (cells, i) => Math.max(cells, patch.river![i])) : area,
    wear: yield* mapped(weathered!.wear, (depth) => share * depth),
    deposits: yield* mapped(weathered!.deposits, (depth) => share * depth),
  };
  return { layers, error: weathered!.error };
}

/** Works a window. It has the layers of `Finished` at the finest level, and those of `Shaped` at any other. */
export const workWindow = (job: Job, working: Working): Work<Worked> =>
  (job.place.level === job.plan.finest ? finishWindow : shapeWindow)(job, working);
