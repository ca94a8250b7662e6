/**
 * Brings the JSON of a format 1 world to format 2. Format 1 held sources and the active area in cells and
 * grains, had other names for its changes, and lacked some options.
 */
import {
  anObject,
  arrayOf,
  between,
  count,
  finite,
  later,
  objectWith,
  oneOf,
  optional,
  orNull,
  point,
  scale,
} from "../../base/checks.ts";
import { grainHeight } from "../../grid/fixed_point.ts";
import { resolvePhysics } from "../../processes/model.ts";
import { weightOf } from "../../simulation/sources/disc_weight.ts";
import type { Source } from "../../simulation/sources/state.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { inWorld, type Lattice } from "../placement.ts";
import type { SavedRiver } from "../rivers/saved.ts";
import type { Inflow, InflowGroup } from "../sources/inflows.ts";
import { NO_STREAM } from "../streaming/state.ts";
import type { Basics } from "./basics.ts";
import type { SavedChange } from "./changes.ts";
import type { Format2 } from "./format_2.ts";

interface OldWell {
  readonly id: number;
  readonly kind: Inflow["kind"];
}

type OldChange =
  & { readonly tick: number }
  & (
    | { kind: "options"; options: object }
    | { kind: "edit"; edit: object; preview: boolean }
    | { kind: "area"; circles: unknown }
    | { kind: "add"; chunk: object }
    | { kind: "restore"; bytes?: object; ticket?: number }
    | { kind: "unload"; x: number; y: number; ticket?: number }
    | { kind: "river"; river: { id: number; rivers: object[] } }
    | { kind: "source"; source: OldWell & { source: Source } }
    | { kind: "remove"; id: number }
  );

/** Rivers and wells refer to `sources` by place. */
interface Format1 extends Basics, Pick<Format2, "chunks" | "ledger"> {
  readonly activeArea: readonly Circle[] | null;
  readonly riverCount: number;
  readonly sources: readonly Source[];
  readonly rivers: readonly (SavedRiver & { sources: readonly number[] })[];
  readonly wells: readonly (OldWell & { source: number })[];
  readonly queue: readonly OldChange[];
}

/** In cells. */
const WIDEST_SOURCE = 2048;

const SOURCE = objectWith({
  x: finite,
  y: finite,
  radius: between(1, WIDEST_SOURCE),
  depth: finite,
  drift: optional(objectWith({ x: finite, y: finite, from: count, until: count })),
});

const FORMAT_1 = objectWith({
  origin: point,
  physics: objectWith({ cellSize: scale, verticalScale: scale }),
  extras: arrayOf(later),
  activeArea: orNull(arrayOf(objectWith({ x: finite, y: finite, radius: finite }))),
  sources: arrayOf(SOURCE),
  rivers: arrayOf(objectWith({ sources: arrayOf(count) })),
  wells: arrayOf(objectWith({ source: count })),
  queue: arrayOf(objectWith({
    kind: oneOf(["options", "edit", "area", "add", "restore", "unload", "river", "source", "remove"]),
  })),
});

function inflowOf(kind: Inflow["kind"], source: Source, lattice: Lattice): Inflow {
  SOURCE("source", source);
  const { cellSize, grain } = lattice;
  const { depth, drift = { x: 0, y: 0, from: 0, until: 0 } } = source;
  const disc = { ...inWorld(source, lattice), radius: source.radius * cellSize };
  if (kind !== "storm") {
    return { kind, ...disc, flow: Math.abs(depth) * weightOf(source) * grain * cellSize * cellSize };
  }
  const velocity = { x: drift.x * cellSize, y: drift.y * cellSize };
  return { kind, ...disc, rain: depth * grain, velocity, ticks: drift.until - drift.from };
}

/** Every well's and river's sources, in the order that they pour. */
function groupsOf({ sources, wells, rivers, tick }: Format1, lattice: Lattice): InflowGroup[] {
  const owners = [
    ...wells.map(({ id, kind, source }) => ({ id, kind, places: [source] })),
    ...rivers.map(({ id, sources }) => ({ id, kind: "spring" as const, places: sources })),
  ];
  const inOrder = owners.filter(({ places }) => places.length > 0).sort((a, b) => a.places[0] - b.places[0]);
  return inOrder.map(({ id, kind, places }) => ({
    id,
    since: sources[places[0]]?.drift?.from ?? tick,
    inflows: places.map((place) => inflowOf(kind, sources[place], lattice)),
  }));
}

function changeOf(
  old: OldChange,
  { riverIds, lattice }: { riverIds: Set<number>; lattice: Lattice },
): Omit<SavedChange, "tick"> {
  switch (old.kind) {
    case "options":
      return { kind: "options", data: old.options };
    case "edit":
      return { kind: "edit", data: { edit: old.edit, preview: old.preview } };
    case "area":
      return { kind: "area", data: old.circles };
    case "add":
      return { kind: "addChunk", data: { ...old.chunk, absent: undefined } };
    case "restore":
      return { kind: "restoreChunk", data: old.bytes ? { bytes: old.bytes } : { id: old.ticket } };
    case "unload":
      return {
        kind: old.ticket === undefined ? "removeChunk" : "storeChunk",
        data: { x: old.x, y: old.y, id: old.ticket },
      };
    case "river":
      objectWith({ rivers: arrayOf(anObject) })("river", old.river);
      // It is carved as it would have been then: a plain channel, in the direction that was given.
      return {
        kind: "addRiver",
        data: {
          ...old.river,
          rivers: old.river.rivers.map((river) => ({ ...river, floodplain: 0, directed: true })),
        },
      };
    case "source": {
      objectWith({})("source", old.source);
      const { id, kind, source } = old.source;
      return { kind: "addSource", data: { id, inflow: inflowOf(kind, source, lattice) } };
    }
    case "remove":
      return { kind: riverIds.has(old.id) ? "removeRiver" : "removeSource", data: old.id };
  }
}

/** Checks only what it reads. The rest is checked as it is loaded. */
export function fromFormat1(content: unknown): Format2 {
  FORMAT_1("save", content);
  const old = content as Format1;
  const { origin, physics: { cellSize, verticalScale }, activeArea, riverCount, rivers, wells, queue } = old;
  const lattice = { origin, cellSize, grain: grainHeight(cellSize, verticalScale) };
  const queuedRivers = queue.flatMap((change) => change.kind === "river" ? [change.river?.id] : []);
  const riverIds = new Set([...rivers.map(({ id }) => id), ...queuedRivers]);
  return {
    ...old,
    physics: { ...resolvePhysics(cellSize, { verticalScale }), ...old.physics },
    extras: old.extras.filter((name: string) => name !== "deposits" && name !== "wear"),
    ledger: { ...old.ledger, uplifted: "0" },
    area: activeArea && activeArea.map((circle) => ({ ...inWorld(circle, lattice), radius: circle.radius * cellSize })),
    sources: { groups: groupsOf(old, lattice), entities: wells.map(({ id }) => id) },
    rivers: { count: riverCount, laid: [...rivers] },
    structures: [],
    sensors: [],
    history: [],
    pending: { items: [], places: [] },
    stream: NO_STREAM,
    queue: queue.map((change) => ({ tick: change.tick, ...changeOf(change, { riverIds, lattice }) })),
  };
}
