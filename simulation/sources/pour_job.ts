/** A team's job of pouring on one tile. Workers get `pourJob` as text, so it uses nothing from outside itself. */
import type { Assignment, Toolkit } from "../threads/jobs.ts";

/** Does the job at some place in the table, and returns what it changed. */
export function pourJob({ table, pours, places: { JOB } }: Assignment, toolkit: Toolkit, job: number): number {
  const { discs, layout, tick } = pours!;
  const { post } = toolkit.programs[table[job + JOB.program]];
  const address = table[job + JOB.tile];
  const changed = toolkit.lent.pour!(toolkit.views, layout, {
    x: table[job + JOB.extent],
    y: table[job + JOB.extent + 1],
    columns: table[job + JOB.extent + 2],
    rows: table[job + JOB.extent + 3],
    address: address >>> 0,
    discs,
    first: table[job + JOB.pouring],
    end: table[job + JOB.pouring + 1],
    tick: tick + table[job + JOB.pouring + 2],
  });
  if (!(changed & layout.outcome.atEdge)) return changed;
  for (let i = 0; i < layout.slots.length; i++) {
    post(address, layout.slots[i], 0, 0);
    post(address, layout.slots[i], 1, 0);
  }
  return changed;
}
