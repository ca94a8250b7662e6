/** `erode IN OUT`: the bake, from file to file. */
import { type Command, Option } from "npm:commander@^14.0.3";
import { type Hands, type PlannedGrid, planWork } from "../bake/grid/bake_grid.ts";
import { BAKE_RULES } from "../bake/options.ts";
import { crewOf } from "../bake/threads/crew.ts";
import { checkOptions, pick } from "../base/checks.ts";
import { completeAsync } from "../base/work.ts";
import { allCores } from "../base/workers.ts";
import { onGpu } from "../gpu/runner.ts";
import { endingOf } from "../io/file.ts";
import { type Heightmap, readMask, readRivers, writeRivers } from "../io/mod.ts";
import { type BakeOptions, carveRiver, erodeGridAsync, extractRivers, type River, type Terrain } from "../mod.ts";
import { PRESETS } from "../processes/presets.ts";
import { THREAD_RULES, type ThreadOptions } from "../simulation/grids/erode_grid.ts";
import { onThreads } from "../simulation/grids/runner.ts";
import { type MaskName, MASKS } from "../simulation/storage/layers.ts";
import { checkResult, type EngineFlags, resultsOf, texturePaths, withEngineFlags } from "./engines.ts";
import { checkOutputs, load, loadSidecars, save } from "./files.ts";
import { type InputFlags, number, range, readInput, withInputFlags } from "./input.ts";
import { canWriteInBands, type TileFlags, tilePlace, writeInBands, writeTiles } from "./parts.ts";
import { encodeMaps, mapPaths } from "./results.ts";
import { progressBar, say } from "./terminal.ts";

/** The masks that have a flag, and what an image of each means to the bake. */
const MASK_HELP: Partial<Record<MaskName, string>> = {
  rain: "white gets the usual rain, and black none",
  hardness: "white is rock that water cannot cut",
  protection: "white is ground that the bake does not move",
};

/** The path of each mask's image. */
type MaskFlags = Partial<Record<MaskName, string>>;

interface Flags extends
  InputFlags,
  EngineFlags,
  MaskFlags,
  TileFlags,
  Pick<
    BakeOptions,
    "preset" | "strength" | "seed" | "reshape" | "valleySize" | "upscale" | "verticalScale" | "talusAngle" | "wrap"
  > {
  seaLevel?: number;
  rivers?: string;
  riverWidth?: number;
  headings?: Record<string, string>;
  findRivers?: boolean;
  outRivers?: string;
  workers?: number;
  gpu?: boolean;
  ticks?: number;
}

async function withMasks(grid: Heightmap, flags: Flags): Promise<Terrain> {
  const terrain: Terrain = { ...grid };
  for (const mask of MASKS) {
    const name = flags[mask];
    if (name) terrain[mask] = await readMask(await load(name), { name, grid, flipRows: flags.flipRows });
  }
  return terrain;
}

function checkPaths(input: string, output: string, flags: Flags): void {
  const given = (...paths: (string | undefined)[]): string[] => paths.filter((path) => path !== undefined);
  if (flags.outRivers !== undefined && !["geojson", "json"].includes(endingOf(flags.outRivers))) {
    throw new RangeError(`${flags.outRivers}: rivers are written as GeoJSON, so the name must end in .geojson`);
  }
  checkOutputs(
    given(output, flags.outRivers, ...texturePaths(output, flags), ...(flags.masks ? mapPaths(output) : [])),
    given(input, flags.rivers, ...MASKS.map((mask) => flags[mask])),
  );
}

function handsOf({ gpu, workers = allCores() }: Flags): Hands {
  return gpu ? { runner: onGpu() } : { runner: onThreads(workers), crew: crewOf(workers) };
}

/** Bakes the whole map in memory, with its maps and rivers if they are wanted. Returns the summary. */
async function writeWhole(planned: PlannedGrid, output: string, flags: Flags & { drawn: River[] }): Promise<string> {
  const { drawn, seaLevel, findRivers, outRivers } = flags;
  const needsOwnRivers = findRivers || outRivers && !flags.rivers;
  const baked = flags.masks || flags.maps || needsOwnRivers
    ? await completeAsync(planned.bake(planned.extent))
    : undefined;
  const land = baked ?? await completeAsync(planned.bakeHeights(planned.extent));
  const found = needsOwnRivers ? extractRivers(land, { seaLevel }).reaches : [];
  const result = findRivers ? { ...land, heights: carveRiver(land, found).heights } : land;
  const { outputs, summary } = await resultsOf(result, output, flags);
  if (flags.masks) outputs.push(...encodeMaps(baked!, output));
  if (outRivers) outputs.push([outRivers, writeRivers([drawn, found], { grid: land })]);
  await save(outputs);
  return summary;
}

/** Runs plain ticks of the simulation in place of the bake. Returns the summary. */
async function writeTicked(terrain: Terrain, output: string, flags: Flags): Promise<string> {
  const { ticks, preset, strength, seed, seaLevel, talusAngle, verticalScale, workers } = flags;
  const options = { ticks, preset, strength, seed, seaLevel, talusAngle, verticalScale, workers };
  const { outputs, summary } = await resultsOf(await erodeGridAsync(terrain, options), output, flags);
  await save(outputs);
  return summary;
}

async function erode(input: string, output: string, flags: Flags): Promise<void> {
  const { rivers: name, riverWidth: width, headings, quiet } = flags;
  const rules = { ...BAKE_RULES, ...THREAD_RULES };
  const { workers: _, ...options } = checkOptions(
    pick<BakeOptions & ThreadOptions>({ ...flags, rivers: undefined }, rules),
    rules,
  );
  if (!name && (width !== undefined || headings)) {
    throw new RangeError(`${headings ? "--headings" : "--river-width"} applies only to the file given with --rivers`);
  }
  if (flags.tile && flags.tiles === undefined) throw new RangeError("--tile needs --tiles, for their size");
  checkPaths(input, output, flags);
  const grid = await readInput(input, flags);
  const terrain = await withMasks(grid, flags);
  const read = name
    ? await readRivers(await load(name), { name, grid, width, headings, sidecars: await loadSidecars(name) })
    : undefined;
  const drawn = read ?? [];
  if (!quiet) read?.notes.forEach((note) => say(`${name}: ${note}`));
  await checkResult(grid, output, flags);
  if (flags.outRivers) writeRivers([], { grid });
  if (flags.ticks !== undefined) {
    const summary = await writeTicked(terrain, output, flags);
    return quiet ? undefined : say(summary);
  }

  const onProgress = quiet ? () => {} : progressBar("Eroding");
  const needsWhole = flags.masks || flags.findRivers || flags.outRivers || flags.for || flags.size || flags.maps;
  const rivers = name ? drawn : undefined;
  const inParts = flags.tiles !== undefined || !needsWhole && canWriteInBands(grid, output, flags);
  const planning = planWork(terrain, { ...options, rivers, onProgress: inParts ? undefined : onProgress }, {
    ...handsOf(flags),
    taken: true,
  });
  const planned = await completeAsync(planning);
  const job = { planned, grid, input, output, flags, onProgress };
  let summary: string;
  if (flags.tiles !== undefined) summary = await writeTiles(job);
  else summary = await (inParts ? writeInBands(job) : writeWhole(planned, output, { ...flags, drawn }));
  if (!quiet) say(summary);
}

const pairs = (text: string): object => Object.fromEntries(text.split(",").map((pair) => pair.split("=")));

/** Adds the `erode` command. It checks its options and paths before the bake, and writes nothing until that is done. */
export function addErode(program: Command): void {
  const presets = Object.keys(PRESETS).map((name) => name.replace(" ", "-"));
  const command = program.command("erode")
    .description("turn a heightmap into a river-cut landscape")
    .argument("<IN>", ".png, .exr, .raw, .r16, .r32, .tif, .asc, .bil, .flt, .hgt or .jpg")
    .argument("<OUT>", "one of the first seven, or a .glb mesh; .tif and .asc keep the place on the map")
    .addOption(
      new Option("--preset <name>", `${presets.join(", ")} (default: mountains)`).argParser((name) =>
        name.replace("-", " ")
      ),
    )
    .option("--strength <amount>", "0 changes nothing (default: 1)", number)
    .option(
      "--reshape <share>",
      "0 only adds gullies, and 1 lets valleys set the relief (default: as far as IN is noise)",
      number,
    )
    .option("--valley-size <width>", "of the largest new valley (default: half of the map)", number)
    .option("--upscale <times>", "2, 4, 8 or 16 times the cells a side, with new detail", number)
    .option("--talus-angle <degrees>", "of the steepest freshly cut slope (default: the preset's)", number)
    .option("--vertical-scale <scale>", "makes angles real (default: 1 if IN has a real scale)", number)
    .option("--seed <number>", "picks the rock and the bends of the valleys (default: 0)", number)
    .option("--sea-level <height>", "rivers end here, and the coast stays", number)
    .addOption(
      new Option("--wrap <ways>", "the map goes on into itself: east to west, or both ways").choices(["x", "both"]),
    )
    .addOption(
      new Option("--ticks <count>", "run so many plain ticks of the simulation, and no bake").argParser(number)
        .conflicts([
          "reshape",
          "valleySize",
          "upscale",
          "wrap",
          "gpu",
          "rivers",
          "findRivers",
          "outRivers",
          "tiles",
          "masks",
        ]),
    )
    .option("--workers <count>", "threads to erode on; any count gives the same bits (default: all cores)", number)
    .addOption(new Option("--gpu", "erode on WebGPU, under Deno; the bits may differ").conflicts("workers"))
    .optionsGroup("Masks and rivers:");
  for (const [name, help] of Object.entries(MASK_HELP)) command.option(`--${name} <image>`, help);
  command
    .option("--rivers <file>", "form the land around the lines of a .geojson, .shp or .csv, in IN's coordinates")
    .option("--river-width <width>", "for lines that have none", number)
    .option("--headings <x=A,y=B>", "the CSV's columns for x, y, width, depth and river", pairs)
    .option("--find-rivers", "carve channels where the result's water runs")
    .optionsGroup("Writing:")
    .option("--masks", "also write OUT's flow, wear, deposits and water, as NAME.flow.png and so on")
    .addOption(
      new Option("--tiles <cells>", "write tiles of this side that share their edges, as NAME_x0_y0 and so on")
        .argParser(number).conflicts(["findRivers", "outRivers"]),
    )
    .option("--tile <x,y>", "bake and write only this tile, with the same bits", tilePlace)
    .option("--out-rivers <file>", "write the carved rivers as GeoJSON; with none, the result's own")
    .option(
      "--out-range <low,high|fit>",
      "heights of black and white (default: IN's, or else fit)",
      (text) => text === "fit" ? text : range(text),
    )
    .option("--clip", "cut off heights outside that range")
    .option("--out-nodata <value>", "stored value for cells with no data", number)
    .optionsGroup("Options:")
    .addHelpText("after", "\nExample:\n  bitecs-erosion erode noise.png land.r16 --preset alpine --masks")
    .action(erode);
  withInputFlags(withEngineFlags(command));
}
