/**
 * bitecs's calls on the plugin's own entities. With versioned ids, bitecs 0.4.0 files an entity's place under its whole
 * id but looks it up without the version, and so can take a live entity for dead. These put the entry right first.
 */
import { $internal, addComponent, addEntity, getId, type InternalWorld, removeComponent, removeEntity } from "bitecs";

const indexOf = (world: object): InternalWorld[typeof $internal]["entityIndex"] =>
  (world as InternalWorld)[$internal].entityIndex;

export function vouchFor(world: object, eid: number): number {
  const index = indexOf(world);
  if (index.versioning && index.dense[index.sparse[eid]] === eid) index.sparse[getId(index, eid)] = index.sparse[eid];
  return eid;
}

/** For an `onRemove` observer: bitecs is about to move its last entity into the place of this one. */
export function vouchForSuccessor(world: object, eid: number): void {
  const index = indexOf(world);
  if (index.versioning) index.sparse[getId(index, index.dense[index.aliveCount - 1])] = index.sparse[eid];
}

export const spawn = (world: object): number => vouchFor(world, addEntity(world));
export const despawn = (world: object, eid: number): void => removeEntity(world, vouchFor(world, eid));
export const attach = (world: object, eid: number, component: object): void =>
  void addComponent(world, vouchFor(world, eid), component);
export const detach = (world: object, eid: number, component: object): void =>
  removeComponent(world, vouchFor(world, eid), component);

export const isWorld = (value: unknown): boolean => typeof value === "object" && value !== null && $internal in value;

/** Whether the world has met a component since it was made or reset. */
export const knows = (world: object, component: object): boolean =>
  (world as InternalWorld)[$internal].componentMap.has(component);

export const isVersioned = (world: object): boolean => indexOf(world).versioning;
