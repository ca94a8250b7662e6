/** Reads a simulation in the game's units, between ticks. */
import type { Rect } from "../grid/rect.ts";
import { complete, type Work } from "../base/work.ts";
import { type View, VIEWS } from "../kernels/view.ts";
import { type Layer, LAYERS, MASKS, type Terrain } from "./layers.ts";
import { runProgram, type Simulation, viewProgram } from "./simulation.ts";
import { indexOf, type Part, partsOf } from "./tiles.ts";

/** A terrain with what lies on it, and the masks that it has. With the `maps` option it has `flow`, `wear` and `deposits`. */
export interface ErodedGrid extends Terrain {
  water: Float32Array;
  sediment: Float32Array;
  /** The water that passes through a cell, as the number of cells whose usual rain it equals. */
  flow?: Float32Array;
}

/** Works out every view of a part. They stay in scratch memory until another program runs. */
export function viewPart(sim: Simulation, part: Part): void {
  runProgram(sim, viewProgram(sim), part.tile, part);
}

/** The address of the first cell of one view of the part last viewed. */
export function viewAddress({ layout, scratch }: Simulation, { tile, x, y }: Part, view: number): number {
  return scratch + layout.outputs + view * layout.planeBytes + layout.corner + (y - tile.y) * layout.rowBytes +
    4 * (x - tile.x);
}

/** Fills arrays the shape of `rect`. Cells with no ground become zero, if a tile holds them. */
export function* viewing(sim: Simulation, rect: Rect, into: Partial<Record<View, Float32Array>>): Work {
  for (const part of partsOf(sim, rect)) {
    viewPart(sim, part);
    VIEWS.forEach((view, index) => {
      for (
        let row = 0, from = viewAddress(sim, part, index) / 4;
        into[view] && row < part.rows;
        row++, from += sim.layout.stride
      ) {
        const to = (part.y + row - rect.y) * rect.columns + part.x - rect.x;
        into[view]?.set(sim.arena.floats.subarray(from, from + part.columns), to);
      }
    });
    yield;
  }
}

export const readViews = (...what: Parameters<typeof viewing>): void => complete(viewing(...what));

function readLayer(sim: Simulation, rect: Rect, name: Layer): Float32Array | Uint8Array {
  const { field, usual = 0 } = LAYERS[name], cells = rect.columns * rect.rows, { ints, floats } = sim.arena;
  const values = name === "channel" ? new Uint8Array(cells) : new Float32Array(cells);
  for (const part of partsOf(sim, rect)) {
    for (let row = 0, from = indexOf(sim, part, field); row < part.rows; row++, from += sim.layout.stride) {
      const to = (part.y + row - rect.y) * rect.columns + part.x - rect.x;
      for (let i = 0; i < part.columns; i++) {
        values[to + i] = name === "channel" ? +(ints[from + i] < 0) : floats[from + i] + usual;
      }
    }
  }
  return values;
}

type Arrays = Omit<ErodedGrid, "columns" | "rows" | "cellSize">;

/** Every array that a simulation has to give, new unless it is in `into`. */
export function readArrays(sim: Simulation, rect: Rect, into: Partial<Record<View, Float32Array>> = {}): Arrays {
  const names: View[] = [
    "heights",
    "water",
    "sediment",
    ...sim.physics.maps ? ["flow", "wear", "deposits"] as const : [],
  ];
  const views = Object.fromEntries(
    names.map((name) => [name, into[name]?.fill(0) ?? new Float32Array(rect.columns * rect.rows)]),
  );
  readViews(sim, rect, views);
  const layers = [...MASKS, "channel" as const].filter((name) => sim.extras.includes(name));
  return {
    ...views,
    ...Object.fromEntries(layers.map((name) => [name, readLayer(sim, rect, name)])),
  } as unknown as Arrays;
}
