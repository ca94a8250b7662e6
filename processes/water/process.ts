/** Water: it rains, runs, spills over the edge and dries. */
import { finite, orNull } from "../../base/checks.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { usualRainOf } from "../options.ts";
import { groundEvery } from "../pace.ts";
import { type Declaration, layersOf, mask, plain } from "../process.ts";
import { EXTRA, flux, rim, water } from "../state.ts";
import { SEA } from "./border.ts";
import { momentumKernel } from "./momentum.ts";
import { showerKernel } from "./rain.ts";
import { momentumEvery, showerEvery, waterSettings } from "./settings.ts";
import { waterKernel } from "./stages.ts";

/** The share of a film that dries in a tick of a time-lapse; and in a second of real time, so that puddles go within the hour. */
const EVAPORATION = { timeLapse: 0.0001, realTime: 3e-4 };

/** The water, as a process. In the ticks that move the ground, the sediment's sweep moves the water too. */
export const WATER_PROCESS: Declaration = {
  name: "water",
  layers: layersOf(
    plain("depth", water, [0, VOID]),
    plain("internal", flux[0]),
    plain("internal", flux[1]),
    plain("internal", flux[2]),
    plain("internal", flux[3]),
    plain("internal", rim, [-VOID, SEA]),
    plain("internal", EXTRA.inflow, [-(2 ** 40), VOID]),
    plain("internal", EXTRA.rise),
    mask(EXTRA.rain, { max: 100, usual: 1 }),
  ),
  options: {
    rain: { unit: "height units a tick", usual: (scale) => usualRainOf(scale) * scale.cell },
    evaporation: {
      max: 1,
      usual: ({ secondsPerTick: seconds }) =>
        seconds === null ? EVAPORATION.timeLapse : Math.min(1, EVAPORATION.realTime * seconds),
    },
    friction: { max: 1, usual: 0.2 },
    gravity: { unit: "world units a second squared", min: 0.01, max: 1000, usual: 9.81 },
    roughness: { max: 1, usual: 0.035 },
    seaLevel: { unit: "height units", check: orNull(finite), usual: null },
  },
  sweeps: [
    // The sources pour first.
    { every: () => 1 },
    { kernel: showerKernel, every: showerEvery },
    { kernel: momentumKernel, every: momentumEvery },
    { kernel: waterKernel, every: () => 1, except: groundEvery },
  ],
  terms: { water: ["rain", "evaporation", "sea", "border", "frontier", "sources", "drains"] },
  settings: waterSettings,
};
