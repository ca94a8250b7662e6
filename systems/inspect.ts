/** Reads of a world's whole state. Each finishes the tick under way and the changes that are due, outside the budget. */
import { keepAbsent } from "../grid/fixed_point.ts";
import { copyCells, NOWHERE, union } from "../grid/rect.ts";
import { hashState } from "../simulation/hash.ts";
import { countLedger, type Ledger } from "../simulation/ledger.ts";
import { type ErodedGrid, readArrays } from "../simulation/read.ts";
import { complete } from "../base/work.ts";
import { type Engine, engineOf } from "./engine.ts";
import { settle } from "./scheduler.ts";

/** The most cells that `readTerrain` returns. */
const READ_LIMIT = 2 ** 28;

export function settled(erosion: object): Engine {
  const engine = engineOf(erosion);
  settle(engine);
  return engine;
}

/** A copy of the loaded chunks as one grid: the smallest that holds them, with the gaps marked absent. */
export function readTerrain(erosion: object): ErodedGrid {
  const { sim, loaded, origin } = settled(erosion), { cellSize } = sim.physics;
  const chunks = [...loaded];
  if (chunks.length === 0) throw new RangeError("there is no terrain to read: no chunk is loaded");
  const rect = chunks.reduce(union, NOWHERE), { columns, rows } = rect;
  if (columns * rows > READ_LIMIT) {
    throw new RangeError(
      `the loaded chunks span ${columns} by ${rows} cells, past the limit of ${READ_LIMIT} in one grid`,
    );
  }
  const arrays = readArrays(sim, rect), { heights } = arrays;
  const absent = new Uint8Array(columns * rows).fill(1);
  for (const chunk of chunks) {
    copyCells([chunk.absent ?? new Uint8Array(chunk.columns * chunk.rows), chunk], [absent, rect]);
    if (!chunk.absent) continue;
    const own = new Float32Array(chunk.absent.length);
    copyCells([heights, rect], [own, chunk]);
    keepAbsent({ heights: chunk.arrays[0], absent: chunk.absent }, own);
    copyCells([own, chunk], [heights, rect]);
  }
  const corner = { x: origin.x + rect.x * cellSize, y: origin.y + rect.y * cellSize };
  return { columns, rows, cellSize, origin: corner, ...arrays, ...(absent.some(Boolean) && { absent }) };
}

/** 16 hex digits that are the same on two machines if their worlds are, down to the bit. */
export const stateHash = (erosion: object): string => hashState(settled(erosion).sim);

export const massLedger = (erosion: object): Ledger => complete(countLedger(settled(erosion).sim));
