/** Drainage graphs, after Génevaux et al. (2013): order, discharge and slope give each reach its type and its section. */
import { between, checkOptions, finite, orNull, type Rules, scale } from "../base/checks.ts";
import { routeFlow } from "../grid/flow.ts";
import { checkGrid } from "../grid/grid.ts";
import { power } from "../grid/math.ts";
import { complete } from "../base/work.ts";
import { USUAL_RAIN } from "../processes/options.ts";
import {
  createRiver,
  DEPTH_EXPONENT,
  distancesAlong,
  type River,
  type RiverPoint,
  type RiverType,
  smooth,
} from "./river.ts";
import { aged, STEEPEST } from "./migrate.ts";
import { type RiverGround, siteOver } from "./site.ts";
import { type Link, linksOf } from "./streams.ts";

/** A river from a source or a junction to the next junction, the sea or the map's edge. */
export interface Reach extends River {
  /** Horton-Strahler order. */
  readonly order: number;
  /** The area that drains through its lower end, in square world units. */
  readonly area: number;
  /** Rain times that area, in cubic world units a tick. */
  readonly discharge: number;
  /** The places in `reaches` of those that flow into it. */
  readonly upstream: readonly number[];
  /** The place in `reaches` of the one that it flows into, or -1 at an outlet. */
  readonly downstream: number;
}

/** A terrain's rivers as trees, one for each outlet. `carveRiver` and `addRiver` take it as it is. */
export interface DrainageGraph {
  /** Each comes after those that feed it. */
  readonly reaches: readonly Reach[];
}

/** Which of a terrain's flow paths count as rivers, and how wide they are. */
export interface ExtractOptions {
  /** A river starts where this area drains, in square world units. Default: 1/400 of the grid, and at least 25 cells. */
  minArea?: number;
  /** Rivers end at ground no higher than this. Default: no sea. */
  seaLevel?: number | null;
  /** Depth in a tick, in height units, as for erosion and with the same default. More makes wider rivers. */
  rain?: number;
  /** World units for each unit of height. Default 1. */
  verticalScale?: number;
}

const RULES: Rules<ExtractOptions> = {
  minArea: between(0, 1e30),
  seaLevel: orNull(finite),
  rain: between(0, 1e9),
  verticalScale: scale,
};

/** Under the usual rain a river is this wide for the root of its area: enough to see on a game's small map. */
export const WIDTH = 0.01;
/** The depth of a river one cell wide, in cells. */
const DEPTH = 0.1;

/** These rivers have their valleys already, so their cuts can be steep. */
const VALLEY_ANGLE = 42;

/** By default a river starts where one of this many equal parts of the grid drains, and no fewer cells than this. */
const SOURCE = { partsOfGrid: 400, fewestCells: 25 };
/**
 * A reach that falls more steeply than these, as drop over length, is of that type or an upper one whatever its order.
 */
const HEADWATERS_SLOPE = 0.08;
const MIDDLE_SLOPE = 0.02;
/** A path from cell to cell turns in steps of 45 degrees, which these passes round off. */
const SMOOTHING_PASSES = 2;

/** Reaches that are gentle enough have this many years to meander. */
const MEANDERING_YEARS = 350;

function typeOf(order: number, slope: number, atSea: boolean): RiverType {
  if (order === 1 || slope > HEADWATERS_SLOPE) return "headwaters";
  if (order === 2 || slope > MIDDLE_SLOPE) return "middle";
  return atSea ? "delta" : "lower";
}

/** Finds the rivers of a terrain. They lie in its valleys, lead through its pits and flats, and end at the sea or an edge. */
export function extractRivers(grid: RiverGround, options: ExtractOptions = {}): DrainageGraph {
  const given = checkOptions(options, RULES);
  checkGrid(grid);
  const { columns, cellSize, heights, origin = { x: 0, y: 0 } } = grid;
  const cellArea = cellSize * cellSize;
  const sourceCells = Math.max(SOURCE.fewestCells, heights.length / SOURCE.partsOfGrid);
  const { verticalScale = 1, minArea = sourceCells * cellArea } = given;
  const sea = given.seaLevel ?? -Infinity;
  const wetness = given.rain === undefined ? 1 : given.rain * verticalScale / cellSize / USUAL_RAIN;
  const site = siteOver(grid, { verticalScale });
  const flow = complete(routeFlow(grid, { seaLevel: sea }));

  const reachOf = ({ cells, order, upstream, downstream }: Link): Reach => {
    const last = cells.length - 1;
    const drained = flow.area[cells[last - 1]];
    const points = cells.map((cell, i): RiverPoint => {
      // The junction's own area includes the other branch.
      const across = WIDTH * Math.sqrt(wetness * (i < last ? flow.area[cell] : drained));
      const x = origin.x + cell % columns * cellSize;
      const y = origin.y + Math.floor(cell / columns) * cellSize;
      return { x, y, width: across * cellSize, depth: DEPTH * power(across, DEPTH_EXPONENT) * cellSize };
    });
    for (let pass = 0; pass < SMOOTHING_PASSES; pass++) smooth(points, 0, last);
    const slope = (heights[cells[0]] - heights[cells[last]]) * verticalScale / distancesAlong(points)[last];
    const meanders = order > 1 && slope < STEEPEST && wetness > 0;
    const straight = createRiver({
      points,
      valleyAngle: VALLEY_ANGLE,
      floodplain: 0,
      directed: true,
      type: typeOf(order, slope, heights[cells[last]] <= sea),
    });
    const river = meanders ? aged(straight, { years: MEANDERING_YEARS, site })[0] : straight;
    const area = drained * cellArea;
    return Object.freeze({
      ...river,
      order,
      area,
      discharge: wetness * USUAL_RAIN * cellSize * area,
      upstream,
      downstream,
    });
  };
  return { reaches: complete(linksOf(flow, Math.max(1, minArea / cellArea))).map(reachOf) };
}
