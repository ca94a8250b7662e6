/// <reference lib="dom" />
import { type BakedGrid, type BakeOptions, startBake, type Terrain } from "../../mod.ts";

/** Bakes without freezing the page. It gives nothing if `signal` cancels it. */
export async function bake(
  terrain: Terrain,
  options: BakeOptions,
  signal: AbortSignal,
): Promise<BakedGrid | undefined> {
  const baking = startBake(terrain, options);
  signal.addEventListener("abort", () => baking.cancel());
  while (!baking.step(20)) await new Promise((resume) => setTimeout(resume));
  return baking.result;
}
