/** `render IN OUT.png`: shaded relief. */
import type { Command } from "commander";
import { endingOf } from "../io/file.ts";
import { writeHillshade } from "../io/mod.ts";
import { checkOutputs, save } from "./files.ts";
import { type InputFlags, number, readInput, withInputFlags } from "./input.ts";

async function render(input: string, output: string, flags: InputFlags & { verticalScale?: number }): Promise<void> {
  if (endingOf(output) !== "png") throw new RangeError(`${output}: the picture is a PNG, so the name must end in .png`);
  checkOutputs([output], [input]);
  await save([[output, writeHillshade(await readInput(input, flags), { verticalScale: flags.verticalScale })]]);
}

/** Adds the `render` command, which writes a grey PNG with a pixel for each cell. */
export function addRender(program: Command): void {
  const command = program.command("render")
    .description("draw a heightmap as shaded relief")
    .argument("<IN>", "a heightmap")
    .argument("<OUT.png>", "the picture, a pixel a cell")
    .option("--vertical-scale <factor>", "exaggerates the heights (default: 1)", number)
    .action(render);
  withInputFlags(command);
}
