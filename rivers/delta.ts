/** A delta as a tree of forks, from its apex to mouths spread along the coast. */
import { between, checkOptions, later, type Rules, wholeBetween } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import { clamp, cos, ease, hypot, mix, sin } from "../grid/math.ts";
import { chordOf, GENERATE_RULES, type GenerateOptions, place } from "./generate.ts";
import { randomFrom, wobble } from "./random.ts";
import { createRiver, type River, RIVER_TYPES, type RiverPointInput } from "./river.ts";

export interface DeltaOptions extends Omit<GenerateOptions, "to" | "type" | "widening"> {
  /** The middle of the coast, or every mouth in order along it. */
  to: Point | readonly Point[];
  /** How many mouths, 1 to 64, if `to` is one point. Default 6. */
  channels?: number;
  /** The angle between the outermost mouths, seen from the apex, in degrees. Default 90. */
  spread?: number;
}

const { type: _type, widening: _widening, ...SHARED_RULES } = GENERATE_RULES;
const RULES: Rules<DeltaOptions> = {
  ...SHARED_RULES,
  to: later,
  channels: wholeBetween(1, 64),
  spread: between(1, 240),
};

/** Half the angle at which real delta channels fork. */
const HALF_FORK = 36 * Math.PI / 180;

interface Channel {
  readonly mouth: Point;
  /** Its share of the river's width. */
  readonly width: number;
  readonly points: RiverPointInput[];
}

const turned = ({ x, y }: Point, angle: number): Point => ({
  x: x * cos(angle) - y * sin(angle),
  y: x * sin(angle) + y * cos(angle),
});
const minus = (a: Point, b: Point): Point => ({ x: a.x - b.x, y: a.y - b.y });
const unit = ({ x, y }: Point): Point => ({ x: x / (hypot(x, y) || 1), y: y / (hypot(x, y) || 1) });
const widthOf = (channels: Channel[]): number => channels.reduce((sum, { width }) => sum + width, 0);

function mouthsOf(options: DeltaOptions, random: () => number): readonly Point[] {
  const { from, to, channels = 6, spread = 90 } = options;
  if (Array.isArray(to)) {
    RULES.channels("the number of points in to", to.length);
    if ((options.channels ?? to.length) !== to.length) {
      throw new RangeError(`channels is ${channels}, but to has ${to.length} points`);
    }
    to.forEach((mouth, i) => (place(`to[${i}]`, mouth), chordOf({ from, to: mouth })));
    return to;
  }
  chordOf({ from, to: to as Point });
  return Array.from({ length: channels }, (_, i) => {
    const share = channels > 1 ? (i + 0.25 * random()) / (channels - 1) - 0.5 : 0;
    const { x, y } = turned(minus(to as Point, from), share * spread * Math.PI / 180);
    return { x: from.x + x, y: from.y + y };
  });
}

/** Adds a stretch that some channels run along together, which may part around an island on the way. */
function link(group: Channel[], [start, heading, end]: [Point, Point, Point], random: () => number): void {
  const width = widthOf(group);
  const chord = minus(end, start);
  const length = hypot(chord.x, chord.y);
  const across = turned(unit(chord), Math.PI / 2);
  const steps = clamp(Math.ceil(3 * length / width), 8, 512);
  const seed = Math.round(random() * 2 ** 30);
  const half = group.length >> 1;
  const island = half > 0 && length > 6 * width ? Math.min(0.35, 4 * width / length) : 0;
  const middle = 0.52 + 0.08 * random();
  const side = Math.sign(
    across.x * (group.at(-1)!.mouth.x - group[0].mouth.x) + across.y * (group.at(-1)!.mouth.y - group[0].mouth.y),
  );
  const arms = [group.slice(0, half), group.slice(half)];
  for (let step = 1; step <= steps; step++) {
    const t = step / steps;
    const ends = ease(4 * t) * ease(4 * (1 - t));
    const bends = t * length / width;
    const sway = ends *
      (Math.min(1.2 * width, 0.025 * length) * wobble(seed, bends / 7) + 0.07 * length * wobble(~seed, 3.3 * t));
    const parted = island && ease(1 - Math.abs(t - middle) / island);
    const pull = 0.7 * t * (1 - t) * (1 - t);
    arms.forEach((arm, k) => {
      const offset = sway + (k ? 1 : -1) * side * parted * (1.35 - widthOf(arm) / width / 2) * width;
      const along = (axis: "x" | "y"): number =>
        start[axis] + t * chord[axis] + pull * (length * heading[axis] - chord[axis]) + offset * across[axis];
      for (const { points } of arm) {
        const own = mix(width, widthOf(arm), ease(2.5 * parted));
        const inherited = points[points.length - step].width!;
        points.push({
          ...(step < steps ? { x: along("x"), y: along("y") } : end),
          width: mix(inherited, own, ease(Math.max(bends / 2, t))),
        });
      }
    });
  }
}

function branch(
  group: Channel[],
  [start, heading]: [Point, Point],
  { random, first }: { random: () => number; first?: boolean },
): void {
  if (group.length === 1) return link(group, [start, heading, group[0].mouth], random);
  const share = first ? 0.14 + 0.04 * random() : 0.75 / Math.sqrt(group.length + 2) + 0.1 * random();
  const mean = (axis: "x" | "y"): number => group.reduce((sum, { mouth }) => sum + mouth[axis], 0) / group.length;
  const fork = { x: mix(start.x, mean("x"), share), y: mix(start.y, mean("y"), share) };
  const onward = unit(minus(fork, start));
  link(group, [start, first ? onward : heading, fork], random);
  const cut = clamp(Math.round(group.length * (0.5 + 0.14 * random())), 1, group.length - 1);
  const across = minus(group.at(-1)!.mouth, group[0].mouth);
  const side = Math.sign(onward.x * across.y - onward.y * across.x);
  branch(group.slice(0, cut), [fork, turned(onward, -side * HALF_FORK)], { random });
  branch(group.slice(cut), [fork, turned(onward, side * HALF_FORK)], { random });
}

/**
 * One river for each mouth, all from the apex `from`. They share the stretches before their forks, and the widths of
 * their mouths add up to `width`. Carve them together.
 */
export function generateDelta(options: DeltaOptions): River[] {
  const {
    seed = 0,
    from,
    to: _to,
    channels: _count,
    spread: _spread,
    width = 3 * RIVER_TYPES.delta.width,
    ...channel
  } = checkOptions(options, RULES);
  place("from", from);
  const random = randomFrom(seed);
  const mouths = mouthsOf(options, random);
  const weights = mouths.map(() => 1 + 0.4 * random());
  const total = weights.reduce((a, b) => a + b);
  const channels = mouths.map((mouth, i) => ({
    mouth,
    width: width * weights[i] / total,
    points: [{ ...from, width }],
  }));
  branch(channels, [from, unit(minus(mouths[0], from))], { random, first: true });
  const bankWidth = RIVER_TYPES.delta.bank * width / Math.sqrt(mouths.length);
  return channels.map(({ points }) => createRiver({ bankWidth, ...channel, type: "delta", points }));
}
