/** The laws that a world keeps what it has, and gains nothing from nowhere. */
import { deepStrictEqual, ok } from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import type { Rect } from "../grid/rect.ts";
import {
  assertLedger,
  disposeErosion,
  type ErodedGrid,
  type ErosionHandle,
  findByKey,
  loadedAreas,
  markTerrain,
  moveViewers,
  type PhysicsOptions,
  readTerrain,
  removeRiver,
  removeSource,
  restoreChunk,
  rewindTerrain,
  saveTerrain,
  setActiveArea,
  setOptions,
  storeChunk,
  updateConduit,
  waterLedger,
} from "../mod.ts";
import { water } from "../processes/state.ts";
import { groundAt } from "../simulation/frontier/sides.ts";
import { toField } from "../simulation/storage/cells.ts";
import { MASKS } from "../simulation/storage/layers.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { massLedger } from "../world/gates/inspect.ts";
import { liveOf } from "../world/handle.ts";
import { inCells, latticeOf } from "../world/placement.ts";
import { UNSEEN } from "../world/streaming/leaving.ts";
import { act } from "./actions.ts";
import { type Energy, energyOf, liftBetween } from "./energy.ts";
import { createPlayer, HOME, type Player, runTo } from "./player.ts";
import { played, playOn, type Sequence } from "./sequence.ts";

/** No rain, no sea and no work on the ground, under the usual friction. */
const UNFED: PhysicsOptions = {
  ...{ rain: 0, evaporation: 0, strength: 0, uplift: 0, seaLevel: null },
  ...{ friction: 0.2, roughness: 0.035, gravity: 9.81 },
};
/** Five minutes of real time. Water that moves for longer must be draining: between looks it loses more than its motion has. */
const MOST_TICKS_TO_REST = 9000;
/** Looks at the energy come this many ticks apart at first, and each gap is this many times the last. */
const LOOKS = { first: 4, growth: 1.25 };
/** Water is at rest once its motion would lift it by less than this many grains. That is a speed of 2 cm/s. */
const CREEP = 0.02 ** 2 / (2 * 9.81) * GRAINS_PER_CELL;
/** Less water than this many grains on one cell is judged as if there were this much. */
const LEAST_VOLUME = 4 * GRAINS_PER_CELL;
/** Energy may seem to rise by this share of what there was to lose, as flows and depths are half a tick apart. */
const WOBBLE = 0.02;
/** And by this share of itself, from the rounding of depths. */
const ROUNDING = 1e-6;
/** By then a move of the viewers has brought all of its chunks. */
const STREAMING_TICKS = 60;
/** Flow across a chunk's border starts again from rest. In this many ticks the ripple from that has passed. */
const RIPPLE_TICKS = 600;
const FAR_AWAY = { x: 400, y: 0, radius: 1 };

const runFor = (player: Player, ticks: number): Promise<void> => runTo(player, player.erosion.tick + ticks);

/** Stops all that feeds the water or works on it. Culverts stay, as they only let it run downhill. */
async function stopFeeding(player: Player): Promise<void> {
  const { erosion, memory: { keys } } = player;
  const entitiesOf = (keys: number[]): number[] => keys.flatMap((key) => findByKey(erosion, key) ?? []);
  const pumps = entitiesOf(keys.conduit).filter((eid) => erosion.components.Conduit.kind[eid] === "pump");
  for (const eid of pumps) updateConduit(erosion, eid, { flow: 0 });
  for (const eid of entitiesOf(keys.source)) removeSource(erosion, eid);
  for (const eid of entitiesOf(keys.river)) removeRiver(erosion, eid);
  setOptions(erosion, UNFED);
  await runFor(player, STREAMING_TICKS);
}

function isAtRest({ kinetic, depths }: Energy): boolean {
  const volume = depths.reduce((sum, depth) => sum + depth, 0);
  return kinetic < CREEP * Math.max(LEAST_VOLUME, volume);
}

/** What the game's processes have added to both ledgers, as text. */
const workOfProcesses = ({ erosion }: Player): string =>
  JSON.stringify([massLedger(erosion).processes, waterLedger(erosion).processes]);

/** With nothing feeding it, water never gains energy or volume, and comes to rest. A process that moves ground or water feeds it. */
async function assertComesToRest(player: Player): Promise<void> {
  const { erosion } = player;
  const start = { tick: erosion.tick, ...waterLedger(erosion) };
  const totals: number[] = [];
  let last = energyOf(erosion);
  let lifted = 0;
  const work = workOfProcesses(player);
  for (let gap = LOOKS.first, still = 0; still < 2; gap = Math.ceil(gap * LOOKS.growth)) {
    if (workOfProcesses(player) !== work) return;
    const energy = energyOf(erosion);
    lifted += liftBetween(last, energy);
    last = energy;
    totals.push(energy.potential + energy.kinetic - lifted);
    still = isAtRest(energy) ? still + 1 : 0;
    if (!still && erosion.tick - start.tick > MOST_TICKS_TO_REST) {
      const lost = totals.at(-2)! - totals.at(-1)!;
      ok(lost > energy.kinetic, `the water still moves with an energy of ${energy.kinetic}, and has lost only ${lost}`);
      break;
    }
    await runFor(player, gap);
  }
  if (workOfProcesses(player) !== work) return;
  const allowed = WOBBLE * (totals[0] - totals.at(-1)!) + ROUNDING * totals[0];
  totals.reduce((least, total, look) => {
    ok(total - least <= allowed, `the energy rose by ${total - least} at look ${look}, where ${allowed} is noise`);
    return Math.min(least, total);
  });
  const { frontier, held, passed } = waterLedger(erosion);
  deepStrictEqual(frontier, start.frontier, "the frontier has given water that nothing supplied");
  ok(held <= start.held + 1e-3 * passed, `the water has grown from ${start.held} to ${held}`);
}

/** Throws unless each value is within something of what it would be by staying. One that is on the move may be as far ahead or behind. */
function assertNear(name: string, [before, stayed, after]: Float32Array[], most: number): void {
  const strays = (value: number, i: number): boolean =>
    !(Math.abs(value - stayed[i]) <= Math.abs(stayed[i] - before[i]) + most);
  const worst = after.findIndex(strays);
  ok(
    worst < 0,
    `${name}[${worst}] is ${after[worst]} on return, and was ${before[worst]} and ${stayed[worst]} without`,
  );
}

/** A film on a roof shows as water down to the ground. This has only what lies on top. */
function withTrueDepths(erosion: ErosionHandle, area: Rect): ErodedGrid {
  const grid = readTerrain(erosion, area);
  const live = liveOf(erosion);
  const { sim } = live;
  const { x, y } = inCells(area, latticeOf(live));
  const depths = grid.water.map((_, i) => {
    const at = groundAt(sim, { x: x + i % area.columns, y: y + Math.floor(i / area.columns) });
    return at === undefined ? 0 : sim.arena.floats[at + toField(sim, water)] / GRAINS_PER_CELL;
  });
  return { ...grid, water: depths };
}

async function leaveAndReturn(player: Player): Promise<void> {
  const { erosion } = player;
  if (!player.stream) {
    const stored = chunksOf(liveOf(erosion)).list.map(({ eid }) => eid).map((eid) => storeChunk(erosion, eid));
    await runFor(player, STREAMING_TICKS);
    for (const chunk of stored.reverse()) restoreChunk(erosion, chunk);
    return await runFor(player, 0);
  }
  for (const viewer of [FAR_AWAY, HOME]) {
    moveViewers(erosion, [viewer]);
    await runFor(player, STREAMING_TICKS);
  }
  await runFor(player, RIPPLE_TICKS);
}

/** Leaving and returning loses nothing that can be seen, beyond what staying would have; and on a fixed map nothing at all. */
async function assertNothingIsLost(player: Player): Promise<void> {
  const { erosion, stream } = player;
  const areas = stream ? [{ x: HOME.x - 14, y: HOME.y - 14, columns: 28, rows: 28 }] : loadedAreas(erosion);
  const read = (): ErodedGrid[] => areas.map((area) => withTrueDepths(erosion, area));
  const { shown } = liveOf(erosion).sim.model;
  const layersIn = (grids: ErodedGrid[]): unknown => grids.map((grid) => shown.map((name) => grid[name as "water"]));
  const before = read();
  const mark = markTerrain(erosion);
  const ticks = stream ? 2 * STREAMING_TICKS + RIPPLE_TICKS : 0;
  await runFor(player, ticks);
  const stayed = read();
  rewindTerrain(erosion, mark);
  // A steady flow changes no value, but shows when the land around it stops.
  const mayFlow = stream && shown.length > 0;
  if (mayFlow) setActiveArea(erosion, [{ x: HOME.x, y: HOME.y, radius: 1 }]);
  await runFor(player, mayFlow ? ticks : 0);
  const cutOff = read();
  rewindTerrain(erosion, mark);
  await leaveAndReturn(player);
  // A process that is still at work goes another way in chunks that come back at different ticks.
  if (![stayed, cutOff].every((grids) => isDeepStrictEqual(layersIn(grids), layersIn(before)))) return;
  for (const [i, after] of read().entries()) {
    for (const name of shown as readonly "water"[]) {
      assertNear(name, [before[i][name], stayed[i][name], after[name]], 0);
    }
    for (const name of ["absent", ...MASKS] as const) deepStrictEqual(after[name], before[i][name], name);
    for (const name of ["heights", "water"] as const) {
      assertNear(name, [before[i][name], stayed[i][name], after[name]], stream ? UNSEEN : 0);
    }
  }
}

/** Ground and water balance after every call; unfed water comes to rest; and then leaving and returning loses nothing. */
export async function keepsWhatItHas(sequence: Sequence): Promise<void> {
  const player = await played(sequence, ({ erosion }) => assertLedger(erosion));
  if (player.stream) moveViewers(player.erosion, [HOME]);
  await stopFeeding(player);
  await assertComesToRest(player);
  setActiveArea(player.erosion, null);
  await runFor(player, 0);
  await assertComesToRest(player);
  await assertNothingIsLost(player);
  assertLedger(player.erosion);
  disposeErosion(player.erosion);
}

/** How many things the maps, sets and lists that can be reached from a value hold. */
function census(value: unknown, seen: Set<unknown>): number {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value)) return 0;
  seen.add(value);
  const isCollection = value instanceof Map || value instanceof Set || Array.isArray(value);
  const items: unknown[] = isCollection ? [...value.values()] : Object.values(value);
  return items.reduce((sum: number, item) => sum + census(item, seen), isCollection ? items.length : 0);
}

/** What a world takes up, beside its cells. */
function sizesOf({ erosion }: Player): Record<string, number> {
  const live = liveOf(erosion);
  const save = saveTerrain(erosion);
  const jsonStart = new DataView(save.buffer).getUint32(16, true);
  // A component's arrays are as long as the highest id, so it is the entities that are counted.
  return {
    things: census(live, new Set([live.host, live.entities.registry])),
    json: save.length - jsonStart,
    memory: live.sim.arena.top,
  };
}

/** A story is told this many times before each of three measures. */
const TELLINGS = 2;
/** A size may jump once, as chunks come and go in another order. A leak gains more than this share both times. */
const SLACK = 0.05;

/** Memory and saves grow with the area touched, and not with time: telling a story again and again adds nothing. */
export async function growsOnlyWithArea({ setting, steps }: Sequence): Promise<void> {
  // The history has a bound of its own, which takes thousands of edits to reach.
  const repeated = steps.filter(({ action }) => !["editTerrain", "paintLayer", "undoEdit"].includes(action.name));
  const player = createPlayer(setting);
  async function tell(times: number): Promise<Record<string, number>> {
    for (let time = 0; time < times; time++) {
      await playOn(player, repeated);
      const things = Object.values(player.memory.keys).flat();
      for (const _ of things) act(player, { name: "removeEntity", data: 0 });
      await runFor(player, STREAMING_TICKS);
    }
    return sizesOf(player);
  }
  const measures = [await tell(TELLINGS), await tell(TELLINGS), await tell(TELLINGS)];
  for (const name in measures[0]) {
    const sizes = measures.map((measure) => measure[name]);
    const keepsGrowing = sizes.slice(1).every((size, i) => size > (1 + SLACK) * sizes[i]);
    ok(!keepsGrowing, `its ${name} grew: ${sizes.join(", ")}`);
  }
  disposeErosion(player.erosion);
}
