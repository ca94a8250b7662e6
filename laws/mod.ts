/**
 * A gate for a game's own processes, to call in its tests.
 *
 * @module
 */
import { checkOptions, seed, size } from "../base/checks.ts";
import { modelOf } from "../processes/model.ts";
import type { Process } from "../processes/process.ts";
import { holdAgainst, trialsOf } from "./laws.ts";

/** How many sequences `assertLawful` plays, and which. */
export interface LawOptions {
  /** They are shared among fixed and streamed maps, and take a second or two each. Default 12. */
  sequences?: number;
  /** Another gives other sequences. Default 0. */
  seed?: number;
}

const USUAL_SEQUENCES = 12;

/**
 * Plays seeded sequences of every call that changes a world, in worlds that run some processes, and paints their layers and
 * sets their options along the way. Rejects if a law is broken, with a sequence that shows it.
 *
 * ```ts
 * Deno.test("my fire keeps the laws", () => assertLawful([fire]));
 * ```
 */
export async function assertLawful(processes: readonly Process[], options: LawOptions = {}): Promise<void> {
  const { sequences = USUAL_SEQUENCES, seed: first = 0 } = checkOptions(options, { sequences: size, seed });
  const trials = Object.values(trialsOf(modelOf(processes).added));
  for (const [index, trial] of trials.entries()) {
    const numRuns = Math.ceil((sequences - index) / trials.length);
    if (numRuns > 0) await holdAgainst(trial, { seed: first, numRuns });
  }
}
