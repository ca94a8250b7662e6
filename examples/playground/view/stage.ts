/// <reference lib="dom" />
/** The three.js scene. It is measured in cells, with the sea or the lowest ground at 0, so any map looks right in it. */
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Grid, Ray, Vector } from "../../../mod.ts";
import type { Land } from "../land.ts";
import { createLight } from "./light.ts";
import { createMaterials, type Materials, Uniforms } from "./materials.ts";

export interface Stage {
  readonly canvas: HTMLCanvasElement;
  /** Its children are in the simulation's world units, as are the points and rays below. */
  readonly map: THREE.Group;
  readonly materials: Materials;
  readonly uniforms: Uniforms;
  /** Scales the scene to a land, and returns the height that it puts at 0. */
  fit(land: Land): number;
  rayThrough(pointer: MouseEvent): Ray;
  orbitWith(button: "left" | "right"): void;
  showBrush(at: Vector | undefined, radius: number): void;
  showPath(points: Vector[]): void;
  render(seconds: number): void;
}

function rangeOf({ heights, absent }: Grid): [number, number] {
  let lowest = Infinity, highest = -Infinity;
  heights.forEach((height, i) => {
    if (absent?.[i]) return;
    lowest = Math.min(lowest, height);
    highest = Math.max(highest, height);
  });
  return lowest <= highest ? [lowest, highest] : [0, 0];
}

function frameMap(
  controls: OrbitControls<THREE.PerspectiveCamera>,
  { terrain: { columns, rows }, seaLevel }: Land,
): void {
  const side = Math.max(columns, rows), camera = controls.object;
  controls.target.set(0.48 * columns, 0, rows / 2 + 0.06 * side);
  // Land with no sea round it reaches the corners, and needs more room.
  const [height, back] = seaLevel === null ? [0.65, 1] : [0.275, 0.73];
  camera.position.set(0, height, back).multiplyScalar(side).add(controls.target);
  Object.assign(camera, { near: side / 100, far: side * 100 }).updateProjectionMatrix();
  Object.assign(controls, { minDistance: side / 12, maxDistance: side * 3 });
}

export function createStage(canvas: HTMLCanvasElement): Stage {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const camera = new THREE.PerspectiveCamera(48), controls = new OrbitControls(camera, canvas);
  Object.assign(controls, { enableDamping: true, screenSpacePanning: false, maxPolarAngle: 1.45 });
  new ResizeObserver(() => {
    renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    camera.aspect = canvas.clientWidth / canvas.clientHeight;
    camera.updateProjectionMatrix();
  }).observe(canvas);

  const uniforms = new Uniforms(), materials = createMaterials(uniforms);
  const light = createLight(renderer, materials.light, uniforms), map = new THREE.Group();
  const sky = new THREE.Mesh(new THREE.SphereGeometry(), materials.sky);
  const sea = new THREE.Mesh(new THREE.PlaneGeometry(2, 2, 32, 32).rotateX(-Math.PI / 2), materials.sea);
  const path = new THREE.Line(undefined, new THREE.LineBasicMaterial({ depthTest: false, transparent: true }));
  // The sky follows the ground, to be shaded only where it shows. Rivers follow the sea, to blend into it.
  [sky.renderOrder, sea.renderOrder, path.renderOrder] = [1, -1, 1];
  const scene = new THREE.Scene().add(map.add(path), sky, sea);

  return {
    canvas,
    map,
    materials,
    uniforms,
    fit(land) {
      const { terrain, seaLevel } = land;
      const { columns, rows, cellSize } = terrain, [lowest, highest] = rangeOf(terrain), base = seaLevel ?? lowest;
      const alike = uniforms.cells.value.equals(new THREE.Vector2(columns, rows)) &&
        sea.visible === (seaLevel !== null);
      if (!alike) frameMap(controls, land);
      uniforms.cells.value.set(columns, rows);
      uniforms.relief.value = Math.max(1, (highest - base) / cellSize);
      uniforms.hasSea.value = sea.visible = seaLevel !== null;
      map.scale.setScalar(1 / cellSize);
      map.position.y = -base / cellSize;
      for (const backdrop of [sky, sea]) backdrop.scale.setScalar(camera.far / 2);
      return base;
    },
    rayThrough({ offsetX, offsetY }) {
      const caster = new THREE.Raycaster();
      const at = new THREE.Vector2(2 * offsetX / canvas.clientWidth - 1, 1 - 2 * offsetY / canvas.clientHeight);
      caster.setFromCamera(at, camera);
      return { origin: map.worldToLocal(caster.ray.origin), direction: caster.ray.direction };
    },
    orbitWith(button) {
      const { ROTATE, PAN } = THREE.MOUSE;
      controls.mouseButtons = button === "left" ? { LEFT: ROTATE, RIGHT: PAN } : { MIDDLE: PAN, RIGHT: ROTATE };
      controls.touches.ONE = button === "left" ? THREE.TOUCH.ROTATE : null;
    },
    showBrush(at, radius) {
      uniforms.brush.value.set(at?.x ?? 0, at?.z ?? 0, at ? radius : 0).multiply(map.scale);
    },
    showPath(points) {
      path.geometry.dispose();
      path.geometry = new THREE.BufferGeometry().setFromPoints(points.map((at) => new THREE.Vector3().copy(at)));
    },
    render(seconds) {
      uniforms.time.value = seconds;
      controls.update();
      light();
      renderer.render(scene, camera);
    },
  };
}
