// Uses the installed package's file formats, and its command, which the arguments start.
import { deepStrictEqual, equal, notDeepStrictEqual } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";
import { bakeGrid } from "bitecs-erosion";
import { readHeightmap, readRivers, writeHeightmap } from "bitecs-erosion/io";

const [command, ...first] = process.argv.slice(2);
const run = (...rest) => execFileSync(command, [...first, ...rest, "--quiet"], { stdio: "inherit" });
const read = (name) => readHeightmap(readFileSync(name), { name });

const heights = Float32Array.from({ length: 48 * 40 }, (_, i) => Math.abs(i % 48 - 20) * 4 + i / 30);
writeFileSync("in.png", await writeHeightmap({ columns: 48, rows: 40, cellSize: 10, heights }, { name: "in.png" }));
run("erode", "in.png", "out.tif");
run("render", "out.tif", "shade.png");

const [before, after] = [await read("in.png"), await read("out.tif")];
notDeepStrictEqual(after.heights, before.heights);
deepStrictEqual(after.heights, bakeGrid(before).heights);
equal((await read("shade.png")).columns, 48);
equal((await readRivers(new TextEncoder().encode("x;y\n0;0\n1,5;9"), { name: "a.csv" }))[0].points[1].x, 1.5);
for (const name of ["in.png", "out.tif", "shade.png"]) rmSync(name);
