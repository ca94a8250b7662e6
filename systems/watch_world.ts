/** Follows what a game does to the plugin's entities through bitecs's own calls. */
import { observe, onRemove } from "bitecs";
import { retire } from "./chunks.ts";
import type { Engine } from "./engine.ts";
import { knows, vouchForSuccessor } from "./entities.ts";

export function watchWorld(engine: Engine): void {
  const { world, components: { Chunk } } = engine;
  observe(world, onRemove(Chunk), (eid: number) => {
    const chunk = engine.byEntity.get(eid);
    if (!chunk) return;
    retire(engine, chunk);
    vouchForSuccessor(world, eid);
  });
  engine.checkWorld = () => {
    if (knows(world, Chunk)) return;
    for (const chunk of [...engine.list]) retire(engine, chunk);
    watchWorld(engine);
  };
}
