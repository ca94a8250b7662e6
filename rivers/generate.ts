/**
 * Meanders as a walk whose heading swings like a sine along its length (Langbein and Leopold's sine-generated curve).
 * Every bend draws its own length, swing and lean, and the valley itself wanders.
 */
import { anObject, between, checkOptions, type Rules, seed } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import { clamp, cos, hypot, mix, sin } from "../grid/math.ts";
import { cutOffOxbows } from "./oxbows.ts";
import { randomFrom, wobble } from "./random.ts";
import {
  CHANNEL_RULES,
  type ChannelOptions,
  createRiver,
  distancesAlong,
  position,
  type River,
  RIVER_TYPES,
  widthRule,
} from "./river.ts";

export interface GenerateOptions extends ChannelOptions {
  /** Default 0. */
  seed?: number;
  from: Point;
  to: Point;
}

export function place(name: string, value: unknown): void {
  anObject(name, value);
  for (const axis of ["x", "y"] as const) position(`${name}.${axis}`, (value as Point)[axis]);
}

export const GENERATE_RULES: Rules<GenerateOptions> = {
  ...CHANNEL_RULES,
  width: between(1e-6, 1e9),
  widening: between(0.01, 1000),
  seed,
  from: place,
  to: place,
};

/** The distance from `from` to `to`, which must both be given and differ. */
export function chordOf({ from, to }: GenerateOptions): number {
  place("from", from);
  place("to", to);
  const chord = hypot(to.x - from.x, to.y - from.y);
  if (chord === 0) throw new RangeError(`from and to must differ, but both are (${to.x}, ${to.y})`);
  return chord;
}

/** In widths: from one bend to the next on the same side, down the valley; and between points. */
const WAVELENGTH = 12;
const STEP = 0.35;
/** Beyond this swing, in radians, limbs cross. */
const WIDEST_SWING = 2.05;
const MOST_WIDTHS = 200_000;

interface Walk {
  readonly seed: number;
  readonly chord: number;
  readonly swing: number;
  readonly widthAt: (share: number) => number;
}

/** How far a bend gets down the valley for each unit of its length: Bessel's J0 of its swing. */
const progress = (swing: number): number => 1 - swing * swing / 4 * (1 - swing * swing / 16 * (1 - swing * swing / 36));

/** Walks from (0, 0), along x on the whole, until it is `chord` away. */
function walk({ seed, chord, swing: usual, widthAt }: Walk): Point[] {
  const random = randomFrom(seed);
  const points = [{ x: 0, y: 0 }];
  let x = 0;
  let y = 0;
  let side = random() < 0 ? -1 : 1;
  let last = usual * 0.5;
  let travelled = 0;
  for (let phase = 0.25 + 0.25 * random();; side = -side, phase -= 1) {
    const width = widthAt(clamp(x / chord, 0, 1));
    const wave = WAVELENGTH * width;
    const next = Math.min(WIDEST_SWING, usual * (1 + 0.28 * wobble(seed, x / wave / 1.7) + 0.38 * random()));
    const stretch = 1.04 + 0.3 * random() + 0.14 * wobble(seed + 2, x / wave / 1.3);
    const length = wave / 2 / Math.max(0.3, progress((last + next) / 2)) * stretch * stretch;
    const lean = 0.08 + 0.2 * random();
    const kink = 0.22 * stretch * random();
    const step = Math.min(STEP * width, length / 12);
    // A bend runs from one crossing of the valley to the next, and its heading from one extreme to the other.
    for (; phase < 1; phase += step / length, travelled += step / wave) {
      const angle = Math.PI * phase;
      const turn = cos(angle + lean * sin(angle)) + kink * sin(angle) * sin(2 * angle);
      const valley = 0.45 * wobble(~seed, travelled / 5) + 0.4 * wobble(seed + 1, travelled / 1.3) -
        clamp(y / (4 * wave), -0.5, 0.5);
      const heading = side * turn * (turn > 0 ? last : next) + valley;
      points.push({ x: x += step * cos(heading), y: y += step * sin(heading) });
      if (hypot(x, y) >= chord) return points;
    }
    last = next;
  }
}

/** Turns and stretches a line that starts at (0, 0) so that it runs from `from` to `to`. */
export function fitted(line: readonly Point[], { from, to }: Pick<GenerateOptions, "from" | "to">): Point[] {
  const end = line[line.length - 1];
  const squared = end.x * end.x + end.y * end.y;
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const c = (dx * end.x + dy * end.y) / squared;
  const s = (dy * end.x - dx * end.y) / squared;
  return line.map(({ x, y }, i) =>
    i === line.length - 1 ? { x: to.x, y: to.y } : { x: from.x + c * x - s * y, y: from.y + s * x + c * y }
  );
}

/** A river from one point to another, with the bends of a real one of its type and width. The same seed gives the same bits. */
export function generateRiver(options: GenerateOptions): River {
  const { seed = 0, from, to, ...channel } = checkOptions(options, GENERATE_RULES);
  const chord = chordOf(options);
  const traits = RIVER_TYPES[channel.type ?? "middle"];
  const width = widthRule(channel);
  const widths = chord / Math.min(width(0), width(1));
  if (widths > MOST_WIDTHS) {
    throw new RangeError(`from and to are ${Math.round(widths)} widths apart, past the limit of ${MOST_WIDTHS}`);
  }
  // A river too short for a whole meander gets a smaller one.
  const widthAt = (share: number): number => Math.min(width(share), chord / WAVELENGTH);
  for (let attempt = 0;; attempt++) {
    const swing = mix(traits.swing, 110, Math.min(1, attempt / 24)) * Math.PI / 180;
    const points = fitted(walk({ seed: seed + attempt * 7919, chord, swing, widthAt }), { from, to });
    // Limbs that touch would have broken through long ago.
    const [river] = cutOffOxbows(createRiver({ ...channel, points }), {
      neck: Math.max(0.1, 1.1 * widthAt(0) / width(0)),
    });
    if (distancesAlong(river.points).at(-1)! >= traits.sinuosity * chord * (1 - 1e-9) || attempt === 48) return river;
  }
}
