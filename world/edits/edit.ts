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
import { LAYERS, type MaskName, MASKS } from "../../simulation/storage/layers.ts";
import type { Timing } from "../changes.ts";
import type { Lattice } from "../placement.ts";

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
export type MadeEdit = Edit & { atTick: number; id: number };

/** A change to the ground, the water or a mask. Heights and depths are in height units, and volumes in those times square world units. */
export type Edit =
  | Brush & { kind: "raise" | "lower"; amount: number; material?: Material }
  | Brush & { kind: "dump"; volume: number; material: Material }
  | Brush & { kind: "flatten"; height: number; strength?: number }
  | Brush & { kind: "smooth"; strength?: number }
  | Brush & { kind: "water"; amount: number }
  | Brush & { kind: MaskName; value: number }
  | Point & Timing & { kind: "set"; columns: number; rows: number; heights: ArrayLike<number> };

type OwnRules = Record<string, Check>;

/** The most cells that one edit may span. */
const MOST_CELLS = 2 ** 24;

const SHARE = optional(between(0, 1));
const BRUSH = { radius: notNegative, to: optional(point), feather: SHARE };
const MASK_RULES = MASKS.map((name) => [name, { ...BRUSH, value: between(0, LAYERS[name].max) }]);

const OWN_RULES: Record<Edit["kind"], OwnRules> = {
  raise: { ...BRUSH, amount: finite, material: optional(oneOf(MATERIALS)) },
  lower: { ...BRUSH, amount: finite, material: optional(oneOf(MATERIALS)) },
  dump: { ...BRUSH, volume: notNegative, material: oneOf(MATERIALS) },
  flatten: { ...BRUSH, height: finite, strength: SHARE },
  smooth: { ...BRUSH, strength: SHARE },
  water: { ...BRUSH, amount: finite },
  ...Object.fromEntries(MASK_RULES) as Record<MaskName, OwnRules>,
  set: { columns: size, rows: size, heights: anObject },
};

const KIND = oneOf(Object.keys(OWN_RULES));

function checkHeight(name: string, height: number, grain: number): void {
  finite(name, height);
  if (Math.abs(height) > HEIGHT_LIMIT * grain) throw new RangeError(`${name} is ${height}, past ${heightLimit(grain)}`);
}

function checkSpan(columns: number, rows: number): void {
  if (columns * rows <= MOST_CELLS) return;
  throw new RangeError(`the edit spans ${columns} by ${rows} cells, past the limit of ${MOST_CELLS}`);
}

function checkHeights({ columns, rows, heights }: Edit & { kind: "set" }, grain: number): void {
  checkSpan(columns, rows);
  if (heights.length !== columns * rows) {
    throw new RangeError(`heights must have ${columns * rows} values, one a cell, but its length is ${heights.length}`);
  }
  for (let i = 0; i < heights.length; i++) {
    const sound = typeof heights[i] === "number" && Math.abs(heights[i]) <= HEIGHT_LIMIT * grain;
    if (!sound) checkHeight(`heights[${i}]`, heights[i], grain);
  }
}

/** Throws unless an edit is sound, and within the limits of a lattice. */
export function checkEdit(edit: Edit, { grain, cellSize }: Lattice): void {
  anObject("edit", edit);
  KIND("kind", edit.kind);
  const rules = {
    kind: later,
    x: finite,
    y: finite,
    ...OWN_RULES[edit.kind],
    atTick: optional(count),
    id: optional(count),
  };
  checkFields(edit, rules as unknown as Rules<Edit>);
  if (edit.kind === "set") return checkHeights(edit, grain);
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
  if (copy.kind === "set") return { ...copy, heights: Array.from(copy.heights) };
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
