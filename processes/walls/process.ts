/** Finds the walls that are too thin for the pipes to feel. They change slowly, so this runs seldom. */
import { crestFriction } from "./crest.ts";
import type { Kernel } from "../../kernels/expression.ts";
import { shutPipe } from "./saddle.ts";
import { EXTRA, type Features, saddle } from "../state.ts";

/** Shuts the diagonal pipes that cross a wall, and in real time makes its top a weir. */
export function wallsKernel(features: Features): Kernel {
  const crests: Kernel["writes"] = features.realTime ? [[EXTRA.crest, crestFriction(features)]] : [];
  return { writes: [[saddle, shutPipe()], ...crests], watched: true };
}
