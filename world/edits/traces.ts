/** What an edit did to one chunk. */
import { type Check, checkArray, objectWith, oneOf, seed, wholeBetween } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { NOWHERE, type Rect, union } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import { CORE_MODEL } from "../../processes/model.ts";
import { bed } from "../../processes/state.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { driftAt, eachGroundCell, indexIn } from "../../simulation/storage/cells.ts";
import { partsOf, wordsOf } from "../../simulation/storage/tiles.ts";
import { LARGEST_CHUNK } from "../options/rules.ts";
import type { Stroke } from "./stroke.ts";

type Values = Int32Array | Float64Array;

/** How much an edit added to some layers, over a rectangle. Layers that it left alone are left out. */
export interface Trace extends Rect {
  readonly added: Readonly<Record<string, Values>>;
  /** If it moved ground: how far erosion had moved each cell by then, or NaN where that is not known. */
  readonly drift?: Values;
}

const arrayFor = (name: string): typeof Int32Array | typeof Float64Array =>
  name === "bed" || CORE_MODEL.layers[name]?.field.type === "int" ? Int32Array : Float64Array;

/** The rule for a trace from a save. */
export const traceRule = ({ model }: Simulation): Check => (name, value) => {
  const side = wholeBetween(1, LARGEST_CHUNK);
  objectWith({ x: seed, y: seed, columns: side, rows: side, added: objectWith({}) })(name, value);
  const { columns, rows, added, drift } = value as Trace;
  if (drift !== undefined) checkArray(`${name}.drift`, drift, [Int32Array, columns * rows]);
  for (const [layer, values] of Object.entries(added)) {
    oneOf(["bed", ...Object.keys(model.layers)])(`a layer of ${name}`, layer);
    checkArray(`${name}.added.${layer}`, values, [arrayFor(layer), columns * rows]);
    if (!values.every(Number.isFinite)) throw new RangeError(`${name}.added.${layer} must be finite`);
  }
};

const namesIn = (traces: readonly Trace[]): string[] =>
  [...new Set(traces.flatMap(({ added }) => Object.keys(added)))].sort();

/** The bytes that an edit's traces count as: those that they would hold as one, so that the size of a chunk does not show. */
export function bytesOf(traces: readonly Trace[]): number {
  const layers = namesIn(traces).reduce((sum, name) => sum + arrayFor(name).BYTES_PER_ELEMENT, 0);
  const inCell = ({ drift }: Trace): number => layers + (drift?.BYTES_PER_ELEMENT ?? 0);
  return traces.reduce((sum, trace) => sum + trace.columns * trace.rows * inCell(trace), 0);
}

/** Calls `each` with the index in `bed` and the index in a rectangle of every ground cell of that. */
export function* eachCellOf(sim: Simulation, rect: Rect, each: (at: number, cell: number) => void): Work {
  for (const part of partsOf(sim, rect)) {
    yield* eachGroundCell(sim, part, (i, j, at) => each(at, (j - rect.y) * rect.columns + i - rect.x));
  }
}

function namesFor({ target, isSandy }: Stroke): string[] {
  if (target !== "bed") return [target];
  return isSandy ? ["bed", "deposits", "wear", "sand"] : ["bed", "deposits", "wear"];
}

/** Takes each of some values from what a layer holds now. */
function takeFromLayer(sim: Simulation, rect: Rect, [name, values]: readonly [string, Values]): Work {
  const field = name === "bed" ? bed : sim.model.layers[name].field;
  return eachCellOf(sim, rect, (at, cell) => {
    values[cell] = wordsOf(sim, field)[indexIn(sim, at, field)] - values[cell];
  });
}

/** Notes some cells before a stroke. The work that it returns, done after the stroke, gives the trace. */
export function* beginTrace(sim: Simulation, rect: Rect, stroke: Stroke): Work<Work<Trace>> {
  const { x, y, columns, rows } = rect;
  const layers = namesFor(stroke).map((name) => [name, new (arrayFor(name))(columns * rows)] as const);
  for (const layer of layers) yield* takeFromLayer(sim, rect, layer);
  function* finish(): Work<Trace> {
    for (const layer of layers) yield* takeFromLayer(sim, rect, layer);
    const added = Object.fromEntries(layers.filter(([, values]) => values.some(Boolean)));
    if (stroke.target !== "bed") return { x, y, columns, rows, added };
    const drift = new Int32Array(columns * rows);
    yield* eachCellOf(sim, rect, (at, cell) => {
      drift[cell] = driftAt(sim, at);
    });
    return { x, y, columns, rows, added, drift };
  }
  return finish();
}

/** Some traces of one edit, as one. */
export function* joined(traces: readonly Trace[]): Work<Trace> {
  const rect = traces.reduce(union, NOWHERE);
  const cells = rect.columns * rect.rows;
  const names = namesIn(traces);
  const added = Object.fromEntries(names.map((name) => [name, new Float64Array(cells)]));
  const drift = new Float64Array(cells).fill(NaN);
  for (const trace of traces) {
    yield* eachRow(trace, (row) => {
      const from = row * trace.columns;
      const to = (trace.y + row - rect.y) * rect.columns + trace.x - rect.x;
      if (trace.drift) drift.set(trace.drift.subarray(from, from + trace.columns), to);
      for (const [name, values] of Object.entries(trace.added)) {
        for (let i = 0; i < trace.columns; i++) added[name][to + i] += values[from + i];
      }
    });
  }
  return { x: rect.x, y: rect.y, columns: rect.columns, rows: rect.rows, added, drift };
}
