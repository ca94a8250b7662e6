/** Keeps a patch for each chunk of a world, and redraws those that most need it. */
// @ts-types="npm:@types/three@0"
import { Group, type Vector3 } from "npm:three@0";
import { clamp } from "../grid/math.ts";
import { HEIGHTS, viewsWith } from "../processes/view.ts";
import { type ChunkRecord, chunksOf } from "../world/chunks/chunks.ts";
import type { Live } from "../world/live.ts";
import { inWorld, latticeOf } from "../world/placement.ts";
import { windowOf } from "../world/surface/surface.ts";
import { Patch, type Style } from "./patch.ts";
import type { Windows } from "./textures.ts";

interface Drawn {
  readonly patch: Patch;
  /** The step that it was drawn at, or 0 before it has been. */
  step: number;
  /** The chunk's `changedUntil` and its count of neighbours then, and the frames that it has been out of date for. */
  changedUntil: number;
  neighbours: number;
  waited: number;
  /** Some of its heights then. */
  readonly probes: Float32Array;
}

/** One cell in this many is probed. It is odd, so that the probes do not line up. */
const PROBE_EVERY = 7;
/** A chunk in which a probe has moved by this many cell widths has been edited, and is drawn whatever the budget. */
const EDITED = 0.1;
const COARSEST_STEP = 16;

/** The patches of a world's chunks. */
export class LiveLand extends Group {
  /** Rises whenever a chunk is first drawn, or goes. */
  layout = 0;
  readonly drawn: Map<ChunkRecord, Drawn> = new Map();

  constructor(private readonly style: Style) {
    super();
  }

  /** Has every chunk drawn again. */
  invalidate(): void {
    for (const drawn of this.drawn.values()) drawn.changedUntil = -1;
  }

  private follow(live: Live): void {
    const { list, byKey } = chunksOf(live);
    const { cellSize, verticalScale } = live.sim.physics;
    for (const [chunk, { patch }] of this.drawn) {
      if (!chunk.gone && list[chunk.slot] === chunk) continue;
      patch.discard();
      this.drawn.delete(chunk);
      this.layout++;
    }
    if (this.drawn.size === byKey.size) return;
    for (const chunk of list.filter((chunk) => !this.drawn.has(chunk))) {
      const { columns, rows } = chunk;
      const patch = new Patch(this.style, { columns, rows, cellSize, verticalScale }, inWorld(chunk, latticeOf(live)));
      const probes = new Float32Array(Math.ceil(columns * rows / PROBE_EVERY));
      this.drawn.set(chunk, { patch, step: 0, changedUntil: -1, neighbours: 0, waited: 0, probes });
    }
  }

  /** In cells. */
  private distanceTo({ patch: { position, sheet, ground } }: Drawn, eye: Vector3): number {
    const { x, z } = position;
    const across = eye.x - clamp(eye.x, x, x + sheet.columns * sheet.cellSize);
    const along = eye.z - clamp(eye.z, z, z + sheet.rows * sheet.cellSize);
    const above = Math.max(0, eye.y - (ground.geometry.boundingBox?.max.y ?? eye.y));
    return Math.hypot(across, along, above) / sheet.cellSize;
  }

  private wasEdited({ arrays: { [HEIGHTS]: heights } }: ChunkRecord, { probes, patch: { sheet } }: Drawn): boolean {
    const limit = EDITED * sheet.cellSize / sheet.verticalScale;
    return probes.some((height, i) => Math.abs(height - heights[i * PROBE_EVERY]) > limit);
  }

  private draw(chunk: ChunkRecord, drawn: Drawn, step: number): void {
    const { patch, probes } = drawn;
    const views = viewsWith(chunk.shown.Maps !== undefined);
    const windows = Object.fromEntries(views.map((name, view) => [name, windowOf(chunk, view)])) as Windows;
    patch.paint(windows);
    patch.shape(windows, step);
    patch.userData.eid = chunk.eid;
    if (drawn.step === 0) {
      this.add(patch);
      this.layout++;
    }
    for (let i = 0; i < probes.length; i++) probes[i] = chunk.arrays[HEIGHTS][i * PROBE_EVERY];
    Object.assign(drawn, { step, changedUntil: chunk.changedUntil, neighbours: chunk.neighbours.length, waited: 0 });
  }

  /** Draws what is out of date, the most urgent first, until the clock reaches `deadline`. `detail` is in cells. */
  update(live: Live, { eye, detail, deadline }: { eye: Vector3; detail: number; deadline: number }): void {
    this.follow(live);
    const stale = [];
    for (const [chunk, drawn] of this.drawn) {
      const distance = this.distanceTo(drawn, eye);
      const step = clamp(2 ** Math.ceil(Math.log2(distance / detail)), 1, COARSEST_STEP);
      const hasChanged = drawn.changedUntil !== chunk.changedUntil || chunk.changedUntil >= live.host.drawnIn;
      if (!hasChanged && step === drawn.step) continue;
      drawn.waited++;
      const mustDraw = drawn.step > 0 && hasChanged && this.wasEdited(chunk, drawn);
      // A missing chunk, or a gap beside a new one, shows more than slow erosion does.
      const hasGap = drawn.step === 0 || drawn.neighbours !== chunk.neighbours.length;
      const urgency = mustDraw ? Infinity : (hasGap ? 1e6 : drawn.waited) / (distance + detail);
      stale.push({ chunk, drawn, step, urgency });
    }
    stale.sort((a, b) => b.urgency - a.urgency || 0);
    for (const [i, { chunk, drawn, step, urgency }] of stale.entries()) {
      if (i > 0 && urgency < Infinity && performance.now() > deadline) break;
      this.draw(chunk, drawn, step);
    }
  }

  /** Frees every patch. */
  discard(): void {
    for (const { patch } of this.drawn.values()) patch.discard();
    this.drawn.clear();
  }
}
