/** The hydraulic system: applies queued changes, pours the sources and runs Mei's stages, here or on workers. */
import { SYSTEM } from "./frame.ts";
import { type Context, type System, workingSystem } from "./scheduler.ts";

/** Makes a world's hydraulic system. */
export const createHydraulicSystem = <W>(context: Context): System<W> => workingSystem(context, SYSTEM.hydraulic);
