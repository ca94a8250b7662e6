/** The calls that add and remove springs, drains and storms. */
import { anObject, between, checkFields, count, finite, optional, point } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import { submit, tickOf, type Timing } from "../changes.ts";
import { recordOf } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { checkKeepsKey, checkKeyIsFree, KEY_RULE, type KeyOption } from "../keys.ts";
import type { Live } from "../live.ts";
import { checkCellSize, latticeOf } from "../placement.ts";
import { type Inflow, radiusRule, type Well } from "./inflows.ts";
import { ADD_SOURCE, REMOVE_SOURCE, SOURCE_TYPE, type SourceRecord, UPDATE_SOURCE } from "./sources.ts";

/** A spring or a drain, at a position in world units. */
export interface SpringOptions extends Point, KeyOption {
  /** The volume in a tick: height units times square world units. */
  flow: number;
  /** In world units. Default: one and a half cells. */
  radius?: number;
}

/** A storm, at a position in world units. */
export interface StormOptions extends Point, KeyOption {
  /** In world units. */
  radius: number;
  /** Depth in a tick at its middle, in height units, on top of the world's own rain. */
  rain: number;
  /** In world units a tick. Default: still. */
  velocity?: Point;
  /** Its entity is removed after this many. Default: never. */
  ticks?: number;
}

/** In cells. */
const SPRING_RADIUS = 1.5;
/** More ticks than any game lasts. */
const FOREVER = 2 ** 52;

function addInflow(live: Live, inflow: Inflow, timing?: Timing): number {
  checkKeyIsFree(live, inflow.key);
  return submit(live, ADD_SOURCE, { data: { id: live.nextId, inflow }, timing }).shown.record.eid;
}

function wellOf(live: Live, kind: Well["kind"], options: SpringOptions): Well {
  checkCellSize(live);
  const lattice = latticeOf(live);
  const { cellSize, grain } = lattice;
  const { x, y, flow, key, radius = SPRING_RADIUS * cellSize } = checkFields(options, {
    x: finite,
    y: finite,
    flow: between(0, DEPTH_LIMIT * grain * cellSize * cellSize),
    radius: optional(radiusRule(lattice)),
    key: KEY_RULE,
  });
  return { kind, x, y, radius, flow, key };
}

/** Makes an entity that gives water in every tick, and returns its id. */
export function addSpring(erosion: ErosionHandle, options: SpringOptions, timing?: Timing): number {
  const live = liveOf(erosion);
  return addInflow(live, wellOf(live, "spring", options), timing);
}

/** Makes an entity that takes up to `flow` of water in every tick, and returns its id. */
export function addDrain(erosion: ErosionHandle, options: SpringOptions, timing?: Timing): number {
  const live = liveOf(erosion);
  return addInflow(live, wellOf(live, "drain", options), timing);
}

function stormOf(live: Live, options: StormOptions): Inflow {
  checkCellSize(live);
  const { cellSize, verticalScale } = live.sim.physics;
  const { x, y, radius, rain, key, velocity = { x: 0, y: 0 }, ticks = FOREVER } = checkFields(options, {
    x: finite,
    y: finite,
    radius: radiusRule(latticeOf(live)),
    rain: between(0, cellSize / verticalScale),
    velocity: optional(point),
    ticks: optional(count),
    key: KEY_RULE,
  });
  return { kind: "storm", x, y, radius, rain, velocity: { x: velocity.x, y: velocity.y }, ticks, key };
}

/** Makes an entity that rains on a moving disc, and returns its id. */
export function addStorm(erosion: ErosionHandle, options: StormOptions, timing?: Timing): number {
  const live = liveOf(erosion);
  return addInflow(live, stormOf(live, options), timing);
}

/** Changes some of the options of a spring, a drain or a storm. A storm goes on from where it has drifted to, for the ticks that it has left. */
export function updateSource(
  erosion: ErosionHandle,
  eid: number,
  changed: Partial<Omit<SpringOptions & StormOptions, "key">>,
  timing?: Timing,
): void {
  const live = liveOf(erosion);
  const { id, inflow: old, since, born } = recordOf<SourceRecord>(live.entities, eid, SOURCE_TYPE);
  const atTick = tickOf(live, timing, born);
  anObject("options", changed);
  checkKeepsKey(changed as KeyOption);
  const given = Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== undefined));
  let inflow: Inflow;
  if (old.kind === "storm") {
    const { kind: _, x, y, velocity, ticks, ...rest } = old;
    const age = Math.min(ticks, Math.max(0, atTick - since));
    const drifted = { x: x + velocity.x * age, y: y + velocity.y * age, ticks: ticks - age };
    inflow = stormOf(live, { ...rest, velocity, ...drifted, ...given });
  } else {
    const { kind, ...rest } = old;
    inflow = wellOf(live, kind, { ...rest, ...given });
  }
  submit(live, UPDATE_SOURCE, { data: { id, inflow }, timing: { atTick } });
}

/** Like bitecs's `removeEntity`, but a spring, drain or storm can last until a tick of your choosing. */
export function removeSource(erosion: ErosionHandle, eid: number, timing?: Timing): void {
  const live = liveOf(erosion);
  submit(live, REMOVE_SOURCE, { data: recordOf<SourceRecord>(live.entities, eid, SOURCE_TYPE).id, timing });
}
