/** Structures as plain data, and what each kind accepts. Positions are in world units. */
import {
  anObject,
  arrayOf,
  between,
  type Check,
  checkFields,
  finite,
  oneOf,
  optional,
  point,
  type Rules,
} from "../../base/checks.ts";
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import { KEY_RULE, type KeyOption } from "../keys.ts";
import type { Lattice } from "../placement.ts";

/** A straight wall from (x, y). */
export interface WallOptions extends Point, KeyOption {
  /** Its other end. */
  to: Point;
  /** Its thickness. It is watertight however thin, and is at least a cell thick for the water. Default 0. */
  width?: number;
  /** The height of its top. Water passes over that, and never below it. */
  top: number;
}

/** A building. */
export interface FootprintOptions extends KeyOption {
  /** The corners of its outline, in order. */
  points: readonly Point[];
  /** The height of its roof. */
  top: number;
}

/** A pump that draws at (x, y). */
export interface PumpOptions extends Point, KeyOption {
  /** Where it delivers. */
  to: Point;
  /** The volume that it moves in a tick, as a spring's, if there is that much to draw. */
  flow: number;
  /** The size of its two ends. Default: one and a half cells. */
  radius?: number;
}

/** A pipe between (x, y) and `to`, through which water runs from the higher surface to the lower, at up to `flow`. */
export interface CulvertOptions extends PumpOptions {
  /** Whether it has a flap, which lets water run only towards `to`. Default false. */
  oneWay?: boolean;
}

/** A gauge on the line from (x, y) to `to`, or else over the disc of a `radius` around (x, y). */
export interface GaugeOptions extends Point, KeyOption {
  /** The other end of its line. */
  to?: Point;
  /** The radius of its disc. */
  radius?: number;
}

/** A structure that holds water back. */
export type Barrier = WallOptions & { kind: "wall" } | FootprintOptions & { kind: "footprint" };
/** One that moves water. */
export type Conduit = CulvertOptions & { kind: "pump" | "culvert" };
/** Any structure. */
export type Plan = Barrier | Conduit | GaugeOptions & { kind: "gauge" };

/** A structure spans at most this many cells each way, and a conduit's end has at most this radius. */
const LONGEST = 4096;
const WIDEST_END = 64;
const MOST_POINTS = 1024;

/** The points that a structure is drawn through. */
export const pointsOf = (plan: Plan): readonly Point[] =>
  plan.kind === "footprint" ? plan.points : [plan, plan.to ?? plan];

/** The box around a structure's points. */
export function boxOf(plan: Plan): Rect {
  const [xs, ys] = (["x", "y"] as const).map((axis) => pointsOf(plan).map((point) => point[axis]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, columns: Math.max(...xs) - x, rows: Math.max(...ys) - y };
}

/** The box around all that a structure covers. */
export const boundsOf = (plan: Plan): Rect =>
  grown(boxOf(plan), plan.kind === "wall" ? (plan.width ?? 0) / 2 : "radius" in plan ? plan.radius ?? 0 : 0);

function rulesFor({ cellSize, grain }: Lattice): Record<Plan["kind"], Record<string, Check>> {
  const line = { x: finite, y: finite, to: point };
  const top = between(-HEIGHT_LIMIT * grain, HEIGHT_LIMIT * grain);
  const flow = between(0, DEPTH_LIMIT * grain * cellSize * cellSize);
  const pump = { ...line, flow, radius: optional(between(0, WIDEST_END * cellSize)) };
  const length = optional(between(0, LONGEST * cellSize));
  return {
    wall: { ...line, width: length, top },
    footprint: { points: arrayOf(point), top },
    pump,
    culvert: { ...pump, oneWay: optional(oneOf([true, false])) },
    gauge: { ...line, to: optional(point), radius: length },
  };
}

/** Throws unless a plan is sound, and within the limits of a lattice. */
export function checkPlan(plan: Plan, lattice: Lattice): void {
  const rules = rulesFor(lattice);
  anObject("options", plan);
  const { kind, ...options } = plan;
  oneOf(Object.keys(rules))("kind", kind);
  checkFields(options, { ...rules[kind], key: KEY_RULE } as Rules<typeof options>);
  if (plan.kind === "footprint") between(3, MOST_POINTS)("the number of points", plan.points.length);
  if (plan.kind === "gauge" && (plan.to === undefined) === (plan.radius === undefined)) {
    throw new RangeError("a gauge needs either `to`, for a line, or `radius`, for a disc");
  }
  if (kind === "pump" || kind === "culvert") return;
  const { columns, rows } = boundsOf(plan);
  between(0, LONGEST)(`the span of a ${kind} in cells`, Math.max(columns, rows) / lattice.cellSize);
}

/** A copy of a sound plan that survives JSON. */
export function copyOf<T extends Plan>(plan: T): T {
  const place = ({ x, y }: Point): Point => ({ x, y });
  const copy = Object.fromEntries(Object.entries(plan).filter(([, value]) => value !== undefined));
  if (copy.to) copy.to = place(copy.to);
  if (copy.points) copy.points = copy.points.map(place);
  return copy as T;
}
