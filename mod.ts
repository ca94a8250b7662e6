/**
 * Terrain that erodes inside a running bitecs game. Start with `createErosion`, or with `erodeGrid` for no ECS.
 *
 * @module
 */
export type { Components } from "./components/components.ts";
export { type Grid, gridBytes, type Point } from "./grid/grid.ts";
export { hillshade } from "./grid/hillshade.ts";
export { type Band, type Bands, DEFAULT_BANDS, type MeasureName } from "./referee/bands.ts";
export { hypsometricPermille, type Hypsometry } from "./referee/hypsometry.ts";
export { type Measure, type MeasureOptions, measureTerrain, type TerrainReport } from "./referee/measure.ts";
export { type CarvedGrid, type CarveOptions, carveRiver } from "./rivers/carve.ts";
export { type DeltaOptions, generateDelta } from "./rivers/delta.ts";
export { type DrainageGraph, type ExtractOptions, extractRivers, type Reach } from "./rivers/drainage.ts";
export { type GenerateOptions, generateRiver } from "./rivers/generate.ts";
export type { Course } from "./rivers/levels.ts";
export { carveDepthAt } from "./rivers/lookup.ts";
export { cutOffOxbows, findOxbows, type OxbowOptions } from "./rivers/oxbows.ts";
export {
  createRiver,
  type River,
  type RiverOptions,
  type RiverPoint,
  type Rivers,
  type RiverType,
} from "./rivers/river.ts";
export { type Bake, type BakedGrid, bakeGrid, bakeGridAsync, type BakeOptions, startBake } from "./bake/bake.ts";
export {
  erodeGrid,
  erodeGridAsync,
  type ErodeOptions,
  type ErodeResult,
  stateBytes,
  type ThreadOptions,
} from "./simulation/erode_grid.ts";
export type { Masks, Terrain } from "./simulation/layers.ts";
export type { PresetName } from "./simulation/presets.ts";
export type { Ledger } from "./simulation/ledger.ts";
export type { PhysicsOptions, TerrainOptions } from "./simulation/options.ts";
export type { ErodedGrid } from "./simulation/read.ts";
export { type TalusOptions, talusPass } from "./simulation/talus_pass.ts";
export { addChunk, addTerrain, type ChunkInput } from "./systems/add_terrain.ts";
export { removeChunk } from "./systems/chunks.ts";
export { runTicks, setOptions } from "./systems/control.ts";
export { createErosion, type Erosion, type System, type Systems } from "./systems/erosion.ts";
export { assertHash, assertLedger, assertNoSeams, assertTerrain, type SeamOptions } from "./systems/gates.ts";
export { massLedger, readTerrain, stateHash } from "./systems/inspect.ts";
export { type Measurement, requestMeasure } from "./systems/measure.ts";
export type { ErosionOptions, LiveOptions } from "./systems/options.ts";
export type { Timing } from "./systems/queue.ts";
export type { RefereeReport } from "./systems/referee.ts";
export { addRiver, type AddRiverOptions, removeRiver } from "./systems/rivers.ts";
export type { Edit } from "./simulation/brush.ts";
export { setActiveArea } from "./systems/active_area.ts";
export { type Collider, writeCollider } from "./systems/collider.ts";
export { editTerrain } from "./systems/edits.ts";
export { createMeshArrays, type MeshArrays, type MeshCounts, writeGroundMesh, writeWaterMesh } from "./systems/mesh.ts";
export { heightAt, normalAt, type Vector, waterDepthAt, waterVelocityAt } from "./systems/queries.ts";
export { castRay, type Ray, type RayHit } from "./systems/raycast.ts";
export { loadTerrain, saveTerrain } from "./systems/saves.ts";
export { restoreChunk, storeChunk, type StoredChunk } from "./systems/streaming.ts";
export {
  addDrain,
  addSpring,
  addStorm,
  removeSource,
  type SpringOptions,
  type StormOptions,
} from "./systems/water_sources.ts";
export { whenIdle } from "./systems/threaded.ts";
