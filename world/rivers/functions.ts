/** The calls that add and remove rivers. */
import { callable, checkOptions, type Rules, show } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { fittedTo } from "../../rivers/fit.ts";
import { channelOf } from "../../rivers/lookup.ts";
import { asRivers, type River, type Rivers } from "../../rivers/river.ts";
import { checkLength, type Site, survey } from "../../rivers/survey.ts";
import { eitherTiming, submit, type Timing, TIMING_RULES } from "../changes.ts";
import { recordOf } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { checkKeyIsFree, KEY_RULE, type KeyOption } from "../keys.ts";
import type { Live } from "../live.ts";
import { checkCellSize } from "../placement.ts";
import { ADD_RIVER, FLOW_RULE, hasBed, MIGRATION_RULE, REMOVE_RIVER, TICKS_RULE } from "./changes.ts";
import { chunksCrossedBy, RIVER_TYPE, type RiverRecord } from "./rivers.ts";
import { siteFrom } from "./site.ts";

/** How a river enters a live world. */
export interface AddRiverOptions extends Timing, KeyOption {
  /** Ticks over which the ground sinks to the river's bed. Default 0: at once. */
  ticks?: number;
  /** Water from its source, as a share of what the channel carries, 0 to 100. Default 0; above 1 it floods. */
  flow?: number;
  /** How fast its bends move, 0 to 10. Default 0. At 1, a straight river begins to meander within a minute. */
  migration?: number;
  /** The ground's height anywhere along the river, for a world that is not all loaded. It is called before this returns. */
  heightAt?: (x: number, y: number) => number;
}

const RULES: Rules<AddRiverOptions> = {
  ...TIMING_RULES,
  ticks: TICKS_RULE,
  flow: FLOW_RULE,
  migration: MIGRATION_RULE,
  heightAt: callable,
  key: KEY_RULE,
};

/** Asks the caller for every height that a survey of some rivers needs, as a function cannot be queued or saved. */
function answersOf(live: Live, rivers: readonly River[], heightAt: Site["heightAt"]): Float64Array {
  const answers: number[] = [];
  const site = siteFrom(live, (x, y) => {
    const height = heightAt(x, y);
    if (!Number.isFinite(height)) {
      throw new RangeError(`heightAt must return a finite number, but heightAt(${x}, ${y}) is ${show(height)}`);
    }
    answers.push(height);
    return height;
  });
  checkLength(rivers, site);
  for (const river of rivers) complete(survey(river, site));
  return Float64Array.from(answers);
}

/**
 * Makes an entity of a river, of several, or of a drainage graph, and returns its id. The river system carves it into the
 * chunks that are loaded and into those that come later. `removeEntity` stops that, and its water.
 */
export function addRiver(
  erosion: ErosionHandle,
  river: Rivers,
  options: AddRiverOptions = {},
  timing?: Timing,
): number {
  const live = liveOf(erosion);
  const { ticks = 0, flow = 0, migration, heightAt, atTick, key } = checkOptions(options, RULES);
  checkKeyIsFree(live, key);
  const given = asRivers(river);
  checkCellSize(live);
  const rivers = heightAt ? given.map((river) => fittedTo(river, siteFrom(live, heightAt))) : given;
  if (!heightAt && !rivers.every(hasBed) && chunksCrossedBy(live, channelOf(rivers)).length === 0) {
    throw new RangeError(
      "the river crosses no chunk, so its bed has no level: add chunks first, or give heightAt, or a bed for each point",
    );
  }
  const answers = heightAt && answersOf(live, rivers, heightAt);
  const data = { id: live.nextId, rivers, ticks, flow, answers, key, ...migration && { migration } };
  return submit(live, ADD_RIVER, { data, timing: eitherTiming({ atTick }, timing) }).shown.eid;
}

/** Like bitecs's `removeEntity`, but the river can last until a tick of your choosing. What it has carved stays. */
export function removeRiver(erosion: ErosionHandle, eid: number, timing?: Timing): void {
  const live = liveOf(erosion);
  submit(live, REMOVE_RIVER, { data: recordOf<RiverRecord>(live.entities, eid, RIVER_TYPE).id, timing });
}
