/** Runs the laws in full: `deno task laws scenes` or `deno task laws sequences`. It exits with 1 on a breach. */
import { parseArgs } from "node:util";
import { isLawful, playScene } from "./calm.ts";
import { holdAgainst, trialsOf } from "./laws.ts";
import { sceneOf } from "./scenes.ts";

const USAGE = "usage: deno task laws scenes|sequences [--count N] [--seed N]";
/** Each scene is fed for ten minutes, and every twentieth for two hours. */
const SECONDS = { usual: 600, long: 7200, longEvery: 20 };

/** Plays the scenes of some seeds, and says whether all were lawful. */
function playScenes(first: number, count = 200): boolean {
  const outcomes = Array.from({ length: count }, (_, i) => {
    const scene = sceneOf(first + i);
    const seconds = i % SECONDS.longEvery === Math.floor(i / SECONDS.longEvery) ? SECONDS.long : SECONDS.usual;
    const outcome = playScene(scene, seconds);
    const calm = outcome.calmAfter === undefined ? "open" : `calm after ${outcome.calmAfter} s`;
    const verdict = isLawful(outcome) ? "" : " BREACH";
    console.log(`${scene.name}: ${seconds} s, ${outcome.freeFalls.toFixed(2)} free falls, ${calm}${verdict}`);
    return outcome;
  });
  const breaches = outcomes.filter((outcome) => !isLawful(outcome)).length;
  console.log(`${count} scenes, ${breaches} breaches`);
  return breaches === 0;
}

/** Shares some sequences among the trials. A breach throws, with its shortest sequence. */
async function playSequences(seed: number, count = 1000): Promise<void> {
  const trials = Object.entries(trialsOf());
  const numRuns = Math.ceil(count / trials.length);
  for (const [name, trial] of trials) {
    await holdAgainst(trial, { seed, numRuns });
    console.log(`${name}: ${numRuns} sequences, no breach`);
  }
}

const { values, positionals: [what] } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { count: { type: "string" }, seed: { type: "string", default: "0" } },
});
const count = values.count === undefined ? undefined : Number(values.count);
const seed = Number(values.seed);
if (!Number.isInteger(seed) || !Number.isInteger(count ?? 0)) throw new RangeError(USAGE);
if (what === "scenes") Deno.exitCode = playScenes(seed, count) ? 0 : 1;
else if (what === "sequences") await playSequences(seed, count);
else throw new RangeError(USAGE);
