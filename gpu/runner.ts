/** A GPU as the place where a grid's ticks run. */
import type { Work } from "../base/work.ts";
import { union } from "../grid/rect.ts";
import { type Runner, THIS_THREAD } from "../simulation/grids/runner.ts";
import { guarded, sharedDevice } from "./device.ts";
import { Mirror } from "./mirror.ts";

/** Submissions queued before waiting for the GPU. Progress is told, and a signal heard, only between those waits. */
const SUBMISSIONS_IN_SLICE = 4;

/** Runs ticks on a device, or else on the shared one. */
export function onGpu(given?: GPUDevice): Runner {
  return {
    arenaFor: THIS_THREAD.arenaFor,
    *run(sim, ticks, ticked): Work {
      let device = given!;
      if (!given) {
        yield sharedDevice().then((found) => {
          device = found;
        });
      }
      const ground = sim.list.map(({ bounds }) => bounds).reduce(union, { x: 0, y: 0, columns: 1, rows: 1 });
      const mirror = new Mirror(device, sim, ground);
      try {
        yield mirror.upload(false);
        for (const end = sim.tick + ticks; sim.tick < end;) {
          const some = Math.min(end - sim.tick, SUBMISSIONS_IN_SLICE * mirror.ticksInSubmission);
          yield guarded(device, () => {
            mirror.submit(some);
            return device.queue.onSubmittedWorkDone();
          });
          ticked(some);
        }
        yield mirror.download(() => {});
      } finally {
        mirror.destroy();
      }
    },
  };
}
