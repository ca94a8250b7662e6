/** One chunk with all its state, as bytes. */
import { arrayOf, count, finite, objectWith } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { refusingDamage, SaveReader, SaveWriter } from "../../saves/container.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { extrasOf } from "../../simulation/storage/layers.ts";
import { type Carved, type ChunkRecord, chunksOf, UNCARVED } from "../chunks/chunks.ts";
import { loadChunk, type Outline } from "../chunks/lifecycle.ts";
import { readChunk, readOutline, saveChunk, type SavedChunk, unpackChunk } from "../chunks/saved.ts";
import type { Live } from "../live.ts";
import { checkProcesses, type Needed, neededBy } from "../saves/processes.ts";

/** The JSON of a stored chunk. */
interface ChunkFile extends SavedChunk {
  readonly lattice: Record<string, number>;
  readonly carved: Carved;
  readonly processes?: readonly Needed[];
}

/** The most bytes that a value of a plane takes when packed. */
const PACKED_BYTES = 5;

/** Bytes that were packed here. If their checksum holds, their values need no check. */
export const packedHere = new WeakSet<Uint8Array>();

/** A chunk fits only a world in which its cells and grains mean the same. */
function latticeIn({ sim: { physics }, chunkSize, placement: { origin } }: Live): Record<string, number> {
  const { cellSize, verticalScale } = physics;
  return { chunkSize, cellSize, verticalScale, "origin.x": origin.x, "origin.y": origin.y };
}

/** The bytes of a chunk whose cells a writer has had, or is given as arrays. It has had every river that is in effect. */
export function* finishFile(live: Live, writer: SaveWriter, cells: object): Work<Uint8Array> {
  const carved = chunksOf(live).hooks.rivers?.carved() ?? UNCARVED;
  const bytes = yield* writer.finish({
    ...cells,
    processes: neededBy(live.sim.model),
    lattice: latticeIn(live),
    carved,
  });
  packedHere.add(bytes);
  return bytes;
}

/** The bytes of a loaded chunk, between ticks. */
export function* packChunk(live: Live, chunk: ChunkRecord): Work<Uint8Array> {
  const writer = new SaveWriter("chunk", PACKED_BYTES * live.sim.fields.length * chunk.columns * chunk.rows);
  return yield* finishFile(live, writer, yield* saveChunk(live, chunk, writer));
}

const FILE = objectWith({ lattice: objectWith({}), carved: objectWith({ before: count, except: arrayOf(count) }) });

/** Checks a stored chunk's bytes, and returns what it shows until the next call. */
export function readFile(live: Live, bytes: Uint8Array): Outline {
  const reader = new SaveReader(bytes, "chunk");
  const file = reader.content as ChunkFile;
  checkProcesses(live.sim.model, file);
  refusingDamage(() => FILE("chunk", file));
  for (const [name, own] of Object.entries(latticeIn(live))) {
    refusingDamage(() => finite(`lattice.${name}`, file.lattice[name]));
    if (file.lattice[name] === own) continue;
    throw new RangeError(`the chunk was saved with ${name} ${file.lattice[name]}, but this world's is ${own}`);
  }
  const outline = refusingDamage(() => (packedHere.has(bytes) ? readOutline : readChunk)(live, reader, file));
  prepareExtras(live.sim, extrasOf(file.layers));
  return outline;
}

/** Loads a chunk that was expected from bytes that `readFile` has checked. */
export function* loadFile(live: Live, chunk: ChunkRecord, bytes: Uint8Array): Work {
  const reader = new SaveReader(bytes, "chunk", { checked: true });
  const file = reader.content as ChunkFile;
  chunk.edited = file.edited !== false;
  yield* loadChunk(live, chunk, { ground: yield* unpackChunk(live, reader, file), carved: file.carved });
}
