/**
 * Brings the JSON of a format 2 world to format 3. Format 2 had no ledger of water, and did not note the land that is
 * away or the file that the ground came from.
 */
import { anObject } from "../../base/checks.ts";
import type { Format3 } from "./format_3.ts";

/** The JSON of a world in format 2. All else that format 3 adds may be left out. */
export type Format2 = Omit<Format3, "file" | "water" | "away">;

/** Its parts are checked as they are loaded. */
export function fromFormat2(content: unknown): Format3 {
  anObject("save", content);
  return { ...content as Format2, file: null, water: null, away: null };
}
