/** Reads a simulation in the game's units, between ticks. */
import { complete, type Work } from "../../base/work.ts";
import { fromGrains } from "../../grid/fixed_point.ts";
import type { Grid } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { CONSTANT_BYTES } from "../../kernels/emit/layout.ts";
import { grainOf } from "../../processes/options.ts";
import type { Layer } from "../../processes/process.ts";
import { runProgram, type Simulation } from "../simulation.ts";
import { inputsOf, type Terrain } from "./layers.ts";
import { indexOf, type Part, partsOf, wordsOf } from "./tiles.ts";

/** A terrain with what lies on it, and the masks that it has. With the `maps` option it has `flow`. */
export interface ErodedGrid extends Terrain {
  /** The depth of the water. */
  water: Float32Array;
  /** Ground in the water, as the height it would add to the cell. */
  sediment: Float32Array;
  /** Bedrock that has been worn away. With it, the next run goes on where this one stopped. */
  wear: Float32Array;
  /** The loose ground on top of the bedrock. */
  deposits: Float32Array;
  /** The water that passes through a cell, as the number of cells whose usual rain it equals. */
  flow?: Float32Array;
}

/** Arrays to take some of the views. */
export type ViewArrays = Partial<Record<string, Float32Array>>;

/** Works out every view of a part. They stay in scratch memory until another program runs. */
export function viewPart(sim: Simulation, part: Part): void {
  runProgram(sim, sim.programs.view, part.tile, part);
}

/** From the start of a scratch memory, or of a snapshot, to a part's first cell in one view. In bytes. */
export function viewOffset({ layout }: Simulation, { tile, x, y }: Part, view: number): number {
  return CONSTANT_BYTES + view * layout.planeBytes + layout.corner + (y - tile.y) * layout.rowBytes + 4 * (x - tile.x);
}

/** Fills arrays the shape of `rect`. Cells with no ground become zero, if a tile holds them. */
export function* viewing(sim: Simulation, rect: Rect, into: ViewArrays): Work {
  for (const part of partsOf(sim, rect)) {
    viewPart(sim, part);
    for (const [view, name] of sim.views.entries()) {
      const array = into[name];
      if (!array) continue;
      const first = (sim.scratch + viewOffset(sim, part, view)) / 4;
      for (let row = 0; row < part.rows; row++) {
        const from = first + row * sim.layout.stride;
        const to = (part.y + row - rect.y) * rect.columns + part.x - rect.x;
        array.set(sim.arena.floats.subarray(from, from + part.columns), to);
      }
    }
    yield;
  }
}

/** `viewing`, all at once. */
export const readViews = (sim: Simulation, rect: Rect, into: ViewArrays): void => complete(viewing(sim, rect, into));

/** From a field's value to its layer's. */
function decoderOf(layer: Layer, grain: number): (stored: number) => number {
  if (layer.kind === "mask") return (stored) => stored + layer.usual;
  if (layer.kind === "level") return (stored) => stored < 0 ? 1 : 0;
  return (stored) => fromGrains(Math.max(0, stored), grain);
}

/** One layer over a rectangle, as a terrain has it. */
export function readLayer(sim: Simulation, rect: Rect, layer: Layer): Float32Array | Uint8Array {
  const values = new (layer.kind === "level" ? Uint8Array : Float32Array)(rect.columns * rect.rows);
  const words = wordsOf(sim, layer.field);
  const decode = decoderOf(layer, grainOf(sim.physics));
  for (const part of partsOf(sim, rect)) {
    for (let row = 0, from = indexOf(sim, part, layer.field); row < part.rows; row++, from += sim.layout.stride) {
      const to = (part.y + row - rect.y) * rect.columns + part.x - rect.x;
      for (let i = 0; i < part.columns; i++) values[to + i] = decode(words[from + i]);
    }
  }
  return values;
}

type Arrays = Omit<ErodedGrid, Exclude<keyof Grid, "heights">>;

/** Views that only a chunk shows. */
const LIVE_ONLY: readonly string[] = ["velocityX", "velocityY"];

/** Every array that a simulation has to give, new unless it is in `into`. */
export function readArrays(sim: Simulation, rect: Rect, into: ViewArrays = {}): Arrays {
  const views: ViewArrays = {};
  for (const name of sim.views) {
    if (!LIVE_ONLY.includes(name)) views[name] = into[name]?.fill(0) ?? new Float32Array(rect.columns * rect.rows);
  }
  readViews(sim, rect, views);
  const { layers } = sim.model;
  const rest = inputsOf(sim.model).filter((name) => !(name in views) && sim.fields.includes(layers[name].field));
  return {
    ...views,
    ...Object.fromEntries(rest.map((name) => [name, readLayer(sim, rect, layers[name])])),
  } as unknown as Arrays;
}
