/** The begin system: opens the frame's budget and clears `Changed`. */
import { clearChanged } from "../world/chunks/changed.ts";
import { announce, hasNews, isWorld } from "../world/entities.ts";
import { catchUp, liveIn } from "../world/handle.ts";
import type { Live } from "../world/live.ts";
import { type Frame, SYSTEM } from "./frame.ts";
import { awaitedSystem, type Context, type System } from "./scheduler.ts";

/** The systems without which a world can come to a stop in the middle of its work. */
const ESSENTIAL = SYSTEM.talus | SYSTEM.river;
/** A frame that the game breaks off lacks them too, so they count as left out only after this many frames in a row. */
const PATIENCE_FRAMES = 8;

function checkSystems(live: Live, frame: Frame): void {
  const unseen = frame.number > 0 ? ESSENTIAL & ~frame.seen : 0;
  const missing = unseen && awaitedSystem(live, frame) & unseen;
  frame.starved = missing ? frame.starved + 1 : 0;
  if (frame.starved < PATIENCE_FRAMES) return;
  frame.starved = 0;
  const name = missing === SYSTEM.talus ? "talus" : "river";
  throw new Error(`the world is waiting for erosion.systems.${name}: add it to the frame`);
}

/** Makes a world's begin system. */
export const createBeginSystem = <W>({ host, frame }: Context): System<W> => (world) => {
  if (world !== host.registry.world && isWorld(world)) {
    throw new RangeError("these systems were made for another world");
  }
  const live = liveIn(host);
  catchUp(live);
  checkSystems(live, frame);
  frame.begin();
  host.drawnIn = frame.number;
  clearChanged(live);
  if (hasNews(live.entities)) announce(live.entities);
  frame.charge(false);
  return world;
};
