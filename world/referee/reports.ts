/** The referee's report every few ticks, and its queue of measures that were asked for. It only reads the state. */
import type { Work } from "../../base/work.ts";
import { permille } from "../../referee/hypsometry.ts";
import type { TerrainReport } from "../../referee/measure.ts";
import { type Ledger, ledgerOf, type Tally, tally } from "../../simulation/ledgers/ground.ts";
import { type ChunkRecord, chunksOf } from "../chunks/chunks.ts";
import { type Feature, type Live, stateOf } from "../live.ts";

/** What the referee system found at one tick. */
export interface RefereeReport {
  /** The ticks done by then. */
  readonly tick: number;
  /** Of all loaded ground; -1 if it is flat or there is none. */
  readonly hypsometricPermille: number;
  /** The same for each chunk, by the entity id that it had at that tick. */
  readonly chunks: ReadonlyMap<number, number>;
  /** Where every grain is. */
  readonly ledger: Ledger;
}

/** An answer to `requestMeasure`. */
export interface Measurement extends TerrainReport {
  /** The tick at which the snapshot was taken. */
  readonly tick: number;
}

/** It brings its own work, so that a game that never asks does not bundle the measures. */
export interface MeasureRequest {
  /** Whether it has its copy of the heights. Until then, it must be given slices only between ticks. */
  isCopied: boolean;
  /** Starts the copying, as a read for which the world stands still, or once that is done measures a little. */
  readonly slice: (live: Live) => void;
  /** Tells whoever asked that the world has gone. */
  readonly abandon: () => void;
}

/** The referee's state. */
export interface Referee {
  /** Oldest first. */
  readonly history: RefereeReport[];
  /** The simulation's `version` at the last report. */
  version: number;
  /** Served one at a time, oldest first. */
  readonly requests: MeasureRequest[];
  measurement?: Measurement;
}

const HISTORY = 32;
const CHUNKS_IN_SLICE = 64;

const REFEREE: Feature<Referee> = {
  outlivesRewind: true,
  create: () => ({ history: [], version: -1, requests: [] }),
  closed(referee, successor): void {
    referee.history.length = 0;
    if (successor) successor.features.set(REFEREE, referee);
    else for (const { abandon } of referee.requests) abandon();
  },
};

/** A world's referee. */
export const refereeOf = (live: Live): Referee => stateOf(live, REFEREE);

const NOTHING: Tally = { cells: 0, ground: 0, suspended: 0, lowest: Infinity, highest: -Infinity };

const together = (a: Tally, b: Tally): Tally => ({
  cells: a.cells + b.cells,
  ground: a.ground + b.ground,
  suspended: a.suspended + b.suspended,
  lowest: Math.min(a.lowest, b.lowest),
  highest: Math.max(a.highest, b.highest),
});

const integralOf = ({ cells, ground, lowest, highest }: Tally): number =>
  permille(ground - cells * lowest, cells, highest - lowest);

/** The last count of each chunk, which holds until one of its tiles changes. */
const counts = new WeakMap<ChunkRecord, { version: number; tally: Tally }>();

function* tallyOf({ sim }: Live, chunk: ChunkRecord): Work<Tally> {
  const known = counts.get(chunk);
  if (known && chunk.parts.every(({ tile }) => tile.changedAt <= known.version)) return known.tally;
  let own = NOTHING;
  for (const part of chunk.parts) {
    own = together(own, tally(sim, part));
    yield;
  }
  counts.set(chunk, { version: sim.version, tally: own });
  return own;
}

function* countChunks(live: Live): Work<Omit<RefereeReport, "tick">> {
  const chunks = new Map<number, number>();
  const total = { ground: 0n, suspended: 0n };
  let all = NOTHING;
  for (const chunk of chunksOf(live).loaded.values()) {
    const own = yield* tallyOf(live, chunk);
    chunks.set(chunk.eid, integralOf(own));
    all = together(all, own);
    total.ground += BigInt(own.ground);
    total.suspended += BigInt(own.suspended);
    if (chunks.size % CHUNKS_IN_SLICE === 0) yield;
  }
  return { hypsometricPermille: integralOf(all), chunks, ledger: yield* ledgerOf(live.sim, total) };
}

/** Adds a report of the world as it stands, between ticks. */
export function* report(live: Live): Work {
  const { sim } = live;
  const referee = refereeOf(live);
  const { history } = referee;
  const unchanged = history.length > 0 && referee.version === sim.version;
  const figures = unchanged ? history.at(-1)! : yield* countChunks(live);
  referee.version = sim.version;
  if (history.length === HISTORY) history.shift();
  history.push({ ...figures, tick: sim.tick });
}

/** Whether this tick is to have a report, and has none yet. */
export function reportIsDue(live: Live): boolean {
  const { sim, host: { pace: { refereeEvery } } } = live;
  if (refereeEvery === 0 || sim.tick % refereeEvery !== 0 || sim.list.length === 0) return false;
  return refereeOf(live).history.at(-1)?.tick !== sim.tick;
}
