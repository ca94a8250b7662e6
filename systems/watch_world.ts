/** Follows what a game does to the plugin's entities through bitecs's own calls. */
import { observe, onRemove } from "bitecs";
import { retire } from "./chunks.ts";
import type { Engine } from "./engine.ts";
import { knows, vouchForSuccessor } from "./entities.ts";
import { retireRiver } from "./rivers.ts";

/** Watches one kind of entity, and returns a function that retires all of them. */
function watch<T>(
  engine: Engine,
  component: object,
  [records, retireOne]: [Map<number, T>, (engine: Engine, record: T) => void],
): () => void {
  observe(engine.world, onRemove(component), (eid: number) => {
    if (!records.has(eid)) return;
    retireOne(engine, records.get(eid)!);
    vouchForSuccessor(engine.world, eid);
  });
  return () => [...records.values()].forEach((record) => retireOne(engine, record));
}

export function watchWorld(engine: Engine): void {
  const { Chunk, Watercourse } = engine.components;
  const kinds = [
    watch(engine, Chunk, [engine.byEntity, retire]),
    watch(engine, Watercourse, [engine.riverEntities, retireRiver]),
  ];
  engine.checkWorld = () => {
    if (knows(engine.world, Chunk)) return;
    for (const retireAll of kinds) retireAll();
    watchWorld(engine);
  };
}
