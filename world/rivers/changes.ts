/** Adding a river to a world, and removing it. */
import {
  arrayOf,
  arrayTypeOf,
  between,
  type Check,
  count,
  objectWith,
  optional,
  rule,
  wholeBetween,
} from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { grown, NOWHERE, union } from "../../grid/rect.ts";
import { type Course, levelCourses } from "../../rivers/levels.ts";
import { channelOf } from "../../rivers/lookup.ts";
import { bearsOn, boundsOf } from "../../rivers/reach.ts";
import { asRiver, type River } from "../../rivers/river.ts";
import { checkLength, highestIn, type Survey, survey } from "../../rivers/survey.ts";
import { LAYOUT, type Trough } from "../../rivers/trough.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { claimId, enqueue } from "../changes.ts";
import { chunksOf, loadedBounds } from "../chunks/chunks.ts";
import { newEntity } from "../entities.ts";
import { giveKey, KEY_RULE, type KeyOption } from "../keys.ts";
import type { ChangeKind, Live } from "../live.ts";
import { checkCellSize } from "../placement.ts";
import { startInflows, stopInflows } from "../sources/inflows.ts";
import { fittedTo } from "../../rivers/fit.ts";
import { startMigration } from "./migration.ts";
import { springsOf } from "./flow.ts";
import {
  carveStep,
  installRiver,
  retireRiver,
  RIVER_TYPE,
  type RiverRecord,
  riversOf,
  riversReaching,
  showRiver,
  uninstallRiver,
} from "./rivers.ts";
import { siteFrom, siteOf } from "./site.ts";

/** A call of `addRiver` as data. */
export interface NewRiver extends KeyOption {
  readonly id: number;
  readonly rivers: readonly River[];
  readonly ticks: number;
  readonly flow: number;
  readonly migration?: number;
  /** What the caller's `heightAt` returned, in order. */
  readonly answers?: Float64Array;
}

/** The rule for a river's `ticks`. */
export const TICKS_RULE: Check = wholeBetween(0, 1e6);
/** The rule for its `flow`. */
export const FLOW_RULE: Check = between(0, 100);

/** The rule for its `migration`. */
export const MIGRATION_RULE: Check = between(0, 10);

const NEW_RIVER = objectWith({
  migration: optional(MIGRATION_RULE),
  id: count,
  key: KEY_RULE,
  rivers: arrayOf((_, river) => void asRiver(river as River)),
  ticks: TICKS_RULE,
  flow: FLOW_RULE,
  answers: optional(rule(
    "a Float64Array of finite heights",
    (value) => arrayTypeOf(value) === "Float64Array" && (value as Float64Array).every(Number.isFinite),
  )),
});

/** A survey looks this many cells beyond a channel's banks, or fewer. */
const SURVEY_MARGIN = 2;
/** In cells. Further from the loaded ground, a river has stations only at its own points. */
const SURVEYED_BEYOND = 4096;

/** Whether a river brings the levels of its own bed. */
export const hasBed = ({ points }: River): boolean => points[0].bed !== undefined;

/** Makes a river's entity. */
export function createRiverEntity(
  live: Live,
  { id, since, channel, key }: { id: number; since: number; channel: Trough } & KeyOption,
): RiverRecord {
  const river: RiverRecord = {
    ...newEntity(RIVER_TYPE, id, () => enqueue(live, REMOVE_RIVER, { data: id })),
    id,
    since,
    channel,
    likeness: () => [LAYOUT.X, LAYOUT.Y].map((axis) => river.channel.vertices[axis]).join(),
  };
  giveKey(live, river, key);
  claimId(live, id);
  showRiver(live, river);
  return river;
}

/** Throws if a river has an id. */
export function checkUnused(live: Live, id: number): void {
  const { records, laid } = riversOf(live);
  if (records.has(id) || laid.has(id)) throw new RangeError(`the id ${id} is in use`);
}

/** Surveys each river: on the caller's heights if there are any, or else on the ground that is loaded. */
function* surveyAll(live: Live, { rivers, answers }: NewRiver): Work<Survey[]> {
  let asked = 0;
  const given = siteFrom(live, () => answers?.[asked++] ?? NaN);
  // Stations reach beyond the loaded ground, so that the bed can follow what loads later.
  const loaded = siteOf(live, grown(loadedBounds(chunksOf(live)), SURVEYED_BEYOND));
  const surveys: Survey[] = [];
  for (const river of rivers.map(asRiver)) {
    surveys.push(yield* answers || hasBed(river) ? survey(river, given) : survey(fittedTo(river, loaded), loaded));
  }
  return surveys;
}

/** The courses in effect that some surveyed rivers may join, cross, or run in the valley of. */
function coursesNear(live: Live, surveys: readonly Survey[]): Course[] {
  const { cellSize, verticalScale } = live.sim.physics;
  const area = grown(surveys.map(boundsOf).reduce(union, NOWHERE), SURVEY_MARGIN * cellSize);
  const top = surveys.reduce((top, plan) => Math.max(top, highestIn(plan, verticalScale)), -Infinity);
  return riversReaching(live, area).filter(({ trough }) => bearsOn(trough, area, top)).flatMap(({ courses }) =>
    courses
  );
}

function* layRiver(live: Live, data: NewRiver, record: RiverRecord): Work {
  const { physics } = live.sim;
  const rivers = riversOf(live);
  const surveys = yield* surveyAll(live, data);
  const earlier = coursesNear(live, surveys);
  const courses = yield* levelCourses(surveys, {
    verticalScale: physics.verticalScale,
    seaLevel: physics.seaLevel ?? undefined,
    earlier,
    relevel: false,
  });
  startInflows(live, { id: record.id, since: record.since, inflows: yield* springsOf(courses, data.flow, physics) });
  const { id, channel } = record;
  const migration = data.migration ? startMigration(live, courses, data.migration) : undefined;
  const river = yield* installRiver(live, {
    id,
    key: data.key,
    channel,
    serial: rivers.count,
    courses,
    stepsLeft: data.ticks + 1,
    migration,
  });
  rivers.count++;
  yield* carveStep(live, river);
}

/** A new river. */
export const ADD_RIVER: ChangeKind<"addRiver", NewRiver, RiverRecord> = {
  name: "addRiver",
  system: "river",
  check(live, data): void {
    checkCellSize(live);
    NEW_RIVER("river", data);
    checkUnused(live, data.id);
    const unbounded = siteFrom(live, () => NaN);
    checkLength(data.answers ? data.rivers : data.rivers.filter(hasBed), unbounded);
    checkLength(data.rivers, unbounded, () => siteOf(live, chunksOf(live).list.reduce(union, NOWHERE)));
    prepareExtras(live.sim, ["channel"]);
  },
  preview: (live, { id, rivers, key }, since) =>
    createRiverEntity(live, { id, since, key, channel: channelOf(rivers.map(asRiver)) }),
  apply: layRiver,
};

function riverWith(live: Live, id: number): RiverRecord {
  count("a river's id", id);
  const river = riversOf(live).records.get(id);
  if (!river) throw new RangeError(`no river has the id ${id}`);
  return river;
}

/** The end of the river with some id. */
export const REMOVE_RIVER: ChangeKind<"removeRiver", number, void> = {
  name: "removeRiver",
  check: (live, id) => void riverWith(live, id),
  after: (live, id) => riverWith(live, id).since,
  preview: (live, id) => retireRiver(live, riverWith(live, id)),
  apply(live, id): void {
    uninstallRiver(live, id);
    stopInflows(live, id);
  },
};
