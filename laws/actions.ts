/**
 * Every call that changes a world, as seeded data that can be played on any. The compiler holds the table against the public
 * functions and the kinds of change, so neither can be added and left out.
 */
import { removeEntity, resetWorld } from "npm:bitecs@^0.4.0";
import fc from "npm:fast-check@4.11.1";
import * as library from "../mod.ts";
import { clamp, mix } from "../grid/math.ts";
import type { Edit, ErosionHandle, PhysicsOptions, Point, Timing } from "../mod.ts";
import type { MaskLayer } from "../processes/process.ts";
import { MASKS } from "../simulation/storage/layers.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { liveOf } from "../world/handle.ts";
import type { ChangeName } from "../world/live.ts";
import { carrierOf, nameOf, noMemory, placed, type Player, roughGround, type Setting, type Thing } from "./player.ts";

/** One call. */
interface Call<Data = unknown, Made extends ChangeName = ChangeName> {
  /** The kinds of change that it leads to. */
  readonly makes: readonly Made[];
  readonly data: fc.Arbitrary<Data>;
  /** How many times as often as usual it is drawn. */
  readonly weight?: number;
  /** The only kind of map that it is for. */
  readonly map?: Setting["map"];
  /** Whether what it does depends on the size of a chunk. */
  readonly byChunk?: boolean;
  /** Whether it is only for a world that has processes. */
  readonly forProcesses?: boolean;
  /** Whether it cannot name a tick, so that the world must be at the tick already. */
  readonly atOnce?: boolean;
  play(player: Player, data: Data, timing?: Timing): void;
}

const call = <Data, const Made extends ChangeName>(definition: Call<Data, Made>): Call<Data, Made> => definition;

/** One of some values. */
export const oneOf = <const T>(...values: T[]): fc.Arbitrary<T> => fc.constantFrom(...values);
/** A whole number in a range. */
export const between = (min: number, max: number): fc.Arbitrary<number> => fc.integer({ min, max });

/** Mostly on the map, and now and then on its edge, between cells or past it. */
const coordinate = fc.oneof({ weight: 4, arbitrary: between(2, 45) }, between(-20, 80), oneOf(0, 31.5, 32, 47, 63));
const PLACE = { x: coordinate, y: coordinate };
const place = fc.record(PLACE);
const BRUSH = { ...PLACE, radius: between(1, 16), to: fc.option(place, { nil: undefined, freq: 2 }) };
const material = oneOf("sand", "soil", "rock");
const line = fc.tuple(place, place);
const chunk = fc.record({ x: between(-1, 2), y: between(-1, 1) });
/** Picks one of the things that there are. */
const which = between(0, 5);
const flow = oneOf(0, 0.01, 0.1, 0.5);

/** Any edit. */
export const ANY_EDIT: fc.Arbitrary<Edit> = fc.oneof(
  fc.record({ kind: oneOf("raise", "lower", "water"), ...BRUSH, amount: between(-3, 5) }),
  fc.record({ kind: oneOf("water"), ...BRUSH, amount: between(1, 3) }),
  fc.record({ kind: oneOf("raise", "lower"), ...BRUSH, amount: between(0, 6), material }),
  fc.record({ kind: oneOf("dump"), ...BRUSH, volume: between(0, 200), material }),
  fc.record({ kind: oneOf("flatten"), ...BRUSH, height: between(0, 9), strength: oneOf(0.5, 1) }),
  fc.record({ kind: oneOf("smooth"), ...BRUSH }),
  fc.record({ kind: oneOf(...MASKS), ...BRUSH, value: oneOf(0, 0.5, 1) }),
  fc.record({ kind: oneOf("set"), ...PLACE, columns: oneOf(3), rows: oneOf(2), heights: oneOf([1, 2, 3, 9, 5, 0]) }),
);

const weather: fc.Arbitrary<PhysicsOptions> = fc.record({
  rain: oneOf(0, 1e-5, 1e-3),
  evaporation: oneOf(0, 1e-4, 0.05),
  friction: oneOf(0, 0.2, 1),
  roughness: oneOf(0, 0.035, 0.3),
  gravity: oneOf(1.62, 9.81, 25),
  strength: oneOf(0, 1, 20),
  talusAngle: oneOf(20, 40, 70),
  strata: oneOf(0, 2.5),
  uplift: oneOf(0, 0, 1e-3),
  seaLevel: oneOf(null, 1, 3, 3.5, 6),
  preset: oneOf("mountains", "badlands"),
}, { requiredKeys: [] });

const spanOf = (player: Player, [from, to]: readonly Point[]): Point & { to: Point } => (
  { ...placed(player, from), to: placed(player, to) }
);

/** The key for a new thing. */
function newKey({ memory }: Player, thing: Thing): number {
  memory.keys[thing].push(memory.nextKey);
  return memory.nextKey++;
}

/** Does something to one of the things of some kinds, if there is any. A storm may have ended by itself. */
function withThing(player: Player, things: Thing[], which: number, use: (eid: number) => void): number | undefined {
  const keys = things.flatMap((thing) => player.memory.keys[thing]);
  const key = keys.at(which % keys.length);
  const eid = key === undefined ? undefined : library.findByKey(player.erosion, key);
  if (eid !== undefined) use(eid);
  return key;
}

function removeThing(player: Player, things: Thing[], which: number, remove: (eid: number) => void): void {
  const { keys } = player.memory;
  const gone = withThing(player, things, which, remove);
  for (const thing of things) keys[thing] = keys[thing].filter((key) => key !== gone);
}

/** By the plugin's own list, as bitecs's queries cannot be trusted with versioned ids. */
function chunkAt({ erosion, setting: { chunkSize } }: Player, { x, y }: Point): number | undefined {
  return chunksOf(liveOf(erosion)).list.find((chunk) => chunk.x === x * chunkSize && chunk.y === y * chunkSize)?.eid;
}

/** Ground for a free place, which takes over from any that was stored from there. */
function groundFor(player: Player, at: Point, share: number): Omit<library.Grid, "cellSize"> | undefined {
  if (chunkAt(player, at) !== undefined) return undefined;
  const { chunkSize } = player.setting;
  const shape = { columns: Math.round(share * chunkSize), rows: chunkSize };
  const heights = roughGround({ x: at.x * chunkSize, y: at.y * chunkSize }, shape);
  player.memory.shelf.delete(nameOf(at));
  return { ...shape, heights, absent: at.x === at.y ? new Uint8Array(heights.length).fill(1, 40, 90) : undefined };
}

/** One of some layers or options, if there are any, and a value that lies some share of the way up its range. */
function pickFrom(
  ranges: readonly (readonly [string, object])[],
  which: number,
): { name: string; at(share: number): number } | undefined {
  const [name, range] = ranges.at(which % ranges.length) ?? [];
  const { min, max } = range as MaskLayer ?? {};
  return name === undefined ? undefined : { name, at: (share) => clamp(mix(min, max, share), min, max) };
}

function layersOf({ erosion }: Player): [string, object][] {
  const { shown, layers } = liveOf(erosion).sim.model;
  return shown.map((name) => [name, layers[name]]);
}

/** A wide range is mostly used near its foot. */
const share = oneOf(0, 1e-4, 0.01, 0.5, 1);

const BY_CHUNK = { map: "fixed", byChunk: true } as const;
const STRUCTURES: Thing[] = ["barrier", "conduit", "gauge"];

/** By the names of the functions that they call, which are the library's own and then those of bitecs that reach the world. */
export const CALLS = {
  editTerrain: call({
    makes: ["edit"],
    weight: 6,
    data: fc.record({ edit: ANY_EDIT, times: oneOf(1, 1, 1, 2) }),
    play(player, { edit, times }, timing): void {
      const moved = { ...placed(player, edit), ..."to" in edit && edit.to && { to: placed(player, edit.to) } };
      for (let i = 0; i < times; i++) player.memory.edits.push(library.editTerrain(player.erosion, moved, timing));
    },
  }),
  paintLayer: call({
    makes: ["edit"],
    weight: 8,
    forProcesses: true,
    data: fc.record({ ...PLACE, radius: oneOf(undefined, 1, 4, 12), which: between(0, 15), share }),
    play(player, { radius, which, share, ...at }, timing): void {
      const layer = pickFrom(layersOf(player), which);
      if (!layer) return;
      const values = [0, 1, 0.5, 1, 1, 0].map((weight) => layer.at(weight * share));
      const edit = radius
        ? { kind: layer.name, ...placed(player, at), radius, value: layer.at(share) }
        : { kind: "set", layer: layer.name, ...placed(player, at), columns: 3, rows: 2, values };
      player.memory.edits.push(library.editTerrain(player.erosion, edit as Edit, timing));
    },
  }),
  setProcessOption: call({
    makes: ["options"],
    forProcesses: true,
    data: fc.record({ which: between(0, 15), share }),
    play({ erosion }, { which, share }, timing): void {
      const option = pickFrom(erosion.processes.flatMap(({ options }) => Object.entries(options)), which);
      if (option) library.setOptions(erosion, { [option.name]: option.at(share) }, timing);
    },
  }),
  undoEdit: call({
    makes: ["undo"],
    weight: 3,
    data: fc.record({ back: between(1, 3), count: between(1, 2) }),
    play: ({ erosion, memory }, { back, count }, timing) =>
      library.undoEdit(erosion, memory.edits.splice(-back, count), timing),
  }),
  setOptions: call({
    makes: ["options"],
    weight: 2,
    data: weather,
    play: ({ erosion }, options, timing) => library.setOptions(erosion, options, timing),
  }),
  setActiveArea: call({
    makes: ["area"],
    byChunk: true,
    weight: 2,
    data: fc.option(fc.array(fc.record({ ...PLACE, radius: between(0, 12) }), { maxLength: 2 }), { freq: 3 }),
    play: (player, circles, timing) =>
      library.setActiveArea(player.erosion, circles && circles.map((circle) => placed(player, circle)), timing),
  }),
  addChunk: call({
    makes: ["addChunk"],
    ...BY_CHUNK,
    weight: 2,
    data: fc.record({ at: chunk, share: oneOf(1, 1, 0.45) }),
    play(player, { at, share }, timing): void {
      const ground = groundFor(player, at, share);
      if (ground) library.addChunk(player.erosion, { ...ground, x: at.x, y: at.y }, timing);
    },
  }),
  addTerrain: call({
    makes: ["addChunk"],
    ...BY_CHUNK,
    data: chunk,
    play(player, at, timing): void {
      const { chunkSize } = player.setting;
      const ground = groundFor(player, at, 1);
      const origin = placed(player, { x: at.x * chunkSize, y: at.y * chunkSize });
      const water = ground?.heights.map((height) => Math.max(0, 4 - height));
      if (ground) library.addTerrain(player.erosion, { ...ground, cellSize: 1, origin, water }, timing);
    },
  }),
  removeChunk: call({
    makes: ["removeChunk"],
    ...BY_CHUNK,
    data: chunk,
    play(player, at, timing): void {
      const eid = chunkAt(player, at);
      if (eid !== undefined) library.removeChunk(player.erosion, eid, timing);
    },
  }),
  storeChunk: call({
    makes: ["storeChunk"],
    ...BY_CHUNK,
    weight: 4,
    data: chunk,
    play(player, at, timing): void {
      const eid = chunkAt(player, at);
      if (eid !== undefined) player.memory.shelf.set(nameOf(at), library.storeChunk(player.erosion, eid, timing));
    },
  }),
  restoreChunk: call({
    makes: ["restoreChunk"],
    ...BY_CHUNK,
    weight: 3,
    data: which,
    play({ erosion, memory: { shelf } }, which, timing): void {
      const name = [...shelf.keys()].sort().at(which % shelf.size);
      if (name === undefined) return;
      library.restoreChunk(erosion, shelf.get(name)!, timing);
      shelf.delete(name);
    },
  }),
  moveViewers: call({
    makes: ["viewers", "stream"],
    map: "streamed",
    weight: 8,
    data: fc.array(fc.record({ x: between(-40, 110), y: between(0, 50), radius: between(0, 22) }), { maxLength: 2 }),
    play: ({ erosion }, viewers, timing) => library.moveViewers(erosion, viewers, timing),
  }),
  addSpring: call({
    makes: ["addSource"],
    weight: 2,
    data: fc.record({ ...PLACE, flow, radius: oneOf(1, 1.5, 6) }),
    play: (player, spring, timing) =>
      library.addSpring(player.erosion, { ...placed(player, spring), key: newKey(player, "source") }, timing),
  }),
  addDrain: call({
    makes: ["addSource"],
    data: fc.record({ ...PLACE, flow, radius: oneOf(1, 1.5, 6) }),
    play: (player, drain, timing) =>
      library.addDrain(player.erosion, { ...placed(player, drain), key: newKey(player, "source") }, timing),
  }),
  addStorm: call({
    makes: ["addSource"],
    data: fc.record({ ...PLACE, radius: between(2, 20), rain: oneOf(0.001, 0.01), ticks: oneOf(5, 40, undefined) }),
    play(player, storm, timing): void {
      const options = { ...placed(player, storm), velocity: { x: 0.75, y: -0.25 }, key: newKey(player, "source") };
      library.addStorm(player.erosion, options, timing);
    },
  }),
  updateSource: call({
    makes: ["updateSource"],
    data: fc.record({ which, at: place, radius: between(0, 9) }),
    play: (player, { which, at, radius }, timing) =>
      withThing(player, ["source"], which, (eid) => {
        library.updateSource(player.erosion, eid, { ...placed(player, at), radius }, timing);
      }),
  }),
  removeSource: call({
    makes: ["removeSource"],
    data: which,
    play: (player, which, timing) =>
      removeThing(player, ["source"], which, (eid) => library.removeSource(player.erosion, eid, timing)),
  }),
  addRiver: call({
    makes: ["addRiver"],
    data: fc.record({ y: between(0, 40), ticks: between(0, 9), flow: oneOf(0, 1), migration: oneOf(0, 1, 10) }),
    play(player, { y, ...options }, timing): void {
      const points = [{ x: -10, y }, { x: 20, y: y + 9 }, { x: 40, y }, { x: 70, y }].map((at) => placed(player, at));
      const river = library.createRiver({ points, width: 4, depth: 1 });
      const heightAt = (x: number): number => 6 - (x - points[0].x) / 20;
      library.addRiver(player.erosion, river, { ...options, heightAt, key: newKey(player, "river") }, timing);
    },
  }),
  removeRiver: call({
    makes: ["removeRiver"],
    data: which,
    play: (player, which, timing) =>
      removeThing(player, ["river"], which, (eid) => library.removeRiver(player.erosion, eid, timing)),
  }),
  addWall: call({
    makes: ["build"],
    weight: 2,
    data: fc.record({ line, width: oneOf(0, 2), top: between(3, 12) }),
    play(player, { line, ...wall }, timing): void {
      library.addWall(player.erosion, { ...spanOf(player, line), ...wall, key: newKey(player, "barrier") }, timing);
    },
  }),
  addFootprint: call({
    makes: ["build"],
    data: line,
    play(player, [from, to], timing): void {
      const points = [from, to, { x: from.x, y: to.y }].map((at) => placed(player, at));
      library.addFootprint(player.erosion, { points, top: 9, key: newKey(player, "barrier") }, timing);
    },
  }),
  updateWall: call({
    makes: ["build"],
    data: fc.record({ which, top: between(-2, 12) }),
    play: (player, { which, top }, timing) =>
      withThing(player, ["barrier"], which, (eid) => library.updateWall(player.erosion, eid, { top }, timing)),
  }),
  addPump: call({
    makes: ["build"],
    data: fc.record({ line, flow, radius: oneOf(1.5, 6) }),
    play(player, { line, ...pump }, timing): void {
      library.addPump(player.erosion, { ...spanOf(player, line), ...pump, key: newKey(player, "conduit") }, timing);
    },
  }),
  addCulvert: call({
    makes: ["build"],
    data: fc.record({ line, flow, radius: oneOf(1.5, 6), oneWay: fc.boolean() }),
    play(player, { line, ...pipe }, timing): void {
      library.addCulvert(player.erosion, { ...spanOf(player, line), ...pipe, key: newKey(player, "conduit") }, timing);
    },
  }),
  updateConduit: call({
    makes: ["build"],
    data: fc.record({ which, flow }),
    play: (player, { which, flow }, timing) =>
      withThing(player, ["conduit"], which, (eid) => library.updateConduit(player.erosion, eid, { flow }, timing)),
  }),
  addGauge: call({
    makes: ["build"],
    data: fc.record({ line, radius: oneOf(undefined, 3, 20) }),
    play(player, { line, radius }, timing): void {
      const shape = radius ? { ...placed(player, line[0]), radius } : spanOf(player, line);
      library.addGauge(player.erosion, { ...shape, key: newKey(player, "gauge") }, timing);
    },
  }),
  removeStructure: call({
    makes: ["demolish"],
    data: which,
    play: (player, which, timing) =>
      removeThing(player, STRUCTURES, which, (eid) => library.removeStructure(player.erosion, eid, timing)),
  }),
  placeSensor: call({
    makes: ["sensor"],
    data: fc.record({ ...PLACE, key: between(0, 2) }),
    play: (player, sensor, timing) =>
      library.placeSensor(player.erosion, carrierOf(player, sensor.key), placed(player, sensor), timing),
  }),
  removeEntity: call({
    makes: ["demolish", "removeSource", "removeRiver"],
    atOnce: true,
    data: which,
    play: (player, which) =>
      removeThing(player, [...STRUCTURES, "source", "river"], which, (eid) => removeEntity(player.world, eid)),
  }),
  resetWorld: call({
    makes: ["removeChunk", "forgetEdits"],
    ...BY_CHUNK,
    atOnce: true,
    weight: 0.25,
    data: oneOf(null),
    play(player): void {
      resetWorld(player.world);
      player.carriers.clear();
      player.memory = { ...noMemory(), nextKey: player.memory.nextKey };
    },
  }),
};

/** The name of a call. */
export type CallName = keyof typeof CALLS;

type Library = typeof library;
type TakesWorld = {
  [Name in keyof Library]: Library[Name] extends (first: infer First, ...rest: never[]) => unknown
    ? [First] extends [ErosionHandle] ? Name : never
    : never;
}[keyof Library];

/** These only look at a world. */
type Reads =
  | "assertHash"
  | "castRay"
  | "createMeshArrays"
  | "findByKey"
  | "groundAt"
  | "heightAt"
  | "layerAt"
  | "loadedAreas"
  | "massLedger"
  | "movedBy"
  | "normalAt"
  | "readTerrain"
  | "requestMeasure"
  | "stateHash"
  | "waterDepthAt"
  | "waterLedger"
  | "waterVelocityAt"
  | "whenIdle"
  | "writeCollider"
  | "writeGroundMesh"
  | "writeWaterMesh";

/** The laws themselves make these. */
type Drives =
  | "disposeErosion"
  | "loadTerrain"
  | "markTerrain"
  | "rewindTerrain"
  | "runTicks"
  | "saveTerrain"
  | "streamLandscape";

type None<Missing extends never> = Missing;

/** This does not compile while a public function of a world, or a kind of change, is missing from `CALLS`. */
export type Complete = [
  None<Exclude<TakesWorld, CallName | Reads | Drives>>,
  None<Exclude<ChangeName, typeof CALLS[CallName]["makes"][number]>>,
];

/** A call with its data. */
export interface Action {
  readonly name: CallName;
  readonly data: unknown;
}

/** What the table says of a call. */
export const callOf = (name: CallName): Call => CALLS[name];

/** The names of all calls. */
export const CALL_NAMES = Object.keys(CALLS) as CallName[];

/** Whole weights are this many times the table's. */
const WEIGHT_UNIT = 4;

/** Any of some calls. */
export const actionFrom = (names: readonly CallName[]): fc.Arbitrary<Action> =>
  fc.oneof(...names.map((name) => ({
    weight: WEIGHT_UNIT * (callOf(name).weight ?? 1),
    arbitrary: callOf(name).data.map((data) => ({ name, data })),
  })));

/** Plays an action. */
export const act = (player: Player, { name, data }: Action, timing?: Timing): void =>
  callOf(name).play(player, data, timing);
