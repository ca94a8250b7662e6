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

/** The name of a component. */
export type ComponentName = keyof Components;

/** One entity's value in each store of a component. */
export type ValuesOf<Name extends ComponentName> = {
  readonly [Store in keyof Components[Name]]: Components[Name][Store] extends (infer Value)[] ? Value : never;
};
