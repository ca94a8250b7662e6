/** The materials, and the uniforms that they share. `shaders/common.ts` says what each uniform means. */
import * as THREE from "three";
import { COMMON, VERTEX } from "../shaders/common.ts";
import { GROUND } from "../shaders/ground.ts";
import { LIGHT, LIGHT_VERTEX } from "../shaders/light.ts";
import { SKY, SKY_DOME } from "../shaders/sky.ts";
import { SEA, WATER } from "../shaders/water.ts";

export type Materials = Record<"ground" | "water" | "sea" | "sky" | "light", THREE.ShaderMaterial>;

/** Mipmaps fade it with distance, where noise worked out in the shader would sparkle. */
function createNoise(): THREE.DataTexture {
  let state = 1;
  const bytes = Uint8Array.from({ length: 4 * 256 * 256 }, () => (state = state * 48271 % 2147483647) >> 8);
  const texture = new THREE.DataTexture(bytes, 256, 256);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = texture.needsUpdate = true;
  return texture;
}

export class Uniforms {
  [name: string]: THREE.IUniform;
  landMap = new THREE.Uniform<THREE.Texture | null>(null);
  waterMap = new THREE.Uniform<THREE.Texture | null>(null);
  lightMap = new THREE.Uniform<THREE.Texture | null>(null);
  noiseMap = new THREE.Uniform(createNoise());
  cells = new THREE.Uniform(new THREE.Vector2());
  brush = new THREE.Uniform(new THREE.Vector3());
  relief = new THREE.Uniform(1);
  hasSea = new THREE.Uniform(true);
  aridity = new THREE.Uniform(0);
  snowLine = new THREE.Uniform(1);
  time = new THREE.Uniform(0);
  mask = new THREE.Uniform(0);
  borders = new THREE.Uniform(false);
  chunkSize = new THREE.Uniform(1);
}

export function createMaterials(uniforms: Uniforms): Materials {
  const material = (shader: string, rest: THREE.ShaderMaterialParameters = {}): THREE.ShaderMaterial =>
    new THREE.ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: COMMON + SKY + shader, ...rest });
  return {
    ground: material(GROUND),
    water: material(WATER, { transparent: true, polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -4 }),
    sea: material(SEA, { transparent: true }),
    sky: material(SKY_DOME, { side: THREE.BackSide, depthWrite: false }),
    light: material(LIGHT, { vertexShader: LIGHT_VERTEX }),
  };
}
