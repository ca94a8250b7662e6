/** The frames in which a game first uses something. Each is timed in a process of its own, so that nothing is warm. */
import { hills } from "../examples/terrain.ts";
import * as library from "../mod.ts";
import { createGame } from "./erosion.ts";
import { percentile, report } from "./measure.ts";

const BUDGET_MS = 2;
const at = { x: 2500, y: 2500 };
const brush = { ...at, radius: 200 };
const course = { points: [{ x: 300, y: 300 }, { x: 2400, y: 2600 }, { x: 4800, y: 4000 }], width: 40 };

const USES: Record<string, (erosion: library.Erosion) => unknown> = {
  "edit": (erosion) => library.editTerrain(erosion, { kind: "raise", ...brush, amount: 5 }),
  "wall": (erosion) => library.addWall(erosion, { ...at, to: { x: 2900, y: 2700 }, top: 500 }),
  "mask": (erosion) => library.editTerrain(erosion, { kind: "vegetation", ...brush, value: 1 }),
  "sand": (erosion) => library.editTerrain(erosion, { kind: "raise", ...brush, amount: 5, material: "sand" }),
  "strata": (erosion) => library.setOptions(erosion, { strata: 20 }),
  "uplift": (erosion) => library.setOptions(erosion, { uplift: 0.001 }),
  "dry spell": (erosion) => library.setOptions(erosion, { rain: 0 }),
  "sea": (erosion) => library.setOptions(erosion, { seaLevel: 100 }),
  "active area": (erosion) => library.setActiveArea(erosion, [{ ...at, radius: 800 }]),
  "spring": (erosion) => library.addSpring(erosion, { ...at, flow: 10 }),
  "river": (erosion) => library.addRiver(erosion, library.createRiver(course), { flow: 5 }),
};

/** In budgets: the frames that follow a first use. */
function framesAfter(use: string): number[] {
  const { erosion, play } = createGame({});
  library.addTerrain(erosion, hills(512, 2));
  play(600);
  USES[use](erosion);
  return Array.from(play(600), (ms) => ms / BUDGET_MS);
}

function inFreshProcess(use: string): number[] {
  const { stdout } = new Deno.Command(Deno.execPath(), { args: ["run", "-A", import.meta.url, use] }).outputSync();
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** A machine's own stalls fall on some frames too, so each figure is the median of five tries. */
export function hitches(): void {
  for (const use of Object.keys(USES)) {
    const tries = Array.from({ length: 5 }, () => inFreshProcess(use));
    const median = (share: number): number => percentile(tries.map((frames) => percentile(frames, share)), 0.5);
    report(`a world's first ${use}: longest frame, in budgets`, median(1), { atMost: 2 });
    if (use === "river") report("after addRiver: 99th percentile frame, in budgets", median(0.99), { atMost: 1.15 });
  }
}

if (import.meta.main) console.log(JSON.stringify(framesAfter(Deno.args[0])));
