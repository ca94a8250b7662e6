/** What a feature gives to a save, and takes from one. */
import type { SaveReader, SaveWriter } from "../saves/container.ts";
import type { Live } from "./live.ts";

/** One feature's part of a save. `Saved` is JSON, in which typed arrays may stand. */
export interface SavePart<Saved> {
  /** Between ticks only. */
  save(live: Live, writer: SaveWriter): Saved;
  /** Fills a world that nothing else can see yet. `saved` may be anything at all, so this must check it. */
  load(live: Live, saved: Saved, reader: SaveReader): void;
}
