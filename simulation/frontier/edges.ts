/** Keeps the edge of the ground in order when cells come, go, pause or resume. */
import type { Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { bed, EXTRA, flux, rim, saddle } from "../../processes/state.ts";
import { PAUSED } from "../../processes/water/border.ts";
import { countOf } from "../ledgers/ground.ts";
import { withMeters } from "../ledgers/water.ts";
import { runProgram, type Simulation } from "../simulation.ts";
import { reweighSources } from "../sources/sources.ts";
import { commit, link, outboxesOf, type Part, partsOf, post, removeTile, type Tile } from "../storage/tiles.ts";

/** A tile and its eight neighbours. */
const NEIGHBOURHOOD = 9;

const hasGaps = ({ ground, columns, rows, paused }: Tile): boolean => paused || ground < columns * rows;

function updateTiles(sim: Simulation, rect: Rect): void {
  for (const { tile } of partsOf(sim, rect)) {
    const { near } = tile;
    if (tile.ground === 0) {
      for (const term of sim.model.terms.ground) sim.ledger[term] += countOf(sim, tile, term);
      sim.water = withMeters(sim, [tile]);
      removeTile(sim, tile);
    }
    for (const other of near) other.border = other.near.length < NEIGHBOURHOOD || other.near.some(hasGaps);
  }
}

/** Runs the border program. For that long, a tile that runs sees the ground of its paused neighbours as `PAUSED`. */
function updateRims(sim: Simulation, part: Part): void {
  const { tile } = part;
  const paused = tile.paused ? [] : tile.near.filter((other) => other.paused);
  for (const { address } of paused) {
    const heights = outboxesOf(sim, address, bed);
    for (let i = 0; i < heights.length; i++) if (heights[i] !== VOID) heights[i] = PAUSED;
  }
  if (paused.length > 0) link(sim, tile, true);
  runProgram(sim, sim.programs.border, tile, part);
  if (paused.length > 0) link(sim, tile);
  for (const other of paused) post(sim, other, bed);
  commit(sim, tile, [...flux, rim]);
}

/** A cell's height bears on the walls this many cells away. */
const WALL_REACH = 2;

/** Finds the walls afresh in and around a rectangle whose heights have been set. */
export function* findWalls(sim: Simulation, rect: Rect): Work {
  for (const part of partsOf(sim, grown(rect, WALL_REACH))) {
    const { tile } = part;
    // Looking past paused tiles makes the result the same whether they paused before this or after.
    link(sim, tile, true);
    const changed = runProgram(sim, sim.programs.walls, tile, part);
    link(sim, tile);
    if (changed) commit(sim, tile, sim.extras.includes("crest") ? [saddle, EXTRA.crest] : [saddle]);
    yield;
  }
}

/** Brings rims, pipes and tiles into line with a rectangle whose ground has changed in one of those ways. */
export function* updateEdges(sim: Simulation, rect: Rect): Work {
  updateTiles(sim, rect);
  reweighSources(sim, rect);
  for (const part of partsOf(sim, grown(rect, 1))) {
    updateRims(sim, part);
    yield;
  }
}
