/**
 * Grows a river network inland from a coast, after Génevaux et al. (2013). The tip of the highest order, among those
 * that lie low, goes on or forks by Horton and Strahler's rules, wherever there is room.
 */
import FlatQueue from "npm:flatqueue@^3.1.0";
import { arrayOf, between, callable, checkFields, optional, type Rules, scale, seed } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import { cos, hypot, power, sin } from "../grid/math.ts";
import { RectIndex } from "../grid/rect_index.ts";
import { type Coast, coastOf } from "./coast.ts";
import type { DrainageGraph, Reach } from "./drainage.ts";
import { place } from "./generate.ts";
import { randomFrom } from "./random.ts";
import { createRiver, DEPTH_EXPONENT, pointBetween, type RiverPoint, smooth } from "./river.ts";
import { USUAL_RAIN } from "../processes/options.ts";

/** The land that rivers are to grow over. */
export interface GrowOptions {
  /** The coast, as three or more points in world units. The sea is at height 0. */
  outline: readonly Point[];
  /** About how far apart neighbouring streams are. Default: 1/16 of the root of the land's area. */
  spacing?: number;
  /** From 0 for plains to 1 for mountains, at a position. By default it rises inland. */
  steepness?: (x: number, y: number) => number;
  /** Default 0. */
  seed?: number;
}

/** The rules of `GrowOptions`. */
export const GROW_RULES: Rules<GrowOptions> = {
  outline: arrayOf(place),
  spacing: optional(scale),
  steepness: optional(callable),
  seed: optional(seed),
};

interface Knot extends Point {
  readonly height: number;
  readonly heading: number;
  /** The order that it is meant to have. It has less if its branches find no room. */
  readonly rank: number;
  readonly upstream: Knot[];
}

const SPACINGS = { usual: 16, most: 500 };
/** In spacings: between mouths, and the room that a knot needs from any other and from the coast. */
const ROOM = { mouths: 5, knot: 0.72, coast: 0.6 };
/** The chances that a tip goes on alone, or forks into two of the next order down. Otherwise it takes a small tributary. */
const CHANCES = { alone: 0.2, even: 0.15 };
/** In radians: the angle of each arm of an even fork, and of a tributary; and how far one strays in its last try. */
const ANGLES = { even: 0.6, tributary: 1.1, stray: 1.3 };
const TRIES = 8;
const HIGHEST_RANK = 5;
/** A tip of one rank more goes first although it is higher by this many spacings. */
const RANK_LEAD = 0.12;
/** The slope of a first-order stream in plains, and what mountains add. */
const SLOPE = { least: 0.01, gain: 0.6 };
/** A river is this wide for the root of its area, and this deep at a width of 1. */
const SIZE = { width: 0.008, depth: 0.2 };
/** A reach has so many points between two knots. */
const POINTS = 4;

/** The steepness of some options at a position, checked. */
export function steepnessOf({ steepness }: GrowOptions, coast: Coast): (point: Point) => number {
  return (point) => {
    if (!steepness) return Math.min(1, 0.1 + 2.2 * Math.max(0, coast.inland(point)) / Math.sqrt(coast.area));
    const value = steepness(point.x, point.y);
    between(0, 1)(`steepness(${point.x}, ${point.y})`, value);
    return value;
  };
}

/** The mouths of a grown network. */
function grow(options: GrowOptions, coast: Coast, spacing: number): Knot[] {
  const random = randomFrom(options.seed ?? 0);
  const steepnessAt = steepnessOf(options, coast);
  const knots = new RectIndex<Knot>(2 * spacing);
  const tips = new FlatQueue<Knot>();
  const add = (knot: Knot): Knot => {
    knots.set(knot, { x: knot.x, y: knot.y, columns: spacing / 1024, rows: spacing / 1024 });
    tips.push(knot, knot.height / spacing - RANK_LEAD * knot.rank);
    return knot;
  };
  const hasRoom = ({ x, y }: Point): boolean =>
    knots.overlapping({ x: x - spacing, y: y - spacing, columns: 2 * spacing, rows: 2 * spacing })
      .every((other) => hypot(other.x - x, other.y - y) > ROOM.knot * spacing) &&
    coast.inland({ x, y }) > ROOM.coast * spacing;
  function branch(from: Knot, rank: number, turn: number): void {
    for (let tried = 1; tried <= TRIES; tried++) {
      const heading = from.heading + turn + ANGLES.stray * random() * Math.sqrt(tried / TRIES);
      const to = { x: from.x + spacing * cos(heading), y: from.y + spacing * sin(heading) };
      if (!hasRoom(to)) continue;
      const steep = steepnessAt(to);
      const height = from.height + spacing * (SLOPE.least + SLOPE.gain * steep * steep / (rank * Math.sqrt(rank)));
      from.upstream.push(add({ ...to, height, heading, rank, upstream: [] }));
      return;
    }
  }
  const mouths = coast.points(ROOM.mouths * spacing, random).map((mouth, i) => {
    const rank = i % 3 === 0 ? HIGHEST_RANK : 2 + Math.round(Math.abs(random()));
    return add({ ...mouth, height: 0, rank, upstream: [] });
  });
  for (let tip = tips.pop(); tip; tip = tips.pop()) {
    const chance = tip.height === 0 ? 0 : Math.abs(random());
    const side = random() < 0 ? -1 : 1;
    const lower = Math.max(1, tip.rank - 1);
    if (chance < CHANCES.alone) branch(tip, tip.rank, 0);
    else if (chance < CHANCES.alone + CHANCES.even) {
      for (const way of [side, -side]) branch(tip, lower, way * ANGLES.even);
    } else {
      branch(tip, tip.rank, 0);
      branch(tip, Math.ceil(lower * Math.abs(random())), side * ANGLES.tributary);
    }
  }
  return mouths.filter(({ upstream }) => upstream.length > 0);
}

/** Cuts some trees into reaches, each after those that feed it. */
function reachesOf(mouths: readonly Knot[], spacing: number): Reach[] {
  const reaches: (Omit<Reach, "downstream"> & { downstream: number })[] = [];
  function addReach(end: Knot, first: Knot): number {
    const knots = [end, first];
    while (knots.at(-1)!.upstream.length === 1) knots.push(knots.at(-1)!.upstream[0]);
    const head = knots.at(-1)!;
    const upstream = head.upstream.map((knot) => addReach(head, knot));
    const orders = upstream.map((place) => reaches[place].order);
    const order = orders[0] === orders[1] ? (orders[0] ?? 0) + 1 : Math.max(...orders);
    let area = upstream.reduce((sum, place) => sum + reaches[place].area, 0);
    const corners = knots.reverse().map(({ x, y, height }, i): RiverPoint => {
      if (i < knots.length - 1) area += spacing * spacing;
      const width = SIZE.width * Math.sqrt(area);
      const depth = SIZE.depth * power(width, DEPTH_EXPONENT);
      return { x, y, width, depth, bed: height };
    });
    const points = corners.flatMap((corner, i) =>
      i === 0
        ? [corner]
        : Array.from({ length: POINTS }, (_, k) => pointBetween(corner, corners[i - 1], 1 - (k + 1) / POINTS))
    );
    for (let pass = 0; pass < POINTS; pass++) smooth(points, 0, points.length - 1);
    const river = createRiver({ points, type: order < 3 ? "headwaters" : "middle" });
    for (const place of upstream) reaches[place].downstream = reaches.length;
    return reaches.push({ ...river, order, area, discharge: USUAL_RAIN * area, upstream, downstream: -1 }) - 1;
  }
  for (const mouth of mouths) addReach(mouth, mouth.upstream[0]);
  return reaches;
}

/** A network of rivers that drains the land inside an outline. Their beds are given, in world units above the sea. */
export function growRivers(options: GrowOptions): DrainageGraph {
  const coast = coastOf(checkFields(options, GROW_RULES).outline);
  const across = Math.sqrt(coast.area);
  const { spacing = across / SPACINGS.usual } = options;
  between(across / SPACINGS.most, across)("spacing", spacing);
  return { reaches: reachesOf(grow(options, coast, spacing), spacing) };
}
