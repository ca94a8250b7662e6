/**
 * The plugin's entities, and every call that it makes to bitecs.
 *
 * bitecs runs the game's observers inside those calls, and an observer may throw, or change the world. So a feature only
 * says what its entities are to show, and `announce` tells bitecs once the world is whole again.
 */
import {
  addComponent,
  addEntity,
  entityExists,
  getWorldComponents,
  hasComponent,
  observe,
  onRemove,
  removeComponent,
  removeEntity,
} from "npm:bitecs@^0.4.0";
import { show } from "../base/checks.ts";
import { type ComponentName, type Components, createComponents, type ValuesOf } from "../components/components.ts";
import { createLayerComponents } from "../components/layers.ts";
import type { Model } from "../processes/model.ts";

/** The `eid` of an entity that has not been announced. bitecs counts from 1. */
export const NO_ENTITY = 0;

/** How many observers may throw in the removal of one entity before it is given up. */
const MOST_TRIES = 64;

/** A feature's record of one of its entities extends this. */
export interface Entity {
  /** What it is, as an error message says it. */
  readonly type: string;
  eid: number;
  /** Set once it is no longer part of the world. */
  gone: boolean;
  /** For each component that it is to have, what the stores are to hold. */
  readonly shown: { [Name in ComponentName]?: () => ValuesOf<Name> };
  /** Another entity of its type with the same identity is the same thing, earlier or later in the life of the world. */
  readonly identity: string | number;
  /** What it must also share with one in a save, which may be of another game, unless both have the same key. */
  likeness?(): string;
  /** Called if the game removes it through bitecs. It must lead to `retire`. */
  readonly onRemoved: () => void;
}

/** One bitecs world, with the entities that the plugin has in it. It outlives a load. */
export interface Registry {
  readonly world: object;
  readonly components: Components;
  /** A component that all of them have, by which their removal is noticed. */
  readonly tag: object;
  readonly byId: Map<number, { readonly entity: Entity; readonly owner: Entities }>;
  /** The id of any of them. If it has lost the tag, the world was reset, which tells no observer. */
  witness: number;
  stopObserving?: () => void;
  /** Ids that the game has removed. Their stores stay until its own observers have read them. */
  readonly removed: Set<number>;
}

/** The entities of one live world, and what bitecs has yet to hear of them. */
export interface Entities {
  readonly registry: Registry;
  readonly all: Set<Entity>;
  altered: { readonly entity: Entity; readonly name: ComponentName }[];
  retired: Entity[];
}

/** Whether a value came from `createWorld`. */
export function isWorld(value: unknown): boolean {
  try {
    hasComponent(value as object, NO_ENTITY, {});
    return true;
  } catch {
    return false;
  }
}

/** A registry with new components and no entities. */
export function createRegistry(world: object, model: Model): Registry {
  const components = { ...createComponents(), ...createLayerComponents(model) };
  return { world, components, tag: {}, byId: new Map(), witness: NO_ENTITY, removed: new Set() };
}

/** No entities yet. */
export const createEntities = (registry: Registry): Entities => ({
  registry,
  all: new Set(),
  altered: [],
  retired: [],
});

/** The fields that a record starts with. It joins the world when it is first given a component. */
export function newEntity(type: string, identity: string | number, onRemoved: () => void): Entity {
  return { type, identity, eid: NO_ENTITY, gone: false, shown: {}, onRemoved };
}

/** Gives an entity a component, or new values in it. With no values, it takes the component away. */
export function setComponent<Name extends ComponentName>(
  entities: Entities,
  entity: Entity,
  [name, values]: [name: Name, values?: () => ValuesOf<Name>],
): void {
  if (entity.gone) return;
  (entity.shown as Record<Name, typeof values>)[name] = values;
  entities.all.add(entity);
  entities.altered.push({ entity, name });
}

/** Takes an entity out of the world. */
export function retire(entities: Entities, entity: Entity): void {
  entity.gone = true;
  entities.all.delete(entity);
  entities.retired.push(entity);
}

/** Gives each new entity the id of a retired one that it stands for, so that the game's components stay on it. */
export function handOver(from: Entities, to: Entities, inherit: (heir: Entity, forerunner: Entity) => void): void {
  const { byId } = from.registry;
  const nameOf = ({ type, identity, likeness, shown }: Entity): string =>
    JSON.stringify([type, shown.Keyed?.().key ?? [identity, from === to || likeness?.()]]);
  const known = from.retired.filter((entity) => byId.get(entity.eid)?.entity === entity);
  const forerunners = new Map(known.map((entity) => [nameOf(entity), entity]));
  for (const heir of forerunners.size > 0 ? to.all : []) {
    const forerunner = heir.eid === NO_ENTITY && forerunners.get(nameOf(heir));
    if (!forerunner) continue;
    forerunners.delete(nameOf(heir));
    heir.eid = forerunner.eid;
    byId.set(heir.eid, { entity: heir, owner: to });
    // The components that only the forerunner had are taken away.
    for (const name of Object.keys(forerunner.shown) as ComponentName[]) to.altered.push({ entity: heir, name });
    inherit(heir, forerunner);
  }
}

/** The record of an entity of some type. Throws if the id is not one. */
export function recordOf<T extends Entity>({ registry }: Entities, eid: number, type: string): T {
  const entity = registry.byId.get(eid)?.entity;
  if (entity?.type === type && !entity.gone) return entity as T;
  throw new RangeError(`entity ${show(eid)} is not a ${type} of this world`);
}

/** Drops data that bitecs would leave for the next holder of an id. */
function clearStores(component: object, eid: number): void {
  for (const store of Object.values(component)) delete store[eid];
}

function clearAllStores({ components }: Registry, eid: number): void {
  for (const component of Object.values(components)) clearStores(component, eid);
}

function noticeRemoval(registry: Registry, eid: number): void {
  const known = registry.byId.get(eid);
  if (!known) return;
  registry.byId.delete(eid);
  registry.removed.add(eid);
  if (!known.entity.gone) known.entity.onRemoved();
  announce(known.owner);
}

function clearRemoved(registry: Registry): void {
  for (const eid of registry.removed) {
    if (hasComponent(registry.world, eid, registry.tag)) continue;
    clearAllStores(registry, eid);
    registry.removed.delete(eid);
  }
}

/** Starts to hear of removals, which a reset ends. */
export function startObserving(registry: Registry): void {
  registry.stopObserving?.();
  registry.stopObserving = observe(
    registry.world,
    onRemove(registry.tag),
    (eid: number) => noticeRemoval(registry, eid),
  );
}

/** The id of an entity, which is made now if it has none. */
export function idOf(entities: Entities, entity: Entity): number {
  if (entity.eid !== NO_ENTITY) return entity.eid;
  const { registry } = entities;

  let eid = addEntity(registry.world);
  // With versioned ids, bitecs 0.4.0 can hand out a recycled one that it then takes for dead.
  while (!entityExists(registry.world, eid)) eid = addEntity(registry.world);
  if (registry.removed.delete(eid)) clearAllStores(registry, eid);
  entity.eid = eid;
  registry.byId.set(eid, { entity, owner: entities });
  registry.witness = eid;
  addComponent(registry.world, eid, registry.tag);
  return eid;
}

function writeStores(entities: Entities, entity: Entity, name: ComponentName): void {
  const eid = idOf(entities, entity);
  const stores = entities.registry.components[name] as unknown as Record<string, unknown[]>;
  const values = entity.shown[name]?.() as Record<string, unknown> | undefined;
  for (const key in values) stores[key][eid] = values[key];
}

function updateComponent({ world, components }: Registry, { eid, shown }: Entity, name: ComponentName): void {
  if (!entityExists(world, eid)) return;
  if (shown[name]) return void addComponent(world, eid, components[name]);
  removeComponent(world, eid, components[name]);
  // An observer may have brought it back.
  if (!shown[name]) clearStores(components[name], eid);
}

function despawn(registry: Registry, entity: Entity, errors: unknown[]): void {
  const { eid } = entity;
  if (registry.byId.get(eid)?.entity !== entity) return;
  registry.byId.delete(eid);
  // An observer that throws stops the removal part of the way. The next try goes on from the query after it.
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      removeEntity(registry.world, eid);
      break;
    } catch (error) {
      errors.push(error);
    }
  }
  if (!hasComponent(registry.world, eid, registry.tag)) clearAllStores(registry, eid);
}

/** Whether bitecs has something to hear. */
export const hasNews = ({ altered, retired }: Entities): boolean => altered.length > 0 || retired.length > 0;

/** Tells bitecs of every change to the entities. If observers throw, it tells the rest, and then throws the first error. */
export function announce(...worlds: Entities[]): void {
  if (!worlds.some(hasNews)) return;
  const errors: unknown[] = [];
  for (const entities of worlds) {
    const { registry, altered, retired } = entities;
    // A call that an observer makes announces only its own changes.
    entities.altered = [];
    entities.retired = [];
    const eachAltered = (step: (entity: Entity, name: ComponentName) => void): void => {
      for (const { entity, name } of altered) {
        try {
          if (!entity.gone) step(entity, name);
        } catch (error) {
          // bitecs itself stumbles once an observer has removed the entity that it was telling of.
          if (!(entity.gone && error instanceof TypeError)) errors.push(error);
        }
      }
    };
    for (const entity of retired) despawn(registry, entity, errors);
    eachAltered((entity, name) => writeStores(entities, entity, name));
    eachAltered((entity, name) => updateComponent(registry, entity, name));
  }
  if (errors.length > 0) throw errors[0];
}

function wasReset(registry: Registry): boolean {
  const { world, byId, tag } = registry;
  if (byId.size === 0) return !getWorldComponents(world).includes(tag);
  if (!byId.has(registry.witness)) [registry.witness] = byId.keys();
  return !hasComponent(world, registry.witness, tag);
}

/** Retires every entity without a word to bitecs, which no longer has them. */
export function abandonAll(entities: Entities): void {
  const { registry } = entities;
  for (const eid of [...registry.byId.keys(), ...registry.removed]) clearAllStores(registry, eid);
  registry.byId.clear();
  registry.removed.clear();
  for (const entity of [...entities.all]) entity.onRemoved();
  entities.altered = [];
  entities.retired = [];
}

/** Catches up with what the game has done through bitecs since the last call. Says whether it has reset the world. */
export function noticeReset(entities: Entities): boolean {
  const { registry } = entities;
  if (registry.removed.size > 0) clearRemoved(registry);
  if (!wasReset(registry)) return false;
  abandonAll(entities);
  startObserving(registry);
  return true;
}
