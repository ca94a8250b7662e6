/** The referee system's work: a report every few ticks, and the measures that were asked for. It only reads the state. */
import { permille } from "../referee/hypsometry.ts";
import { type Ledger, ledgerOf, type Tally, tally } from "../simulation/ledger.ts";
import type { Work } from "../base/work.ts";
import type { ChunkRecord, Engine } from "./engine.ts";
import type { Measurement, MeasureRequest } from "./measure.ts";

export interface RefereeReport {
  readonly tick: number;
  /** Of all loaded ground; -1 if it is flat or there is none. */
  readonly hypsometricPermille: number;
  /** The same for each chunk, by the entity id that it had at that tick. */
  readonly chunks: ReadonlyMap<number, number>;
  readonly ledger: Ledger;
}

export interface Referee {
  /** Oldest first. */
  readonly history: RefereeReport[];
  /** The simulation's `clock` at the last report. */
  clock: number;
  /** A report or a snapshot under way, for which the world stands still. */
  work?: Work;
  /** Served one at a time, oldest first. */
  readonly requests: MeasureRequest[];
  /** Slices of other work since the last one of measuring. */
  waited: number;
  measurement?: Measurement;
}

const HISTORY = 32;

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
const counts = new WeakMap<ChunkRecord, { clock: number; tally: Tally }>();

function* tallyOf({ sim }: Engine, chunk: ChunkRecord): Work<Tally> {
  const known = counts.get(chunk);
  if (known && chunk.parts.every(({ tile }) => tile.stirredAt <= known.clock)) return known.tally;
  let own = NOTHING;
  for (const part of chunk.parts) {
    own = together(own, tally(sim, part));
    yield;
  }
  counts.set(chunk, { clock: sim.clock, tally: own });
  return own;
}

function* survey(engine: Engine): Work<Omit<RefereeReport, "tick">> {
  const chunks = new Map<number, number>(), total = { ground: 0n, suspended: 0n };
  let all = NOTHING;
  for (const chunk of engine.loaded) {
    const own = yield* tallyOf(engine, chunk);
    if (chunks.set(chunk.eid, integralOf(own)).size % 64 === 0) yield;
    all = together(all, own);
    total.ground += BigInt(own.ground);
    total.suspended += BigInt(own.suspended);
  }
  return { hypsometricPermille: integralOf(all), chunks, ledger: yield* ledgerOf(engine.sim, total) };
}

function* report(engine: Engine): Work {
  const { sim, referee } = engine, { history } = referee;
  const figures = history.length > 0 && referee.clock === sim.clock
    ? history[history.length - 1]
    : yield* survey(engine);
  referee.clock = sim.clock;
  if (history.length === HISTORY) history.shift();
  history.push({ ...figures, tick: sim.tick });
}

export function reportIsDue({ sim, pace, referee: { history } }: Engine): boolean {
  if (pace.refereeEvery === 0 || sim.tick % pace.refereeEvery !== 0 || sim.list.length === 0) return false;
  const last = history.length > 0 ? history[history.length - 1] : undefined;
  return last?.tick !== sim.tick;
}

/** Does a slice of the report, starting one if none is under way. */
export function continueReport(engine: Engine): void {
  const { referee } = engine;
  if ((referee.work ??= report(engine)).next().done) referee.work = undefined;
}

export const snapshotIsDue = ({ referee: { requests } }: Engine): boolean =>
  requests.length > 0 && !requests[0].measuring;

export const isMeasuring = ({ referee: { requests } }: Engine): boolean =>
  requests.length > 0 && requests[0].measuring !== undefined;

/** The rest of the snapshot is done as a report is. */
export function startSnapshot(engine: Engine): void {
  engine.referee.work = engine.referee.requests[0].snapshot();
  continueReport(engine);
}

export function continueMeasuring({ referee }: Engine): void {
  referee.waited = 0;
  if (referee.requests[0].measuring!.next().done) referee.requests.shift();
}
