/** The edits that have taken effect, with what each did, as far back as `undoBytes` allows. */
import { arrayOf, count, objectWith, optional, orNull, seed } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { intersection, isEmpty, NOWHERE, overlaps } from "../../grid/rect.ts";
import { useExtras } from "../../simulation/simulation.ts";
import { markChanged } from "../chunks/changed.ts";
import { type ChunkRecord, chunksOf } from "../chunks/chunks.ts";
import { showMasks } from "../chunks/masks.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import type { SavePart } from "../save_part.ts";
import { applyStroke, extrasFor } from "./apply.ts";
import { dropClaims } from "./claims.ts";
import { type Moved, noneMoved } from "./materials.ts";
import type { Stroke } from "./stroke.ts";
import { beginTrace, bytesOf, type Trace, traceRule } from "./traces.ts";

/** An edit that has taken effect. It is replaced and never changed, as marks share it. */
export interface Deed {
  readonly id: number;
  readonly moved: Readonly<Moved>;
  /** `null` once it can no longer be undone. */
  readonly traces: readonly Trace[] | null;
  /** How many heights it has that wait for their chunks. */
  readonly waiting?: number;
}

interface History {
  /** By id, in the order of each of the two sets. */
  readonly deeds: Map<number, Deed>;
  /** The ids of those that have their traces, oldest first, and the bytes that they take. */
  readonly undoable: Set<number>;
  bytes: number;
  /** The ids of the rest, in the order that they lost their traces. */
  readonly spent: Set<number>;
}

const USUAL_BYTES = 16 * 2 ** 20;
/** What a deed takes beside its traces' arrays. */
const DEED_BYTES = 512;
/** Of the deeds that can no longer be undone, this many still tell what they moved. */
const REMEMBERED = 1024;

const HISTORY: Feature<History> = {
  create: () => ({ deeds: new Map(), undoable: new Set(), bytes: 0, spent: new Set() }),
};

/** A world's history. */
export const historyOf = (live: Live): History => stateOf(live, HISTORY);

/** The `undoBytes` of a world. */
export const mostBytesOf = ({ options }: Live): number => options.applied.undoBytes ?? USUAL_BYTES;

function sizeOf(deed?: Deed): number {
  if (!deed?.traces) return 0;
  return DEED_BYTES + bytesOf(deed.traces) + Float64Array.BYTES_PER_ELEMENT * (deed.waiting ?? 0);
}

/** Adds a deed, or replaces the one with its id. */
export function setDeed(live: Live, deed: Deed): void {
  const history = historyOf(live);
  history.bytes += sizeOf(deed) - sizeOf(history.deeds.get(deed.id));
  if (!deed.traces && history.undoable.delete(deed.id)) history.deeds.delete(deed.id);
  history.deeds.set(deed.id, deed);
  history[deed.traces ? "undoable" : "spent"].add(deed.id);
}

function forgetOldest(live: Live): void {
  const history = historyOf(live);
  const { deeds, undoable, spent } = history;
  while (history.bytes > mostBytesOf(live)) {
    const [oldest] = undoable;
    setDeed(live, { ...deeds.get(oldest)!, traces: null });
  }
  while (spent.size > REMEMBERED) {
    const [oldest] = spent;
    spent.delete(oldest);
    deeds.delete(oldest);
  }
}

/** Shows a change to the masks of some chunks. */
export function showPainted(live: Live, chunks: readonly ChunkRecord[], rect: Stroke["rect"]): void {
  for (const chunk of chunks) {
    const cells = intersection(chunk, rect);
    showMasks(live, chunk, rect);
    markChanged(live, chunk, { ...cells, x: cells.x - chunk.x, y: cells.y - chunk.y });
  }
}

/** Applies a stroke that lies on some chunks, and adds what it does to the deed of its edit. */
export function* applyAndRecord(live: Live, id: number, stroke: Stroke, chunks: readonly ChunkRecord[]): Work {
  const { sim } = live;
  const under = chunks.filter((chunk) => !isEmpty(intersection(chunk, stroke.rect)));
  const begun: Work<Trace>[] = [];
  const [moved, extras] = [noneMoved(), sim.extras];
  yield* useExtras(sim, extrasFor(stroke));
  for (const chunk of mostBytesOf(live) > 0 ? under : []) {
    begun.push(yield* beginTrace(sim, intersection(chunk, stroke.rect), stroke));
  }
  yield* applyStroke(sim, stroke, moved);
  const traces: Trace[] = [];
  for (const finishing of begun) traces.push(yield* finishing);
  for (const chunk of under) chunk.edited = true;
  for (const chunk of sim.extras === extras ? [] : chunksOf(live).loaded.values()) {
    yield;
    showMasks(live, chunk, NOWHERE);
  }
  if (stroke.target !== "bed" && stroke.target !== "water") showPainted(live, under, stroke.rect);
  const earlier = historyOf(live).deeds.get(id);
  if (!earlier) return;
  const { sand, soil, rock } = earlier.moved;
  const total = { sand: sand + moved.sand, soil: soil + moved.soil, rock: rock + moved.rock };
  setDeed(live, { ...earlier, moved: total, traces: earlier.traces && [...earlier.traces, ...traces] });
  forgetOldest(live);
}

/** Opens the deed of an edit that is about to be applied. */
export function beginDeed(live: Live, id: number, waiting: number): void {
  setDeed(live, { id, moved: noneMoved(), traces: [], ...waiting > 0 && { waiting } });
}

/** Forgets what was done to a chunk that has been removed, as other ground may take its place. */
export function forgetChunk(live: Live, chunk: ChunkRecord): void {
  for (const deed of historyOf(live).deeds.values()) {
    const traces = deed.traces?.filter((trace) => !overlaps(trace, chunk));
    if (traces && traces.length < deed.traces!.length) setDeed(live, { ...deed, traces });
  }
}

/** The history in a save. */
export const HISTORY_PART: SavePart<Deed[]> = {
  save: (live) => [...historyOf(live).deeds.values()],
  load(live, packed, reader): void {
    const saved = reader.unpacked("history", packed);
    const moved = objectWith({ sand: seed, soil: seed, rock: seed });
    const deed = objectWith({
      id: count,
      moved,
      traces: orNull(arrayOf(traceRule(live.sim))),
      waiting: optional(count),
    });
    if (!reader.isTrusted) arrayOf(deed)("history", saved);
    live.features.delete(HISTORY);
    for (const deed of saved) {
      if (historyOf(live).deeds.has(deed.id)) throw new RangeError(`two edits have the id ${deed.id}`);
      setDeed(live, deed);
    }
  },
  rewind(live, saved, reader): void {
    const { deeds } = historyOf(live);
    dropClaims(live);
    if (saved.length !== deeds.size || saved.some((deed) => deeds.get(deed.id) !== deed)) {
      this.load(live, saved, reader);
    }
  },
};
