/** Which sweeps a tick has. They go by their indexes in the model's list. */
import type { Model } from "../../processes/model.ts";
import type { Physics } from "../../processes/options.ts";
import type { Sweep } from "../../processes/process.ts";

/** Whether a sweep runs in the tick that follows `done` others. */
export function runsAfter(done: number, sweep: Sweep, physics: Physics): boolean {
  const every = sweep.every(physics);
  if (every === 0 || (done + 1) % every !== 0) return false;
  return !sweep.except || (done + 1) % sweep.except(physics) !== 0;
}

/** The sweeps of the tick that follows `done` others. */
export const sweepsAfter = (
  done: number,
  { model: { sweeps }, physics }: { model: Model; physics: Physics },
): number[] => [...sweeps.keys()].filter((index) => runsAfter(done, sweeps[index], physics));
