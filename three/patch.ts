/** A rectangle of land in the scene, live or far: a mesh for its ground and one for its water. */
// @ts-types="npm:@types/three@0"
import { Box3, BufferAttribute, BufferGeometry, Group, Mesh, Sphere, Vector3, Vector4 } from "npm:three@0";

import type { Point } from "../grid/grid.ts";
import type { Physics } from "../processes/options.ts";
import { type MeshArrays, meshGround, meshWater, type Sheet } from "../world/surface/mesh.ts";
import type { Look } from "./look.ts";
import { createMaterial, type Uniforms } from "./materials.ts";
import type { ThreeMaterial } from "./three_types.ts";
import { createTextures, fillTextures, type Textures, type Windows } from "./textures.ts";

/** A game's own materials, in place of the built-in ones. The meshes have `position` and `normal`. */
export interface TerrainMaterials {
  /** For every ground mesh. */
  ground?: ThreeMaterial;
  /** For every water mesh. */
  water?: ThreeMaterial;
}

/** What the patches of one view share. */
export interface Style {
  readonly uniforms: Uniforms;
  readonly materials: TerrainMaterials;
  readonly look: Look;
  /** The world's, as they are now. */
  physics: Physics & { readonly origin: Point };
}

/** In cell widths. The ground's shader draws shallower streams. */
const SHALLOWEST = 0.03;
/** The shaders' patterns repeat after this many cells, so that their floats stay exact far from the origin. */
export const PATTERN_CELLS = 65536;

/** A mesh is written here first, as its size is not known until it has been. */
let draft: Required<Omit<MeshArrays, "step">> & { indices: Uint32Array } | undefined;

function draftFor({ columns, rows }: Sheet): NonNullable<typeof draft> {
  const vertices = (columns + 1) * (rows + 1);
  if (!draft || draft.positions.length < 3 * vertices) {
    const [positions, normals] = [new Float32Array(3 * vertices), new Float32Array(3 * vertices)];
    draft = { positions, normals, indices: new Uint32Array(6 * vertices) };
  }
  return draft;
}

/** Gives a mesh some vertices and triangles. It gets new buffers only if its own are too small or far too large. */
export function upload(mesh: Mesh, arrays: Record<"position" | "normal", Float32Array> & { index: Uint32Array }): void {
  mesh.visible = arrays.index.length > 0;
  if (!mesh.visible) return;
  const fits = (attribute: BufferAttribute | null | undefined, { length }: ArrayLike<number>): boolean =>
    !!attribute && attribute.array.length >= length && attribute.array.length <= 4 * length;
  const { attributes, index } = mesh.geometry;
  if (!fits(attributes.position as BufferAttribute, arrays.position) || !fits(index, arrays.index)) {
    mesh.geometry.dispose();
    mesh.geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(arrays.position.length), 3))
      .setAttribute("normal", new BufferAttribute(new Float32Array(arrays.normal.length), 3))
      .setIndex(new BufferAttribute(new Uint32Array(2 * arrays.index.length), 1));
  }
  const { geometry } = mesh;
  for (const [name, values] of Object.entries(arrays)) {
    const attribute = (name === "index" ? geometry.index : geometry.attributes[name]) as BufferAttribute;
    attribute.set(values);
    attribute.clearUpdateRanges();
    attribute.addUpdateRange(0, values.length);
    attribute.needsUpdate = true;
  }
  geometry.setDrawRange(0, arrays.index.length);
  geometry.boundingBox = (geometry.boundingBox ?? new Box3()).setFromArray(arrays.position);
  geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
}

/** Changes a mesh on its way to the GPU. */
export type Trim = (arrays: Parameters<typeof upload>[1], part: "ground" | "water") => Parameters<typeof upload>[1];

/** The meshes, materials and textures of one rectangle of land. */
export class Patch extends Group {
  readonly ground: Mesh;
  readonly water: Mesh;
  private readonly textures?: Textures;

  /** `corner` is where its first cell lies, in world units. */
  constructor(private readonly style: Style, readonly sheet: Sheet, corner: Point) {
    super();
    const { materials, physics: { cellSize, origin } } = style;
    this.position.set(corner.x, 0, corner.y);
    this.textures = materials.ground && materials.water ? undefined : createTextures(sheet);
    const inPattern = (length: number): number =>
      (length / cellSize + PATTERN_CELLS / 2) % PATTERN_CELLS - PATTERN_CELLS / 2;
    const own = {
      ...this.textures,
      texels: new Vector3(sheet.columns + 1, sheet.rows + 1, sheet.cellSize),
      corner: new Vector4(inPattern(corner.x - origin.x), inPattern(corner.y - origin.y)),
    };
    const uniforms = { ...style.uniforms };
    for (const [name, value] of Object.entries(own)) uniforms[name] = { value };
    this.ground = new Mesh(new BufferGeometry(), materials.ground ?? createMaterial("ground", uniforms));
    this.water = new Mesh(new BufferGeometry(), materials.water ?? createMaterial("water", uniforms));
    this.ground.name = "ground";
    this.water.name = "water";
    this.ground.receiveShadow = true;
    this.add(this.ground, this.water);
  }

  /** Fills its textures. */
  paint(windows: Windows): void {
    const { sheet, textures, style: { physics, look: { show } } } = this;
    if (textures) fillTextures(textures, { sheet, windows, physics, show });
  }

  /** Writes its meshes. It changes the windows. */
  shape({ heights: ground, water: wet }: Windows, step: number, trim: Trim = (arrays) => arrays): void {
    const { sheet, style: { physics } } = this;
    const arrays = { ...draftFor(sheet), step, minDepth: SHALLOWEST * physics.cellSize / physics.verticalScale };
    for (const part of ["ground", "water"] as const) {
      const counts = part === "ground" ? meshGround(sheet, ground, arrays) : meshWater(sheet, { ground, wet }, arrays);
      const [position, normal] = [arrays.positions, arrays.normals].map((all) =>
        all.subarray(0, 3 * counts.vertexCount)
      );
      upload(this[part], trim({ position, normal, index: arrays.indices.subarray(0, counts.indexCount) }, part));
    }
  }

  /** Takes it from the scene, and frees what it has on the GPU. */
  discard(): void {
    this.removeFromParent();
    for (const part of ["ground", "water"] as const) {
      this[part].geometry.dispose();
      if (!this.style.materials[part]) (this[part].material as ThreeMaterial).dispose();
    }
    for (const texture of Object.values(this.textures ?? {})) texture.dispose();
  }
}
