/** The river system's work: cutting rivers into the simulation's cells. */
import { GRAINS_PER_CELL, HEIGHT_LIMIT, VOID } from "../grid/fixed_point.ts";
import { hypot } from "../grid/math.ts";
import type { Rect } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import { bed, EXTRA, rim } from "../kernels/state.ts";
import { cutPatch } from "../rivers/cut.ts";
import { LAYOUT, narrowed, Q14 } from "../rivers/trough.ts";
import { setGround, toField } from "../simulation/cells.ts";
import { tally } from "../simulation/ledger.ts";
import { commit, indexOf, type Part, partsOf } from "../simulation/tiles.ts";
import type { Engine, RiverRecord } from "./engine.ts";

const { FLOOR, REACH } = LAYOUT;

/** Whether a cell is at a source, where the rim stays up so that the water runs down the river and not off the map. */
function atSource({ origin, sim }: Engine, river: RiverRecord, i: number, j: number): boolean {
  const { cellSize } = sim.physics;
  return river.heads.some(({ x, y, vertices }) =>
    hypot(origin.x + i * cellSize - x[0], origin.y + j * cellSize - y[0]) <
      2 * ((vertices[REACH] + vertices[FLOOR]) / Q14 + cellSize)
  );
}

/** Takes a part's cells one of `steps` even steps down to the river's trough. */
function* carvePart(engine: Engine, river: RiverRecord, { part, steps }: { part: Part; steps: number }): Work {
  const { sim, origin } = engine, { cellSize } = sim.physics, grain = cellSize / GRAINS_PER_CELL;
  const first = indexOf(sim, part, bed),
    indexAt = (i: number, j: number): number => first + (j - part.y) * sim.layout.stride + i - part.x;
  // Most ground is nowhere near, and can be passed over without looking at it.
  const centre = (axis: "x" | "y", cells: number): number => (origin[axis] + (part[axis] + cells / 2) * cellSize) * Q14;
  const circle = {
    x: centre("x", part.columns),
    y: centre("y", part.rows),
    radius: hypot(part.columns, part.rows) * cellSize * Q14,
    top: HEIGHT_LIMIT * grain * Q14,
  };
  if (narrowed(river.trough!, [1], circle).length === 0) return;
  let added = 0;
  yield* cutPatch(river.trough!, {
    ...part,
    origin,
    cellSize,
    top: tally(sim, part).highest * grain,
    ground: (i, j) => sim.arena.ints[indexAt(i, j)] === VOID ? NaN : sim.arena.ints[indexAt(i, j)] * grain,
    lower(i, j, level, inChannel): void {
      const at = indexAt(i, j), { ints } = sim.arena, cut = Math.ceil((ints[at] - Math.round(level / grain)) / steps);
      added += setGround(
        sim,
        at,
        ints[at] - cut,
        ints[at + toField(sim, rim)] !== VOID && !atSource(engine, river, i, j),
      );
      if (inChannel && cut > 0) ints[at + toField(sim, EXTRA.channel)] = ints[at] - VOID;
    },
  });
  sim.ledger.edited += BigInt(added);
  if (added !== 0) commit(sim, part.tile);
  yield;
}

/** The next step of a river that is still being carved, over all the ground that is loaded. */
export function* carveStep(engine: Engine, river: RiverRecord): Work {
  for (const tile of engine.sim.list) {
    yield* carvePart(engine, river, { part: { ...tile.bounds, tile }, steps: river.stepsLeft });
  }
  river.stepsLeft--;
}

/** Which rivers some ground has had carved into it: by their serials, those before one, with some exceptions. */
export interface Carved {
  readonly before: number;
  readonly except: readonly number[];
}

/** Carves the finished rivers into ground that has just been loaded. The others reach it with their next step. */
export function* carveLoaded(engine: Engine, rect: Rect, { before, except }: Carved = { before: 0, except: [] }): Work {
  for (
    const river of engine.rivers.filter(({ stepsLeft, serial }) =>
      stepsLeft === 0 && (serial >= before || except.includes(serial))
    )
  ) {
    for (const part of partsOf(engine.sim, rect)) yield* carvePart(engine, river, { part, steps: 1 });
  }
}
