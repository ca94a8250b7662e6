/** A grass fire that water stops. */
import { defineProcess, sum } from "../../processes/mod.ts";

/** Paint `flames` to light it, and `grass` to say what can burn. */
export const fire = defineProcess({
  name: "fire",
  layers: {
    grass: { max: 1, usual: 1 },
    flames: { max: 1 },
  },
  options: {
    spread: { max: 1, usual: 0.2, unit: "the chance that a step's fire crosses one side of a cell" },
  },
  sweeps: [{
    rule({ grass, flames, water, spread, chance }) {
      const catches = chance(sum(flames.sides()).mul(spread));
      const canBurn = grass.gt(0).and(water.lt(0.01));
      const burning = catches.choose(1, flames).where(canBurn);
      return { flames: burning, grass: grass.sub(burning.mul(0.04)) };
    },
  }],
});
