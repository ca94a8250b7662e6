/** Rivers whose bends move while the game is played. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { clamp, hypot, mix } from "../../grid/math.ts";
import type { Course } from "../../rivers/levels.ts";
import {
  bankDepth,
  lakeIn,
  lineOf,
  migrate,
  type Node,
  rounded,
  type Valley,
  valueAt,
  YEAR,
  yieldOfBank,
} from "../../rivers/meander.ts";
import { LEAST_CELLS, OXBOW_YEARS } from "../../rivers/migrate.ts";
import { wobble } from "../../rivers/random.ts";
import { levelStrip } from "../../rivers/strip.ts";
import { channelLine } from "../../rivers/surroundings.ts";
import { directionAt } from "../../rivers/survey.ts";
import { LAYOUT, Q14, toQ14, troughOf } from "../../rivers/trough.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import { extraAt, tileAt } from "../../simulation/storage/cells.ts";
import type { Live } from "../live.ts";
import { latticeOf } from "../placement.ts";
import { heldAt, reshape } from "./reshape.ts";

const { BED, DEPTH, FLOOR, JOINED, REACH, SLOPE, SPAN, VERTEX, X, Y } = LAYOUT;

/** A river moves once in this many ticks, by so many years for each unit of its `migration`. */
export const MIGRATION_EVERY = 12;
const YEARS = 2;

/** The state of a river that moves. It is replaced and never changed, as marks share it. */
export interface Migration {
  readonly rate: number;
  readonly years: number;
  /** The courses as they were first laid, and the line that each has now, as x, y and place. One that stays has none. */
  readonly guides: readonly Course[];
  readonly lines: readonly Float64Array[];
  /** The year of each oxbow lake's cut-off. Their courses come after the guides', in this order. */
  readonly oxbows: readonly number[];
}

/** Bars rise to this share of the banks' height, in ridges that are so many years apart. */
const SCROLLS = { low: 0.86, high: 1.04, years: 14 };
/** A lake that has silted up leaves a scar of this share of its depth. It silts once in so many years. */
const SILTING = { scar: 0.2, years: 20 };
/** A bank that is cut slopes back for at most this many depths of height. */
const CUT_BANK_DEPTHS = 2.5;

const packed = (line: readonly Node[]): Float64Array =>
  Float64Array.from(line.flatMap(({ x, y, place }) => [x, y, place]));
const unpacked = (values: Float64Array): Node[] =>
  Array.from(
    { length: values.length / 3 },
    (_, i) => ({ x: values[3 * i], y: values[3 * i + 1], place: values[3 * i + 2] }),
  );

/** The state of courses that are about to move. Lakes and deltas stay. */
export function startMigration(live: Live, guides: readonly Course[], rate: number): Migration {
  const leastWidth = LEAST_CELLS * live.sim.physics.cellSize;
  const lines = guides.map((guide) =>
    packed(guide.stagnant || guide.type === "delta" ? [] : lineOf({ guide, leastWidth }))
  );
  return { rate, years: 0, guides, lines, oxbows: [] };
}

/** One of a course's vertex values, between two points. */
function vertexAt({ vertices, x }: Course, place: number, name: number): number {
  const whole = Math.min(Math.floor(place), x.length - 2);
  return mix(vertices[whole * VERTEX + name], vertices[(whole + 1) * VERTEX + name], place - whole);
}

/** The places where other courses begin or end in a guide's channel. */
function junctionsOf(guide: Course, guides: readonly Course[]): number[] {
  const ends = guides.filter((other) => other !== guide && !other.stagnant)
    .flatMap(({ x, y }) => [{ x: x[0], y: y[0] }, { x: x.at(-1)!, y: y.at(-1)! }]);
  const places = ends.map(({ x, y }) =>
    guide.x.findIndex((_, i) => hypot(guide.x[i] - x, guide.y[i] - y) < guide.width[i])
  );
  return places.filter((place) => place >= 0);
}

const junctions = new WeakMap<Course, number[]>();

function valleyOf(live: Live, guide: Course, guides: readonly Course[]): Valley {
  const { sim } = live;
  const { origin, cellSize } = latticeOf(live);
  const leastWidth = LEAST_CELLS * cellSize;
  if (!junctions.has(guide)) junctions.set(guide, junctionsOf(guide, guides));
  function yieldOfCell(x: number, y: number, place: number): number {
    const cell = { x: Math.round((x - origin.x) / cellSize), y: Math.round((y - origin.y) / cellSize) };
    const at = groundAt(sim, cell);
    if (at === undefined || tileAt(sim, cell.x, cell.y)!.paused) return 0;
    const hardness = extraAt(sim, at, "hardness");
    const depth = vertexAt(guide, place, DEPTH);
    const height = sim.arena.ints[at] * cellSize / GRAINS_PER_CELL * Q14 - vertexAt(guide, place, BED) - depth;
    return (1 - hardness) * (1 - heldAt(live, at)) * yieldOfBank(height / bankDepth(depth, leastWidth * Q14));
  }
  return { guide, leastWidth, yieldAt: yieldOfCell, pins: junctions.get(guide)!, seed: sim.physics.seed };
}

/** A course along some nodes, with the guide's size and level at each. */
function courseAlong(nodes: readonly (Node & { size?: number })[], guide: Course, stagnant: boolean): Course {
  const valuesOf = (value: (node: Node, i: number) => number): Float64Array => Float64Array.from(nodes, value);
  const levelPlace = (node: Node): number => (stagnant ? nodes.at(-1)! : node).place;
  const directions = nodes.map((_, i) => stagnant ? { x: 0, y: 0 } : directionAt(nodes, i));
  const vertices = new Float64Array(nodes.length * VERTEX);
  nodes.forEach((node, i) => {
    const at = i * VERTEX;
    const whole = Math.floor(node.place) * VERTEX;
    vertices.set(guide.vertices.subarray(whole, whole + VERTEX), at);
    for (const name of [DEPTH, REACH, FLOOR, SPAN]) vertices[at + name] = Math.round(vertexAt(guide, node.place, name));
    vertices[at + BED] = Math.round(vertexAt(guide, levelPlace(node), BED));
    vertices[at + REACH] = Math.round((node.size ?? 1) * vertices[at + REACH]);
    vertices[at + X] = toQ14(node.x);
    vertices[at + Y] = toQ14(node.y);
    vertices[at + JOINED] = i < nodes.length - 1 ? 1 : 0;
  });
  return {
    ...guide,
    stagnant,
    x: valuesOf(({ x }) => x),
    y: valuesOf(({ y }) => y),
    width: valuesOf((node, i) => (nodes[i].size ?? 1) * valueAt(guide.width, node.place)),
    bed: valuesOf((node) => valueAt(guide.bed, levelPlace(node))),
    surface: valuesOf((node) => valueAt(guide.surface, levelPlace(node))),
    directionX: valuesOf((_, i) => directions[i].x),
    directionY: valuesOf((_, i) => directions[i].y),
    vertices,
  };
}

/** The share of an oxbow's depth that is left at some age. */
const openAt = (age: number): number =>
  mix(1, SILTING.scar, Math.min(1, Math.floor(age / SILTING.years) * SILTING.years / OXBOW_YEARS));

/** A lake with only a share of its depth left. */
function silted(lake: Course, share: number, verticalScale: number): Course {
  const vertices = lake.vertices.slice();
  for (let at = 0; at < vertices.length; at += VERTEX) {
    const silt = Math.round((1 - share) * vertices[at + DEPTH]);
    vertices[at + BED] += silt;
    vertices[at + DEPTH] -= silt;
  }
  const bed = lake.bed.map((_, i) => vertices[i * VERTEX + BED] / Q14 / verticalScale);
  return { ...lake, vertices, bed, width: lake.width.map((width) => width * Math.sqrt(share)) };
}

/** A level strip over a course and all that it may reach in some years, at a share of its banks' height. */
function stripOver(
  { vertices, width, stagnant }: Course,
  { share, years, cellSize }: Record<"share" | "years" | "cellSize", number>,
): Float64Array {
  return levelStrip(vertices, (vertex, i) => {
    const moved = YEAR.most * years * Math.max(width[i], LEAST_CELLS * cellSize) * Q14;
    const back = stagnant ? 0 : CUT_BANK_DEPTHS * vertex[DEPTH] / vertex[SLOPE] + moved;
    return {
      level: vertex[BED] + Math.round(share * vertex[DEPTH]),
      reach: vertex[REACH] + vertex[FLOOR] + Math.round(back),
    };
  });
}

/** A river's state and its courses. */
export interface Moving {
  readonly migration: Migration;
  readonly courses: readonly Course[];
}

/** Moves a river's lines on by its rate of years, and the ground with them. */
export function* migrateStep(live: Live, { migration, courses }: Moving): Work<Moving> {
  const { cellSize, verticalScale } = live.sim.physics;
  const { guides } = migration;
  const years = YEARS * migration.rate;
  const now = migration.years + years;
  const lines = [...migration.lines];
  const next = courses.slice(0, guides.length);
  const lakes = migration.oxbows.map((year, i) => {
    const share = openAt(now - year) / openAt(migration.years - year);
    const lake = courses[guides.length + i];
    return { year, course: share < 1 ? silted(lake, share, verticalScale) : lake };
  });
  for (const [i, guide] of guides.entries()) {
    if (lines[i].length === 0) continue;
    const valley = valleyOf(live, guide, guides);
    const loops: Node[][] = [];
    let line: readonly Node[] = unpacked(lines[i]);
    for (let done = 0; done < years; done++) {
      const moved = yield* migrate(line, valley, { from: migration.years + done, years: Math.min(1, years - done) });
      line = moved.line;
      loops.push(...moved.loops);
    }
    lines[i] = packed(line);
    yield;
    next[i] = courseAlong(rounded(line), guide, false);
    for (const lake of loops.map(lakeIn)) {
      if (lake.length > 0) lakes.push({ year: now, course: courseAlong(lake, guide, true) });
    }
    yield;
  }
  const all = [...next, ...lakes.map(({ course }) => course)];
  const scroll = mix(SCROLLS.low, SCROLLS.high, clamp(0.5 + wobble(0, now / SCROLLS.years * 2), 0, 1));
  yield* reshape(live, {
    before: yield* troughOf(courses.map(channelLine)),
    after: yield* troughOf(all.map(channelLine)),
    strips: yield* troughOf(
      courses.filter((course, i) => course !== all[i]).map((course) =>
        stripOver(course, { share: scroll, years, cellSize })
      ),
    ),
  });
  const young = lakes.filter(({ year }) => now - year < OXBOW_YEARS);
  return {
    migration: { ...migration, years: now, lines, oxbows: young.map(({ year }) => year) },
    courses: [...next, ...young.map(({ course }) => course)],
  };
}
