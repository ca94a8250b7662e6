/** Where a meander loops back near itself, the river breaks through the neck and leaves the loop as a lake. */
import { between, checkOptions } from "../base/checks.ts";
import { ease, hypot } from "../grid/math.ts";
import { channelOf } from "./lookup.ts";
import { asRiver, createRiver, distancesAlong, pointBetween, type River, type RiverPoint, smooth } from "./river.ts";
import { LAYOUT, Q14, type Trough } from "./trough.ts";

const { ROOT } = LAYOUT;

/** How readily a river cuts off its loops. */
export interface OxbowOptions {
  /** The river breaks through where its limbs' axes come within this many widths. Default 2. */
  neck?: number;
}

/** A loop runs from one point of a line to another. */
type Loop = [from: number, to: number];

/** A loop is at least this many necks long, so that an ordinary bend is none. */
const SHORTEST_LOOP = 4;
/** Bounds the memory that a long, thin river takes once it has a point every half width. */
const MOST_POINTS = 2 ** 22;
/** A search for the other limb looks this many necks away. What it finds beyond one neck is room to spare. */
const SEARCH_NECKS = 1.5;
/** The short cut has points at these shares of the way across the neck. */
const CROSSING = [0.25, 0.5, 0.75];
/** It is rounded for `widths` each way, or `mostPoints` if that is less, in `passes` for each of those points. */
const ROUNDING = { widths: 3, mostPoints: 16, passes: 2 };
/** Silt plugs a loop where its axis is within this many widths, and a bank's width, of the river's banks. */
const PLUG_WIDTHS = 0.75;
/** A lake's ends have `end` of the river's width, and gain the other `gain` of it over `widths` widths. */
const TAPER = { end: 0.3, gain: 0.7, widths: 3 };

/** The river's points, with more where they are over half a width apart. */
function densified({ points }: River): RiverPoint[] {
  const steps = points.slice(1).map((b, i) => {
    const a = points[i];
    const width = Math.max(a.width, b.width);
    return width > 0 ? Math.max(1, Math.ceil(2 * hypot(b.x - a.x, b.y - a.y) / width)) : 1;
  });
  const count = steps.reduce((a, b) => a + b);
  if (count > MOST_POINTS) {
    throw new RangeError(`the river is ${count} half widths long, past the limit of ${MOST_POINTS}`);
  }
  const dense = [points[0]];
  steps.forEach((parts, i) => {
    for (let k = 1; k <= parts; k++) {
      dense.push(k < parts ? pointBetween(points[i], points[i + 1], k / parts) : points[i + 1]);
    }
  });
  return dense;
}

/** The nearest point, from `first` on, that is within `gap` of a place. */
function nearest(
  line: Trough,
  { x, y }: RiverPoint,
  { first, gap }: { first: number; gap: number },
): { index: number; gap: number } {
  const found = { index: -1, gap: gap * Q14 };
  const open: number[] = [ROOT];
  for (let node = open.pop(); node; node = open.pop()) {
    const from = Math.max(line.firstOf(node), first - 1);
    const end = line.endOf(node);
    if (from >= end || line.distanceTo(node, x * Q14, y * Q14) >= found.gap) continue;
    if (node < line.leaves) open.push(2 * node, 2 * node + 1);
    for (let k = from; node >= line.leaves && k < end; k++) {
      const distance = line.distanceAt(k, 1, x * Q14, y * Q14);
      if (distance < found.gap) {
        found.index = k + 1;
        found.gap = distance;
      }
    }
  }
  return found;
}

function loopsOf(river: River, points: RiverPoint[], neck: number): Loop[] {
  const line = channelOf([{ ...river, points }]);
  const along = distancesAlong(points);
  const loops: Loop[] = [];
  let best: { loop: Loop; gap: number } | undefined;
  for (let i = 0, first = 0, clearTo = 0; i < points.length; i++) {
    const gap = neck * points[i].width;
    while (first < points.length && (first <= i || along[first] - along[i] < SHORTEST_LOOP * gap)) first++;
    // A search that finds room to spare also clears the points just after it.
    if (along[i] + gap > clearTo) {
      const found = nearest(line, points[i], { first, gap: SEARCH_NECKS * gap });
      clearTo = along[i] + found.gap / Q14;
      // The break comes where the neck is narrowest.
      if (found.gap < Math.min(gap * Q14, best?.gap ?? Infinity)) best = { loop: [i, found.index], gap: found.gap };
    }
    if (!best || along[i] - along[best.loop[0]] < gap && i < points.length - 1) continue;
    loops.push(best.loop);
    i = best.loop[1];
    best = undefined;
  }
  return loops;
}

/** The line without its loops, rounded where it crosses their necks. */
function shortened(points: RiverPoint[], loops: Loop[]): RiverPoint[] {
  const kept: RiverPoint[] = [];
  const joins: [index: number, steps: number][] = [];
  let next = 0;
  for (const [from, to] of loops) {
    const spacing = hypot(points[from + 1].x - points[from].x, points[from + 1].y - points[from].y);
    for (; next <= from; next++) kept.push(points[next]);
    joins.push([
      kept.length + 1,
      Math.min(ROUNDING.mostPoints, Math.ceil(ROUNDING.widths * points[from].width / spacing)),
    ]);
    for (const share of CROSSING) kept.push(pointBetween(points[from], points[to], share));
    next = to;
  }
  for (; next < points.length; next++) kept.push(points[next]);
  for (const [at, steps] of joins) {
    for (let pass = 0; pass < ROUNDING.passes * steps; pass++) {
      smooth(kept, Math.max(0, at - steps), Math.min(kept.length - 1, at + steps));
    }
  }
  return kept;
}

/** What is left of a loop once silt has plugged the ends near the river, if anything is. */
function lakeOf(river: River, loop: RiverPoint[], channel: Trough): River[] {
  const clear = loop.map(({ x, y, width }) =>
    !channel.comesWithin(x * Q14, y * Q14, (PLUG_WIDTHS * width + river.bankWidth) * Q14)
  );
  let longest: RiverPoint[] = [];
  for (let from = clear.indexOf(true); from >= 0;) {
    const blocked = clear.indexOf(false, from);
    const to = blocked < 0 ? loop.length : blocked;
    if (to - from > longest.length) longest = loop.slice(from, to);
    from = clear.indexOf(true, to);
  }
  if (longest.length < 2) return [];
  const along = distancesAlong(longest);
  const total = along[along.length - 1];
  const points = longest.map((point, i) => {
    const tip = ease(Math.min(along[i], total - along[i]) / (TAPER.widths * point.width));
    return { ...point, width: point.width * (TAPER.end + TAPER.gain * tip) };
  });
  return [createRiver({ ...river, points, stagnant: true })];
}

/** The river as it runs once it has taken its short cuts, followed by the lakes that it leaves. Carve them together. */
export function cutOffOxbows(river: River, options: OxbowOptions = {}): [river: River, ...lakes: River[]] {
  const { neck = 2 } = checkOptions(options, { neck: between(0.1, 20) });
  const checked = asRiver(river);
  const points = densified(checked);
  const loops = loopsOf(checked, points, neck);
  if (loops.length === 0) return [checked];
  const rest = createRiver({ ...checked, points: shortened(points, loops) });
  const channel = channelOf([rest]);
  return [rest, ...loops.flatMap(([from, to]) => lakeOf(checked, points.slice(from, to + 1), channel))];
}

/** The loops that a river pinches off, each as a stagnant river of full depth. */
export const findOxbows = (river: River, options?: OxbowOptions): River[] => cutOffOxbows(river, options).slice(1);
