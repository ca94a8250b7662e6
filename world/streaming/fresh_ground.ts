/** Baked land as ground for a live world, with its rivers already running. */
import type { BakedRegion } from "../../bake/endless/region.ts";
import type { Work } from "../../base/work.ts";
import { toGrains, VOID } from "../../grid/fixed_point.ts";
import { eachRow } from "../../grid/resample.ts";
import { grainOf, type Physics } from "../../processes/options.ts";
import { SEA } from "../../processes/water/border.ts";
import { PIPES } from "../../processes/water/pipes.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { type Ground, groundOf } from "../../simulation/storage/terrain.ts";

/** A time-lapse's rain is so heavy that a larger river than this many cells' would drown its valley. */
const LARGEST_RIVER = 30_000;
/** A cell starts by giving at most this share of its water in a tick. */
const FASTEST = 0.5;
const PIPE_LAYERS = ["east", "south", "southEast", "southWest"] as const;

/** Each cell's flow, in the pipe that falls most steeply from it. */
function* flowsOf({ columns, rows, flow, grains, layers }: FreshGround, rain: number): Work<Float32Array[]> {
  const flows = PIPES.map(() => new Float32Array(grains.length));
  const water = layers.water!;
  yield* eachRow({ columns, rows: rows - 2 }, (row) => {
    for (let cell = (row + 1) * columns + 1; cell < (row + 2) * columns - 1; cell++) {
      let steepest = 0;
      let way = 0;
      for (let pipe = 0; pipe < 2 * PIPES.length; pipe++) {
        const { dx, dy, length } = PIPES[pipe >> 1];
        const next = cell + (pipe & 1 ? -1 : 1) * (dy * columns + dx);
        const slope = (grains[cell] + water[cell] - grains[next] - water[next]) / length;
        if (slope <= steepest) continue;
        steepest = slope;
        way = pipe;
      }
      // Level water stays still.
      if (steepest <= 2) continue;
      const { dx, dy } = PIPES[way >> 1];
      const given = Math.min(flow[cell] * rain, FASTEST * water[cell]);
      if (way & 1) flows[way >> 1][cell - dy * columns - dx] -= given;
      else flows[way >> 1][cell] += given;
    }
  }, 1024);
  return flows;
}

/** Baked ground whose water stands still, and the cells whose rain passes through each of its cells. */
export interface FreshGround extends Ground {
  readonly flow: Float32Array;
}

/**
 * A baked region as ground whose first cell is (0, 0). It goes only by what is fixed for the life of a world, as it is made at a
 * time that differs from machine to machine.
 */
export function freshGround(region: BakedRegion, { physics, model }: Simulation, seaLevel: number | null): FreshGround {
  const largest = physics.secondsPerTick === null ? LARGEST_RIVER : Infinity;
  const inlets = region.inlets.map((inlet) => ({ ...inlet, cells: inlet.cells / (1 + inlet.cells / largest) }));
  const ground = groundOf({ ...region, inlets }, grainOf(physics), model);
  // All of the land below its sea is sea, wherever the tide stands when it arrives.
  const sea = toGrains(seaLevel ?? -Infinity, grainOf(physics));
  if (seaLevel !== null) ground.layers.rim = ground.grains.map((height) => height < sea ? SEA : VOID);
  return { ...ground, flow: region.flow };
}

/** Sets the rivers of fresh ground running, under the rain of the tick at which it arrives. */
export function* startRivers(ground: FreshGround, physics: Physics): Work {
  const flows = yield* flowsOf(ground, physics.rain / grainOf(physics));
  for (const [i, name] of PIPE_LAYERS.entries()) ground.layers[name] = flows[i];
}
