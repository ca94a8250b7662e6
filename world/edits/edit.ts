/** Edits as plain data, and what each kind accepts. */
import {
  anObject,
  between,
  type Check,
  checkFields,
  count,
  finite,
  later,
  notNegative,
  oneOf,
  optional,
  point,
  type Rules,
  size,
} from "../../base/checks.ts";
import { HEIGHT_LIMIT, heightLimit } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { stir } from "../../grid/noise.ts";
import type { Model } from "../../processes/model.ts";
import type { MaskLayer } from "../../processes/process.ts";
import { type MaskName, masksOf } from "../../simulation/storage/layers.ts";
import type { Timing } from "../changes.ts";
import type { Live } from "../live.ts";
import { type Lattice, latticeOf } from "../placement.ts";

/** A round brush, in world units. */
export interface Brush extends Point, Timing {
  /** How far it reaches from (x, y). */
  radius: number;
  /** The end of a stroke that starts at (x, y). */
  to?: Point;
  /** The outer share of the radius over which it fades, 0 to 1. Default 1 for raise, lower, smooth and water, or else 0.3. */
  feather?: number;
}

/** The kinds of ground, from the top down. */
export const MATERIALS = ["sand", "soil", "rock"] as const;
/** One of those. All loose ground counts as sand. */
export type Material = typeof MATERIALS[number];

/** An edit that a world has accepted, as plain data to send, replay or undo. Its `id` is the same on every machine. */
export type MadeEdit<Layer extends string = never> = Edit<Layer> & { atTick: number; id: number };

/**
 * A change to the ground, the water, a mask or a `Layer` of some process. Heights and depths are in height units, and volumes in
 * those times square world units.
 */
export type Edit<Layer extends string = never> =
  | Brush & { kind: "raise" | "lower"; amount: number; material?: Material }
  | Brush & { kind: "dump"; volume: number; material: Material }
  | Brush & { kind: "flatten"; height: number; strength?: number }
  | Brush & { kind: "smooth"; strength?: number }
  | Brush & { kind: "water"; amount: number }
  | Brush & { kind: MaskName | Layer; value: number }
  | Patch & { heights: ArrayLike<number> }
  | Patch & { layer: MaskName | Layer; values: ArrayLike<number> };

/** A rectangle whose cells are each to be given a value. */
export interface Patch extends Point, Timing {
  /** It has no brush, and no soft edge. */
  kind: "set";
  /** Cells in a row, from the one nearest (x, y). */
  columns: number;
  /** There must be `columns * rows` values, row by row. */
  rows: number;
}

/** The values that such an edit gives. */
export const valuesOf = (edit: Edit & { kind: "set" }): ArrayLike<number> =>
  "layer" in edit ? edit.values : edit.heights;

/** A lattice, and the layers that lie on it. */
export type Canvas = Lattice & Pick<Model, "layers">;

/** A world's. */
export const canvasOf = (live: Live): Canvas => ({ ...latticeOf(live), layers: live.sim.model.layers });

type OwnRules = Record<string, Check>;

/** The most cells that one edit may span. */
const MOST_CELLS = 2 ** 24;

const SHARE = optional(between(0, 1));
const BRUSH = { radius: notNegative, to: optional(point), feather: SHARE };

const OWN_RULES: Record<string, OwnRules> = {
  raise: { ...BRUSH, amount: finite, material: optional(oneOf(MATERIALS)) },
  lower: { ...BRUSH, amount: finite, material: optional(oneOf(MATERIALS)) },
  dump: { ...BRUSH, volume: notNegative, material: oneOf(MATERIALS) },
  flatten: { ...BRUSH, height: finite, strength: SHARE },
  smooth: { ...BRUSH, strength: SHARE },
  water: { ...BRUSH, amount: finite },
  set: { columns: size, rows: size, heights: anObject },
};

function rulesFor(edit: Edit, canvas: Canvas): OwnRules {
  const masks = masksOf(canvas);
  oneOf([...Object.keys(OWN_RULES), ...masks])("kind", edit.kind);
  if (edit.kind === "set" && "layer" in edit) {
    return { columns: size, rows: size, layer: oneOf(masks), values: anObject };
  }
  if (edit.kind in OWN_RULES) return OWN_RULES[edit.kind];
  const { min, max } = canvas.layers[edit.kind] as MaskLayer;
  return { ...BRUSH, value: between(min, max) };
}

function checkHeight(name: string, height: number, grain: number): void {
  finite(name, height);
  if (Math.abs(height) > HEIGHT_LIMIT * grain) throw new RangeError(`${name} is ${height}, past ${heightLimit(grain)}`);
}

function checkSpan(columns: number, rows: number): void {
  if (columns * rows <= MOST_CELLS) return;
  throw new RangeError(`the edit spans ${columns} by ${rows} cells, past the limit of ${MOST_CELLS}`);
}

function checkValues(edit: Edit & { kind: "set" }, canvas: Canvas): void {
  const { columns, rows } = edit;
  const values = valuesOf(edit);
  const name = "layer" in edit ? "values" : "heights";
  const { min, max } = "layer" in edit
    ? canvas.layers[edit.layer] as MaskLayer
    : { min: -HEIGHT_LIMIT * canvas.grain, max: HEIGHT_LIMIT * canvas.grain };
  checkSpan(columns, rows);
  if (values.length !== columns * rows) {
    throw new RangeError(`${name} must have ${columns * rows} values, one a cell, but its length is ${values.length}`);
  }
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] === "number" && values[i] >= min && values[i] <= max) continue;
    if (name === "heights") checkHeight(`heights[${i}]`, values[i], canvas.grain);
    between(min, max)(`values[${i}]`, values[i]);
  }
}

/** Throws unless an edit is sound, and within the limits of a lattice. */
export function checkEdit(edit: Edit, canvas: Canvas): void {
  const { grain, cellSize } = canvas;
  anObject("edit", edit);
  const rules = {
    kind: later,
    x: finite,
    y: finite,
    ...rulesFor(edit, canvas),
    atTick: optional(count),
    id: optional(count),
  };
  checkFields(edit, rules as unknown as Rules<Edit>);
  if (edit.kind === "set") return checkValues(edit, canvas);
  if (edit.kind === "flatten") checkHeight("height", edit.height, grain);
  if (edit.kind === "raise" || edit.kind === "lower" || edit.kind === "water") {
    checkHeight("amount", edit.amount, grain);
  }
  if (edit.kind === "dump") {
    checkHeight("volume / cellSize²", edit.volume / cellSize / cellSize, grain * MOST_CELLS);
    between(cellSize, Infinity)("the radius of a dump", edit.radius);
  }
  const { radius, to = edit } = edit;
  const span = (axis: "x" | "y"): number => Math.floor((Math.abs(to[axis] - edit[axis]) + 2 * radius) / cellSize) + 1;
  checkSpan(span("x"), span("y"));
}

/** A copy of a sound edit that survives JSON, with no tick and no id. */
export function copyOf({ atTick: _, id: _id, ...edit }: Edit & { id?: number }): Edit {
  const copy = Object.fromEntries(Object.entries(edit).filter(([, value]) => value !== undefined)) as Edit;
  if (copy.kind === "set") return { ...copy, ["layer" in copy ? "values" : "heights"]: Array.from(valuesOf(copy)) };
  return copy.to ? { ...copy, to: { x: copy.to.x, y: copy.to.y } } : copy;
}

/** The id of the first edit like this one at some tick. It does not depend on the order of the calls. */
export function idOf(edit: Edit, tick: number): number {
  const text = JSON.stringify([tick, Object.entries(edit).sort(([a], [b]) => a < b ? -1 : 1)]);
  let [high, low] = [1, 2];
  for (let i = 0; i < text.length; i++) {
    high = stir(high, text.charCodeAt(i));
    low = stir(low, high);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
