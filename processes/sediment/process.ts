/** Sediment: running water loosens the ground, carries it and lays it down. */
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import { ROUND_LIMIT } from "../../kernels/expression.ts";
import { grainOf, type Physics } from "../options.ts";
import { compounded, groundEvery, paceOf } from "../pace.ts";
import { type Declaration, layersOf, mask, plain } from "../process.ts";
import { deposits, EXTRA, sediment, type Settings, wear } from "../state.ts";
import { hydraulicKernel } from "./hydraulic.ts";

/** The share of an excess load that settles in a tick of a time-lapse, and in a second of real time. */
const SETTLING = { timeLapse: 0.02, realTime: 0.6 };
/** The depth of the soil: in cells in a time-lapse, and in metres in real time. */
const SOIL = { timeLapse: 0.1, realTime: 0.3 };

function sedimentSettings(physics: Physics): Partial<Settings> {
  const pace = paceOf(physics);
  const { strength, rockVariation } = physics;
  const ticks = groundEvery(physics);
  const grain = grainOf(physics);
  /** The grains that a sweep cuts for each unit of power. */
  const rate = strength * pace.cutting * GRAINS_PER_CELL * ticks;
  const cutting = rate / Math.sqrt(pace.unitFlow * GRAINS_PER_CELL) / GRAINS_PER_CELL;
  const hardeningDepth = pace.hardeningDepth * GRAINS_PER_CELL;
  return {
    transport: ticks,
    offshore: physics.border === "open" ? 1 : 0,
    capacity: strength * physics.capacity * pace.capacity / GRAINS_PER_CELL,
    stirred: pace.stirred * GRAINS_PER_CELL,
    concentration: pace.concentration * Math.max(1, strength * physics.capacity),
    dropping: ticks / Math.max(1, physics.capacity),
    cutting,
    cuttingSpread: cutting * rockVariation,
    threshold: rate * physics.threshold,
    hardening: rate / (hardeningDepth * hardeningDepth),
    settling: compounded(physics.settling, ticks),
    soil: Math.min(ROUND_LIMIT, physics.soilDepth / grain),
    strataRate: physics.strata > 0 ? Math.min(1, grain / physics.strata) : 0,
    strataContrast: physics.strataContrast,
    looseness: physics.looseness,
  };
}

/** The sediment, as a process. */
export const SEDIMENT_PROCESS: Declaration = {
  name: "sediment",
  layers: layersOf(
    plain("depth", sediment, [0, VOID]),
    plain("depth", deposits, [0, 2 ** 31 - 1]),
    plain("depth", wear),
    // A chunk on its way in or out has its drift here, which is mostly zero.
    plain("internal", EXTRA.baseline),
    plain("level", EXTRA.channel, [-(2 ** 31), 0]),
    mask(EXTRA.hardness),
    mask(EXTRA.protection),
    mask(EXTRA.vegetation),
    plain("internal", EXTRA.sand, [0, 1]),
  ),
  options: {
    strength: { max: 100, usual: 1 },
    capacity: { max: 100, usual: 1 },
    settling: {
      max: 1,
      usual: ({ secondsPerTick: seconds }) =>
        seconds === null ? SETTLING.timeLapse : Math.min(1, SETTLING.realTime * seconds),
    },
    threshold: { max: 100, usual: 1.5 },
    soilDepth: {
      unit: "height units",
      usual: ({ secondsPerTick, cell, verticalScale }) =>
        secondsPerTick === null ? SOIL.timeLapse * cell : SOIL.realTime / verticalScale,
    },
    looseness: { min: 1, max: 100, usual: 1 },
    strata: { unit: "height units", usual: ({ cell }, cells = 0) => cells * cell },
    strataContrast: { max: 1, usual: 0.8 },
    rockVariation: { max: 1, usual: 0.7 },
  },
  sweeps: [{ kernel: hydraulicKernel, every: groundEvery }],
  terms: { ground: ["exported"] },
  settings: sedimentSettings,
};
