/** The talus system: lets steep ground slide. */
import { SYSTEM } from "./frame.ts";
import { type Context, type System, workingSystem } from "./scheduler.ts";

/** Makes a world's talus system. */
export const createTalusSystem = <W>(context: Context): System<W> => workingSystem(context, SYSTEM.talus);
