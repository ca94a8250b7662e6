/** What happens in a tick before its sweeps: rivers that are being carved take a step, and sources pour. */
import type { Work } from "../base/work.ts";
import { pour, tilesUnder } from "../simulation/sources.ts";
import { beginTick } from "../simulation/tick.ts";
import type { Engine } from "./engine.ts";
import { carveStep } from "./river_carving.ts";
import { launch, ticksInBatch } from "./threaded.ts";

function* carveSteps(engine: Engine): Work {
  for (const river of engine.rivers) if (river.stepsLeft > 0) yield* carveStep(engine, river);
}

export function isCarving({ rivers }: Engine): boolean {
  for (let i = 0; i < rivers.length; i++) if (rivers[i].stepsLeft > 0) return true;
  return false;
}

/** Does a slice of a tick's prelude, starting one if none is under way, and then begins the sweeps. Workers may be given up to `ticks` at once, and snapshots to take. */
export function continuePrelude(engine: Engine, ticks: number = 1, view: boolean = true): void {
  const { sim, sources, prelude } = engine;
  const carving = !prelude.open && isCarving(engine);
  if (carving) prelude.carving = carveSteps(engine);
  prelude.open = true;
  if (prelude.carving && !prelude.carving.next().done) return;
  prelude.carving = undefined;
  for (; prelude.source < sources.length; prelude.source++, prelude.tile = 0) {
    const tiles = tilesUnder(sim, sources[prelude.source]);
    if (prelude.tile < tiles.length) return pour(sim, sources[prelude.source], tiles[prelude.tile++]);
  }
  prelude.open = false;
  prelude.source = 0;
  if (engine.crew) launch(engine, carving ? 1 : ticksInBatch(engine, ticks), view);
  else beginTick(sim);
}
