/** Gates for a game's own tests. Each throws a plain `Error`, so any test runner will do. */
import { between, checkOptions, finite, show, wholeBetween } from "../../base/checks.ts";
import { checkGrid, type Grid, type Point } from "../../grid/grid.ts";
import { type Bands, outside } from "../../referee/bands.ts";
import { checkMeasureOptions, type MeasureOptions, measureTerrain, type TerrainReport } from "../../referee/measure.ts";
import { worstSeam } from "../../referee/seams.ts";
import type { Ledger } from "../../simulation/ledgers/ground.ts";
import { chunksOf } from "../chunks/chunks.ts";
import { loadedPatches } from "../chunks/patches.ts";
import { type ErosionHandle, isHandle, liveOf } from "../handle.ts";
import { settled } from "../ticking/ticks.ts";
import { massLedger, readCells, stateHash, waterLedger } from "./inspect.ts";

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

/** The water's ledger is true to this share of all that has passed through. */
const WATER_TOLERANCE = 1e-3;

function assertWaterLedger(erosion: ErosionHandle): void {
  const ledger = waterLedger(erosion);
  const most = WATER_TOLERANCE * ledger.passed;
  if (Math.abs(ledger.error) <= most) return;
  const words = outside("the water ledger's error", { value: ledger.error, unit: "of volume", band: [-most, most] });
  throw new Error(`${words}: ${JSON.stringify(ledger)}`);
}

/**
 * Throws unless every grain is accounted for, in a world or in a result of `erodeGrid` or `bakeGrid`. In a world, so must the
 * water be, to a thousandth of all that has passed through.
 */
export function assertLedger(subject: ErosionHandle | { readonly ledger: Ledger }): void {
  const ledger = isHandle(subject) ? massLedger(subject) : subject?.ledger;
  if (!ledger) throw new TypeError("the first argument must be what createErosion returned, or have a ledger");
  finite("ledger.error", ledger.error);
  if (ledger.error !== 0) {
    const words = outside("the ledger's error", { value: ledger.error, unit: "grains", band: [0, 0] });
    throw new Error(`${words}: ${JSON.stringify(ledger)}`);
  }
  if (isHandle(subject)) assertWaterLedger(subject);
}

/** Throws if a grid has a seam. Its first cell is `first` in the message. */
function assertSeamless(grid: Grid, { chunkSize, limit }: SeamOptions, first: Point): void {
  checkGrid(grid);
  CHUNK_SIZE("chunkSize", chunkSize);
  const seam = worstSeam(grid, chunkSize!, limit);
  if (!seam || seam.ratio <= seam.limit) return;
  const name = `the seam between ${seam.between} at column ${first.x + seam.column}, row ${first.y + seam.row}`;
  const unit = "times as rough as the ground beside it";
  throw new Error(outside(name, { value: seam.ratio, unit, band: [0, seam.limit] }));
}

/** Throws if a step or a crease runs along a border between two chunks, of a grid or of all that a world has loaded. */
export function assertNoSeams(subject: ErosionHandle | Grid, options: SeamOptions = {}): void {
  const given = checkOptions(options, { chunkSize: CHUNK_SIZE, limit: between(1, Infinity) });
  if (!isHandle(subject)) return assertSeamless(subject, given, { x: 0, y: 0 });
  const live = settled(subject);
  const patches = loadedPatches(chunksOf(live));
  if (patches.length === 0) throw new RangeError("there is no terrain to read: no chunk is loaded");
  for (const patch of patches) assertSeamless(readCells(live, patch), { chunkSize: live.chunkSize, ...given }, patch);
}

/** Throws unless `stateHash` gives the hash that was pinned. */
export function assertHash(erosion: ErosionHandle, expected: string): void {
  const hash = stateHash(erosion);
  if (hash === expected) return;
  throw new Error(`the hash at tick ${liveOf(erosion).sim.tick} is "${hash}", not the pinned ${show(expected)}`);
}
