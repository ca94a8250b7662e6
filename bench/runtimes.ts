/** One bundle of `erodeGrid`, timed in Deno, Node and Chromium. */
import { execFileSync } from "node:child_process";
import { hasChromium, moduleSite, withPage } from "../tests/browser.ts";
import { report } from "./measure.ts";

const SOURCE = `import { hills } from "../examples/terrain.ts";
  import { fastest } from "./measure.ts";
  import { erodeGrid } from "../mod.ts";
  const grid = hills(512, 2);
  export const ms = fastest(() => erodeGrid(grid, { ticks: 500 }), 4);
  console.log(String(ms));`;

export async function runtimes(): Promise<void> {
  const site = await moduleSite(SOURCE), input = site["/main.js"];
  const run = (program: string, ...args: string[]): number => +execFileSync(program, args, { input, encoding: "utf8" });
  const deno = run(Deno.execPath(), "run", "-");
  report("erodeGrid in Node: times Deno's speed", deno / run("node", "--input-type=module"), { atLeast: 0.85 });
  if (!hasChromium("browser timings")) return;
  const chromium = await withPage(
    site,
    {},
    ({ page }) => page.evaluate<number>('import("/main.js").then(({ ms }) => ms)'),
  );
  report("erodeGrid in Chromium: times Deno's speed", deno / chromium, { atLeast: 0.85 });
}
