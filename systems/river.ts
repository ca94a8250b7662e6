/** The river system: lays new rivers, and carves those that are sinking. */
import { SYSTEM } from "./frame.ts";
import { type Context, type System, workingSystem } from "./scheduler.ts";

/** Makes a world's river system. */
export const createRiverSystem = <W>(context: Context): System<W> => workingSystem(context, SYSTEM.river);
