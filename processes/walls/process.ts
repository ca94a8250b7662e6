/** Finds the walls that are too thin for the pipes to feel. They change slowly, so this runs seldom. */
import type { Kernel } from "../../kernels/expression.ts";
import { type Declaration, layersOf, plain } from "../process.ts";
import { EXTRA, type Features, saddle } from "../state.ts";
import { crestFriction } from "./crest.ts";
import { shutPipe } from "./saddle.ts";

/** Shuts the diagonal pipes that cross a wall, and in real time makes its top a weir. */
export function wallsKernel(features: Features): Kernel {
  const crests: Kernel["writes"] = features.realTime ? [[EXTRA.crest, crestFriction(features)]] : [];
  return { writes: [[saddle, shutPipe()], ...crests], watched: true };
}

/** Erosion makes and breaks walls slowly. Those that an edit makes are found at once. */
const WALLS_EVERY = 32;

/** The walls, as a process. */
export const WALLS_PROCESS: Declaration = {
  name: "walls",
  layers: layersOf(
    plain("internal", saddle, [-1, 1]),
    plain("internal", EXTRA.crest, [0, 2 ** 34]),
    plain("internal", EXTRA.wall, [0, 2 ** 31 - 1]),
  ),
  options: {},
  sweeps: [{ kernel: wallsKernel, every: () => WALLS_EVERY }],
};
