/** `deno task gallery` bakes one terrain with each preset, and writes docs/gallery.md and its pictures. */
import { type BakedGrid, bakeGrid, DEFAULT_BANDS, type Grid, measureTerrain, type PresetName } from "../mod.ts";
import { blend, paint, sideBySide, tint, writePng } from "./picture.ts";
import { hills } from "./terrain.ts";

const SIZE = 512, PRESETS: PresetName[] = ["mountains", "alpine", "badlands", "rolling hills", "mesas"];
const MEASURES = ["pits", "concavity", "channelSlope", "gridBias", "spikes"] as const;
const noise = hills(SIZE, 8),
  sorted = noise.heights.toSorted(),
  lowest = sorted[0],
  relief = sorted[sorted.length - 1] - lowest;

function picture(grid: Grid & Partial<BakedGrid>): Uint8ClampedArray {
  return paint(grid, (cell, lit) => {
    const land = lit(tint(((grid.heights[cell] - lowest) / relief) ** 2));
    return blend(land, [70, 122, 166], Math.min(0.85, ((grid.flow?.[cell] ?? 0) - 350) / 1500));
  });
}

function row(name: string, grid: Grid): string {
  const { measures, verdict } = measureTerrain(grid);
  return `| ${name} | ${
    MEASURES.map((measure) => measures[measure].value?.toFixed(2) ?? "").join(" | ")
  } | ${verdict} |`;
}

const rows = [row("The noise", noise)],
  sections = PRESETS.map((preset) => {
    const baked = bakeGrid(noise, { preset }), image = `images/${preset.replace(" ", "_")}.png`;
    writePng(`docs/${image}`, 2 * SIZE, sideBySide([picture(noise), picture(baked)], SIZE));
    rows.push(row(`\`"${preset}"\``, baked));
    return `## ${preset}\n\n![Noise, and the same baked as ${preset}](${image})`;
  });

Deno.writeTextFileSync(
  "docs/gallery.md",
  `# Gallery

One ${SIZE} by ${SIZE} noise map, before and after [\`bakeGrid\`](bake.md) with each preset. \`deno task gallery\` makes this page.
Rivers are drawn from the \`flow\` map. The figures are [the referee's](referee.md), beside its bands for real terrain.

| | ${MEASURES.map((measure) => `\`${measure}\``).join(" | ")} | Verdict |
|${" --- |".repeat(MEASURES.length + 2)}
| Real terrain | ${MEASURES.map((measure) => DEFAULT_BANDS[measure]!.join(" to ")).join(" | ")} | |
${rows.join("\n")}

${sections.join("\n\n")}
`,
);
