/** Follows what a game does to the plugin's entities through bitecs's own calls. */
import { observe, onRemove } from "bitecs";
import { retire } from "./chunks.ts";
import type { Engine } from "./engine.ts";
import { despawn, isVersioned, knows, vouchFor, vouchForSuccessor } from "./entities.ts";
import { retireRiver } from "./rivers.ts";
import { retireSource } from "./water_sources.ts";

/** A kind of entity: its component, the engine's records of it, and what to do when one goes. */
interface Kind {
  readonly component: (engine: Engine) => object;
  readonly records: (engine: Engine) => Map<number, object>;
  readonly retire: (engine: Engine, record: never) => void;
}

const KINDS: Kind[] = [
  {
    component: ({ components }) => components.Watercourse,
    records: (engine) => engine.riverEntities,
    retire: retireRiver,
  },
  {
    component: ({ components }) => components.WaterSource,
    records: (engine) => engine.sourceEntities,
    retire: retireSource,
  },
  { component: ({ components }) => components.Chunk, records: (engine) => engine.byEntity, retire },
];

export function watchWorld(engine: Engine): void {
  for (const { component, records, retire } of KINDS) {
    observe(engine.world, onRemove(component(engine)), (eid: number) => {
      if (!records(engine).has(eid)) return;
      retire(engine, records(engine).get(eid) as never);
      vouchForSuccessor(engine.world, eid);
    });
  }
  engine.checkWorld = () => {
    if (knows(engine.world, engine.components.Chunk)) return;
    for (const { records, retire } of KINDS) {
      for (const record of [...records(engine).values()]) retire(engine, record as never);
    }
    watchWorld(engine);
  };
}

const entitiesOf = (engine: Engine): number[] => KINDS.flatMap(({ records }) => [...records(engine).keys()]);

/** Keeps the game's own `removeEntity` working on the plugin's entities. See entities.ts. */
export function vouchForAll(engine: Engine): void {
  if (isVersioned(engine.world)) {
    for (const { records } of KINDS) for (const eid of records(engine).keys()) vouchFor(engine.world, eid);
  }
}

export function despawnAll(engine: Engine): void {
  for (const eid of entitiesOf(engine)) despawn(engine.world, eid);
}
