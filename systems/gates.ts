/** Gates for a game's own tests. Each throws a plain `Error`, so any test runner will do. */
import { between, checkOptions, finite, show, wholeBetween } from "../base/checks.ts";
import { checkGrid, type Grid } from "../grid/grid.ts";
import { type Bands, outside } from "../referee/bands.ts";
import { checkMeasureOptions, type MeasureOptions, measureTerrain, type TerrainReport } from "../referee/measure.ts";
import { worstSeam } from "../referee/seams.ts";
import type { Ledger } from "../simulation/ledger.ts";
import { engineOf, engines } from "./engine.ts";
import type { Erosion } from "./erosion.ts";
import { massLedger, readTerrain, stateHash } from "./inspect.ts";

export interface SeamOptions {
  /** Needed for a grid, whose chunks are counted from its first cell. A world knows its own. */
  chunkSize?: number;
  /** How many times rougher than the ground beside it a border may be. Default 1 + 16 / sqrt(its cells). */
  limit?: number;
}

const CHUNK_SIZE = wholeBetween(8, 2 ** 30);

/** Throws unless the verdict of `measureTerrain` is a pass, and returns its report. */
export function assertTerrain(grid: Grid, bands?: Bands, options: MeasureOptions = {}): TerrainReport {
  const given = checkMeasureOptions(options);
  const report = measureTerrain(grid, { ...given, bands: { ...given.bands, ...checkMeasureOptions({ bands }).bands } });
  if (report.verdict !== "pass") throw new Error(`the terrain does not pass:\n  ${report.reasons.join("\n  ")}`);
  return report;
}

/** Throws unless every grain is accounted for, in a world or in a result of `erodeGrid` or `bakeGrid`. */
export function assertLedger<W extends object>(subject: Erosion<W> | { readonly ledger: Ledger }): void {
  const ledger = engines.has(subject) ? massLedger(subject) : (subject as { ledger?: Ledger })?.ledger;
  if (!ledger) throw new TypeError("the first argument must be what createErosion returned, or have a ledger");
  finite("ledger.error", ledger.error);
  if (ledger.error === 0) return;
  const words = outside("the ledger's error", { value: ledger.error, unit: "grains", band: [0, 0] });
  throw new Error(`${words}: ${JSON.stringify(ledger)}`);
}

/** Throws if a step or a crease runs along a border between two chunks, of a world or of a grid. */
export function assertNoSeams<W extends object>(subject: Erosion<W> | Grid, options: SeamOptions = {}): void {
  const live = engines.has(subject), grid = live ? readTerrain(subject) : subject as Grid;
  const given = checkOptions(options, { chunkSize: CHUNK_SIZE, limit: between(1, Infinity) });
  const { chunkSize = live ? engineOf(subject).chunkSize : undefined, limit } = given;
  checkGrid(grid);
  CHUNK_SIZE("chunkSize", chunkSize);
  const seam = worstSeam(grid, chunkSize!, limit);
  if (!seam || seam.ratio <= seam.limit) return;
  const name = `the seam between ${seam.between} at column ${seam.column}, row ${seam.row}`;
  throw new Error(
    outside(name, { value: seam.ratio, unit: "times as rough as the ground beside it", band: [0, seam.limit] }),
  );
}

/** Throws unless `stateHash` gives the hash that was pinned. */
export function assertHash<W extends object>(erosion: Erosion<W>, expected: string): void {
  const hash = stateHash(erosion);
  if (hash === expected) return;
  throw new Error(`the hash at tick ${erosion.tick} is "${hash}", not the pinned ${show(expected)}`);
}
