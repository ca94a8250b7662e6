/** Shadows and occlusion, traced through the heights into a texture. Land changes slowly, so this is done seldom. */
import { Camera, type Material, Mesh, PlaneGeometry, type WebGLRenderer, WebGLRenderTarget } from "three";
import type { Uniforms } from "./materials.ts";

const FRAMES_APART = 10;

/** Call the result before each frame is drawn. */
export function createLight(renderer: WebGLRenderer, material: Material, uniforms: Uniforms): () => void {
  const target = new WebGLRenderTarget(1, 1, { depthBuffer: false }), camera = new Camera();
  const quad = Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false });
  let traced: unknown, frames = 0;
  uniforms.lightMap.value = target.texture;
  return () => {
    if (traced === uniforms.landMap.value && ++frames < FRAMES_APART) return;
    [traced, frames] = [uniforms.landMap.value, 0];
    target.setSize(uniforms.cells.value.x, uniforms.cells.value.y);
    renderer.setRenderTarget(target);
    renderer.render(quad, camera);
    renderer.setRenderTarget(null);
  };
}
