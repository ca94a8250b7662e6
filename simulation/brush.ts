/** Edits as plain data, and what each does to a cell. The simulation and the preview both go through this. */
import {
  anObject,
  between,
  type Check,
  checkOptions,
  count,
  finite,
  later,
  notNegative,
  oneOf,
  point,
  type Rules,
  size,
} from "../base/checks.ts";
import { HEIGHT_LIMIT, heightLimit, toGrains } from "../grid/fixed_point.ts";
import type { Point } from "../grid/grid.ts";
import { clamp, ease, hypot, mix } from "../grid/math.ts";
import { CELL_LIMIT, type Rect } from "../grid/rect.ts";
import { LAYERS } from "./layers.ts";

interface Timed {
  /** Takes effect when exactly this many ticks are done. By default, at the next boundary between ticks. */
  atTick?: number;
}

/** A round brush, in world units. */
export interface Brush extends Point, Timed {
  radius: number;
  /** The end of a stroke that starts at (x, y). */
  to?: Point;
  /** The outer share of the radius over which it fades, 0 to 1. Default 1 for raise, lower, smooth and water, or else 0.3. */
  feather?: number;
}

/** Heights and depths are in height units. */
export type Edit =
  | Brush & { kind: "raise" | "lower"; amount: number }
  | Brush & { kind: "flatten"; height: number; strength?: number }
  | Brush & { kind: "smooth"; strength?: number }
  | Brush & { kind: "water"; amount: number }
  | Brush & { kind: "hardness" | "protection" | "rain"; value: number }
  | Point & Timed & { kind: "set"; columns: number; rows: number; heights: ArrayLike<number> };

/** How a world's cells lie. */
export interface Lattice {
  readonly origin: Point;
  readonly cellSize: number;
  /** The height of a grain. */
  readonly grain: number;
}

/** An edit in cells and grains. */
export interface Stroke {
  readonly rect: Rect;
  readonly target: "bed" | "water" | "hardness" | "protection" | "rain";
  /** Whether `valueAt` looks at the heights around a cell. */
  readonly looksAround: boolean;
  /** A cell's new value. `heightAt` gives the heights from before the edit, or NaN. */
  readonly valueAt: (i: number, j: number, old: number, heightAt: (i: number, j: number) => number) => number;
}

const BRUSH = { radius: notNegative, to: point, feather: between(0, 1) };
const OWN_RULES: Record<Edit["kind"], Record<string, Check>> = {
  raise: { ...BRUSH, amount: finite },
  lower: { ...BRUSH, amount: finite },
  flatten: { ...BRUSH, height: finite, strength: between(0, 1) },
  smooth: { ...BRUSH, strength: between(0, 1) },
  water: { ...BRUSH, amount: finite },
  hardness: { ...BRUSH, value: between(0, LAYERS.hardness.max!) },
  protection: { ...BRUSH, value: between(0, LAYERS.protection.max!) },
  rain: { ...BRUSH, value: between(0, LAYERS.rain.max!) },
  set: { columns: size, rows: size, heights: anObject },
};
const OPTIONAL = ["to", "feather", "strength", "atTick"];
const MOST_CELLS = 2 ** 24;

/** A checked copy that survives JSON. */
export function checkEdit(edit: Edit, { grain }: Lattice): Edit {
  anObject("edit", edit);
  oneOf(Object.keys(OWN_RULES))("kind", edit.kind);
  const rules: Record<string, Check> = { kind: later, x: finite, y: finite, ...OWN_RULES[edit.kind], atTick: count };
  const copy = checkOptions(edit, rules as Rules<Edit>), values = copy as unknown as Record<string, unknown>;
  for (const name in rules) if (!OPTIONAL.includes(name)) rules[name](name, values[name]);
  const withinLimit = (name: string, height: unknown): void => {
    finite(name, height);
    if (Math.abs(height as number) > HEIGHT_LIMIT * grain) {
      throw new RangeError(`${name} is ${height}, past ${heightLimit(grain)}`);
    }
  };
  for (const name of ["amount", "height"]) if (name in values) withinLimit(name, values[name]);
  if (copy.kind !== "set") return copy.to ? { ...copy, to: { x: copy.to.x, y: copy.to.y } } : copy;
  if (copy.heights.length !== copy.columns * copy.rows) {
    throw new RangeError(
      `heights must have ${copy.columns * copy.rows} values, one a cell, but its length is ${copy.heights.length}`,
    );
  }
  const heights = Array.from(copy.heights);
  heights.forEach((height, i) =>
    Math.abs(height) <= HEIGHT_LIMIT * grain && typeof height === "number" || withinLimit(`heights[${i}]`, height)
  );
  return { ...copy, heights };
}

export const inCells = ({ x, y }: Point, { origin, cellSize }: Omit<Lattice, "grain">): Point => ({
  x: clamp((x - origin.x) / cellSize, -2 * CELL_LIMIT, 2 * CELL_LIMIT),
  y: clamp((y - origin.y) / cellSize, -2 * CELL_LIMIT, 2 * CELL_LIMIT),
});

/** The cells that a brush covers, and how strongly, from 0 to 1. */
function footprint(
  brush: Brush,
  lattice: Lattice,
  feather: number,
): { rect: Rect; weightAt: (i: number, j: number) => number } {
  const from = inCells(brush, lattice),
    to = inCells(brush.to ?? brush, lattice),
    radius = brush.radius / lattice.cellSize;
  const x = Math.ceil(Math.min(from.x, to.x) - radius), y = Math.ceil(Math.min(from.y, to.y) - radius);
  const rect = {
    x,
    y,
    columns: Math.floor(Math.max(from.x, to.x) + radius) + 1 - x,
    rows: Math.floor(Math.max(from.y, to.y) + radius) + 1 - y,
  };
  if (rect.columns * rect.rows > MOST_CELLS) {
    throw new RangeError(
      `the edit's radius and length span ${rect.columns} by ${rect.rows} cells, past the limit of ${MOST_CELLS}`,
    );
  }
  const dx = to.x - from.x, dy = to.y - from.y, squared = dx * dx + dy * dy;
  const weightAt = (i: number, j: number): number => {
    const along = squared && clamp(((i - from.x) * dx + (j - from.y) * dy) / squared, 0, 1);
    const inside = radius - hypot(i - from.x - along * dx, j - from.y - along * dy);
    return inside > 0 ? ease(inside / (feather * radius)) : 0;
  };
  return { rect, weightAt };
}

/** The mean of the ground around a cell. Opposite neighbours count together or not at all, so a slope stays as it is. */
function meanAround(i: number, j: number, heightAt: (i: number, j: number) => number): number {
  const here = heightAt(i, j),
    pair = (dx: number, dy: number): number => heightAt(i + dx, j + dy) + heightAt(i - dx, j - dy) - 2 * here || 0;
  return here + (pair(1, 0) + pair(0, 1)) / 8 + (pair(1, 1) + pair(1, -1)) / 16;
}

export function strokeOf(edit: Edit, lattice: Lattice): Stroke {
  const { grain } = lattice, { kind } = edit;
  if (kind === "set") {
    const first = inCells(edit, lattice),
      rect = { x: Math.round(first.x), y: Math.round(first.y), columns: edit.columns, rows: edit.rows };
    return {
      rect,
      target: "bed",
      looksAround: false,
      valueAt: (i, j) => toGrains(edit.heights[(j - rect.y) * rect.columns + i - rect.x], grain),
    };
  }
  const { rect, weightAt } = footprint(
    edit,
    lattice,
    edit.feather ?? ("amount" in edit || kind === "smooth" ? 1 : 0.3),
  );
  const full = (i: number, j: number, old: number, heightAt: (i: number, j: number) => number): number => {
    if ("amount" in edit) return old + (kind === "lower" ? -edit.amount : edit.amount) / grain;
    if ("value" in edit) return edit.value - (LAYERS[edit.kind].usual ?? 0);
    return mix(old, "height" in edit ? edit.height / grain : meanAround(i, j, heightAt), edit.strength ?? 1);
  };
  const target = kind === "water" || kind === "hardness" || kind === "protection" || kind === "rain" ? kind : "bed";
  const valueAt: Stroke["valueAt"] = (i, j, old, heightAt) => {
    const weight = weightAt(i, j),
      value = weight === 0
        ? old
        : weight === 1
        ? full(i, j, old, heightAt)
        : mix(old, full(i, j, old, heightAt), weight);
    return target === "bed" ? clamp(Math.round(value), -HEIGHT_LIMIT, HEIGHT_LIMIT) : value;
  };
  return { rect, target, looksAround: kind === "smooth", valueAt };
}
