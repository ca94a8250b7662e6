/** Copies of a simulation's cells in memory, and the return to them. A tile that has not changed is copied only once. */
import { complete } from "../../base/work.ts";
import type { Rect } from "../../grid/rect.ts";
import { TOTALS } from "../../kernels/emit/layout.ts";
import type { Numeric } from "../../kernels/expression.ts";
import type { Simulation } from "../simulation.ts";
import { commit, ensureTile, link, planeIn, removeTile, type Tile } from "./tiles.ts";

/** One tile as it was. */
interface TileCopy extends Pick<Tile, "x" | "y" | "ground" | "border" | "paused"> {
  readonly bounds: Rect;
  /** The ledgers' totals in its header. */
  readonly counts: Int32Array;
  /** Those of the fields that were in use. */
  readonly planes: Map<Numeric, Int32Array>;
  /** How many snapshots hold it. */
  holders: number;
}

/** All of a simulation that ticks and edits change. */
export interface Snapshot extends Pick<Simulation, "tick" | "ledger" | "water"> {
  readonly tiles: readonly TileCopy[];
}

/** The copy that each tile was last known to equal, at some `version`. */
const known = new WeakMap<Tile, { copy: TileCopy; version: number }>();
/** Planes to use again, as fresh memory takes several times as long to write to. */
const spares = new WeakMap<Simulation, Int32Array[]>();

/** A tile's part of the ledgers. */
const totalsIn = ({ arena, layout }: Simulation, { address }: Tile): Int32Array =>
  arena.ints.subarray((address + TOTALS) / 4, (address + layout.offsets) / 4);

function planeOf(sim: Simulation, { address }: Tile, field: Numeric): Int32Array {
  const { start, end } = planeIn(sim, address, field);
  return sim.arena.ints.subarray(start, end);
}

function currentCopy(tile: Tile): TileCopy | undefined {
  const { copy, version = 0 } = known.get(tile) ?? {};
  const isSame = copy && copy.holders > 0 && copy.border === tile.border && copy.paused === tile.paused;
  return isSame && tile.changedAt <= version ? copy : undefined;
}

function copyOf(sim: Simulation, tile: Tile): TileCopy {
  const { x, y, ground, border, paused, bounds } = tile;
  const planes = new Map(sim.fields.map((field) => {
    const plane = spares.get(sim)?.pop() ?? new Int32Array(sim.layout.planeBytes / 4);
    plane.set(planeOf(sim, tile, field));
    return [field, plane];
  }));
  const counts = totalsIn(sim, tile).slice();
  const copy = { x, y, ground, border, paused, bounds, counts, planes, holders: 0 };
  known.set(tile, { copy, version: sim.version });
  return copy;
}

/** A snapshot, between ticks. */
export function snapshotOf(sim: Simulation): Snapshot {
  const tiles = sim.list.map((tile) => currentCopy(tile) ?? copyOf(sim, tile));
  for (const copy of tiles) copy.holders++;
  return { tick: sim.tick, ledger: { ...sim.ledger }, water: { ...sim.water }, tiles };
}

/** Lets later snapshots use the memory of one that will not be returned to. */
export function releaseSnapshot(sim: Simulation, { tiles }: Snapshot): void {
  const spare = spares.get(sim) ?? [];
  spares.set(sim, spare);
  for (const copy of tiles) {
    copy.holders--;
    // Enough are kept for one whole snapshot.
    if (copy.holders === 0 && spare.length < sim.list.length * sim.fields.length) spare.push(...copy.planes.values());
    if (copy.holders === 0) copy.planes.clear();
  }
}

function restoreTile(sim: Simulation, tile: Tile, copy: TileCopy): void {
  const { ground, border, paused, bounds, counts, planes } = copy;
  Object.assign(tile, { ground, border, paused, bounds });
  totalsIn(sim, tile).set(counts);
  for (const field of sim.fields) {
    if (planes.has(field)) planeOf(sim, tile, field).set(planes.get(field)!);
    else planeOf(sim, tile, field).fill(0);
  }
  commit(sim, tile);
}

/** Returns to a snapshot of the same simulation, between ticks. Gives the tiles that differed. */
export function restoreSnapshot(sim: Simulation, { tick, ledger, water, tiles }: Snapshot): Set<Tile> {
  const wanted = tiles.map(({ x, y }) => complete(ensureTile(sim, x / sim.layout.columns, y / sim.layout.rows)));
  const kept = new Set(wanted);
  for (const tile of sim.list.filter((tile) => !kept.has(tile))) removeTile(sim, tile);
  const differing = [...tiles.keys()].filter((i) => currentCopy(wanted[i]) !== tiles[i]);
  const switched = differing.filter((i) => wanted[i].paused !== tiles[i].paused);
  for (const i of differing) restoreTile(sim, wanted[i], tiles[i]);
  for (const i of switched) for (const tile of wanted[i].near) link(sim, tile);
  // Restoring a tile counts as a change to its neighbours, which it is not.
  for (const [i, tile] of wanted.entries()) known.set(tile, { copy: tiles[i], version: sim.version });
  sim.tick = tick;
  Object.assign(sim.ledger, ledger);
  sim.water = { ...water };
  return new Set(differing.map((i) => wanted[i]));
}
