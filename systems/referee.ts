/** The referee system's work: a report every few ticks, and the measures that were asked for. It only reads the state. */
import { permille } from "../referee/hypsometry.ts";
import { countLedger, type Ledger, type Tally, tally } from "../simulation/ledger.ts";
import type { Work } from "../grid/work.ts";
import type { Engine } from "./engine.ts";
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

function* report({ sim, loaded, referee }: Engine): Work {
  const chunks = new Map<number, number>();
  let all = NOTHING;
  for (const { eid, parts } of loaded) {
    let own = NOTHING;
    for (const part of parts) {
      own = together(own, tally(sim, part));
      yield;
    }
    chunks.set(eid, integralOf(own));
    all = together(all, own);
  }
  const ledger = yield* countLedger(sim);
  if (referee.history.length === HISTORY) referee.history.shift();
  referee.history.push({ tick: sim.tick, hypsometricPermille: integralOf(all), chunks, ledger });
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
