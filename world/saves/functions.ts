/** Saving a whole world, and loading one in its place. docs/saves.md describes what is written. */
import { complete } from "../../base/work.ts";
import { asBytes, refusingDamage, SaveReader, SaveWriter } from "../../saves/container.ts";
import { disband } from "../../simulation/threads/waiting.ts";
import { chunksOf } from "../chunks/chunks.ts";
import { publishAll } from "../chunks/publish.ts";
import { closeLive } from "../create.ts";
import { announce } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { Host, Live } from "../live.ts";
import type { SavePart } from "../save_part.ts";
import { chunksBeingStored, type StoredChunk } from "../streaming/store_chunk.ts";
import { succeed } from "../succession.ts";
import { settled } from "../ticking/ticks.ts";
import { basicsOf, liveFrom } from "./basics.ts";
import { fromFormat1 } from "./format_1.ts";
import { fromFormat2 } from "./format_2.ts";
import { fromFormat3 } from "./format_3.ts";
import { countAsLoaded, sortOut, storeLeft } from "./overflow.ts";
import { PARTS, type WorldSave } from "./parts.ts";
import { checkProcesses } from "./processes.ts";

/** Each brings the JSON of one format to that of the next. */
const MIGRATIONS: readonly ((content: unknown) => unknown)[] = [fromFormat1, fromFormat2, fromFormat3];

const eachPart = (): [keyof typeof PARTS, SavePart<unknown>][] => Object.entries(PARTS) as never;

/**
 * The whole world as bytes: ground, water, masks, rivers, sources, options, the tick, and the changes that wait for later
 * ticks. It finishes the tick under way first.
 */
export function saveTerrain(erosion: ErosionHandle): Uint8Array {
  const live = settled(erosion);
  const cells = [...chunksOf(live).loaded.values()].reduce((sum, { columns, rows }) => sum + columns * rows, 0);
  const writer = new SaveWriter("world", 4 * live.sim.fields.length * cells);
  const parts = Object.fromEntries(eachPart().map(([name, part]) => [name, part.save(live, writer)]));
  return complete(writer.finish({ ...basicsOf(live), ...parts }));
}

/** The world that a save holds, which neither the game nor bitecs knows of yet, and its chunks that do not fit. */
function build(host: Host, reader: SaveReader): [live: Live, left: StoredChunk[]] {
  const saved = MIGRATIONS.slice(reader.version - 1).reduce((save, step) => step(save), reader.content) as WorldSave;
  const live = liveFrom(host, saved);
  try {
    const { fitting, left } = sortOut(live, saved);
    const held = countAsLoaded(live, reader, left);
    for (const [name, part] of eachPart()) part.load(live, name === "chunks" ? fitting : saved[name], reader);
    publishAll(live);
    return [live, storeLeft(live, reader, left, held)];
  } catch (error) {
    disband(live.ticking.team);
    throw error;
  }
}

/**
 * Replaces everything in a world with a save's. What is in both keeps its entity. The world keeps only its pace, its workers
 * and its `stopAtTick`. A save that is truncated, corrupt or too new is refused, and the world stays as it was.
 *
 * Returns the chunks that were still waiting to be stored when it was saved, and any that there is no room for.
 */
export function loadTerrain(erosion: ErosionHandle, save: Uint8Array | ArrayBuffer): StoredChunk[] {
  const old = liveOf(erosion);
  const reader = new SaveReader(asBytes(save), "world");
  checkProcesses(old.sim.model, reader.content);
  const [live, left] = refusingDamage(() => build(old.host, reader));
  const stored = [...chunksBeingStored(live), ...left];
  closeLive(old, live);
  succeed(old, live);
  announce(old.entities, live.entities);
  return stored;
}
