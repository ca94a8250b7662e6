/**
 * Any number of edits that wait for one chunk, boiled down to a few figures for each cell. An edit moves a cell in proportion to
 * what it holds, so what the edits do to two values, 0 and `PROBE`, says what they do to any.
 */
import {
  arrayOf,
  type Check,
  checkArray,
  checkRange,
  objectWith,
  oneOf,
  seed,
  wholeBetween,
} from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import { clamp, mix } from "../../grid/math.ts";
import { copyCells, type Rect, union } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import type { Model } from "../../processes/model.ts";
import { SLICE_CELLS } from "../../simulation/storage/cells.ts";
import { masksOf } from "../../simulation/storage/layers.ts";
import { LARGEST_CHUNK } from "../options/rules.ts";
import { type Material, MATERIALS } from "./edit.ts";
import { type HeightAt, meanAround, NO_HEIGHTS, type Stroke } from "./stroke.ts";

/** What has been done to a target, to one material, or by smoothing. */
type Kind = string;

/** In the order that they are applied. Layers that can be painted come after them. */
const KINDS: readonly Kind[] = ["smooth", "bed", ...MATERIALS.toReversed(), "water"];

/** What the edits of one kind leave of a cell that held 0, and how much more of one that held `PROBE`, as a share of that. */
interface Effect {
  readonly kind: Kind;
  readonly offsets: Float64Array;
  readonly slopes: Float64Array;
}

/** The digest of some edits, over the rectangle that they cover. It is replaced and never changed, as marks share it. */
export interface Digest extends Rect {
  readonly effects: readonly Effect[];
}

/** In grains: large beside rounding, and small beside the limit on heights. */
const PROBE = 2 ** 24;
/** Smoothing a cell more often than this changes little. */
const MOST_SMOOTHINGS = 32;
/** No figure of a sound digest comes near 2 to this power. */
const LARGEST_POWER = 60;

/** The rule for a digest from a save. */
export const digestRule = (model: Model): Check => (name, value) => {
  const side = wholeBetween(1, LARGEST_CHUNK);
  const plane: Check = (name, values) => {
    checkArray(name, values, [Float64Array, (value as Rect).columns * (value as Rect).rows]);
    checkRange(name, values as Float64Array, [-(2 ** LARGEST_POWER), 2 ** LARGEST_POWER]);
  };
  const effects = arrayOf(objectWith({ kind: oneOf([...KINDS, ...masksOf(model)]), offsets: plane, slopes: plane }));
  objectWith({ x: seed, y: seed, columns: side, rows: side, effects })(name, value);
};

const cellIn = ({ x, y, columns }: Rect, i: number, j: number): number => (j - y) * columns + i - x;
const isGround = (kind: Kind): boolean => kind === "bed" || MATERIALS.includes(kind as Material);

function blank(kind: Kind, { columns, rows }: Rect): Effect {
  return { kind, offsets: new Float64Array(columns * rows), slopes: new Float64Array(columns * rows).fill(1) };
}

function eachCell(cells: Rect, rect: Rect, each: (i: number, j: number, cell: number) => void): Work {
  return eachRow(cells, (row) => {
    for (let i = cells.x; i < cells.x + cells.columns; i++) each(i, cells.y + row, cellIn(rect, i, cells.y + row));
  }, SLICE_CELLS);
}

/** Smooths what has been added to the ground, and counts the smoothing that the ground itself is due. */
function* addSmoothing({ rect: cells, valueAt }: Stroke, { effects, ...rect }: Digest, smoothing: Effect): Work {
  for (const { offsets } of effects.filter(({ kind }) => isGround(kind))) {
    const before = offsets.slice();
    const heightAt: HeightAt = (i, j) => i >= rect.x && i < rect.x + rect.columns ? before[cellIn(rect, i, j)] : NaN;
    yield* eachCell(cells, rect, (i, j, cell) => {
      offsets[cell] = valueAt(i, j, before[cell], heightAt);
    });
  }
  yield* eachCell(cells, rect, (i, j, cell) => {
    smoothing.offsets[cell] += valueAt(i, j, 0, () => PROBE) / PROBE;
  });
}

/**
 * Taking water stops at dry ground. So for water, the offset is what a dry cell is left with, and the slope is 1 less the most
 * that is taken from one that is not.
 */
function addWater({ rect: cells, valueAt }: Stroke, rect: Rect, { offsets, slopes }: Effect): Work {
  return eachCell(cells, rect, (i, j, cell) => {
    const depth = offsets[cell] + valueAt(i, j, 0, NO_HEIGHTS);
    offsets[cell] = Math.max(0, depth);
    slopes[cell] += Math.min(0, depth);
  });
}

function addStroke({ rect: cells, valueAt }: Stroke, { effects, ...rect }: Digest, own: Effect): Work {
  // Flattening takes away as much of the materials that were dumped before it.
  const dumped = effects.filter(({ kind }) => own.kind === "bed" && kind !== "bed" && isGround(kind));
  return eachCell(cells, rect, (i, j, cell) => {
    const slope = (valueAt(i, j, PROBE, NO_HEIGHTS) - valueAt(i, j, 0, NO_HEIGHTS)) / PROBE;
    own.offsets[cell] = valueAt(i, j, own.offsets[cell], NO_HEIGHTS);
    own.slopes[cell] *= slope;
    for (const { offsets } of dumped) offsets[cell] *= slope;
  });
}

const kindOf = ({ looksAround, material, target }: Stroke): Kind => looksAround ? "smooth" : material ?? target;

/** The digest of some strokes within one chunk, which follow those of an earlier digest if there is one. */
export function* digestOf(strokes: readonly Stroke[], earlier?: Digest): Work<Digest> {
  const { x, y, columns, rows } = strokes.map(({ rect }) => rect).reduce(union, earlier ?? strokes[0].rect);
  const rect = { x, y, columns, rows };
  const used = [...strokes.map(kindOf), ...earlier?.effects.map(({ kind }) => kind) ?? []];
  const kinds = [...new Set([...KINDS, ...used.sort()])].filter((kind) => used.includes(kind));
  const digest = { ...rect, effects: kinds.map((kind) => blank(kind, rect)) };
  const effectOf = (wanted: Kind): Effect => digest.effects.find(({ kind }) => kind === wanted)!;
  for (const { kind, offsets, slopes } of earlier?.effects ?? []) {
    copyCells([offsets, earlier!], [effectOf(kind).offsets, rect]);
    copyCells([slopes, earlier!], [effectOf(kind).slopes, rect]);
  }
  for (const stroke of strokes) {
    const kind = kindOf(stroke);
    yield* (kind === "smooth" ? addSmoothing : kind === "water" ? addWater : addStroke)(stroke, digest, effectOf(kind));
  }
  return digest;
}

/** The strokes that have one effect. */
function strokesFor(rect: Rect, { kind, offsets, slopes }: Effect, { layers }: Model): Stroke[] {
  const offsetAt = (i: number, j: number): number => offsets[cellIn(rect, i, j)];
  const slopeAt = (i: number, j: number): number => slopes[cellIn(rect, i, j)];
  const valueAt: Stroke["valueAt"] = (i, j, old) => old * slopeAt(i, j) + offsetAt(i, j);
  if (kind === "water") {
    return [{ rect, target: kind, valueAt: (i, j) => slopeAt(i, j) - 1 }, { rect, target: kind, valueAt: offsetAt }];
  }
  if (kind === "smooth") {
    const passes = clamp(Math.ceil(offsets.reduce((a, b) => Math.max(a, b))), 0, MOST_SMOOTHINGS);
    return Array.from({ length: passes }, (_, pass) => ({
      rect,
      target: "bed",
      looksAround: true,
      valueAt: (i, j, old, heightAt) =>
        Math.round(mix(old, meanAround(i, j, heightAt), clamp(offsetAt(i, j) - pass, 0, 1))),
    }));
  }
  if (!isGround(kind)) {
    return [{
      rect,
      target: kind,
      valueAt: (...cell) => clamp(valueAt(...cell), ...layers[kind].stored),
    }];
  }
  return [{
    rect,
    target: "bed",
    material: MATERIALS.find((name) => name === kind),
    isSandy: kind === "sand",
    valueAt: (...cell) => clamp(Math.round(valueAt(...cell)), -HEIGHT_LIMIT, HEIGHT_LIMIT),
  }];
}

/** The strokes that do what a digest's edits would have. */
export const strokesOf = ({ effects, ...rect }: Digest, model: Model): Stroke[] =>
  effects.flatMap((one) => strokesFor(rect, one, model));
