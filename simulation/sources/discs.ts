/** The sources that may reach each tile, as the table of numbers that `pour` reads. */
import type { Tile } from "../storage/tiles.ts";
import { DISC } from "./pour.ts";
import { type Source, sourcesOver, type WithSources } from "./state.ts";

/** The `discs` of a tile that no source reaches. */
export const NO_DISCS: Float64Array = new Float64Array(0);

/** Makes `discsOver` right for the next few ticks, wherever the sources move meanwhile. */
export function followSources(sim: WithSources, ticks: number): void {
  if (sim.sources.moving.size === 0) return;
  for (const source of sim.sources.moving) {
    if (sim.tick + ticks > source.coveredUntil) source.lookAhead(ticks);
  }
}

function discsOf(sources: readonly Source[]): Float64Array {
  if (sources.length === 0) return NO_DISCS;
  const discs = new Float64Array(sources.length * DISC.size);
  for (const [i, { x, y, radius, depth, drift }] of sources.entries()) {
    const at = i * DISC.size;
    discs[at + DISC.x] = x;
    discs[at + DISC.y] = y;
    discs[at + DISC.radius] = radius;
    discs[at + DISC.depth] = depth;
    discs[at + DISC.driftX] = drift?.x ?? 0;
    discs[at + DISC.driftY] = drift?.y ?? 0;
    discs[at + DISC.from] = drift?.from ?? 0;
    discs[at + DISC.until] = drift?.until ?? Infinity;
  }
  return discs;
}

/** The sources that may reach a tile, in the order that they pour. */
export function discsOver(sim: WithSources, tile: Tile): Float64Array {
  tile.discs ??= discsOf(sourcesOver(sim, tile).sort((a, b) => a.serial - b.serial));
  return tile.discs;
}
