/** The active area: the part of a world that runs. */
import { arrayOf, type Check, finite, notNegative, objectWith, orNull } from "../../base/checks.ts";
import { activeAreaOf, limitTo } from "../../simulation/frontier/active_area.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { submit, type Timing } from "../changes.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { type ChangeKind, type Feature, type Live, stateOf } from "../live.ts";
import { inCells, latticeOf } from "../placement.ts";
import type { SavePart } from "../save_part.ts";

/** Circles in world units, or `null` for the whole world. */
type Circles = readonly Circle[] | null;

const CIRCLES: Check = orNull(arrayOf(objectWith({ x: finite, y: finite, radius: notNegative })));

function circlesInCells(live: Live, circles: Circles): Circles {
  const lattice = latticeOf(live);
  return circles &&
    circles.map((circle) => ({ ...inCells(circle, lattice), radius: circle.radius / lattice.cellSize }));
}

/** The circles in effect. */
const AREA: Feature<{ circles: Circles }> = {
  create: () => ({ circles: null }),
  placed(live, { circles }): void {
    live.sim.activeArea = activeAreaOf(live.sim, circlesInCells(live, circles));
  },
};

/** A new active area. */
export const SET_AREA: ChangeKind<"area", Circles, void> = {
  name: "area",
  check({ sim }, circles): void {
    CIRCLES("circles", circles);
    if (circles) prepareExtras(sim, ["inflow"]);
  },
  preview(): void {},
  apply(live, circles) {
    stateOf(live, AREA).circles = circles;
    return limitTo(live.sim, circlesInCells(live, circles));
  },
};

/** The active area in a save. It is loaded before any ground. */
export const AREA_PART: SavePart<Circles> = {
  save: (live) => stateOf(live, AREA).circles,
  load(live, circles): void {
    CIRCLES("area", circles);
    stateOf(live, AREA).circles = circles;
    live.sim.activeArea = activeAreaOf(live.sim, circlesInCells(live, circles));
  },
};

/** Runs only the chunks that touch some circles, given in world units. The rest keep their state. `null` runs them all. */
export function setActiveArea(erosion: ErosionHandle, circles: readonly Circle[] | null, timing?: Timing): void {
  const live = liveOf(erosion);
  CIRCLES("circles", circles);
  submit(live, SET_AREA, { data: circles && circles.map(({ x, y, radius }) => ({ x, y, radius })), timing });
}
