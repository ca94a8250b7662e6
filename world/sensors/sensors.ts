/** Sensors in the state. They are known by keys, as the game's entities that carry them are in no save. */
import {
  arrayOf,
  type Check,
  count,
  finite,
  notNegative,
  objectWith,
  optional,
  orNull,
  seed,
} from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { water } from "../../processes/state.ts";
import { toField } from "../../simulation/storage/cells.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import { enqueue } from "../changes.ts";
import { type ChangeKind, type Feature, type Live, type Service, stateOf } from "../live.ts";
import { inCells, latticeOf } from "../placement.ts";
import type { SavePart } from "../save_part.ts";

/** Gauges and sensors are read once in this many ticks. */
export const READINGS_EVERY = 8;

/** Where a sensor stands, in world units, and the depths at which it is tagged, in height units. */
export interface Post extends Point {
  /** It is `Flooded` in deeper water than this. Default: a tenth of a cell's width. */
  readonly floodDepth?: number;
  /** It is `Undermined` once its ground has fallen by more than this. Default: half a cell's width. */
  readonly undermineDepth?: number;
  /** It is `Buried` once its ground has risen by more than this. Default: half a cell's width. */
  readonly buryDepth?: number;
}

/** A sensor in effect. It is replaced and never changed, as marks share it. */
export interface Sensing {
  readonly key: number;
  readonly post: Post;
  /** The height of its ground when it was placed, or when that was first loaded. */
  readonly ground?: number;
  readonly reading?: Record<"tick" | "depth" | "rise", number>;
}

/** The maps are by key. */
export interface Sensors {
  /** As they were last set, and the ticks at which those take effect. */
  readonly posts: Map<number, { readonly post: Post | null; readonly since: number }>;
  readonly sensing: Map<number, Sensing>;
}

/** The rules of a post's fields. */
export const POST_RULES: Record<keyof Post, Check> = {
  x: finite,
  y: finite,
  floodDepth: optional(notNegative),
  undermineDepth: optional(notNegative),
  buryDepth: optional(notNegative),
};

const SENSORS: Feature<Sensors> = {
  create: () => ({ posts: new Map(), sensing: new Map() }),
  // A reset ends those too that came with a save, and that no entity has taken up.
  broughtForward(live, { posts }): void {
    for (const [key, sensor] of posts) {
      posts.set(key, { ...sensor, since: 0 });
      enqueue(live, PLACE_SENSOR, { data: { key, post: null } });
    }
  },
};

/** A world's sensors. */
export const sensorsOf = (live: Live): Sensors => stateOf(live, SENSORS);

/** A slice reads this many. */
const SLICE_SENSORS = 128;

/** The ground and the water of the cell nearest a post, in height units, if that is loaded. */
function look(live: Live, post: Post): { ground: number; depth: number } | undefined {
  const { sim } = live;
  const lattice = latticeOf(live);
  const { x, y } = inCells(post, lattice);
  const at = groundAt(sim, { x: Math.round(x), y: Math.round(y) });
  if (at === undefined) return undefined;
  return {
    ground: sim.arena.ints[at] * lattice.grain,
    depth: sim.arena.floats[at + toField(sim, water)] * lattice.grain,
  };
}

const READING: Service = {
  every: READINGS_EVERY,
  rank: 2,
  *work(live): Work {
    const { sensing } = sensorsOf(live);
    let done = 0;
    for (const sensor of sensing.values()) {
      const seen = look(live, sensor.post);
      if (seen) {
        const { key, post, ground = seen.ground } = sensor;
        sensing.set(key, {
          key,
          post,
          ground,
          reading: { tick: live.sim.tick, depth: seen.depth, rise: seen.ground - ground },
        });
      }
      if (++done % SLICE_SENSORS === 0) yield;
    }
  },
};

function setSensing(live: Live, key: number, sensor?: Sensing): void {
  const { sensing } = sensorsOf(live);
  if (sensor) sensing.set(key, sensor);
  else sensing.delete(key);
  live.ticking.services[sensing.size > 0 ? "add" : "delete"](READING);
}

/** A sensor's new post, or with none its end. */
export const PLACE_SENSOR: ChangeKind<"sensor", { key: number; post: Post | null }, void> = {
  name: "sensor",
  check: (_, data) => objectWith({ key: seed, post: orNull(objectWith(POST_RULES)) })("sensor", data),
  after: (live, { key }) => sensorsOf(live).posts.get(key)?.since ?? 0,
  preview(live, { key, post }, since): void {
    sensorsOf(live).posts.set(key, { post, since });
  },
  apply(live, { key, post }): void {
    const { posts, sensing } = sensorsOf(live);
    const old = sensing.get(key);
    if (!post && !posts.get(key)?.post) posts.delete(key);
    if (!post) return setSensing(live, key);
    const hasMoved = old?.post.x !== post.x || old.post.y !== post.y;
    setSensing(live, key, { ...old, key, post, ground: hasMoved ? look(live, post)?.ground : old.ground });
  },
};

/** The sensors in effect. */
export const SENSORS_PART: SavePart<Sensing[]> = {
  save: (live) => [...sensorsOf(live).sensing.values()],
  load(live, saved): void {
    const reading = optional(objectWith({ tick: count, depth: finite, rise: finite }));
    arrayOf(objectWith({ key: seed, post: objectWith(POST_RULES), ground: optional(finite), reading }))(
      "sensors",
      saved,
    );
    for (const sensor of saved) {
      sensorsOf(live).posts.set(sensor.key, { post: sensor.post, since: 0 });
      setSensing(live, sensor.key, sensor);
    }
  },
  rewind(live, saved): void {
    for (const sensor of saved) setSensing(live, sensor.key, sensor);
  },
};
