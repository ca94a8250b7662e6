/** The laws that two copies of a world are the same, whatever else differs between them. */
import { deepStrictEqual, ok } from "node:assert/strict";
import {
  type ChunkStore,
  disposeErosion,
  findByKey,
  loadTerrain,
  markTerrain,
  massLedger,
  rewindTerrain,
  saveTerrain,
  stateHash,
  type StoredChunk,
  waterLedger,
} from "../mod.ts";
import type { WaterTerms } from "../simulation/ledgers/water.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { liveOf } from "../world/handle.ts";
import { sensorsOf } from "../world/sensors/sensors.ts";
import { act, type Action, callOf } from "./actions.ts";
import { copyOf, createPlayer, emptyPlayer, type Machine, nameOf, type Player, runTo } from "./player.ts";
import { lengthOf, played, type Sequence } from "./sequence.ts";

/** Sums of floats may differ by this share of all the water, as they are added in another order. */
const ROUNDING = 1e-5;
/** A copy that has gone astray runs this many ticks after each call. */
const ASTRAY_TICKS = 9;

const nextTask = (): Promise<void> => new Promise((resume) => setTimeout(resume));

function slowStore(): ChunkStore {
  const kept = new Map<string, Uint8Array>();
  return {
    get: (key) => nextTask().then(() => kept.get(key)),
    set: (key, bytes) => nextTask().then(() => kept.set(key, bytes)),
  };
}

/** What the components of each thing with a key hold. */
function thingsOf({ erosion, memory }: Player): unknown[] {
  const { Wall, Conduit, Gauge, WaterSource } = erosion.components;
  return Object.values(memory.keys).flat().map((key) => {
    const eid = findByKey(erosion, key);
    return eid && [Wall, Conduit, Gauge, WaterSource].map((stores) => Object.values(stores).map((store) => store[eid]));
  });
}

/** What the chunks show, in the order of their places. A mask that is not in use shows nothing. */
function shownOf({ erosion }: Player): unknown[] {
  const chunks = chunksOf(liveOf(erosion)).list.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return chunks.map(({ x, y, arrays, masks }) => {
    const painted = Object.entries(masks).filter(([name, mask]: [string, Float32Array]) => {
      const usual = name === "rain" || name === "uplift" ? 1 : 0;
      return mask.some((value) => value !== usual);
    });
    return { x, y, arrays: arrays.map((array) => array.map((value) => value + 0)), ...Object.fromEntries(painted) };
  });
}

/** Throws unless two worlds have the same state, the same readings and the same accounts. */
function assertAlike(actual: Player, expected: Player): void {
  const [own, other] = [actual, expected].map((player) => ({
    hash: stateHash(player.erosion),
    things: thingsOf(player),
    sensors: JSON.parse(JSON.stringify([...sensorsOf(liveOf(player.erosion)).sensing])),
    ground: massLedger(player.erosion),
  }));
  deepStrictEqual(own, other);
  const [water, otherWater] = [actual, expected].map(({ erosion }) => waterLedger(erosion));
  for (const term of Object.keys(water).filter((term) => term !== "processes") as (keyof WaterTerms)[]) {
    const gap = Math.abs(water[term] - otherWater[term]);
    ok(gap <= ROUNDING * water.passed, `the water's ${term} is ${water[term]}, and not ${otherWater[term]}`);
  }
}

function shelve({ memory }: Player, chunks: readonly StoredChunk[]): void {
  const stillWanted = chunks.filter((stored) => memory.shelf.has(nameOf(stored)));
  for (const stored of stillWanted) memory.shelf.set(nameOf(stored), stored);
}

/** Saves a world and loads it into a player's, which may be its own. */
function reload(from: Player, into: Player): Player {
  const bytes = saveTerrain(from.erosion);
  const hash = stateHash(from.erosion);
  into.memory = from.memory;
  shelve(into, loadTerrain(into.erosion, bytes));
  deepStrictEqual(stateHash(into.erosion), hash);
  if (into !== from) disposeErosion(from.erosion);
  return into;
}

async function goAstray(player: Player, actions: readonly Action[], tick: number): Promise<void> {
  const mark = markTerrain(player.erosion);
  const memory = copyOf(player.memory);
  await runTo(player, tick);
  for (const action of actions) {
    act(player, action);
    await runTo(player, player.erosion.tick + ASTRAY_TICKS);
  }
  player.memory = memory;
  shelve(player, rewindTerrain(player.erosion, mark));
  mark.release();
}

/** Plays a story as a peer would, which hears of each call early and runs when it can. */
async function playedOutOfStep({ setting, steps, budgetMs, workers, bakers, hasStore }: Sequence): Promise<Player> {
  const machine: Machine = { options: { budgetMs, workers }, bakers, store: hasStore ? slowStore() : undefined };
  let player = createPlayer(setting, machine);
  let tick = 0;
  for (const { wait, action, frames, upset } of steps) {
    const { atOnce } = callOf(action.name);
    tick += wait;
    player.erosion.stopAtTick = tick;
    if (atOnce) await runTo(player, tick);
    act(player, action, atOnce ? undefined : { atTick: tick });
    for (let frame = 0; frame < frames; frame++) player.erosion.system(player.world);
    if (player.stream) await (frames % 2 ? player.stream.ready() : nextTask());
    if (upset === "load") reload(player, player);
    else if (upset === "move") player = reload(player, emptyPlayer(setting, machine));
    else if (upset) await goAstray(player, upset, tick);
  }
  await runTo(player, lengthOf(steps));
  return player;
}

/** The same bits for another budget, other workers, a slow store, and through saves and rewinds. */
export async function sameOnAnyMachine(sequence: Sequence): Promise<void> {
  const inStep = await played(sequence);
  const outOfStep = await playedOutOfStep(sequence);
  assertAlike(outOfStep, inStep);
  deepStrictEqual(shownOf(outOfStep), shownOf(inStep));
  for (const { erosion } of [inStep, outOfStep]) disposeErosion(erosion);
}

/** The same bits in one large chunk as in many small ones. */
export async function sameInAnyChunks(sequence: Sequence): Promise<void> {
  const small = await played(sequence);
  const large = await played({ ...sequence, setting: { ...sequence.setting, chunkSize: 128 } });
  assertAlike(large, small);
  for (const { erosion } of [small, large]) disposeErosion(erosion);
}
