/**
 * The input at every size that the bake works at. Heights are counted up from the lowest, in cells of their own level,
 * and scaled to one steepness, so that gentle and steep ground get the same valleys.
 */
import { rangeOf } from "../grid/grid.ts";
import { eachRow, type Field, fieldLike, fillGaps, halved, slopeAt } from "../grid/resample.ts";
import { inSlices, type Work } from "../base/work.ts";
import { LAYERS, MASKS, type Masks, type Terrain } from "../simulation/layers.ts";

/** The input and its masks at one size. Its values have no gaps: those of absent cells are filled in smoothly. */
export interface Level extends Field, Masks {
  readonly absent?: Uint8Array;
  /** How many times it has been halved. */
  readonly halvings: number;
  /** Its cells for each unit of height. */
  readonly scale: number;
}

/** Every level of an input. `lowest`, `relief` and `step` are in the input's height units. */
export interface Pyramid {
  /** Coarsest first. */
  readonly levels: Level[];
  readonly lowest: number;
  readonly relief: number;
  /** The step between the input's heights, if they have few values, as those of an 8-bit image do. */
  readonly step: number;
}

const COARSEST = 45;
const THINNEST = 8;
/** Steepness is judged at this size or less, and scaled to this slope. */
const JUDGED = 90;
const SLOPE = 0.28;
/** The depth of sea that takes part, as a share of the height of the land. */
const SHELF = 0.06;
/** In cells. */
const MOST_RELIEF = 16000;

function* stepOf({ heights, absent }: Terrain): Work<number> {
  const seen = new Set<number>();
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to && seen.size <= 1024; i++) if (!absent?.[i]) seen.add(heights[i]);
  }, 4096);
  if (seen.size < 8 || seen.size > 1024 || seen.size > heights.length / 4) return 0;
  const sorted = Float64Array.from(seen).sort();
  const gaps = sorted.subarray(1).map((height, i) => height - sorted[i]).sort();
  return gaps[gaps.length >> 1];
}

/** The slope of the ground that has the relief: flat ground around it does not count. */
function typicalSlope(field: Field): number {
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < field.values.length; i++) {
    const slope = slopeAt(field, i % field.columns, Math.floor(i / field.columns)) || 0;
    sum += slope;
    squares += slope * slope;
  }
  return squares / sum || 0;
}

/** Halves a terrain until it is small or thin, and scales all its levels to the usual slope times `steepness`. */
export function* pyramidOf(
  terrain: Terrain,
  { steepness, seaLevel }: { steepness: number; seaLevel: number | null },
): Work<Pyramid> {
  const { columns, rows, heights, absent } = terrain;
  const { highest, lowest: deepest } = yield* rangeOf(terrain);
  // Rivers end at the sea, so its depths have no bearing on the land.
  const lowest = seaLevel !== null && seaLevel < highest
    ? Math.max(deepest, seaLevel - SHELF * (highest - seaLevel))
    : deepest;
  const fields = [fieldLike(terrain)];
  const masks: Masks[] = [Object.fromEntries(MASKS.map((name) => [name, terrain[name]]))];
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to; i++) fields[0].values[i] = absent?.[i] ? NaN : Math.max(0, heights[i] - lowest);
  });
  for (
    let field = fields[0];
    Math.max(field.columns, field.rows) > COARSEST && Math.min(field.columns, field.rows) >= THINNEST;
  ) {
    const finer = masks.at(-1)!;
    const coarser: Masks = {};
    for (const name of MASKS) {
      if (!finer[name]) continue;
      const { values } = yield* halved({ ...field, values: finer[name] });
      const { max, spread } = LAYERS[name];
      coarser[name] = spread === 1 ? values : values.map((value) => Math.min(max, spread * value));
    }
    masks.push(coarser);
    fields.push(field = yield* halved(field, true));
  }
  const small = fields.findIndex((field) => Math.max(field.columns, field.rows) <= JUDGED);
  const judged = small < 0 ? fields.length - 1 : small;
  const relief = highest > lowest ? highest - lowest : 0;
  const slope = typicalSlope(fields[judged]) / (1 << judged) || relief / (columns + rows);
  const scale = relief > 0 ? Math.min(steepness * SLOPE / slope, MOST_RELIEF / relief) : 1;

  const levels: Level[] = [];
  for (const [halvings, field] of fields.entries()) {
    const own = scale / (1 << halvings);
    const { values } = field;
    const holes = absent && new Uint8Array(values.length);
    yield* eachRow(field, (y) => {
      for (let i = y * field.columns; i < (y + 1) * field.columns; i++) {
        if (Number.isNaN(values[i] *= own)) holes![i] = 1;
      }
    });
    yield* fillGaps(field);
    levels.unshift({ ...field, ...masks[halvings], absent: holes, halvings, scale: own });
  }
  return { levels, lowest, relief, step: yield* stepOf(terrain) };
}
