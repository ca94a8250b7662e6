/** What an edit does to a cell. The simulation and the preview both go through this. */
import { GRAINS_PER_CELL, HEIGHT_LIMIT, toGrains } from "../../grid/fixed_point.ts";
import { clamp, ease, hypot, mix } from "../../grid/math.ts";
import { grown, positionsIn, type Rect } from "../../grid/rect.ts";
import type { MaskLayer } from "../../processes/process.ts";
import { inCells, type Lattice } from "../placement.ts";
import { type Brush, type Canvas, type Edit, type Material, valuesOf } from "./edit.ts";

/** The height of a cell in grains from before the edit, or NaN where there is no ground. */
export type HeightAt = (i: number, j: number) => number;

/** An edit in cells and grains. */
export interface Stroke {
  readonly rect: Rect;
  /** The bed, the water or a layer that can be painted, by name. */
  readonly target: string;
  /** Whether loose ground is to be dumped sand, all over its rectangle. */
  readonly isSandy?: boolean;
  /** What it dumps, or the hardest that it digs. */
  readonly material?: Material;
  /** Whether `valueAt` looks at the heights around a cell. */
  readonly looksAround?: boolean;
  /** A cell's new value, as its field holds it. For water it is what to add. */
  readonly valueAt: (i: number, j: number, old: number, heightAt: HeightAt) => number;
}

/** The default `feather` of a brush that adds to what is there, and of one that replaces it. */
const SOFT = 1;
const FIRM = 0.3;

/** The cells that a brush covers, and how strongly, from 0 to 1. */
function footprintOf(brush: Brush, lattice: Lattice, feather: number): { rect: Rect; weightAt: HeightAt } {
  const from = inCells(brush, lattice);
  const to = inCells(brush.to ?? brush, lattice);
  const radius = brush.radius / lattice.cellSize;
  const x = Math.ceil(Math.min(from.x, to.x) - radius);
  const y = Math.ceil(Math.min(from.y, to.y) - radius);
  const columns = Math.floor(Math.max(from.x, to.x) + radius) + 1 - x;
  const rows = Math.floor(Math.max(from.y, to.y) + radius) + 1 - y;
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const squared = dx * dx + dy * dy;
  const weightAt = (i: number, j: number): number => {
    const along = squared > 0 ? clamp(((i - from.x) * dx + (j - from.y) * dy) / squared, 0, 1) : 0;
    const inside = radius - hypot(i - from.x - along * dx, j - from.y - along * dy);
    return inside > 0 ? ease(inside / (feather * radius)) : 0;
  };
  return { rect: { x, y, columns, rows }, weightAt };
}

/** The mean of the ground around a cell. Opposite neighbours count together or not at all, so a slope stays as it is. */
export function meanAround(i: number, j: number, heightAt: HeightAt): number {
  const here = heightAt(i, j);
  const pair = (dx: number, dy: number): number => heightAt(i + dx, j + dy) + heightAt(i - dx, j - dy) - 2 * here || 0;
  return here + (pair(1, 0) + pair(0, 1)) / 8 + (pair(1, 1) + pair(1, -1)) / 16;
}

/** What a brush does where it is at full strength, and how it fades unless the edit says. */
type Effect = Omit<Stroke, "rect"> & { readonly feather: number };

function effectOf(edit: Exclude<Edit, { kind: "set" | "dump" }>, { grain, layers }: Canvas): Effect {
  switch (edit.kind) {
    case "raise":
    case "lower":
    case "water": {
      const added = (edit.kind === "lower" ? -edit.amount : edit.amount) / grain;
      return { target: edit.kind === "water" ? "water" : "bed", feather: SOFT, valueAt: (_i, _j, old) => old + added };
    }
    case "flatten": {
      const { height, strength = 1 } = edit;
      return { target: "bed", feather: FIRM, valueAt: (_i, _j, old) => mix(old, height / grain, strength) };
    }
    case "smooth": {
      const { strength = 1 } = edit;
      const valueAt: Stroke["valueAt"] = (i, j, old, heightAt) => mix(old, meanAround(i, j, heightAt), strength);
      return { target: "bed", feather: SOFT, looksAround: true, valueAt };
    }
    default: {
      const stored = edit.value - (layers[edit.kind] as MaskLayer).usual;
      return { target: edit.kind, feather: FIRM, valueAt: () => stored };
    }
  }
}

function rectangleStroke(edit: Edit & { kind: "set" }, lattice: Canvas): Stroke {
  const first = inCells(edit, lattice);
  const rect = { x: Math.round(first.x), y: Math.round(first.y), columns: edit.columns, rows: edit.rows };
  const given = (i: number, j: number): number => valuesOf(edit)[(j - rect.y) * rect.columns + i - rect.x];
  if (!("layer" in edit)) return { rect, target: "bed", valueAt: (i, j) => toGrains(given(i, j), lattice.grain) };
  const { usual } = lattice.layers[edit.layer] as MaskLayer;
  return { rect, target: edit.layer, valueAt: (i, j) => given(i, j) - usual };
}

/** The raise that adds a dump's volume. */
function raiseOf({ volume, ...brush }: Edit & { kind: "dump" }, lattice: Lattice): Edit {
  const { rect, weightAt } = footprintOf(brush, lattice, brush.feather ?? SOFT);
  let cells = 0;
  for (const [i, j] of positionsIn(rect)) cells += weightAt(i, j);
  return { ...brush, kind: "raise", amount: volume / lattice.cellSize / lattice.cellSize / cells };
}

/** A heap of sand spreads this many cells for each cell of its height, and no more than `MOST_SPREAD`. */
const SPREAD = 1.5;
const MOST_SPREAD = 64;

/** How many cells beyond its brush an edit's sand may slide. */
function spreadOf(edit: Edit, grain: number): number {
  if (edit.kind !== "raise" || edit.material !== "sand") return 0;
  return clamp(Math.ceil(SPREAD * edit.amount / grain / GRAINS_PER_CELL), 1, MOST_SPREAD);
}

/** A sound edit, on a lattice. */
export function strokeOf(edit: Edit, lattice: Canvas): Stroke {
  if (edit.kind === "set") return rectangleStroke(edit, lattice);
  if (edit.kind === "dump") return strokeOf(raiseOf(edit, lattice), lattice);
  const { target, looksAround, feather, valueAt: fullValueAt } = effectOf(edit, lattice);
  const { rect, weightAt } = footprintOf(edit, lattice, edit.feather ?? feather);
  const valueAt: Stroke["valueAt"] = (i, j, old, heightAt) => {
    const weight = weightAt(i, j);
    if (weight === 0) return old;
    const full = fullValueAt(i, j, old, heightAt);
    const value = weight === 1 ? full : mix(old, full, weight);
    return target === "bed" ? clamp(Math.round(value), -HEIGHT_LIMIT, HEIGHT_LIMIT) : value;
  };
  const material = "material" in edit ? edit.material : undefined;
  const spread = spreadOf(edit, lattice.grain);
  return { rect: grown(rect, spread), target, material, isSandy: spread > 0, looksAround, valueAt };
}

/** The heights that a stroke looks at, from an array for a rectangle. */
export const heightsIn = (heights: Float64Array, { x, y, columns }: Rect): HeightAt => (i, j) =>
  heights[(j - y) * columns + i - x];

/** For a stroke that looks at no heights. */
export const NO_HEIGHTS: HeightAt = () => NaN;
