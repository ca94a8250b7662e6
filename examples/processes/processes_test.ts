/** A game's own tests of its processes. In a game, import the gate from "bitecs-erosion/laws". */
import { assertLawful } from "../../laws/mod.ts";
import { fire } from "./fire.ts";
import { lava } from "./lava.ts";
import { pollution } from "./pollution.ts";

for (const [seed, process] of [fire, pollution, lava].entries()) {
  Deno.test(`${process.name} keeps the laws`, () => assertLawful([process], { sequences: 6, seed }));
}
