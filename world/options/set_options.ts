/** Changing a world's options as it runs. */
import { checkOptions, pick } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { PhysicsOptions } from "../../processes/options.ts";
import type { OptionsOf, Process } from "../../processes/process.ts";
import { changePhysics } from "../../simulation/frontier/sea.ts";
import { physicsWith, prepare, programsFor } from "../../simulation/simulation.ts";
import { submit, tickOf, type Timing } from "../changes.ts";
import { liveOf, type Running } from "../handle.ts";
import type { ChangeKind } from "../live.ts";
import { EROSION_RULES, type LiveOptions, PACE_RULES, type PaceOptions } from "./rules.ts";

/** New values for some options of the physics. */
export const SET_OPTIONS: ChangeKind<"options", PhysicsOptions, void> = {
  name: "options",
  check({ sim, options }, changed): void {
    checkOptions(changed, sim.model.rules);
    prepare(sim, physicsWith(sim, { ...options.requested, ...changed }));
  },
  preview({ options }, changed): void {
    options.requested = { ...options.requested, ...changed };
  },
  *apply({ sim, options }, changed): Work {
    const applied = { ...options.applied, ...changed };
    // Meanwhile the first terrain may settle the cell size, so the physics is worked out again after it.
    yield* programsFor(sim, physicsWith(sim, applied));
    options.applied = applied;
    yield* changePhysics(sim, physicsWith(sim, applied));
  },
};

/** Changes the weather and the rock at a boundary between ticks, and the budget and the pace at once. */
export function setOptions<P extends Process = never>(
  erosion: Running<P>,
  options: LiveOptions & Partial<OptionsOf<P>>,
  timing?: Timing,
): void {
  const live = liveOf(erosion);
  const fixed = Object.keys(options ?? {}).find((name) =>
    name === "processes" || name in EROSION_RULES && !(name in PACE_RULES)
  );
  if (fixed) throw new RangeError(`${fixed} cannot change after createErosion`);
  const { rules } = live.sim.model;
  const checked = checkOptions<LiveOptions>(options, { ...rules, ...PACE_RULES });
  const physics = pick<PhysicsOptions>(checked, rules);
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
