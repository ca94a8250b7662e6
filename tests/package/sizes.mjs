// Prints what each feature adds to a minified, gzipped bundle for browsers, for docs/install.md.
import { ok } from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const from = (entry, names) => `export { ${names} } from "bitecs-erosion${entry}";`;
const SMALLEST = from("", "addChunk, addTerrain, createErosion, editTerrain");
const FEATURES = {
  "Meshes, colliders and queries": from("", "writeGroundMesh, writeWaterMesh, writeCollider, heightAt, castRay"),
  "Springs, storms and structures": from("", "addSpring, addStorm, addWall, addPump, addGauge"),
  "Your own physics": from("/processes", "defineProcess, sum"),
  "Rivers": from("", "addRiver, generateRiver"),
  "Saves": from("", "loadTerrain, saveTerrain"),
  "Baking": from("", "bakeGrid"),
  "An endless land": from("", "createLandscape, streamLandscape"),
  "The three.js view": from("/three", "createTerrainView"),
  "WebGPU": from("/gpu", "createGpuErosion"),
  "Reading and writing heightmaps": from("/io", "readHeightmap, writeHeightmap"),
  "All of io": 'export * from "bitecs-erosion/io";',
};

async function sizeOf(contents) {
  const options = { bundle: true, minify: true, format: "esm", write: false, external: ["bitecs", "three"] };
  const { outputFiles } = await build({ stdin: { contents, resolveDir: "." }, ...options });
  return gzipSync(outputFiles[0].contents).length;
}

const print = (name, bytes) => console.log(`${(bytes / 1000).toFixed(1).padStart(6)} KB  ${name}`);
const smallest = await sizeOf(SMALLEST);
print("The smallest game", smallest);
for (const [name, source] of Object.entries(FEATURES)) print(name, await sizeOf(SMALLEST + source) - smallest);
print("The bake's worker", await sizeOf('export * from "./node_modules/bitecs-erosion/dist/bake/threads/worker.js";'));
ok(smallest <= 50_000, `the smallest game takes ${smallest} bytes`);
