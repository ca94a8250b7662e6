/** The laws that every sequence is held against. None needs an expected value. */
import fc from "npm:fast-check@4.11.1";
import { growsOnlyWithArea, keepsWhatItHas } from "./keeping.ts";
import { sameInAnyChunks, sameOnAnyMachine } from "./same_bits.ts";
import { type Sequence, sequencesOn } from "./sequence.ts";

/** A kind of sequence, and its laws. */
export interface Trial {
  readonly sequences: fc.Arbitrary<Sequence>;
  readonly laws: readonly ((sequence: Sequence) => Promise<void>)[];
}

const FOR_ALL = [sameOnAnyMachine, keepsWhatItHas, growsOnlyWithArea];

/** By name. */
export const TRIALS: Readonly<Record<string, Trial>> = {
  "fixed maps": { sequences: sequencesOn("fixed"), laws: FOR_ALL },
  "fixed maps that stay whole": { sequences: sequencesOn("fixed", true), laws: [sameInAnyChunks, ...FOR_ALL] },
  "streamed maps": { sequences: sequencesOn("streamed"), laws: FOR_ALL },
};

/** Holds some sequences against some laws. On a breach it throws, with the shortest sequence that it can find for that. */
export function holdAgainst({ sequences, laws }: Trial, settings: fc.Parameters<[Sequence]>): Promise<void> {
  const property = fc.asyncProperty(sequences, async (sequence) => {
    for (const law of laws) await law(sequence);
  });
  return fc.assert(property, settings);
}
