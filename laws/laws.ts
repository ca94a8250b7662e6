/** The laws that every sequence is held against. None needs an expected value. */
import fc from "npm:fast-check@4.11.1";
import type { Process } from "../processes/process.ts";
import { growsOnlyWithArea, keepsWhatItHas } from "./keeping.ts";
import { sameInAnyChunks, sameOnAnyMachine } from "./same_bits.ts";
import { type Sequence, sequencesOn } from "./sequence.ts";

/** A kind of sequence, and its laws. */
export interface Trial {
  readonly sequences: fc.Arbitrary<Sequence>;
  readonly laws: readonly ((sequence: Sequence) => Promise<void>)[];
}

const FOR_ALL = [sameOnAnyMachine, keepsWhatItHas, growsOnlyWithArea];

/** The trials of a world that has some processes, by name. */
export const trialsOf = (processes: readonly Process[] = []): Record<string, Trial> => ({
  "fixed maps": { sequences: sequencesOn({ map: "fixed", processes }), laws: FOR_ALL },
  "fixed maps that stay whole": {
    sequences: sequencesOn({ map: "fixed", processes, anyChunkSize: true }),
    laws: [sameInAnyChunks, ...FOR_ALL],
  },
  "streamed maps": { sequences: sequencesOn({ map: "streamed", processes }), laws: FOR_ALL },
});

/** After a breach, at most this many simpler sequences are tried. */
const MOST_SHRINKS = 120;

/** Holds some sequences against some laws. On a breach it throws, with a shorter sequence that shows it if there is one. */
export function holdAgainst({ sequences, laws }: Trial, settings: Record<"seed" | "numRuns", number>): Promise<void> {
  let triesLeft = Infinity;
  const property = fc.asyncProperty(sequences, async (sequence) => {
    if (triesLeft-- <= 0) return;
    for (const law of laws) {
      await law(sequence).catch((cause) => {
        triesLeft = Math.min(triesLeft, MOST_SHRINKS);
        throw new Error(`the law ${law.name} is broken: ${cause.message}`, { cause });
      });
    }
  });
  return fc.assert(property, { ...settings, includeErrorInReport: true });
}
