/** The parts of edits and of their undoing that lie past the loaded ground, which wait for their chunks. */
import { arrayOf, type Check, count, objectWith, oneOf, seed, wholeBetween } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { blockKey, blocksOf, intersection, isEmpty, positionsIn, type Rect } from "../../grid/rect.ts";
import { enqueue } from "../changes.ts";
import { type ChunkRecord, chunksOf, keyOf } from "../chunks/chunks.ts";
import { type ChangeKind, type Feature, type Live, stateOf } from "../live.ts";
import type { SavePart } from "../save_part.ts";
import { type Digest, digestOf, digestRule, strokesOf } from "./digest.ts";
import { canvasOf, checkEdit, type Edit } from "./edit.ts";
import { applyAndRecord, forgetChunk, historyOf } from "./history.ts";
import { type Stroke, strokeOf } from "./stroke.ts";
import { takeBack } from "./take_back.ts";
import { type Trace, traceRule } from "./traces.ts";

/** An edit to apply, a digest of many, or a trace to take back. */
type Item = { readonly id: number; readonly edit: Edit } | { readonly digest: Digest } | { readonly trace: Trace };

/** What waits for the chunk at a place, counted in chunks, in order. */
interface Waiting {
  readonly x: number;
  readonly y: number;
  readonly items: Set<Item>;
}

interface Pending {
  /** By `blockKey`. */
  readonly places: Map<number, Waiting>;
  /** Where each edit waits, by its id. */
  readonly edits: Map<number, Map<Waiting, Item>>;
  /** It is set by whatever has a trace wait, so that a game with no undo does not bundle it. */
  takeBack?: typeof takeBack;
}

/** Edits that the history has forgotten are digested this many at a time, so that a few are kept as they are. */
const DIGESTED_TOGETHER = 64;
/** No edit has this id. */
const NO_DEED = -1;

function addItem({ places, edits }: Pending, [x, y]: number[], item: Item): Waiting {
  const place = places.get(blockKey(x, y)) ?? { x, y, items: new Set() };
  places.set(blockKey(x, y), place);
  place.items.add(item);
  if ("id" in item) edits.set(item.id, (edits.get(item.id) ?? new Map()).set(place, item));
  return place;
}

function dropItem({ places, edits }: Pending, place: Waiting, item: Item): void {
  place.items.delete(item);
  if (place.items.size === 0) places.delete(blockKey(place.x, place.y));
  if (!("id" in item)) return;
  edits.get(item.id)?.delete(place);
  if (edits.get(item.id)?.size === 0) edits.delete(item.id);
}

/** The strokes of an edit or a digest, cut down to some cells. */
function strokesIn(live: Live, item: Exclude<Item, { trace: Trace }>, cells: Rect): Stroke[] {
  const strokes = "edit" in item ? [strokeOf(item.edit, canvasOf(live))] : strokesOf(item.digest, live.sim.model);
  const cut = strokes.map((stroke) => ({ ...stroke, rect: intersection(stroke.rect, cells) }));
  return cut.filter(({ rect }) => !isEmpty(rect));
}

/** Gives a chunk what waits for it. New ground has had no edits, so it has none to take back. */
function* catchUp(live: Live, chunk: ChunkRecord, isRestored: boolean): Work {
  const pending = pendingOf(live);
  const place = pending.places.get(keyOf(chunksOf(live), chunk));
  for (const item of place?.items ?? []) {
    dropItem(pending, place!, item);
    if ("trace" in item) {
      if (isRestored) yield* pending.takeBack!(live.sim, item.trace);
      continue;
    }
    const id = "id" in item ? item.id : NO_DEED;
    for (const stroke of strokesIn(live, item, chunk)) yield* applyAndRecord(live, id, stroke, [chunk]);
  }
}

function clear({ places, edits }: Pending): void {
  places.clear();
  edits.clear();
}

/** The end of all that waits, which follows a reset of the bitecs world. */
export const FORGET_EDITS: ChangeKind<"forgetEdits", null, void> = {
  name: "forgetEdits",
  check: (_, data) => oneOf([null])("forgetEdits", data),
  preview(): void {},
  apply: (live) => clear(pendingOf(live)),
};

const PENDING: Feature<Pending> = {
  create(live): Pending {
    chunksOf(live).hooks.edits = {
      loaded: (chunk, isRestored) => catchUp(live, chunk, isRestored),
      removed: (chunk) => forgetChunk(live, chunk),
    };
    return { places: new Map(), edits: new Map() };
  },
  placed(live, pending): void {
    const early = [...pending.places.values()].flatMap(({ items }) => [...items]).filter((item) => "edit" in item);
    clear(pending);
    for (const item of early) {
      for (const at of placesPastGround(live, strokeOf(item.edit, canvasOf(live)).rect)) addItem(pending, at, item);
    }
  },
  broughtForward: (live) => void enqueue(live, FORGET_EDITS, { data: null }),
};

/** What waits in a world. The first call has chunks and resets heed it. */
export const pendingOf = (live: Live): Pending => stateOf(live, PENDING);

/** Replaces each long run of forgotten edits at a place, with any digest just before it, by one digest. */
function* digestForgotten(live: Live, place: Waiting): Work {
  const pending = pendingOf(live);
  const { deeds } = historyOf(live);
  const { x, y } = place;
  const size = live.chunkSize;
  const cells = { x: x * size, y: y * size, columns: size, rows: size };
  const runs: Item[][] = [];
  const isForgotten = (item?: Item): boolean => item !== undefined && "edit" in item && !deeds.has(item.id);
  for (const item of place.items) {
    const [first] = runs.at(-1) ?? [];
    if (isForgotten(item) && (isForgotten(first) || first && "digest" in first)) runs.at(-1)!.push(item);
    else runs.push([item]);
  }
  if (runs.every(({ length }) => length < DIGESTED_TOGETHER)) return;
  for (const run of runs) {
    const isLong = run.length >= DIGESTED_TOGETHER;
    const strokes = isLong ? run.flatMap((item) => "edit" in item ? strokesIn(live, item, cells) : []) : [];
    const earlier = "digest" in run[0] ? run[0].digest : undefined;
    const items = strokes.length > 0 ? [{ digest: yield* digestOf(strokes, earlier) }] : run;
    // Each goes to the back in turn, which leaves them in order.
    for (const item of run) dropItem(pending, place, item);
    for (const item of items) addItem(pending, [x, y], item);
  }
}

function placesPastGround(live: Live, rect: Rect): number[][] {
  const { loaded, size } = chunksOf(live);
  // Until the first ground says where the cells lie, all edits wait in one place.
  if (!live.placement.settled) return [[0, 0]];
  if (isEmpty(rect)) return [];
  const places = [...positionsIn(blocksOf(rect, { columns: size, rows: size }))];
  return places.filter((place) => !loaded.has(blockKey(...place)));
}

/** Whether some of a rectangle lies where no chunk is loaded. */
export const isPastGround = (live: Live, rect: Rect): boolean => placesPastGround(live, rect).length > 0;

/** Has an item wait at each place under a rectangle whose chunk is not loaded. */
export function* wait(live: Live, rect: Rect, item: Item): Work {
  for (const at of placesPastGround(live, rect)) {
    const place = addItem(pendingOf(live), at, item);
    if (live.placement.settled && place.items.size % DIGESTED_TOGETHER === 0) yield* digestForgotten(live, place);
  }
}

/** Has a trace wait to be taken back. */
export function waitToTakeBack(live: Live, trace: Trace): Work {
  pendingOf(live).takeBack = takeBack;
  return wait(live, trace, { trace });
}

/** Drops whatever of an edit still waits. */
export function stopWaiting(live: Live, id: number): void {
  const pending = pendingOf(live);
  for (const [place, item] of pending.edits.get(id) ?? []) dropItem(pending, place, item);
}

function itemRule(live: Live): Check {
  const edit = objectWith({ id: count, edit: (_, edit) => checkEdit(edit as Edit, canvasOf(live)) });
  return (name, item) => {
    if ("trace" in Object(item)) objectWith({ trace: traceRule(live.sim) })(name, item);
    if ("digest" in Object(item)) objectWith({ digest: digestRule(live.sim.model) })(name, item);
    if ("edit" in Object(item) || !("trace" in Object(item) || "digest" in Object(item))) edit(name, item);
  };
}

/** Each item that waits, once, and for each place the numbers of its own. */
export const PENDING_PART: SavePart<{ items: Item[]; places: { x: number; y: number; items: number[] }[] }> = {
  save(live) {
    const waiting = [...pendingOf(live).places.values()];
    const items = [...new Set(waiting.flatMap((place) => [...place.items]))];
    const numbers = new Map(items.map((item, i) => [item, i]));
    const places = waiting.map((place) => ({ ...place, items: Array.from(place.items, (item) => numbers.get(item)!) }));
    return { items, places };
  },
  load(live, packed, reader): void {
    const saved = reader.unpacked("pending", packed);
    if (!reader.isTrusted) objectWith({ items: arrayOf(itemRule(live)) })("pending", saved);
    const numbers = arrayOf(wholeBetween(0, saved.items.length - 1));
    arrayOf(objectWith({ x: seed, y: seed, items: numbers }))("pending.places", saved.places);
    const pending = pendingOf(live);
    clear(pending);
    pending.takeBack = takeBack;
    for (const { x, y, items } of saved.places) for (const i of items) addItem(pending, [x, y], saved.items[i]);
  },
  rewind(live, saved, reader): void {
    this.load(live, saved, reader);
  },
};
