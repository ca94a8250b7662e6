/** Gates for a game's own tests. Each throws a plain `Error`, so any test runner will do. */
import { between, checkOptions, finite, show, wholeBetween } from "../../base/checks.ts";
import { checkGrid, type Grid } from "../../grid/grid.ts";
import { type Bands, outside } from "../../referee/bands.ts";
import { checkMeasureOptions, type MeasureOptions, measureTerrain, type TerrainReport } from "../../referee/measure.ts";
import { worstSeam } from "../../referee/seams.ts";
import type { Ledger } from "../../simulation/ledger.ts";
import { type ErosionHandle, isHandle, liveOf } from "../handle.ts";
import { massLedger, readTerrain, stateHash } from "./inspect.ts";

/** How `assertNoSeams` looks for seams. */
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
export function assertLedger(subject: ErosionHandle | { readonly ledger: Ledger }): void {
  const ledger = isHandle(subject) ? massLedger(subject) : subject?.ledger;
  if (!ledger) throw new TypeError("the first argument must be what createErosion returned, or have a ledger");
  finite("ledger.error", ledger.error);
  if (ledger.error === 0) return;
  const words = outside("the ledger's error", { value: ledger.error, unit: "grains", band: [0, 0] });
  throw new Error(`${words}: ${JSON.stringify(ledger)}`);
}

/** Throws if a step or a crease runs along a border between two chunks, of a world or of a grid. */
export function assertNoSeams(subject: ErosionHandle | Grid, options: SeamOptions = {}): void {
  const given = checkOptions(options, { chunkSize: CHUNK_SIZE, limit: between(1, Infinity) });
  const grid = isHandle(subject) ? readTerrain(subject) : subject;
  const chunkSize = given.chunkSize ?? (isHandle(subject) ? liveOf(subject).chunkSize : undefined);
  checkGrid(grid);
  CHUNK_SIZE("chunkSize", chunkSize);
  const seam = worstSeam(grid, chunkSize!, given.limit);
  if (!seam || seam.ratio <= seam.limit) return;
  const name = `the seam between ${seam.between} at column ${seam.column}, row ${seam.row}`;
  const unit = "times as rough as the ground beside it";
  throw new Error(outside(name, { value: seam.ratio, unit, band: [0, seam.limit] }));
}

/** Throws unless `stateHash` gives the hash that was pinned. */
export function assertHash(erosion: ErosionHandle, expected: string): void {
  const hash = stateHash(erosion);
  if (hash === expected) return;
  throw new Error(`the hash at tick ${liveOf(erosion).sim.tick} is "${hash}", not the pinned ${show(expected)}`);
}
