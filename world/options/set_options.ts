/** Changing a world's options as it runs. */
import { checkOptions, pick, type Rules } from "../../base/checks.ts";
import { PHYSICS_RULES, type PhysicsOptions, resolvePhysics } from "../../processes/options.ts";
import type { Work } from "../../base/work.ts";
import { changePhysics } from "../../simulation/frontier/sea.ts";
import { assembleSweeps } from "../../simulation/simulation.ts";
import { submit, tickOf, type Timing } from "../changes.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { ChangeKind } from "../live.ts";
import { EROSION_RULES, type LiveOptions, PACE_RULES, type PaceOptions } from "./rules.ts";

const LIVE_RULES: Rules<LiveOptions> = { ...PHYSICS_RULES, ...PACE_RULES };

/** New values for some options of the physics. */
export const SET_OPTIONS: ChangeKind<"options", PhysicsOptions, void> = {
  name: "options",
  check({ sim, options }, changed): void {
    checkOptions(changed, PHYSICS_RULES);
    assembleSweeps(sim, resolvePhysics(sim.physics.cellSize, { ...options.requested, ...changed }));
  },
  preview({ options }, changed): void {
    options.requested = { ...options.requested, ...changed };
  },
  apply({ sim, options }, changed): Work {
    options.applied = { ...options.applied, ...changed };
    return changePhysics(sim, resolvePhysics(sim.physics.cellSize, options.applied));
  },
};

/** Changes the weather and the rock at a boundary between ticks, and the budget and the pace at once. */
export function setOptions(erosion: ErosionHandle, options: LiveOptions, timing?: Timing): void {
  const live = liveOf(erosion);
  const fixed = Object.keys(options ?? {}).find((name) => name in EROSION_RULES && !(name in LIVE_RULES));
  if (fixed) throw new RangeError(`${fixed} cannot change after createErosion`);
  const checked = checkOptions(options, LIVE_RULES);
  const physics = pick<PhysicsOptions>(checked, PHYSICS_RULES);
  const pace = pick<PaceOptions>(checked, PACE_RULES);
  tickOf(live, timing);
  const [paced] = Object.keys(pace);
  if (paced && timing?.atTick !== undefined) {
    throw new RangeError(`${paced} changes at once, so it cannot have an atTick`);
  }
  if (Object.keys(physics).length > 0) submit(live, SET_OPTIONS, { data: physics, timing });
  Object.assign(live.host.pace, pace);
  live.host.ownRate ||= pace.ticksPerSecond !== undefined;
}
