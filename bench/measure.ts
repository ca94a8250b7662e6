/** Timing, and the table of results. */

/** The fewest milliseconds that `run` takes in some tries. */
export function fastest(run: () => unknown, tries: number = 3): number {
  let best = Infinity;
  for (let i = 0; i < tries; i++) {
    const start = performance.now();
    run();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

export function percentile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1];
}

export interface Target {
  atLeast?: number;
  atMost?: number;
}

/** Prints a figure beside its target. */
export function report(what: string, value: number, { atLeast, atMost }: Target = {}): void {
  const target = atLeast !== undefined ? `at least ${atLeast}` : atMost !== undefined ? `at most ${atMost}` : "";
  const missed = value < (atLeast ?? -Infinity) || value > (atMost ?? Infinity) ? "  MISSED" : "";
  console.log(`${what.padEnd(78)}${`${+value.toPrecision(3)}`.padStart(9)}  ${target}${missed}`.trimEnd());
}

/** Collects garbage. The benchmark runs with `--expose-gc`. */
export const collect = (): void => (globalThis as unknown as { gc: () => void }).gc();

/** The milliseconds that `run` takes to resolve. */
export async function timed(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}
