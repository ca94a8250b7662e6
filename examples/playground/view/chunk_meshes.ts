/** A system that gives each chunk a mesh for its ground and one for its water, and rewrites those that changed. */
import { addComponent, Not, query, type World } from "bitecs";
import { BufferAttribute, BufferGeometry, DynamicDrawUsage, Group, type Material, Mesh } from "three";
import { createMeshArrays, type Erosion, type MeshCounts, writeGroundMesh, writeWaterMesh } from "../../../mod.ts";
import type { Stage } from "./stage.ts";

/** Something that draws a world. */
export interface View {
  system(world: World): World;
  dispose(): void;
}

type Surface = ReturnType<typeof createMeshArrays> & { mesh: Mesh };

/** In cell widths. The ground's shader draws shallower streams, from the flow map. */
const SHALLOWEST = 0.04;

function createSurface(erosion: Erosion, material: Material): Surface {
  const arrays = createMeshArrays(erosion);
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(arrays.positions, 3).setUsage(DynamicDrawUsage))
    .setAttribute("normal", new BufferAttribute(arrays.normals, 3).setUsage(DynamicDrawUsage))
    .setIndex(new BufferAttribute(arrays.indices, 1).setUsage(DynamicDrawUsage));
  // Bounds would have to be found again after every change.
  return { ...arrays, mesh: Object.assign(new Mesh(geometry, material), { frustumCulled: false }) };
}

function upload({ mesh }: Surface, { indexCount, offset }: MeshCounts): void {
  const { attributes: { position, normal }, index } = mesh.geometry;
  position.needsUpdate = normal.needsUpdate = index!.needsUpdate = true;
  mesh.geometry.setDrawRange(0, indexCount);
  mesh.position.copy(offset);
}

export function createChunkMeshes(erosion: Erosion<World>, { map, materials }: Stage): View {
  const { Chunk, Changed } = erosion.components, minDepth = SHALLOWEST * erosion.options.cellSize;
  const Drawn = { ground: [] as Surface[], water: [] as Surface[] }, group = new Group();
  map.add(group);
  return {
    system(world) {
      // A copy, as adding the component takes the entity out of this query.
      for (const eid of [...query(world, [Chunk, Not(Drawn)])]) {
        addComponent(world, eid, Drawn);
        Drawn.ground[eid] = createSurface(erosion, materials.ground);
        Drawn.water[eid] = createSurface(erosion, materials.water);
        group.add(Drawn.ground[eid].mesh, Drawn.water[eid].mesh);
      }
      for (const eid of query(world, [Drawn, Changed])) {
        upload(Drawn.ground[eid], writeGroundMesh(erosion, eid, Drawn.ground[eid]));
        upload(Drawn.water[eid], writeWaterMesh(erosion, eid, { ...Drawn.water[eid], minDepth }));
      }
      return world;
    },
    dispose() {
      for (const mesh of group.children) (mesh as Mesh).geometry.dispose();
      group.removeFromParent();
    },
  };
}
