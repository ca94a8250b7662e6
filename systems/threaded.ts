/** A world whose ticks run on workers, between frames. The main thread starts a batch and, some frames later, takes it. */
import { collectBatch, startBatch } from "../simulation/threads/batch.ts";
import { type Engine, engineOf } from "./engine.ts";
import { isPublishing, startRound } from "./publish.ts";

/** A batch is about a frame's work: this many cell-steps for each worker. Longer ones would hold up edits. */
const BATCH_STEPS = 2.6e6;

/** How many ticks a batch can have, of those wanted, before the main thread has something to do. */
export function ticksInBatch({ sim, crew, queue, pace: { refereeEvery }, sources }: Engine, wanted: number): number {
  const nextChange = queue.changes[queue.head]?.tick ?? Infinity,
    nextReport = refereeEvery ? refereeEvery - sim.tick % refereeEvery : Infinity;
  const affordable = sources.length > 0
    ? 1
    : BATCH_STEPS * crew!.workers / (sim.list.length * sim.layout.columns * sim.layout.rows);
  return Math.max(1, Math.floor(Math.min(wanted, nextChange - sim.tick, nextReport, affordable)));
}

/** Snapshots are renewed only once the last have all been shown. */
export function launch(engine: Engine, ticks: number, view: boolean): void {
  view &&= !isPublishing(engine);
  engine.batch = { ...startBatch(engine.sim, engine.crew!, { ticks, view }), view };
}

/** The crew must be done. */
export function collect(engine: Engine): void {
  const { sim, batch } = engine;
  collectBatch(sim, batch!);
  engine.batch = undefined;
  engine.crew!.nudge();
  if (batch!.view) startRound(engine, true);
}

/**
 * Resolves once no tick is under way on the workers. The calls that read the whole state then return without waiting, if
 * they are made before the next frame.
 */
export async function whenIdle(erosion: object): Promise<void> {
  const engine = engineOf(erosion);
  // The systems start nothing new meanwhile, or a busy world would never be idle.
  engine.idlers++;
  try {
    while (engine.batch && !engine.crew!.isDone()) await engine.crew!.finished();
  } finally {
    engine.idlers--;
  }
}
