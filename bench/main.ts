/** `deno task bench` runs every scene; name some to run only those. */
import { bake } from "./bake.ts";
import { baseline } from "./baseline.ts";
import { frames, functions, large, systems } from "./erosion.ts";
import { endless, flight, journey } from "./endless.ts";
import { rollback, structures, undo } from "./building.ts";
import { files } from "./files.ts";
import { rivers } from "./rivers.ts";
import { migration, start } from "./migration.ts";
import { game, sleep } from "./game.ts";
import { hitches } from "./hitches.ts";
import { brooks, processes } from "./processes.ts";
import { gpu } from "./gpu.ts";
import { runtimes } from "./runtimes.ts";
import { memory } from "./memory.ts";
import { scale } from "./scale.ts";
import { sources, threads } from "./threads.ts";
import { report } from "./measure.ts";

const SCENES: Record<string, (unit: number) => unknown> = {
  functions,
  large,
  systems,
  frames,
  rivers,
  migration,
  start,
  bake,
  endless,
  flight,
  journey,
  rollback,
  undo,
  structures,
  sleep,
  brooks,
  processes,
  hitches,
  game,
  files,
  scale,
  threads,
  sources,
  memory,
  gpu,
  runtimes,
};

const unknown = Deno.args.find((name) => !Object.hasOwn(SCENES, name));
if (unknown) throw new RangeError(`there is no scene "${unknown}"; the scenes are ${Object.keys(SCENES).join(", ")}`);

const unit = baseline();
report("baseline: million cell-steps a second", unit / 1000);
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(SCENES)) await SCENES[name](unit);
