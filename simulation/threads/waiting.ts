/** How the calling thread sees a team's batch to its end, where it cannot leave that to later frames. */
import { doJobs, TABLE } from "./jobs.ts";
import type { Connection, Team } from "./team.ts";
import { lent } from "./worker.ts";

/** A thread that claimed a job and has not finished any in this many milliseconds is taken to be dead. */
const PATIENCE_MS = 20_000;

/** Does up to `most` of a team's jobs on this thread, and returns how many it did. */
export function help({ assignment, sim, programs }: Team, most: number): number {
  return doJobs(assignment!, { views: sim.arena, programs, lent }, most);
}

/** Does what jobs are left on this thread, so it waits for no more than those that the workers are in the middle of. */
export function finishJobs(team: Team): void {
  help(team, Infinity);
  const deadline = performance.now() + PATIENCE_MS;
  while (!team.isDone()) {
    if (performance.now() > deadline) team.connection.error = new Error("a worker has stopped answering");
  }
}

/** Resolves when a connection is next woken. */
const newsOn = (connection: Connection): Promise<void> =>
  new Promise((resume) => {
    const wakeOthers = connection.wake;
    connection.wake = () => {
      connection.wake = undefined;
      wakeOthers?.();
      resume();
    };
  });

/** Waits for a team's workers without blocking. */
export async function whenDone(team: Team): Promise<void> {
  const { table, connection, assignment } = team;
  const { threads } = connection;
  Atomics.add(table, TABLE.awaited, 1);
  for (const thread of threads) thread.keepAlive(true);
  try {
    while (team.assignment === assignment && !team.isDone()) {
      await newsOn(connection);
    }
  } finally {
    Atomics.sub(table, TABLE.awaited, 1);
    for (const thread of threads) thread.keepAlive(false);
  }
}

/** Stops any team's workers after the jobs that they are in the middle of, and has them let the memory go. */
export function disband(team?: Team): void {
  if (!team) return;
  team.released = true;
  Atomics.store(team.table, TABLE.stopped, 1);
  team.connection.close();
}
