/** The referee system: writes the reports, and serves `requestMeasure`. */
import { SYSTEM } from "./frame.ts";
import { type Context, type System, workingSystem } from "./scheduler.ts";

/** Makes a world's referee system. */
export const createRefereeSystem = <W>(context: Context): System<W> => workingSystem(context, SYSTEM.referee);
