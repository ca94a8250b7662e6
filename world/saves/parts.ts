/** The parts of a world's save. */
import { AREA_PART } from "../area/active_area.ts";
import { AWAY_PART } from "../chunks/away.ts";
import { CHUNKS_PART } from "../chunks/saved.ts";
import { HISTORY_PART } from "../edits/history.ts";
import { SENSORS_PART } from "../sensors/sensors.ts";
import { STRUCTURES_PART } from "../structures/structures.ts";
import { PENDING_PART } from "../edits/pending.ts";
import { STREAM_PART } from "../streaming/state.ts";
import { RIVERS_PART } from "../rivers/saved.ts";
import type { SavePart } from "../save_part.ts";
import { SOURCES_PART } from "../sources/sources.ts";
import type { Basics } from "./basics.ts";
import { QUEUE_PART } from "./changes.ts";
import { FILE_PART } from "./file.ts";
import { LEDGER_PART, WATER_PART } from "./ledgers.ts";

/** By their names in the JSON, in the order that they are loaded. */
export const PARTS = {
  file: FILE_PART,
  area: AREA_PART,
  chunks: CHUNKS_PART,
  ledger: LEDGER_PART,
  water: WATER_PART,
  sources: SOURCES_PART,
  away: AWAY_PART,
  rivers: RIVERS_PART,
  structures: STRUCTURES_PART,
  sensors: SENSORS_PART,
  history: HISTORY_PART,
  pending: PENDING_PART,
  stream: STREAM_PART,
  queue: QUEUE_PART,
};

/** The JSON of a world in the present format. */
export type WorldSave =
  & Basics
  & {
    readonly [Name in keyof typeof PARTS]: typeof PARTS[Name] extends SavePart<infer Saved> ? Saved : never;
  };
