/** Brings the JSON of a format 3 world to the present format. Format 3 had only the core's processes. */
import { anObject } from "../../base/checks.ts";
import type { WorldSave } from "./parts.ts";

/** The JSON of a world in format 3. All else that format 4 adds may be left out. */
export type Format3 = Omit<WorldSave, "processes">;

/** Its parts are checked as they are loaded. */
export function fromFormat3(content: unknown): WorldSave {
  anObject("save", content);
  return { ...content as Format3, processes: [] };
}
