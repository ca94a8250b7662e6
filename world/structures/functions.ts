/** The calls that add, change and remove structures. */
import { anObject, oneOf } from "../../base/checks.ts";
import { submit, type Timing } from "../changes.ts";
import { recordOf } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { checkKeepsKey, checkKeyIsFree, type KeyOption } from "../keys.ts";
import type { Live } from "../live.ts";
import { checkCellSize, latticeOf } from "../placement.ts";
import {
  checkPlan,
  copyOf,
  type CulvertOptions,
  type FootprintOptions,
  type GaugeOptions,
  type Plan,
  type PumpOptions,
  type WallOptions,
} from "./plans.ts";
import { BUILD, DEMOLISH, STRUCTURE_TYPE, type StructureRecord } from "./structures.ts";

function build(live: Live, id: number, plan: Plan, timing?: Timing): number {
  checkCellSize(live);
  checkPlan(plan, latticeOf(live));
  return submit(live, BUILD, { data: { id, plan: copyOf(plan) }, timing }).shown.eid;
}

function add(erosion: ErosionHandle, kind: Plan["kind"], options: KeyOption, timing?: Timing): number {
  const live = liveOf(erosion);
  anObject("options", options);
  checkKeyIsFree(live, options.key);
  return build(live, live.nextId, { ...options, kind } as Plan, timing);
}

function update(
  erosion: ErosionHandle,
  eid: number,
  { kinds, changed, timing }: { kinds: Plan["kind"][]; changed: object; timing?: Timing },
): void {
  const live = liveOf(erosion);
  const { id, plan } = recordOf<StructureRecord>(live.entities, eid, STRUCTURE_TYPE);
  oneOf(kinds)(`entity ${eid}`, plan.kind);
  anObject("options", changed);
  checkKeepsKey(changed);
  const given = Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== undefined));
  build(live, id, { ...plan, ...given, kind: plan.kind } as Plan, timing);
}

/**
 * Makes an entity that water cannot pass below its `top`, and returns its id. It is not ground: it is in no mesh and no
 * ledger, and the ground under it stays as it is until `removeEntity` takes it away.
 */
export function addWall(erosion: ErosionHandle, options: WallOptions, timing?: Timing): number {
  return add(erosion, "wall", options, timing);
}

/** Makes an entity like a wall that covers a whole outline, and returns its id. */
export function addFootprint(erosion: ErosionHandle, options: FootprintOptions, timing?: Timing): number {
  return add(erosion, "footprint", options, timing);
}

/** Changes some of the options of a wall or a footprint. Moving its `top` makes it a sluice or a weir. */
export function updateWall(
  erosion: ErosionHandle,
  eid: number,
  changed: Partial<Omit<WallOptions & FootprintOptions, "key">>,
  timing?: Timing,
): void {
  update(erosion, eid, { kinds: ["wall", "footprint"], changed, timing });
}

/** Makes an entity that moves water from one place to another, uphill too, and returns its id. */
export function addPump(erosion: ErosionHandle, options: PumpOptions, timing?: Timing): number {
  return add(erosion, "pump", options, timing);
}

/** Makes an entity through which water runs under a wall, a dike or a road, and returns its id. */
export function addCulvert(erosion: ErosionHandle, options: CulvertOptions, timing?: Timing): number {
  return add(erosion, "culvert", options, timing);
}

/** Changes some of the options of a pump or a culvert. A `flow` of 0 shuts it. */
export function updateConduit(
  erosion: ErosionHandle,
  eid: number,
  changed: Partial<Omit<CulvertOptions, "key">>,
  timing?: Timing,
): void {
  update(erosion, eid, { kinds: ["pump", "culvert"], changed, timing });
}

/** Makes an entity whose `Gauge` reads the discharge across a line, or the volume and level on a disc. Returns its id. */
export function addGauge(erosion: ErosionHandle, options: GaugeOptions, timing?: Timing): number {
  return add(erosion, "gauge", options, timing);
}

/** Like bitecs's `removeEntity`, but a structure can last until a tick of your choosing. */
export function removeStructure(erosion: ErosionHandle, eid: number, timing?: Timing): void {
  const live = liveOf(erosion);
  submit(live, DEMOLISH, { data: recordOf<StructureRecord>(live.entities, eid, STRUCTURE_TYPE).id, timing });
}
