/** A system that copies changed chunks' components into two textures of the whole map, for the shaders. */
import { query, type World } from "bitecs";
import { DataTexture, FloatType, LinearFilter, RGBAFormat } from "three";
import type { Erosion } from "../../../mod.ts";
import type { View } from "./chunk_meshes.ts";
import type { Stage } from "./stage.ts";

function createTexture(values: Float32Array, columns: number, rows: number): DataTexture {
  const texture = new DataTexture(values, columns, rows, RGBAFormat, FloatType);
  // Every GPU can filter half floats.
  texture.internalFormat = "RGBA16F";
  texture.minFilter = texture.magFilter = LinearFilter;
  return texture;
}

/** Lengths are stored in cell widths, and heights counted from `base`. */
export function createMapTextures(
  erosion: Erosion<World>,
  stage: Stage,
  { columns, rows, base }: { columns: number; rows: number; base: number },
): View {
  const { Chunk, Changed, Heightfield, MeiState, Maps } = erosion.components;
  const { chunkSize, cellSize } = erosion.options, perCell = 1 / cellSize;
  const land = new Float32Array(4 * columns * rows), wet = new Float32Array(land.length);
  const landMap = stage.uniforms.landMap.value = createTexture(land, columns, rows);
  const waterMap = stage.uniforms.waterMap.value = createTexture(wet, columns, rows);

  function copy(eid: number): void {
    const heights = Heightfield.heights[eid], absent = Heightfield.absent[eid], width = Chunk.columns[eid];
    const flow = Maps.flow[eid], wear = Maps.wear[eid], deposits = Maps.deposits[eid];
    const water = MeiState.water[eid], sediment = MeiState.sediment[eid];
    const velocityX = MeiState.velocityX[eid], velocityY = MeiState.velocityY[eid];
    for (let j = 0, cell = 0; j < Chunk.rows[eid]; j++) {
      let at = 4 * ((Chunk.y[eid] * chunkSize + j) * columns + Chunk.x[eid] * chunkSize);
      for (let i = 0; i < width; i++, cell++, at += 4) {
        if (absent?.[cell]) continue;
        land[at] = (heights[cell] - base) * perCell;
        land[at + 1] = Math.sqrt(flow[cell]);
        land[at + 2] = wear[cell] * perCell;
        land[at + 3] = deposits[cell] * perCell;
        wet[at] = velocityX[cell] * perCell;
        wet[at + 1] = velocityY[cell] * perCell;
        wet[at + 2] = water[cell] * perCell;
        wet[at + 3] = sediment[cell] * perCell;
      }
    }
  }

  return {
    system(world) {
      const changed = query(world, [Chunk, Changed]);
      for (const eid of changed) copy(eid);
      if (changed.length > 0) landMap.needsUpdate = waterMap.needsUpdate = true;
      return world;
    },
    dispose() {
      landMap.dispose();
      waterMap.dispose();
    },
  };
}
