/**
 * What every feature of a live world shares. A feature keeps its own state through `stateOf`, and changes the world
 * through a `ChangeKind`. Nothing here imports a feature, so a game bundles only those that it uses.
 */
import type { Work } from "../base/work.ts";
import type { Point } from "../grid/grid.ts";
import type { Model } from "../processes/model.ts";
import type { Simulation } from "../simulation/simulation.ts";
import type { Batch } from "../simulation/threads/batch.ts";
import type { Team } from "../simulation/threads/team.ts";
import type { Entities, Registry } from "./entities.ts";
import type { PaceOptions, StateOptions } from "./options/rules.ts";

/** The part of a world that belongs to the game and the machine. Loading a save leaves it as it is. */
export interface Host {
  readonly registry: Registry;
  readonly model: Model;
  readonly pace: Required<PaceOptions>;
  /** Whether the game has set `ticksPerSecond`. Until it does, that follows `secondsPerTick`. */
  ownRate: boolean;
  readonly workers: number;
  readonly memoryLimit: number;
  stopAtTick: number;
  /** How many callers wait in `whenIdle`. */
  idlers: number;
  /** The frame that draws what changes now: the one under way, or else the next. */
  drawnIn: number;
  /** Does a slice of work that the state does not depend on, and says whether there was any. */
  chore?: (live: Live) => boolean;
  /** If it streams in lockstep: the options that decide when chunks come and go, on which every copy must agree. */
  lockstepTerms?: string;
  /** There is none once the world has been disposed of. */
  live?: Live;
}

/** The part of a world that a save holds, and that loading one replaces. */
export interface Live {
  readonly host: Host;
  readonly sim: Simulation;
  readonly chunkSize: number;
  /** As they were given: with every change made so far, and with only those that have taken effect. */
  readonly options: { requested: StateOptions; applied: StateOptions };
  /** It is open until the first ground arrives. See placement.ts. */
  placement: { readonly origin: Point; readonly settled: boolean };
  /** The `source` in the origin of the last grid that was added from a file, which says where the world lies on the map. */
  source?: object;
  readonly queue: Queue;
  readonly ticking: Ticking;
  readonly entities: Entities;
  readonly features: Map<Feature<unknown>, unknown>;
  /** Rivers, sources and stored chunks are named in changes by ids, which come from here. */
  nextId: number;
  /** Differs whenever anything but the cells and the edits does. See rollback/marks.ts. */
  edition: object;
}

/** A part of a world with state of its own, which is made on first use. */
export interface Feature<State> {
  create(live: Live): State;
  /** Whether its state stays through a rewind. That of the rest is dropped, and loaded again from the mark. */
  readonly outlivesRewind?: boolean;
  /** What it adds to the world's hash. */
  hashed?(live: Live, state: State): string | undefined;
  /** Called when the first ground has settled the origin and the cell size. */
  placed?(live: Live, state: State): void;
  /** Brings its entities up to date with the tick, at the end of a frame and of `runTicks`. */
  follow?(live: Live, state: State): void;
  /** Called when a reset of the bitecs world has made the waiting changes due. */
  broughtForward?(live: Live, state: State): void;
  /** Called when the world ends: for a loaded or rewound one to succeed it, or for good. */
  closed?(state: State, successor?: Live): void;
}

/** A feature's state in a world. */
export function stateOf<State>(live: Live, feature: Feature<State>): State {
  let state = live.features.get(feature) as State | undefined;
  if (state === undefined) {
    state = feature.create(live);
    live.features.set(feature, state);
  }
  return state;
}

/** Every kind of change. `CHANGES`, in saves/changes.ts, must have an entry for each. */
export type ChangeName =
  | "options"
  | "area"
  | "addChunk"
  | "removeChunk"
  | "storeChunk"
  | "restoreChunk"
  | "viewers"
  | "stream"
  | "edit"
  | "undo"
  | "forgetEdits"
  | "build"
  | "demolish"
  | "sensor"
  | "updateSource"
  | "addRiver"
  | "removeRiver"
  | "addSource"
  | "removeSource";

/** All that a world needs to know of one kind of change, whose plain data is `Data`. */
export interface ChangeKind<Name extends ChangeName = ChangeName, Data = unknown, Shown = unknown> {
  readonly name: Name;
  /** The system that applies it, if that is not the hydraulic one. */
  readonly system?: "river";
  /** Whether it goes before the other changes of its tick. The world makes these itself, at times that differ by machine. */
  readonly goesFirst?: boolean;
  /** Whether it is due but lacks something, for which the simulation waits. With `hurry`, it first gets what it can. */
  waits?(live: Live, data: Data, hurry: boolean): boolean;
  /** Throws unless the data is sound and fits the world, whether it came from a call or a save. It changes no state. */
  check(live: Live, data: Data): void;
  /** The tick of an earlier change that it must follow. */
  after?(live: Live, data: Data): number;
  /** Does what a game sees at once, such as making an entity. `apply` is given the result. */
  preview(live: Live, data: Data, tick: number): Shown;
  /** Changes the simulation, between ticks. */
  apply(live: Live, data: Data, shown: Shown): Work | void;
}

/** A change that waits for its tick. */
export interface Queued {
  readonly tick: number;
  readonly kind: ChangeKind;
  readonly data: unknown;
  readonly shown: unknown;
}

/** The changes from `head` on are waiting, ordered by tick. */
export interface Queue {
  changes: (Queued | undefined)[];
  head: number;
  /** The work of the first, once it has begun. */
  work?: Work;
}

/** Work that ends every tick whose number is a multiple of `every`, before the changes that are due then. */
export interface Service {
  readonly every: number;
  /** Services run in the order of these. */
  readonly rank: number;
  readonly work: (live: Live) => Work;
}

/** What is under way beside the simulation's own sweeps. */
export interface Ticking {
  readonly team?: Team;
  batch?: Batch;
  /** Set by the rivers: how many ticks from now one is to begin with carving, and the work of that. */
  carver?: { readonly dueIn: () => number; readonly step: () => Work };
  carving?: Work;
  /** What ends some ticks on this thread, and the work of that. */
  readonly services: Set<Service>;
  serving?: Work;
  /** A read of the whole state between ticks, for which the world stands still. */
  reading?: Work;
}

/** Where a world is in a tick. In the phase "workers", whole ticks are running on other threads. */
export type Phase = "between" | "carving" | "sweeping" | "workers" | "serving";

/** The phase that a world is in. */
export function phaseOf({ ticking, sim }: Live): Phase {
  if (ticking.batch) return "workers";
  if (ticking.carving) return "carving";
  if (ticking.serving) return "serving";
  return sim.progress.sweep === undefined ? "between" : "sweeping";
}
