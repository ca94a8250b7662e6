/** Every measure of a terrain, and the verdict. */
import { checkOptions, orNull, rule, type Rules, scale, wholeBetween } from "../base/checks.ts";
import { routeFlow } from "../grid/flow.ts";
import { checkGrid, type Grid, rangeOf } from "../grid/grid.ts";
import { complete, inSlices, type Work } from "../base/work.ts";
import { linksOf } from "../rivers/streams.ts";
import {
  type Band,
  type Bands,
  checkBands,
  DEFAULT_BANDS,
  EVIDENCE,
  FAULTS,
  type MeasureName,
  outside,
  UNITS,
} from "./bands.ts";
import { measureDrainage } from "./drainage.ts";
import { measureGridBias } from "./grid_bias.ts";
import { type Hypsometry, measureHypsometry } from "./hypsometry.ts";
import { FEW_CELLS, type Land, type Reading, TOO_SMALL } from "./land.ts";
import { measureNetwork } from "./network.ts";
import { measureSurface } from "./surface.ts";

export interface MeasureOptions {
  /** World units in one unit of height. Only the slopes depend on it. Default 1. */
  verticalScale?: number;
  /** Ground no higher than this, in height units, is left out. By default, or with `null`, there is no sea. */
  seaLevel?: number | null;
  /** Metres in one world unit. Without it there is no drainage density. */
  metresPerUnit?: number;
  /** A channel is a cell that at least this many cells drain through. Default 50. */
  channelCells?: number;
  bands?: Bands;
}

export type Measure =
  & {
    readonly unit: string;
    readonly band: Band;
    /** Whether it counts towards the verdict. */
    readonly decides: boolean;
  }
  & (
    | { readonly value: number; readonly passes: boolean; readonly abstains?: undefined }
    | { readonly value?: undefined; readonly passes?: undefined; /** Why it has no value. */ readonly abstains: string }
  );

export interface TerrainReport {
  /** `"undecided"` if nothing fails, but a measure that a pass needs abstains. */
  readonly verdict: "pass" | "fail" | "undecided";
  /** What stands in the way of a pass. */
  readonly reasons: readonly string[];
  readonly measures: Readonly<Record<MeasureName, Measure>>;
  /** The threshold behind the measures of channels, drainage density above all. */
  readonly channelCells: number;
  readonly hypsometry?: Hypsometry;
  /** The share of the land in each 5 degrees of slope, from level to upright. */
  readonly slopes?: readonly number[];
}

type Survey = Record<MeasureName, Reading> & Pick<TerrainReport, "hypsometry" | "slopes">;

const RULES: Rules<MeasureOptions> = {
  verticalScale: scale,
  seaLevel: orNull(rule("a number", (value) => typeof value === "number" && !Number.isNaN(value))),
  metresPerUnit: scale,
  channelCells: wholeBetween(2, 2 ** 24),
  bands: checkBands,
};

const CHANNEL_CELLS = 50;
/** The lowest part of the relief is coastal plain, where rivers end and hollows are not pits. */
const SHORE = 0.03;

/** Checks and copies options. */
export const checkMeasureOptions = (options: MeasureOptions): MeasureOptions =>
  structuredClone(checkOptions(options, RULES));

function* survey(grid: Grid, options: MeasureOptions): Work<Survey | string> {
  const { verticalScale = 1, metresPerUnit, channelCells = CHANNEL_CELLS } = options;
  const seaLevel = options.seaLevel ?? -Infinity;
  const { lowest, highest } = yield* rangeOf(grid);
  if (highest <= seaLevel) return "there is no land";
  if (highest === lowest) return "the terrain is flat";
  const base = Math.max(lowest, seaLevel);
  const relief = highest - base;
  const shore = base + SHORE * relief;
  const { integral, ...hypsometry } = yield* measureHypsometry(grid, { base, relief, seaLevel });
  const flow = yield* routeFlow(grid, shore);
  const land: Land = { ...grid, relief, inland: new Uint8Array(grid.heights.length) };
  let inland = 0;
  yield* inSlices(land.inland.length, (from, to) => {
    for (let i = from; i < to; i++) inland += land.inland[i] = +(flow.receiver[i] >= 0);
  });
  const { length, ...horton } = yield* measureNetwork(yield* linksOf(flow, channelCells), grid.columns);
  return {
    hypsometry,
    hypsometricIntegral: integral,
    ...horton,
    ...yield* measureDrainage(land, flow, channelCells),
    ...yield* measureSurface(land, verticalScale),
    gridBias: yield* measureGridBias(land, inland),
    drainageDensity: metresPerUnit === undefined
      ? "metresPerUnit was not given"
      : inland < FEW_CELLS
      ? TOO_SMALL
      : 1000 * length / (inland * grid.cellSize * metresPerUnit),
  };
}

/** `measureTerrain` in slices, for a grid and options that have been checked. */
export function* measuring(grid: Grid, options: MeasureOptions): Work<TerrainReport> {
  const found = yield* survey(grid, options);
  const { bands = {}, channelCells = CHANNEL_CELLS } = options;
  const measures = {} as Record<MeasureName, Measure>;
  const failures: string[] = [];
  const doubts: string[] = [];
  for (const name of Object.keys(UNITS) as MeasureName[]) {
    const value = typeof found === "string" ? found : found[name];
    const unit = UNITS[name];
    const given = bands[name];
    const band: Band = [...given ?? DEFAULT_BANDS[name]];
    const needed = given === undefined ? EVIDENCE.includes(name) : given !== null;
    const decides = needed || given === undefined && FAULTS.includes(name);
    if (typeof value === "string") {
      measures[name] = { abstains: value, unit, band, decides };
      if (needed) doubts.push(`${name} abstains, as ${value}; its band is ${band[0]} to ${band[1]}`);
    } else {
      const passes = value >= band[0] && value <= band[1];
      measures[name] = { value, passes, unit, band, decides };
      if (decides && !passes) failures.push(outside(name, { value, unit, band }));
    }
  }
  return {
    verdict: failures.length > 0 ? "fail" : doubts.length > 0 ? "undecided" : "pass",
    reasons: [...failures, ...doubts],
    measures,
    channelCells,
    ...(typeof found !== "string" && { hypsometry: found.hypsometry, slopes: found.slopes }),
  };
}

/**
 * Measures a terrain, and says whether it passes for one that rivers have cut.
 *
 * ```ts
 * const { verdict, reasons, measures } = measureTerrain(grid, { metresPerUnit: 1 });
 * ```
 */
export function measureTerrain(grid: Grid, options: MeasureOptions = {}): TerrainReport {
  const given = checkMeasureOptions(options);
  checkGrid(grid);
  return complete(measuring(grid, given));
}
