/** Talus: ground that is too steep slides, and wet ground creeps. */
import { wholeBetween } from "../../base/checks.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { tanDegrees } from "../../grid/math.ts";
import type { Physics } from "../options.ts";
import type { Declaration } from "../process.ts";
import type { Settings } from "../state.ts";
import { MOST_CREEP, talusKernel, WHOLE } from "./sliding.ts";

/** At full `rockVariation`, the slope that stands differs by up to this share either way. */
const TALUS_VARIATION = 0.5;
/** Ground slides to this many neighbours, and is stable while their shares add up to no more than the whole. */
const NEIGHBOURS = 8;
/** At full `creep`, this many 4096ths of a drop count as excess. */
const FULL_CREEP = 256;

function talusSettings({ talusAngle, talusRate, creep, strength, rockVariation }: Physics): Partial<Settings> {
  const talus = tanDegrees(talusAngle) * GRAINS_PER_CELL;
  return {
    talus,
    talusSpread: talus * rockVariation * TALUS_VARIATION,
    // Sliding can go no faster and be stable, so above the usual strength only creep does.
    talusShare: Math.ceil(talusRate * Math.min(1, strength) * WHOLE / NEIGHBOURS),
    creep: Math.min(MOST_CREEP, Math.ceil(creep * Math.max(1, strength) * FULL_CREEP)),
  };
}

const talusEvery = ({ talusRate, strength, talusEvery }: Physics): number =>
  talusRate > 0 && strength > 0 ? talusEvery : 0;

/** The talus, as a process. In real time it comes half as often by default, and nothing creeps. */
export const TALUS_PROCESS: Declaration = {
  name: "talus",
  layers: {},
  options: {
    talusAngle: { unit: "degrees", max: 85, usual: 40 },
    talusRate: { max: 1, usual: 1 },
    talusEvery: {
      unit: "ticks",
      check: wholeBetween(1, 1000),
      usual: ({ secondsPerTick }, ticks = 8) => secondsPerTick === null ? ticks : 2 * ticks,
    },
    creep: { max: 1, usual: ({ secondsPerTick }, creep = 0.05) => secondsPerTick === null ? creep : 0 },
  },
  sweeps: [{ system: "talus", kernel: talusKernel, every: talusEvery }],
  settings: talusSettings,
};
