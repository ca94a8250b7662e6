/** Keeps the edge of the ground in order when cells come, go, pause or resume. */
import type { Work } from "../../base/work.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { EXTRA, flux, rim, saddle } from "../../processes/state.ts";
import { countOf } from "../ledgers/ground.ts";
import { withMeters } from "../ledgers/water.ts";
import { runProgram, type Simulation } from "../simulation.ts";
import { commit, link, type Part, partsOf, removeTile, type Tile } from "../storage/tiles.ts";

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

function updateRims(sim: Simulation, part: Part): void {
  const { tile } = part;
  const run = (): void => void runProgram(sim, sim.programs.border, tile, part);
  if (sim.activeArea) sim.activeArea.showingPaused(tile, run);
  else run();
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
  sim.sources.pourer?.reweigh(rect);
  for (const part of partsOf(sim, grown(rect, 1))) {
    updateRims(sim, part);
    yield;
  }
}
