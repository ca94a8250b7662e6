/** Pollution that rides a river. */
import { defineProcess } from "../../processes/mod.ts";

/** Paint `outfall` where it leaks out. Divide a cell's `pollution` by its water to get how foul that is. */
export const pollution = defineProcess({
  name: "pollution",
  layers: {
    pollution: { max: 1e6, unit: "kilograms in a cell" },
    outfall: { max: 10, unit: "kilograms a second" },
  },
  options: {
    decay: { max: 1, usual: 0.002, unit: "the share that breaks down in a second" },
  },
  sweeps: [{
    rule({ pollution, outfall, decay, seconds, carried }) {
      const arrived = carried(pollution).add(outfall.mul(seconds));
      const left = arrived.sub(arrived.mul(decay).mul(seconds));
      // A last trace vanishes, so that clean water costs nothing.
      return { pollution: left.where(left.gt(1e-7)) };
    },
  }],
});
