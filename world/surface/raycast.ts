/** Casts a ray against the ground's mesh. */
import { between, finite, objectWith } from "../../base/checks.ts";
import { clamp } from "../../grid/math.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { type ChunkRecord, type Chunks, chunksOf } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { shownCell, type Vector } from "./surface.ts";

/** A ray in the space of the meshes. */
export interface Ray {
  /** Where it starts. */
  origin: Vector;
  /** Of any length but 0. */
  direction: Vector;
  /** Default: no limit. */
  maxDistance?: number;
}

/** The point at which a ray meets the ground. */
export interface RayHit extends Vector {
  /** From the ray's origin, in world units. */
  distance: number;
  /** The chunk whose mesh it hit. */
  eid: number;
}

/** A ray in cells and height units: where it starts, and how far it goes for each world unit. */
type Line = Record<"u" | "v" | "h" | "du" | "dv" | "dh", number>;

/** The distances between which a line is over something. It misses if `enter` is the greater. */
interface Span {
  readonly enter: number;
  readonly leave: number;
}

/** A hit this far outside a triangle, in cells, still counts, so that none slips between two. */
const EDGE = 1e-9;

const VECTOR = objectWith({ x: finite, y: finite, z: finite });

function spanBetween(start: number, step: number, [low, high]: [number, number]): Span {
  if (step === 0) return start >= low && start <= high ? { enter: 0, leave: Infinity } : { enter: Infinity, leave: 0 };
  const toLow = (low - start) / step;
  const toHigh = (high - start) / step;
  return { enter: Math.min(toLow, toHigh), leave: Math.max(toLow, toHigh) };
}

function spanOver({ u, v, du, dv }: Line, { x, y, columns, rows }: ChunkRecord): Span {
  const across = spanBetween(u, du, [x, x + columns]);
  const along = spanBetween(v, dv, [y, y + rows]);
  return { enter: Math.max(0, across.enter, along.enter), leave: Math.min(across.leave, along.leave) };
}

/** The distance at which a line meets either triangle of the square whose first corner is (i, j), or Infinity. */
function hitSquare(chunks: Chunks, { u, v, h, du, dv, dh }: Line, i: number, j: number): number {
  const right = shownCell(chunks, HEIGHTS, i + 1, j);
  const below = shownCell(chunks, HEIGHTS, i, j + 1);
  let nearest = Infinity;
  for (let far = 0; far < 2; far++) {
    // The far triangle is the near one, turned about the square's middle.
    const corner = shownCell(chunks, HEIGHTS, i + far, j + far);
    const side = far ? -1 : 1;
    const s = side * (u - i - far);
    const t = side * (v - j - far);
    const riseS = (far ? below : right) - corner;
    const riseT = (far ? right : below) - corner;
    const distance = (corner + riseS * s + riseT * t - h) / (dh - side * (riseS * du + riseT * dv));
    const hitS = s + side * du * distance;
    const hitT = t + side * dv * distance;
    const isInside = hitS >= -EDGE && hitT >= -EDGE && hitS + hitT <= 1 + EDGE;
    if (distance >= 0 && isInside) nearest = Math.min(nearest, distance);
  }
  return nearest;
}

/** The distance at which a line leaves a column or a row of squares. */
function exitFrom(cell: number, start: number, step: number): number {
  if (step === 0) return Infinity;
  return ((step > 0 ? cell + 1 : cell) - start) / step;
}

/** Walks the squares of a chunk that a line passes over. */
function hitChunk(chunks: Chunks, line: Line, { chunk, enter, leave }: Span & { chunk: ChunkRecord }): number {
  const { u, v, du, dv } = line;
  const { x, y, columns, rows } = chunk;
  // Starting just short of an edge keeps a ray along the map's last line of cells over the ground.
  let i = clamp(Math.floor(u + du * enter - EDGE), x, x + columns - 1);
  let j = clamp(Math.floor(v + dv * enter - EDGE), y, y + rows - 1);
  while (i >= x && j >= y && i < x + columns && j < y + rows) {
    const distance = hitSquare(chunks, line, i, j);
    if (distance < Infinity) return distance;
    const nextI = exitFrom(i, u, du);
    const nextJ = exitFrom(j, v, dv);
    const next = Math.min(nextI, nextJ);
    if (next === Infinity || next > leave) break;
    if (nextI < nextJ) i += Math.sign(du);
    else j += Math.sign(dv);
  }
  return Infinity;
}

/** A ray's checked parts, with a direction of length 1. */
function checkRay(ray: Ray): Required<Ray> {
  objectWith({ origin: VECTOR, direction: VECTOR })("ray", ray);
  const { origin, direction: { x, y, z }, maxDistance = Infinity } = ray;
  between(0, Infinity)("maxDistance", maxDistance);
  const length = Math.sqrt(x * x + y * y + z * z);
  if (length === 0) throw new RangeError("direction must have a length, but is (0, 0, 0)");
  return { origin, direction: { x: x / length, y: y / length, z: z / length }, maxDistance };
}

/** Where a ray first meets the ground, from above or below, if it does. Positions are in the space of the meshes. */
export function castRay(erosion: ErosionHandle, ray: Ray): RayHit | undefined {
  const live = liveOf(erosion);
  const chunks = chunksOf(live);
  const { cellSize, verticalScale } = live.sim.physics;
  const { origin, direction, maxDistance } = checkRay(ray);
  const line = {
    u: (origin.x - live.placement.origin.x) / cellSize,
    v: (origin.z - live.placement.origin.y) / cellSize,
    h: origin.y / verticalScale,
    du: direction.x / cellSize,
    dv: direction.z / cellSize,
    dh: direction.y / verticalScale,
  };
  const crossed: (Span & { chunk: ChunkRecord })[] = [];
  for (const chunk of chunks.list) {
    const { enter, leave } = spanOver(line, chunk);
    const end = Math.min(leave, maxDistance);
    if (enter <= end && enter < Infinity) crossed.push({ chunk, enter, leave: end });
  }
  for (const span of crossed.sort((a, b) => a.enter - b.enter)) {
    const distance = hitChunk(chunks, line, span);
    if (distance > maxDistance || distance === Infinity) continue;
    const at = (axis: keyof Vector): number => origin[axis] + direction[axis] * distance;
    return { x: at("x"), y: at("y"), z: at("z"), distance, eid: span.chunk.eid };
  }
}
