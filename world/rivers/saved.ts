/** Rivers in a save. */
import {
  arrayOf,
  between,
  type Check,
  checkArray,
  checkRange,
  count,
  finite,
  flag,
  later,
  notNegative,
  objectWith,
  oneOf,
  optional,
  wholeBetween,
} from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import type { Course } from "../../rivers/levels.ts";
import { RIVER_TYPES } from "../../rivers/river.ts";
import { LAYOUT, troughOf } from "../../rivers/trough.ts";
import { KEY_RULE } from "../keys.ts";
import type { SavePart } from "../save_part.ts";
import { checkUnused, createRiverEntity, MIGRATION_RULE } from "./changes.ts";
import { installRiver, type LaidRiver, riversOf } from "./rivers.ts";

/** A river in effect. `outline` is the vertices of its channel. */
export type SavedRiver = Pick<LaidRiver, "id" | "key" | "serial" | "stepsLeft" | "courses" | "migration"> & {
  outline: Float64Array;
};

/** No number of a sound river comes near this, and below it no product of a few overflows. */
const LARGEST = 1e60;
const POINT_ARRAYS = ["x", "y", "width", "bed", "surface", "directionX", "directionY"] as const;

function checkNumbers(name: string, values: unknown, length: number): void {
  checkArray(name, values, [Float64Array, length]);
  checkRange(name, values as Float64Array, [-LARGEST, LARGEST]);
}

const VERTICES: Check = (name, value) => {
  const { length = 0 } = Object(value);
  checkNumbers(name, value, length - length % LAYOUT.VERTEX);
};

const COURSE: Check = (name, value) => {
  objectWith({
    type: oneOf(Object.keys(RIVER_TYPES)),
    stagnant: flag,
    vertices: VERTICES,
    floodplain: optional(between(0, 100)),
    isGiven: optional(flag),
    sea: optional(finite),
  })(name, value);
  const course = value as Course;
  const points = course.vertices.length / LAYOUT.VERTEX;
  wholeBetween(2, Infinity)(`the number of points of ${name}`, points);
  for (const key of POINT_ARRAYS) checkNumbers(`${name}.${key}`, course[key], points);
};

const RIVER: Check = (name, value) => {
  objectWith({ id: count, serial: count, stepsLeft: count, outline: VERTICES, courses: arrayOf(COURSE) })(name, value);
  const { migration, courses, key } = value as SavedRiver;
  KEY_RULE(`${name}.key`, key);
  if (migration === undefined) return;
  const lists = { guides: arrayOf(COURSE), lines: arrayOf(later), oxbows: arrayOf(notNegative) };
  objectWith({ rate: MIGRATION_RULE, years: notNegative, ...lists })(`${name}.migration`, migration);
  const { guides, lines, oxbows } = migration;
  oneOf([guides.length + oxbows.length])(`the number of courses of ${name}`, courses.length);
  guides.forEach(({ x }, i) => {
    const { length = 0 } = Object(lines[i]);
    checkNumbers(`${name}.migration.lines[${i}]`, lines[i], length > 3 ? length - length % 3 : 0);
    checkRange(`the places of ${name}`, lines[i].filter((_, k) => k % 3 === 2), [0, x.length - 1]);
  });
};

/** The rivers in effect, and how many there have ever been. Their water is among the sources. */
export const RIVERS_PART: SavePart<{ count: number; laid: SavedRiver[] }> = {
  save(live) {
    const { count, laid } = riversOf(live);
    const saved = ({ id, key, serial, stepsLeft, courses, channel, migration }: LaidRiver): SavedRiver => (
      { id, key, serial, stepsLeft, courses, outline: channel.vertices, ...migration && { migration } }
    );
    return { count, laid: Array.from(laid.values(), saved) };
  },
  load(live, packed, reader): void {
    const saved = reader.unpacked("rivers", packed);
    objectWith({ count, laid: arrayOf(RIVER) })("rivers", saved);
    riversOf(live).count = saved.count;
    for (const { id, outline, ...river } of saved.laid) {
      checkUnused(live, id);
      const channel = complete(troughOf([outline]));
      createRiverEntity(live, { id, key: river.key, since: live.sim.tick, channel });
      complete(installRiver(live, { ...river, id, channel }));
    }
  },
};
