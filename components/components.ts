import { type Changed, createChanged } from "./changed.ts";
import { type Chunk, createChunk } from "./chunk.ts";
import { createHeightfield, type Heightfield } from "./heightfield.ts";
import { createMaps, type Maps } from "./maps.ts";
import { createMeiState, type MeiState } from "./mei_state.ts";
import { createRiverComponent, type River } from "./river.ts";
import { createWatercourse, type Watercourse } from "./watercourse.ts";
import { createWaterSource, type WaterSource } from "./water_source.ts";

/** The components of one world. Stores are plain arrays, as versioned entity ids can be huge or negative. */
export interface Components {
  readonly Chunk: Chunk;
  readonly Heightfield: Heightfield;
  readonly MeiState: MeiState;
  readonly Maps: Maps;
  readonly Changed: Changed;
  readonly River: River;
  readonly Watercourse: Watercourse;
  readonly WaterSource: WaterSource;
}

export const createComponents = (): Components => ({
  Chunk: createChunk(),
  Heightfield: createHeightfield(),
  MeiState: createMeiState(),
  Maps: createMaps(),
  Changed: createChanged(),
  River: createRiverComponent(),
  Watercourse: createWatercourse(),
  WaterSource: createWaterSource(),
});

/** Drops an entity's data, which bitecs would leave for the next holder of its id. */
export function forget(component: object, eid: number): void {
  for (const store of Object.values(component)) delete store[eid];
}
