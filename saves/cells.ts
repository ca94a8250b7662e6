/** Every layer of a rectangle of cells, into a save and out of it. */
import { anObject, oneOf } from "../base/checks.ts";
import type { Work } from "../base/work.ts";
import { VOID } from "../grid/fixed_point.ts";
import type { Rect } from "../grid/rect.ts";
import type { Numeric } from "../kernels/expression.ts";
import type { Model } from "../processes/model.ts";
import { bed, EXTRA } from "../processes/state.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { LAYERS } from "../simulation/storage/layers.ts";
import type { Ground } from "../simulation/storage/terrain.ts";
import { emptyValue, indexOf, partsOf, wordsOf } from "../simulation/storage/tiles.ts";
import { PACKED, type Packed, type SaveReader, type SaveWriter } from "./container.ts";

/** A rectangle of cells in a save. */
export interface SavedCells extends Rect {
  readonly bed: Packed;
  readonly layers: Partial<Record<string, Packed>>;
}

/** Arrays that one chunk after another can use, by field, as fresh memory is slow to touch. */
export type Spare = Map<Numeric, ArrayBuffer>;

function borrow(spare: Spare, field: Numeric, cells: number): Int32Array | Float32Array {
  if ((spare.get(field)?.byteLength ?? 0) < 4 * cells) spare.set(field, new ArrayBuffer(4 * cells));
  return new (field.type === "int" ? Int32Array : Float32Array)(spare.get(field)!, 0, cells);
}

/** Packs every layer in use, between ticks. Tiles must hold all of the cells that have ground. */
export function* saveCells(
  sim: Simulation,
  { x, y, columns, rows }: Rect,
  { writer, spare }: { writer: SaveWriter; spare: Spare },
): Work<SavedCells> {
  const parts = partsOf(sim, { x, y, columns, rows });
  function* save(field: Numeric): Work<Packed> {
    const plane = borrow(spare, field, columns * rows).fill(emptyValue(field));
    for (const part of parts) {
      const words = wordsOf(sim, field);
      for (let row = 0, at = indexOf(sim, part, field); row < part.rows; row++, at += sim.layout.stride) {
        plane.set(words.subarray(at, at + part.columns), (part.y + row - y) * columns + part.x - x);
      }
      yield;
    }
    if (field === EXTRA.baseline) {
      const heights = borrow(spare, bed, plane.length);
      for (let i = 0; i < plane.length; i++) plane[i] = heights[i] === VOID ? 0 : heights[i] - plane[i];
    }
    const packed = writer.add(plane);
    yield;
    return packed;
  }
  const saved: SavedCells = { x, y, columns, rows, bed: yield* save(bed), layers: {} };
  for (const [name, { field }] of Object.entries(sim.model.layers)) {
    if (sim.fields.includes(field)) saved.layers[name] = yield* save(field);
  }
  return saved;
}

/** The layers that a save of format 1 may lack. They are zero there. */
export const NOT_IN_FORMAT_1: readonly string[] = ["deposits", "wear", "saddle"];

/** Throws unless some saved cells have every layer that they must, and no unknown one. */
export function checkCells({ layers }: SavedCells, { version }: SaveReader, model: Model): void {
  anObject("layers", layers);
  for (const name in layers) oneOf(Object.keys(model.layers))("a layer's name", name);
  for (const name in LAYERS) {
    const mayLack = name in EXTRA || version === 1 && NOT_IN_FORMAT_1.includes(name);
    if (!mayLack) PACKED(name, layers[name]);
  }
}

/** Unpacks saved cells into some spare arrays. */
export function* unpackCells(
  reader: SaveReader,
  saved: SavedCells,
  { layers: known, spare }: Pick<Model, "layers"> & { spare: Spare },
): Work<Ground> {
  const { x, y, columns, rows } = saved;
  const layers: Ground["layers"] = {};
  for (const [name, packed] of Object.entries(saved.layers) as [string, Packed][]) {
    layers[name] = reader.plane(name, packed, borrow(spare, known[name].field, columns * rows));
    yield;
  }
  const grains = reader.plane("bed", saved.bed, borrow(spare, bed, columns * rows) as Int32Array);
  return { x, y, columns, rows, layers, grains };
}
