/** Changing a world's options, and advancing it by hand. */
import { checkOptions, count, pick } from "../base/checks.ts";
import { PHYSICS_RULES, type PhysicsOptions, resolvePhysics } from "../simulation/options.ts";
import { setPhysics, sweepsFor } from "../simulation/simulation.ts";
import type { Work } from "../base/work.ts";
import { type Engine, engineOf } from "./engine.ts";
import { HYDRAULIC } from "./frame.ts";
import { EROSION_RULES, LIVE_RULES, type LiveOptions, PACE_RULES } from "./options.ts";
import { continuePrelude } from "./prelude.ts";
import { publishAll } from "./publish.ts";
import { enqueue, tickOf, type Timing } from "./queue.ts";
import { continueReport, reportIsDue } from "./referee.ts";
import { settle } from "./scheduler.ts";
import { followStorms } from "./water_sources.ts";

function* applyOptions(engine: Engine, options: PhysicsOptions): Work {
  engine.applied = { ...engine.applied, ...options };
  setPhysics(engine.sim, resolvePhysics(engine.sim.physics.cellSize, engine.applied));
  yield;
}

/** Changes the weather and the rock at a tick boundary, and the budget and the pace at once. */
export function setOptions(erosion: object, options: LiveOptions, timing?: Timing): void {
  const engine = engineOf(erosion);
  const fixed = Object.keys(options ?? {}).find((name) => name in EROSION_RULES && !(name in LIVE_RULES));
  if (fixed) throw new RangeError(`${fixed} cannot change after createErosion`);
  const checked = checkOptions(options, LIVE_RULES), tick = tickOf(engine, timing);
  const physics = pick<PhysicsOptions>(checked, PHYSICS_RULES), given = { ...engine.given, ...checked };
  const paced = Object.keys(pick(checked, PACE_RULES))[0];
  if (paced && timing?.atTick !== undefined) {
    throw new RangeError(`${paced} changes at once, so it cannot have an atTick`);
  }
  sweepsFor(engine.sim, resolvePhysics(engine.sim.physics.cellSize, given));
  engine.given = given;
  Object.assign(engine.pace, pick(checked, PACE_RULES));
  if (Object.keys(physics).length > 0) {
    enqueue(engine, {
      tick,
      system: HYDRAULIC,
      work: applyOptions(engine, physics),
      record: { kind: "options", options: physics },
    });
  }
}

/** Brings `erosion.tick` on by `ticks` with no budget, whatever `stopAtTick` is, and publishes every chunk. */
export function runTicks(erosion: object, ticks: number): void {
  const engine = engineOf(erosion);
  count("ticks", ticks);
  for (const end = engine.sim.tick + ticks;; continuePrelude(engine, end - engine.sim.tick, false)) {
    settle(engine);
    while (reportIsDue(engine)) continueReport(engine);
    if (engine.sim.tick >= end) break;
  }
  publishAll(engine);
  followStorms(engine);
}
