/** Checks a caller's terrain, and turns it into the values that the fields hold. */
import {
  anObject,
  arrayOf,
  arrayTypeOf,
  between,
  checkArray,
  checkRange,
  objectWith,
  oneOf,
  refusal,
  show,
  wholeBetween,
} from "../../base/checks.ts";
import { quantize, VOID } from "../../grid/fixed_point.ts";
import type { Grid } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { CORE_MODEL, type Model } from "../../processes/model.ts";
import type { Layer } from "../../processes/process.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import { type InputName, inputsOf, LAYERS, type Terrain } from "./layers.ts";
import { emptyValue } from "./tiles.ts";

/** A rectangle of cells as the fields hold them. `grains` is the bed. */
export interface Ground extends Rect {
  readonly grains: Int32Array;
  readonly layers: Partial<Record<string, Int32Array | Float32Array>>;
}

/** The properties of a grid that say where it lies. */
const GRID_PLACE: readonly (keyof Grid)[] = ["cellSize", "origin"];
const GRID_CELLS: readonly (keyof Grid)[] = ["columns", "rows", "heights", "absent"];
/** What the library's own results carry beside their layers, so that each can be passed on as it is. */
const RESULT_ONLY = ["flow", "ledger", "verticalScale", "courses", "lakes", "reshape"];

/** Refuses a property that no terrain has, as it is most likely a misspelt layer. `place` names those that place it. */
export function checkProperties(
  terrain: object,
  model: Model = CORE_MODEL,
  place: readonly string[] = GRID_PLACE,
): void {
  const known = [...place, ...GRID_CELLS, ...inputsOf(model), "inlets"];
  for (const [name, value] of Object.entries(terrain)) {
    if (value === undefined || known.includes(name) || RESULT_ONLY.includes(name)) continue;
    throw refusal(`unknown property ${show(name)}; the properties are ${known.join(", ")}`, name);
  }
}

/** Throws unless a terrain's layer has a value in range for every cell. */
export function checkLayer(terrain: Terrain, layer: Layer, grain: number): void {
  const { name } = layer.field;
  const values = terrain[name as InputName]!;
  checkArray(name, values, [layer.kind === "level" ? Uint8Array : Float32Array, terrain.heights.length]);
  if (layer.kind !== "level") {
    checkRange(name, values, layer.kind === "mask" ? [layer.min, layer.max] : [0, DEPTH_LIMIT * grain]);
  }
}

/** The cells that have no ground, if there are any. */
export function absentIn(grains: Int32Array): Uint8Array | undefined {
  if (!grains.includes(VOID)) return undefined;
  const absent = new Uint8Array(grains.length);
  for (let i = 0; i < grains.length; i++) if (grains[i] === VOID) absent[i] = 1;
  return absent;
}

/** Turns a float's bits into an integer that sorts as the float does, with NaN beyond both infinities. */
const sortable = (bits: number, floatMask: number): number => bits ^ (bits >> 31 & floatMask);

/** `checkRange` for a field's values. It goes by their bits, so that one fast loop serves both types. */
function checkStored(name: string, values: Int32Array | Float32Array, range: readonly [number, number]): void {
  const isFloat = arrayTypeOf(values) === "Float32Array";
  const floatMask = isFloat ? 0x7fffffff : 0;
  const [min, max] = isFloat
    ? new Int32Array(Float32Array.from(range).buffer).map((bits) => sortable(bits, floatMask))
    : range;
  const words = new Int32Array(values.buffer, values.byteOffset, values.length);
  let i = 0;
  while (i < words.length && sortable(words[i], floatMask) >= min && sortable(words[i], floatMask) <= max) i++;
  if (i < words.length) checkRange(name, values, range);
}

/** Throws unless some ground, whose shape has been checked, holds only what the fields can. */
export function checkGround({ columns, rows, grains, layers }: Ground, model: Model): void {
  checkArray("bed", grains, [Int32Array, columns * rows]);
  checkStored("bed", grains, [1 - VOID, VOID]);
  anObject("layers", layers);
  const hasHoles = grains.includes(VOID);
  for (const [name, values] of Object.entries(layers) as [string, Int32Array][]) {
    oneOf(Object.keys(model.layers))("a layer's name", name);
    const { field, stored } = model.layers[name];
    checkArray(name, values, [field.type === "int" ? Int32Array : Float32Array, grains.length]);
    checkStored(name, values, stored);
    const stray = hasHoles ? values.findIndex((value, i) => grains[i] === VOID && value !== emptyValue(field)) : -1;
    if (stray >= 0) throw new RangeError(`${name}[${stray}] is ${values[stray]}, but there is no ground there`);
  }
}

/** From a layer's value, at a cell of some height in grains, to its field's. */
function encoderOf(layer: Layer, grain: number): (value: number, height: number) => number {
  // Adding 0 turns -0 into 0, which the hash would tell apart.
  if (layer.kind === "mask") return (value) => value - layer.usual + 0;
  if (layer.kind === "level") return (value, height) => value ? height - VOID : 0;
  const rounding = layer.field.type === "int" ? 0.5 : 0;
  return (value) => value / grain + rounding;
}

function inflowOf({ columns, rows, inlets, absent }: Terrain): Float32Array {
  const cells = between(0, -LAYERS.inflow.stored[0]);
  arrayOf(objectWith({ x: wholeBetween(0, columns - 1), y: wholeBetween(0, rows - 1), cells }))("inlets", inlets);
  const inflow = new Float32Array(columns * rows);
  for (const { x, y, cells } of inlets!) if (!absent?.[y * columns + x]) inflow[y * columns + x] -= cells;
  return inflow;
}

/** Checks and copies the cells of a terrain whose shape has been checked. Its water and sediment come too, so none is lost. */
export function groundOf(terrain: Terrain, grain: number, model: Model = CORE_MODEL): Ground {
  const grains = quantize(terrain, grain);
  const layers: Ground["layers"] = {};
  for (const name of inputsOf(model)) {
    const values = terrain[name as InputName];
    if (values === undefined) continue;
    const layer = model.layers[name];
    checkLayer(terrain, layer, grain);
    const encode = encoderOf(layer, grain);
    const stored = new (layer.field.type === "int" ? Int32Array : Float32Array)(grains.length);
    for (let i = 0; i < grains.length; i++) if (grains[i] !== VOID) stored[i] = encode(values[i], grains[i]);
    layers[name] = stored;
  }
  if (terrain.inlets !== undefined) layers.inflow = inflowOf(terrain);
  return { x: 0, y: 0, columns: terrain.columns, rows: terrain.rows, grains, layers };
}
