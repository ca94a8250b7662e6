/** Every field of a rectangle of cells, into a save and out of it. */
import type { Rect } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import type { Numeric } from "../kernels/expression.ts";
import { bed } from "../kernels/state.ts";
import { type Ground, STORED, type Stored } from "../simulation/layers.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { emptyValue, indexOf, partsOf } from "../simulation/tiles.ts";
import { type Packed, planeOf, type SaveWriter } from "./container.ts";

export interface SavedCells extends Rect {
  readonly bed: Packed;
  readonly layers: Partial<Record<Stored, Packed>>;
}

/** Arrays that one chunk after another can use, as fresh memory is slow to touch. */
export type Spare = Map<string, ArrayBuffer>;

function borrow(spare: Spare, name: string, { type }: Numeric, cells: number): Int32Array | Float32Array {
  if ((spare.get(name)?.byteLength ?? 0) < 4 * cells) spare.set(name, new ArrayBuffer(4 * cells));
  return new (type === "int" ? Int32Array : Float32Array)(spare.get(name)!, 0, cells);
}

/** Between ticks only. Tiles must hold all of the cells, unless they have no ground. */
export function* saveCells(
  sim: Simulation,
  { x, y, columns, rows }: Rect,
  { writer, spare }: { writer: SaveWriter; spare: Spare },
): Work<SavedCells> {
  const rect = { x, y, columns, rows }, parts = partsOf(sim, rect), planes: Record<string, Packed> = {};
  for (const [name, field] of Object.entries({ bed, ...STORED }).filter(([, field]) => sim.fields.includes(field))) {
    const plane = borrow(spare, "", field, columns * rows).fill(emptyValue(field));
    for (const part of parts) {
      const from = field.type === "int" ? sim.arena.ints : sim.arena.floats;
      for (let row = 0, at = indexOf(sim, part, field); row < part.rows; row++, at += sim.layout.stride) {
        plane.set(from.subarray(at, at + part.columns), (part.y + row - y) * columns + part.x - x);
      }
      yield;
    }
    planes[name] = writer.add(plane);
    yield;
  }
  const { bed: heights, ...layers } = planes;
  return { ...rect, bed: heights, layers };
}

export function* unpackCells(bytes: Uint8Array, saved: SavedCells, spare: Spare): Work<Ground> {
  const { x, y, columns, rows } = saved, layers: Ground["layers"] = {};
  for (const [name, packed] of Object.entries(saved.layers) as [Stored, Packed][]) {
    layers[name] = planeOf(bytes, packed, borrow(spare, name, STORED[name], columns * rows));
    yield;
  }
  return {
    x,
    y,
    columns,
    rows,
    layers,
    grains: planeOf(bytes, saved.bed, borrow(spare, "bed", bed, columns * rows) as Int32Array),
  };
}
