/** The clock's part in a frame: the budget, and how many ticks have come due. */
import type { PaceOptions } from "./options.ts";

/** A bit for each system that does work. */
export const HYDRAULIC = 1, TALUS = 2, REFEREE = 4, PUBLISH = 8, RIVER = 16;

export class Frame {
  number = 0;
  /** Between the begin and publish systems. */
  open = false;
  /** The systems that have run in this frame. */
  running = 0;
  /** Those that ran in the last one. Before the first, all are expected. */
  expected = -1;
  /** Those that have ever run. */
  seen = 0;
  /** Ticks due and not yet begun. */
  owed = 0;
  /** Milliseconds of this frame's budget used so far. Time between the systems does not count. */
  spent = 0;
  slices = 0;
  private budgetMs = 0;
  private began = NaN;
  private lastRead = 0;
  /** A running guess at how long a slice takes. */
  private sliceMs = 0;

  constructor(
    private readonly now: () => number,
    private readonly pace: Required<PaceOptions>,
    private readonly threaded: boolean,
  ) {}

  begin(): void {
    const time = this.lastRead = this.now();
    if (!Number.isFinite(time)) {
      throw new RangeError(`now must return a finite number of milliseconds, but returned ${time}`);
    }
    const { ticksPerSecond, catchUpMs } = this.pace;
    const earned = time > this.began ? (time - this.began) * ticksPerSecond / 1000 : 0;
    // The fraction of a tick left over is kept, or slow frames would fall behind at low rates.
    const most = ticksPerSecond * catchUpMs / 1000 + 1;
    const owed = this.owed < Infinity ? this.owed + earned : earned;
    this.owed = ticksPerSecond === Infinity
      ? Infinity
      : ticksPerSecond === 0
      ? 0
      : owed > most
      ? Math.floor(most)
      : owed;
    this.began = time;
    this.budgetMs = this.threaded ? Math.min(this.pace.budgetMs, this.pace.handoverMs) : this.pace.budgetMs;
    if (this.number++ > 0) this.expected = this.running;
    this.open = true;
    this.running = this.spent = this.slices = 0;
  }

  /** Whether a whole tick is due, give or take the rounding of the clock. */
  owesTick(): boolean {
    return this.owed > 1 - 1e-6;
  }

  /** An injected clock may stand still for a whole frame. */
  clockHasStopped(): boolean {
    return this.spent === 0 && this.slices > 256;
  }

  /** Starts the meter. */
  resume(): void {
    this.lastRead = this.now();
  }

  /** Counts the time since the meter was last read. */
  charge(slice: boolean): void {
    const time = this.now(), took = Math.max(0, time - this.lastRead);
    this.lastRead = time;
    this.spent += took;
    if (!slice) return;
    this.slices++;
    this.sliceMs = 0.75 * this.sliceMs + 0.25 * Math.min(took, this.budgetMs / 8);
  }

  /** Whether another slice fits. The first always does. */
  hasRoom(): boolean {
    return this.slices === 0 || this.spent + this.sliceMs < this.budgetMs;
  }
}
