import { type Changed, createChanged } from "./changed.ts";
import { type Chunk, createChunk } from "./chunk.ts";
import { createHeightfield, type Heightfield } from "./heightfield.ts";
import { createKeyed, type Keyed } from "./keyed.ts";
import { createMaps, type Maps } from "./maps.ts";
import { createMeiState, type MeiState } from "./mei_state.ts";
import { createRiverComponent, type River } from "./river.ts";
import { createFloating, type Floating } from "./floating.ts";
import { createMasks, type Masks } from "./masks.ts";
import { createSensor, type Sensor, type Tag } from "./sensor.ts";
import { type Conduit, createConduit, createGauge, createWall, type Gauge, type Wall } from "./structures.ts";
import { createViewer, type Viewer } from "./viewer.ts";
import { createWatercourse, type Watercourse } from "./watercourse.ts";
import { createWaterSource, type WaterSource } from "./water_source.ts";

/** The components of one world. Stores are plain arrays, as versioned entity ids can be huge or negative. */
export interface Components {
  /** On every chunk: where it lies, and the shape of its arrays. */
  readonly Chunk: Chunk;
  /** On every chunk: its ground. */
  readonly Heightfield: Heightfield;
  /** On every chunk: its water, and the load and velocity of that. */
  readonly MeiState: MeiState;
  /** On every chunk of a world made with `maps: true`: flow, wear and deposits, for texturing. */
  readonly Maps: Maps;
  /** On a chunk in just the frames in which it has something new to draw. */
  readonly Changed: Changed;
  /** On a chunk that a river's channel crosses. */
  readonly River: River;
  /** On a river entity: the lines and levels to draw its water with. */
  readonly Watercourse: Watercourse;
  /** On a spring, a drain or a storm. */
  readonly WaterSource: WaterSource;
  /** On the chunks of a world that has any mask: those that it has. */
  readonly Masks: Masks;
  /** On a wall, and on a building's footprint. */
  readonly Wall: Wall;
  /** On a pump, and on a culvert. */
  readonly Conduit: Conduit;
  /** On a gauge. */
  readonly Gauge: Gauge;
  /** On a structure, a source or a river that was given a `key`. */
  readonly Keyed: Keyed;
  /** For your own entities, which then get the next three as the land and the water change. */
  readonly Sensor: Sensor;
  /** On a `Sensor` that stands in water. */
  readonly Flooded: Tag;
  /** On a `Sensor` whose ground has fallen. */
  readonly Undermined: Tag;
  /** On a `Sensor` whose ground has risen. */
  readonly Buried: Tag;
  /** For your own entities, which the water then carries. */
  readonly Floating: Floating;
  /** For your own entities: `streamLandscape` keeps the ground loaded around them. */
  readonly Viewer: Viewer;
}

/** A new set of empty components. bitecs tells components apart by identity, so no two sets mix. */
export const createComponents = (): Components => ({
  Chunk: createChunk(),
  Heightfield: createHeightfield(),
  MeiState: createMeiState(),
  Maps: createMaps(),
  Changed: createChanged(),
  River: createRiverComponent(),
  Watercourse: createWatercourse(),
  WaterSource: createWaterSource(),
  Masks: createMasks(),
  Wall: createWall(),
  Conduit: createConduit(),
  Gauge: createGauge(),
  Keyed: createKeyed(),
  Sensor: createSensor(),
  Flooded: {},
  Undermined: {},
  Buried: {},
  Floating: createFloating(),
  Viewer: createViewer(),
});

/** The name of a component. */
export type ComponentName = keyof Components;

/** One entity's value in each store of a component. */
export type ValuesOf<Name extends ComponentName> = {
  readonly [Store in keyof Components[Name]]: Components[Name][Store] extends (infer Value)[] ? Value : never;
};
