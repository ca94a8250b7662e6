import { createWorld } from "bitecs";
import * as library from "bitecs-erosion";
import { PINNED_HASH, pinnedRun } from "./pinned.mjs";

const hash = pinnedRun(library, createWorld());
if (hash !== PINNED_HASH) throw new Error(`the installed package gives the hash ${hash}, not ${PINNED_HASH}`);

// The process must also end, with its workers still there.
const shared = pinnedRun(library, createWorld(), { workers: 2 });
if (shared !== PINNED_HASH) throw new Error(`workers give the hash ${shared}, not ${PINNED_HASH}`);
const grid = { columns: 200, rows: 200, cellSize: 1, heights: Float32Array.from({ length: 40000 }, (_, i) => i % 23) };
const { ledger } = await library.erodeGridAsync(grid, { ticks: 50 });
if (ledger.bed !== library.erodeGrid(grid, { ticks: 50 }).ledger.bed) throw new Error("erodeGridAsync differs");
