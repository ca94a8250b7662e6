/**
 * Going back in place. A mark is a snapshot of the cells, with the other parts of a save left unpacked. If only ticks and
 * edits have come since, the world's `edition` is still the mark's, and most parts need not be touched.
 */
import { show } from "../../base/checks.ts";
import { setPhysics } from "../../simulation/simulation.ts";
import { createSources } from "../../simulation/sources/state.ts";
import { releaseSnapshot, restoreSnapshot, type Snapshot, snapshotOf } from "../../simulation/storage/snapshot.ts";
import { waitingChanges } from "../changes.ts";
import { CHUNK_TYPE, chunksOf, keyOf } from "../chunks/chunks.ts";
import { showMasks } from "../chunks/masks.ts";
import { publishAll } from "../chunks/publish.ts";
import { dropPreviews } from "../edits/preview.ts";
import { announce, retire, setComponent } from "../entities.ts";
import type { ErosionHandle } from "../handle.ts";
import type { Live, Queued } from "../live.ts";
import { refereeOf } from "../referee/reports.ts";
import type { PartReader, SavePart } from "../save_part.ts";
import { type Basics, basicsOf } from "../saves/basics.ts";
import { PARTS } from "../saves/parts.ts";
import { chunksBeingStored, type StoredChunk } from "../streaming/store_chunk.ts";
import { succeed } from "../succession.ts";
import { followTick, settled } from "../ticking/ticks.ts";
import { markChunks, type MarkedChunk, rewindChunks } from "./chunks.ts";

/** A moment of a world, to which it can return any number of times. */
export interface Mark {
  /** The ticks done then. */
  readonly tick: number;
  /** Ends it, and lets the next mark use its memory, which makes that several times as quick. */
  release(): void;
}

interface Moment {
  readonly live: Live;
  readonly edition: object;
  readonly cells: Snapshot;
  readonly basics: Basics;
  readonly chunks: readonly MarkedChunk[];
  readonly parts: ReadonlyMap<SavePart<unknown>, unknown>;
  readonly queue: readonly Queued[];
}

const moments = new WeakMap<Mark, Moment>();

/** The snapshot has the cells and the ledgers. The other parts write no planes. */
const { chunks: _, ledger: _ledger, water: _water, ...UNPACKED } = PARTS;
const AS_IT_IS = { unpacked: (_, content) => content, isTrusted: true } as PartReader;

/** Notes the world as it is, in memory, for `rewindTerrain`. It finishes the tick under way first. */
export function markTerrain(erosion: ErosionHandle): Mark {
  const live = settled(erosion);
  const parts = new Map(
    Object.values(UNPACKED).map((part) => [part as SavePart<unknown>, part.save(live, undefined!)]),
  );
  const cells = snapshotOf(live.sim);
  const mark: Mark = {
    tick: live.sim.tick,
    release(): void {
      if (moments.delete(mark)) releaseSnapshot(live.sim, cells);
    },
  };
  const { edition } = live;
  moments.set(mark, {
    live,
    edition,
    cells,
    basics: basicsOf(live),
    chunks: markChunks(live),
    parts,
    queue: waitingChanges(live),
  });
  return mark;
}

function rewindEdits(live: Live, { parts, queue, chunks: marked }: Moment): void {
  const chunks = chunksOf(live);
  for (const [part, saved] of parts) part.rewind?.(live, saved, AS_IT_IS);
  for (const chunk of marked) chunks.loaded.get(keyOf(chunks, chunk))!.edited = chunk.edited;
  Object.assign(live.queue, { changes: [...queue], head: 0 });
}

/** Drops all that the features have, and has them load it from a mark. */
function rewindFeatures(live: Live, { basics, chunks, parts }: Moment): void {
  const { sim, entities, ticking } = live;
  for (const [feature, state] of [...live.features].filter(([{ outlivesRewind }]) => !outlivesRewind)) {
    feature.closed?.(state, live);
    live.features.delete(feature);
  }
  for (const entity of [...entities.all]) {
    if (entity.type !== CHUNK_TYPE) retire(entities, entity);
    else if (entity.shown.River) setComponent(entities, entity, ["River"]);
  }
  chunksOf(live).hooks = {};
  ticking.carver = undefined;
  ticking.services.clear();
  Object.assign(live.queue, { changes: [], head: 0 });
  Object.assign(sim.sources, createSources());
  for (const tile of sim.list) tile.discs = undefined;
  Object.assign(live.options, { requested: basics.options, applied: basics.options });
  live.placement = { origin: basics.origin, settled: basics.placed };
  live.nextId = basics.nextId;
  sim.anchor = basics.anchor;
  if (sim.physics !== basics.physics) setPhysics(sim, basics.physics);
  rewindChunks(live, chunks);
  for (const [part, saved] of parts) part.load(live, saved, AS_IT_IS);
}

/**
 * Takes the world back to a mark, tick and waiting changes included. Entities that it had then keep their ids and the
 * game's components, and chunks get `Changed` only where they differ. One that has been removed since comes back with a
 * new id.
 *
 * Returns the chunks that were waiting to be stored at the mark, as `loadTerrain` does.
 */
export function rewindTerrain(erosion: ErosionHandle, mark: Mark): StoredChunk[] {
  const moment = moments.get(mark);
  if (!moment) throw new TypeError(`the mark must be from markTerrain and not released, but is ${show(mark)}`);
  const live = settled(erosion);
  if (moment.live !== live) throw new RangeError("the mark is of another world, or a save has been loaded since");
  const isAlike = live.edition === moment.edition;
  dropPreviews(live);
  const restored = restoreSnapshot(live.sim, moment.cells);
  if (isAlike) rewindEdits(live, moment);
  else rewindFeatures(live, moment);
  // Changes that were loaded again are not the mark's own.
  if (!isAlike) live.edition = moment.queue.length === 0 ? moment.edition : {};
  for (const chunk of chunksOf(live).loaded.values()) {
    if (chunk.parts.some(({ tile }) => restored.has(tile))) showMasks(live, chunk);
  }
  const { history } = refereeOf(live);
  while (history.length > 0 && history.at(-1)!.tick > live.sim.tick) history.pop();
  publishAll(live);
  succeed(live, live);
  followTick(live);
  const stored = chunksBeingStored(live);
  announce(live.entities);
  return stored;
}
