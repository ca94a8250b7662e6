import { notNegative, point, rule } from "../base/checks.ts";
import { limitTo } from "../simulation/active_area.ts";
import { inCells } from "../simulation/brush.ts";
import type { Circle } from "../simulation/tiles.ts";
import { engineOf, latticeOf } from "./engine.ts";
import { HYDRAULIC } from "./frame.ts";
import { enqueue, tickOf, type Timing } from "./queue.ts";

/** Runs only the chunks that touch some circles, given in world units. The rest keep their state. `null` runs them all. */
export function setActiveArea(erosion: object, circles: readonly Circle[] | null, timing?: Timing): void {
  const engine = engineOf(erosion), lattice = latticeOf(engine), tick = tickOf(engine, timing);
  rule("an array of circles, or null", (value) => value === null || Array.isArray(value))("circles", circles);
  const copies = circles?.map((circle, i) => {
    point(`circles[${i}]`, circle);
    notNegative(`circles[${i}].radius`, circle.radius);
    return { x: circle.x, y: circle.y, radius: circle.radius };
  }) ?? null;
  const cells = copies?.map((circle) => ({ ...inCells(circle, lattice), radius: circle.radius / lattice.cellSize })) ??
    null;
  engine.placed = true;
  enqueue(engine, {
    tick,
    system: HYDRAULIC,
    work: limitTo(engine.sim, cells),
    record: { kind: "area", circles: copies },
  });
}
