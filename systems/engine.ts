/** Everything behind one world's `Erosion`. */
import type { Components } from "../components/components.ts";
import { show } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import type { Course } from "../rivers/levels.ts";
import type { Trough } from "../rivers/trough.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Spare } from "../saves/cells.ts";
import type { Lattice, Stroke } from "../simulation/brush.ts";
import { grainOf } from "../simulation/options.ts";
import type { Source } from "../simulation/sources.ts";
import type { Batch } from "../simulation/threads/batch.ts";
import type { Crew } from "../simulation/threads/crew.ts";
import type { Part } from "../simulation/tiles.ts";
import type { Frame } from "./frame.ts";
import type { ErosionOptions, PaceOptions } from "./options.ts";
import type { Publisher } from "./publish.ts";
import type { Queue } from "./queue.ts";
import type { Referee } from "./referee.ts";

/** A chunk entity. As a rectangle it is its cells; (0, 0) is the first cell of chunk (0, 0). */
export interface ChunkRecord extends Readonly<Rect> {
  readonly eid: number;
  /** Its place in `Engine.list`, or -1 once it is removed. */
  slot: number;
  /** The game's arrays, in the order of `VIEWS`. */
  readonly arrays: readonly Float32Array[];
  readonly absent?: Uint8Array;
  /** The chunks around it. */
  neighbours: ChunkRecord[];
  /** Where its cells are in the simulation, once it is loaded. */
  parts: Part[];
  /** Views of the staging area with its shape. */
  staged: Float32Array[];
  /** The simulation's `clock` when its arrays were last brought up to date. */
  shownAt: number;
  /** The same for when it was loaded. */
  loadedAt: number;
  /** The last frame in which it is to have `Changed`, or -1 while it has not. */
  changedFrame: number;
  /** Once removed, its ground stays in the simulation until this tick. */
  leavesAt: number;
  /** Set if its state is to be kept then. */
  storing?: { readonly ticket: number; readonly save: () => Work; readonly abandon: () => void };
}

/** A river entity. */
export interface RiverRecord {
  readonly eid: number;
  /** Names it in a save. */
  readonly id: number;
  /** How many rivers took effect before it. */
  serial: number;
  /** The ticks at which it takes effect and, once removed, at which it stops. */
  readonly tick: number;
  leavesAt: number;
  /** Its outline on the map. */
  readonly channel: Trough;
  /** Steps of carving still to come. */
  stepsLeft: number;
  /** These are set when it takes effect. */
  courses: readonly Course[];
  heads: readonly Course[];
  sources: readonly Source[];
  trough?: Trough;
}

/** A spring, a drain or a storm. */
export interface SourceRecord {
  readonly eid: number;
  readonly id: number;
  readonly kind: "spring" | "drain" | "storm";
  readonly source: Source;
  readonly tick: number;
  leavesAt: number;
}

/** Loading a save replaces all of these but the world, the components, the pace and the frame. */
export interface Engine {
  readonly world: object;
  readonly components: Components;
  readonly sim: Simulation;
  /** With workers: their crew, what it is working on, and how many callers wait for it to stop. */
  readonly crew?: Crew;
  batch?: Batch & { readonly view: boolean };
  idlers: number;
  readonly chunkSize: number;
  readonly pace: Required<PaceOptions>;
  /** The options as they were given, with every change made so far, in effect or not. */
  given: ErosionOptions;
  /** The same with only the changes that have taken effect. */
  applied: ErosionOptions;
  origin: Point;
  /** Whether `cellSize` and `origin` are final, as they are once anything has been placed in the world. */
  placed: boolean;
  stopAtTick: number;
  /** Catches up with `resetWorld`, which tells no observer. */
  checkWorld: () => void;
  readonly list: ChunkRecord[];
  /** The chunks whose ground is in the simulation, which lags behind the entities. */
  readonly loaded: Set<ChunkRecord>;
  readonly byEntity: Map<number, ChunkRecord>;
  readonly byKey: Map<number, ChunkRecord>;
  /** For places with a load or an unload still in the queue: the last of them. */
  readonly pending: Map<number, { tick: number }>;
  /** Keys of the tiles that the loads in the queue need. */
  readonly promised: Set<number>;
  readonly riverEntities: Map<number, RiverRecord>;
  /** What is in effect, in the order that it took effect. */
  rivers: RiverRecord[];
  sources: Source[];
  readonly pouring: Set<SourceRecord>;
  readonly sourceEntities: Map<number, SourceRecord>;
  /** How many rivers have taken effect, and how many ids have been given out. */
  riverCount: number;
  nextId: number;
  /** Edits that the chunks' arrays show early, each with the simulation's `clock` once it has taken effect. */
  readonly previews: Map<Stroke, number>;
  /** The chunks that have `Changed`. */
  readonly flagged: ChunkRecord[];
  readonly spare: Spare;
  /** How far the tick under way is with what comes before its sweeps. */
  readonly prelude: { open: boolean; carving?: Work; source: number; tile: number };
  readonly frame: Frame;
  readonly queue: Queue;
  readonly publisher: Publisher;
  readonly referee: Referee;
}

export const engines = new WeakMap<object, Engine>();

export function engineOf(erosion: object): Engine {
  const engine = engines.get(erosion);
  if (!engine) throw new TypeError(`the first argument must be what createErosion returned, but is ${show(erosion)}`);
  engine.checkWorld();
  return engine;
}

export function latticeOf({ origin, sim: { physics }, placed, given }: Engine): Lattice {
  if (!placed && !given.cellSize) {
    throw new RangeError("the world has no cellSize yet: give it to createErosion, or add a terrain first");
  }
  return { origin, cellSize: physics.cellSize, grain: grainOf(physics) };
}
