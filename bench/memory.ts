/** Whether memory stays flat as worlds and chunks come and go. Each case has a process of its own, in Deno and in Node. */
import { execFileSync } from "node:child_process";
import { moduleSite } from "../tests/browser.ts";
import { report } from "./measure.ts";
import { CASES } from "./memory_cases.ts";

/** Reports each case's peak, and how much of that came in its last third. The first two let the engine's heap settle. */
export async function memory(): Promise<void> {
  const runtimes = { Deno: [Deno.execPath(), "run", "-"], Node: ["node", "--input-type=module"] };
  for (const name of Object.keys(CASES)) {
    const site = await moduleSite(
      `import { run } from "../bench/memory_cases.ts"; await run(${JSON.stringify(name)});`,
    );
    for (const [runtime, [program, ...args]] of Object.entries(runtimes)) {
      const [earlier, whole] = JSON.parse(execFileSync(program, args, { input: site["/main.js"], encoding: "utf8" }));
      report(`${name}, ${runtime}: peak MB`, whole / 2 ** 20);
      report(`${name}, ${runtime}: that over the peak before the last third`, whole / earlier, { atMost: 1.15 });
    }
  }
}
