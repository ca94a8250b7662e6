/** The land that has left a world, in a save. Its rain feeds the rivers that enter at the frontier. */
import { arrayOf, notNegative, objectWith, orNull, text } from "../../base/checks.ts";
import { balanceFrontier, rainOf, setAway } from "../../simulation/frontier/upstream.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import type { SavePart } from "../save_part.ts";

/** Takes the land that is away to be as large as the rivers that it feeds show it to be. */
function inferAway(sim: Simulation): void {
  balanceFrontier(sim);
  const { kept, catchment } = sim.upstream;
  const unfed = kept - sim.sources.idle - catchment * rainOf(sim);
  if (rainOf(sim) > 0) setAway(sim, "unnamed", Math.max(0, Math.ceil(unfed / rainOf(sim))));
}

/** The catchment of each piece. It is `null` for a save whose format did not note them. It is loaded after the sources. */
export const AWAY_PART: SavePart<{ name: string; catchment: number }[] | null> = {
  save: ({ sim }) => Array.from(sim.upstream.away, ([name, catchment]) => ({ name, catchment })),
  load({ sim }, saved): void {
    orNull(arrayOf(objectWith({ name: text, catchment: notNegative })))("away", saved);
    for (const name of sim.upstream.away.keys()) setAway(sim, name, 0);
    if (!saved) return inferAway(sim);
    for (const { name, catchment } of saved) setAway(sim, name, catchment);
  },
};
