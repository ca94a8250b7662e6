/**
 * Terrain that erodes inside a running bitecs game. Start with `createErosion`, or with `erodeGrid` for no ECS.
 *
 * @module
 */
export { bakeGrid, bakeGridAsync, startBake } from "./bake/bake.ts";
export type { Sampler } from "./bake/endless/generator.ts";
export { createLandscape, type Landscape, type LandscapeOptions } from "./bake/endless/landscape.ts";
export { type BakedRegion, bakeRegion, bakeRegionAsync, type Region, startRegion } from "./bake/endless/region.ts";
export { growTerrain, type GrowTerrainOptions } from "./bake/grow_terrain.ts";
export type { Lake } from "./bake/lakes.ts";
export type { BakeOptions, LandOptions } from "./bake/options.ts";
export type { BakedGrid, BakedLand } from "./bake/result.ts";
export type { Bake } from "./bake/stepped.ts";
export type { Components } from "./components/components.ts";
export { type Grid, gridBytes, type Point } from "./grid/grid.ts";
export { hillshade } from "./grid/hillshade.ts";
export type { PhysicsOptions, TerrainOptions } from "./processes/options.ts";
export type { PresetName } from "./processes/presets.ts";
export { type Band, type Bands, DEFAULT_BANDS, type MeasureName } from "./referee/bands.ts";
export { hypsometricPermille, type Hypsometry } from "./referee/hypsometry.ts";
export { type Measure, type MeasureOptions, measureTerrain, type TerrainReport } from "./referee/measure.ts";
export { type CarvedGrid, type CarveOptions, carveRiver } from "./rivers/carve.ts";
export { type DeltaOptions, generateDelta } from "./rivers/delta.ts";
export { type DrainageGraph, type ExtractOptions, extractRivers, type Reach } from "./rivers/drainage.ts";
export { type GenerateOptions, generateRiver } from "./rivers/generate.ts";
export { type GrowOptions, growRivers } from "./rivers/grow.ts";
export type { Course } from "./rivers/levels.ts";
export { carveDepthAt } from "./rivers/lookup.ts";
export { type MigrateOptions, migrateRiver } from "./rivers/migrate.ts";
export { cutOffOxbows, findOxbows, type OxbowOptions } from "./rivers/oxbows.ts";
export { type RiverMesh, riverMesh } from "./rivers/ribbon.ts";
export {
  createRiver,
  type River,
  type RiverOptions,
  type RiverPoint,
  type Rivers,
  type RiverType,
} from "./rivers/river.ts";
export {
  erodeGrid,
  erodeGridAsync,
  type ErodeOptions,
  type ErodeResult,
  type ThreadOptions,
} from "./simulation/grids/erode_grid.ts";
export { stateBytes } from "./simulation/grids/grid_size.ts";
export { type TalusOptions, talusPass } from "./simulation/grids/talus_pass.ts";
export type { Ledger } from "./simulation/ledgers/ground.ts";
export type { WaterLedger, WaterTerms } from "./simulation/ledgers/water.ts";
export type { Inlet, Masks, Terrain } from "./simulation/storage/layers.ts";
export type { ErodedGrid } from "./simulation/storage/read.ts";
export { createErosion, type Erosion, type Systems } from "./systems/erosion.ts";
export type { System } from "./systems/scheduler.ts";
export { setActiveArea } from "./world/area/active_area.ts";
export type { Timing } from "./world/changes.ts";
export { addChunk, addTerrain, type ChunkInput } from "./world/chunks/add.ts";
export { removeChunk } from "./world/chunks/lifecycle.ts";
export type { Edit, MadeEdit, Material } from "./world/edits/edit.ts";
export { type EditOptions, editTerrain } from "./world/edits/edit_terrain.ts";
export { movedBy, undoEdit } from "./world/edits/undo.ts";
export { assertHash, assertLedger, assertNoSeams, assertTerrain, type SeamOptions } from "./world/gates/gates.ts";
export { loadedAreas, massLedger, readTerrain, stateHash, waterLedger } from "./world/gates/inspect.ts";
export { disposeErosion, type ErosionHandle } from "./world/handle.ts";
export { findByKey, type KeyOption } from "./world/keys.ts";
export type { ErosionOptions, LiveOptions } from "./world/options/rules.ts";
export { setOptions } from "./world/options/set_options.ts";
export type { Measurement, RefereeReport } from "./world/referee/reports.ts";
export { requestMeasure } from "./world/referee/request_measure.ts";
export { addRiver, type AddRiverOptions, removeRiver } from "./world/rivers/functions.ts";
export { type Mark, markTerrain, rewindTerrain } from "./world/rollback/marks.ts";
export { loadTerrain, saveTerrain } from "./world/saves/functions.ts";
export { placeSensor, type SensorOptions } from "./world/sensors/functions.ts";
export {
  addDrain,
  addSpring,
  addStorm,
  removeSource,
  type SpringOptions,
  type StormOptions,
  updateSource,
} from "./world/sources/functions.ts";
export { moveViewers, type Stream, streamLandscape } from "./world/streaming/functions.ts";
export type { ChunkStore, StreamOptions } from "./world/streaming/options.ts";
export { restoreChunk, storeChunk, type StoredChunk } from "./world/streaming/store_chunk.ts";
export {
  addCulvert,
  addFootprint,
  addGauge,
  addPump,
  addWall,
  removeStructure,
  updateConduit,
  updateWall,
} from "./world/structures/functions.ts";
export type {
  CulvertOptions,
  FootprintOptions,
  GaugeOptions,
  PumpOptions,
  WallOptions,
} from "./world/structures/plans.ts";
export { type Collider, writeCollider } from "./world/surface/collider.ts";
export { groundAt, type GroundKind } from "./world/surface/ground_at.ts";
export {
  createMeshArrays,
  type MeshArrays,
  type MeshCounts,
  writeGroundMesh,
  writeWaterMesh,
} from "./world/surface/mesh.ts";
export { heightAt, layerAt, normalAt, waterDepthAt, waterVelocityAt } from "./world/surface/queries.ts";
export { castRay, type Ray, type RayHit } from "./world/surface/raycast.ts";
export type { Vector } from "./world/surface/surface.ts";
export { runTicks, whenIdle } from "./world/ticking/functions.ts";

// Types that those above are made of.
export type { Generator as LandGenerator } from "./bake/endless/generator.ts";
export type { SampledLayers } from "./bake/endless/landscape.ts";
export type { Wrap } from "./bake/grid/wrap.ts";
export type { SHARED as LAND_PHYSICS } from "./bake/options.ts";
export type { Changed } from "./components/changed.ts";
export type { Chunk } from "./components/chunk.ts";
export type { Floating } from "./components/floating.ts";
export type { Heightfield } from "./components/heightfield.ts";
export type { Key, Keyed } from "./components/keyed.ts";
export type { ComponentsOf } from "./components/layers.ts";
export type { Maps } from "./components/maps.ts";
export type { Masks as MasksComponent } from "./components/masks.ts";
export type { MeiState } from "./components/mei_state.ts";
export type { River as RiverComponent } from "./components/river.ts";
export type { Sensor, Tag } from "./components/sensor.ts";
export type { Conduit, Gauge, Span, Wall } from "./components/structures.ts";
export type { Viewer } from "./components/viewer.ts";
export type { WaterSource } from "./components/water_source.ts";
export type { Watercourse } from "./components/watercourse.ts";
export type { Rect } from "./grid/rect.ts";
export type { Physics } from "./processes/options.ts";
export type { Known, LayerOf, LayersOf, OptionsOf, Process, WithProcesses } from "./processes/process.ts";
export type { UNITS as MEASURE_UNITS } from "./referee/bands.ts";
export type { WetGrid } from "./referee/land.ts";
export type { PlainOptions, ValleyOptions } from "./rivers/generate.ts";
export type { ChannelOptions, Profile, RiverPointInput } from "./rivers/river.ts";
export type { RiverGround } from "./rivers/site.ts";
export type { MaskName } from "./simulation/storage/layers.ts";
export type { TerrainWith } from "./simulation/storage/layers.ts";
export type { Circle } from "./simulation/storage/tiles.ts";
export type { Brush, MATERIALS } from "./world/edits/edit.ts";
export type { Patch } from "./world/edits/edit.ts";
export type { Named as EditName } from "./world/edits/undo.ts";
export type { Running } from "./world/handle.ts";
export type { LayoutOptions, MachineOptions, PaceOptions, StateOptions } from "./world/options/rules.ts";
export type { Post } from "./world/sensors/sensors.ts";
