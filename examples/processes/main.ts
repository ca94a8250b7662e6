/** `deno task processes` draws the picture in docs/processes.md: a fire, a polluted river and a lava flow, on one coast. */
import { createWorld } from "bitecs";
import {
  addSpring,
  addTerrain,
  createErosion,
  editTerrain,
  type Erosion,
  massLedger,
  readTerrain,
  runTicks,
} from "../../mod.ts";
import { blend, type Colour, paint, sideBySide, writePng } from "../picture.ts";
import { fractal } from "../terrain.ts";
import { fire } from "./fire.ts";
import { lava } from "./lava.ts";
import { pollution } from "./pollution.ts";

const SIDE = 256;
const SECOND = 30;
const COLOURS = {
  grass: [112, 150, 78],
  ash: [62, 56, 52],
  flame: [255, 168, 40],
  water: [52, 112, 168],
  foul: [170, 60, 170],
  glow: [255, 110, 20],
} satisfies Record<string, Colour>;

const noise = fractal(5);
const riverAt = (y: number): number => 150 + 26 * Math.sin(y / 30);

/** A valley that falls to a sea in the south, on cells of a metre, with a hill to its west. */
function heightAt(x: number, y: number): number {
  const fromRiver = Math.abs(x - riverAt(y));
  const hill = 16 * Math.exp(-(((x - 72) / 45) ** 2) - ((y - 150) / 40) ** 2);
  const banks = Math.min(1, fromRiver / 7) ** 2;
  return (205 - y) / 45 + banks * (1.2 + 0.012 * fromRiver + 1.6 * noise(x / 90, y / 90) + hill) - 1.2;
}

type Coast = Erosion<object, typeof fire | typeof pollution | typeof lava>;

/** The coast, with its river running. */
function createCoast(): Coast {
  const erosion = createErosion(createWorld(), {
    secondsPerTick: 1 / SECOND,
    rain: 0,
    seaLevel: 0,
    processes: [fire, pollution, lava],
  });
  const heights = Float32Array.from({ length: SIDE * SIDE }, (_, i) => heightAt(i % SIDE, Math.floor(i / SIDE)));
  addTerrain(erosion, { columns: SIDE, rows: SIDE, cellSize: 1, heights });
  addSpring(erosion, { x: riverAt(8), y: 8, radius: 4, flow: 4 / SECOND });
  runTicks(erosion, 150 * SECOND);
  return erosion;
}

const wet = (colour: Colour, depth: number): Colour => blend(colour, COLOURS.water, 12 * depth);

function burn(): Uint8ClampedArray {
  const erosion = createCoast();
  editTerrain(erosion, { kind: "flames", x: 105, y: 75, radius: 2, value: 1 });
  runTicks(erosion, 6 * SECOND);
  const land = readTerrain(erosion);
  return paint(land, (cell, lit) => {
    const ground = lit(blend(COLOURS.ash, COLOURS.grass, land.grass[cell]));
    return wet(blend(ground, COLOURS.flame, land.flames[cell] * (0.3 + land.grass[cell])), land.water[cell]);
  });
}

function pollute(): Uint8ClampedArray {
  const erosion = createCoast();
  editTerrain(erosion, { kind: "outfall", x: riverAt(70) + 2, y: 70, radius: 2, value: 0.3 });
  runTicks(erosion, 150 * SECOND);
  const land = readTerrain(erosion);
  return paint(land, (cell, lit) => {
    const foulness = land.pollution[cell] / Math.max(0.05, land.water[cell]);
    return blend(wet(lit(COLOURS.grass), land.water[cell]), COLOURS.foul, 1.5 * foulness);
  });
}

function erupt(): Uint8ClampedArray {
  const erosion = createCoast();
  const before = readTerrain(erosion).heights;
  editTerrain(erosion, { kind: "vent", x: 84, y: 160, radius: 4, value: 0.5 });
  runTicks(erosion, 480 * SECOND);
  const land = readTerrain(erosion);
  const { processes, grainHeight } = massLedger(erosion);
  console.log(`${Math.round(processes!.lava * grainHeight)} cubic metres of lava have set`);
  return paint({ ...land, heights: land.heights.map((height, i) => height + land.lava[i]) }, (cell, lit) => {
    const built = land.deposits[cell] > 0 ? 0 : land.heights[cell] - before[cell];
    const ground = lit(blend(COLOURS.grass, COLOURS.ash, 20 * (built + land.lava[cell])));
    return blend(
      wet(ground, land.water[cell]),
      COLOURS.glow,
      1.3 * (land.heat[cell] / Math.max(0.1, land.lava[cell])) ** 2,
    );
  });
}

writePng(Deno.args[0] ?? "docs/images/processes.png", 3 * SIDE, sideBySide([burn(), pollute(), erupt()], SIDE));
