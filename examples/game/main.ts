/** `deno task game` plays the story with no screen, and draws each chapter to out/. */
import { blend, paint, tint, writePng } from "../picture.ts";
import { playStory } from "./story.ts";

let chapters = 0;
playStory(({ title, tick, lake, crest, canal, inStep, ledgerError }, draw) => {
  const depths = Object.entries({ lake, crest, canal }).map(([name, depth]) => `${name} ${depth.toFixed(2)} m`).join(
    ", ",
  );
  console.log(`${title}, tick ${tick}: ${depths}; ${inStep ? "in step" : "OUT OF STEP"}; ledger error ${ledgerError}`);
  const grid = draw(),
    pixels = paint(grid, (cell, lit) => blend(lit(tint(0.1)), [50, 110, 170], 4 * Math.sqrt(grid.water[cell])));
  writePng(`out/game_${++chapters}.png`, grid.columns, pixels);
});
