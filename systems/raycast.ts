/** Casts a ray against the ground's mesh. */
import { anObject, between, finite } from "../base/checks.ts";
import { clamp } from "../grid/math.ts";
import { type ChunkRecord, type Engine, engineOf } from "./engine.ts";
import type { Vector } from "./queries.ts";
import { HEIGHTS, shownCell } from "./surface.ts";

export interface Ray {
  origin: Vector;
  /** Of any length but 0. */
  direction: Vector;
  /** Default: no limit. */
  maxDistance?: number;
}

export interface RayHit extends Vector {
  distance: number;
  /** The chunk whose mesh it hit. */
  eid: number;
}

/** A ray in cells and height units: where it starts, and how far it goes for each world unit. */
type Line = Record<"u" | "v" | "h" | "du" | "dv" | "dh", number>;

const EDGE = 1e-9;

/** The distances between which a line is over a chunk's mesh. */
function spanOver({ u, v, du, dv }: Line, { x, y, columns, rows }: ChunkRecord): [enter: number, leave: number] {
  const slab = (start: number, step: number, low: number, high: number): number[] =>
    step === 0
      ? start >= low && start <= high ? [0, Infinity] : [Infinity, 0]
      : step > 0
      ? [(low - start) / step, (high - start) / step]
      : [(high - start) / step, (low - start) / step];
  const across = slab(u, du, x, x + columns), along = slab(v, dv, y, y + rows);
  return [Math.max(0, across[0], along[0]), Math.min(across[1], along[1])];
}

/** The distance at which a line meets either triangle of the square whose first corner is (i, j), or Infinity. */
function hitSquare(engine: Engine, { u, v, h, du, dv, dh }: Line, i: number, j: number): number {
  const right = shownCell(engine, HEIGHTS, i + 1, j), below = shownCell(engine, HEIGHTS, i, j + 1);
  let nearest = Infinity;
  for (let far = 0; far < 2; far++) {
    // The far triangle is the near one, turned about the square's middle.
    const corner = shownCell(engine, HEIGHTS, i + far, j + far),
      side = far ? -1 : 1,
      s = side * (u - i - far),
      t = side * (v - j - far);
    const ds = (far ? below : right) - corner, dt = (far ? right : below) - corner;
    const distance = (corner + ds * s + dt * t - h) / (dh - side * (ds * du + dt * dv));
    const hitS = s + side * du * distance, hitT = t + side * dv * distance;
    if (distance >= 0 && hitS >= -EDGE && hitT >= -EDGE && hitS + hitT <= 1 + EDGE) {
      nearest = Math.min(nearest, distance);
    }
  }
  return nearest;
}

/** Walks the squares of a chunk that a line passes over. */
function hitChunk(
  engine: Engine,
  line: Line,
  { chunk, enter, leave }: { chunk: ChunkRecord; enter: number; leave: number },
): number {
  const { u, v, du, dv } = line, { x, y, columns, rows } = chunk;
  // Starting just short of an edge keeps a ray along the map's last line of cells over the ground.
  let i = clamp(Math.floor(u + du * enter - EDGE), x, x + columns - 1),
    j = clamp(Math.floor(v + dv * enter - EDGE), y, y + rows - 1);
  for (let at = enter; at <= leave && i >= x && j >= y && i < x + columns && j < y + rows;) {
    const distance = hitSquare(engine, line, i, j);
    if (distance < Infinity) return distance;
    const nextI = du ? (i + (du > 0 ? 1 : 0) - u) / du : Infinity,
      nextJ = dv ? (j + (dv > 0 ? 1 : 0) - v) / dv : Infinity;
    if ((at = Math.min(nextI, nextJ)) === Infinity) break;
    if (nextI < nextJ) i += Math.sign(du);
    else j += Math.sign(dv);
  }
  return Infinity;
}

/** Where a ray first meets the ground, from above or below, if it does. Positions are in the space of the meshes. */
export function castRay(erosion: object, ray: Ray): RayHit | undefined {
  const engine = engineOf(erosion), { cellSize, verticalScale } = engine.sim.physics;
  anObject("ray", ray);
  for (const name of ["origin", "direction"] as const) {
    for (const axis of ["x", "y", "z"] as const) finite(`${name}.${axis}`, ray[name]?.[axis]);
  }
  const { origin, direction, maxDistance = Infinity } = ray,
    length = Math.sqrt(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
  between(0, Infinity)("maxDistance", maxDistance);
  if (length === 0) throw new RangeError("direction must have a length, but is (0, 0, 0)");
  const [dx, dy, dz] = [direction.x / length, direction.y / length, direction.z / length];
  const line = {
    u: (origin.x - engine.origin.x) / cellSize,
    v: (origin.z - engine.origin.y) / cellSize,
    h: origin.y / verticalScale,
    du: dx / cellSize,
    dv: dz / cellSize,
    dh: dy / verticalScale,
  };
  const crossed = engine.list.flatMap((chunk) => {
    const [enter, end] = spanOver(line, chunk), leave = Math.min(end, maxDistance);
    return enter <= leave && enter < Infinity ? [{ chunk, enter, leave }] : [];
  });
  for (const span of crossed.sort((a, b) => a.enter - b.enter)) {
    const distance = hitChunk(engine, line, span);
    if (distance > maxDistance || distance === Infinity) continue;
    return {
      x: origin.x + dx * distance,
      y: origin.y + dy * distance,
      z: origin.z + dz * distance,
      distance,
      eid: span.chunk.eid,
    };
  }
}
