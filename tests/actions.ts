/** Every kind of change, as seeded data that can be played on any world. */
import fc from "fast-check";
import {
  addChunk,
  addDrain,
  addRiver,
  addSpring,
  addStorm,
  createRiver,
  editTerrain,
  removeChunk,
  removeRiver,
  removeSource,
  restoreChunk,
  setActiveArea,
  setOptions,
  storeChunk,
} from "../mod.ts";
import { MASKS } from "../simulation/layers.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { liveOf } from "../world/handle.ts";
import { RIVER_TYPE } from "../world/rivers/rivers.ts";
import { SOURCE_TYPE } from "../world/sources/sources.ts";
import { anyPhysics, between, rough } from "./helpers.ts";

export const oneOf = (...values) => fc.constantFrom(...values);

const place = { x: between(-30, 60), y: between(-30, 60) };
const brush = { ...place, radius: between(0, 25) };

export const ACTIONS = {
  chunk: fc.record({
    chunk: fc.tuple(between(-1, 1), between(-1, 1)),
    how: oneOf("store", "store", "remove"),
    share: oneOf(1, 1, 0.45),
  }),
  edit: fc.record({
    edit: fc.oneof(
      fc.record({ kind: oneOf("raise", "lower", "water"), ...brush, amount: between(-3, 5) }),
      fc.record({ kind: oneOf("smooth"), ...brush }),
      fc.record({ kind: oneOf(...MASKS), ...brush, value: oneOf(0, 0.5, 1) }),
    ),
  }),
  river: fc.record({ river: between(-20, 40), ticks: between(0, 9), flow: oneOf(0, 1) }),
  source: fc.record({ source: oneOf("spring", "drain", "storm"), at: fc.record(place) }),
  retire: fc.record({ retire: oneOf(RIVER_TYPE, SOURCE_TYPE) }),
  area: fc.record({ area: fc.option(fc.array(fc.record(brush), { maxLength: 2 }), { freq: 3 }) }),
  physics: fc.record({ physics: anyPhysics }),
};

export const ANY_ACTION = fc.oneof({ weight: 3, arbitrary: ACTIONS.chunk }, ACTIONS.edit, ...Object.values(ACTIONS));

function toggleChunk({ erosion, shelf }, { chunk: [x, y], how, share }, timing) {
  const { chunkSize } = erosion.options, key = `${x} ${y}`;
  // By the plugin's own list, as bitecs's queries cannot be trusted with versioned ids.
  const found = chunksOf(liveOf(erosion)).list.find((chunk) => chunk.x === x * chunkSize && chunk.y === y * chunkSize);
  if (found && how === "store") return shelf.set(key, storeChunk(erosion, found.eid, timing));
  if (found) return removeChunk(erosion, found.eid, timing);
  if (shelf.has(key)) restoreChunk(erosion, shelf.get(key), timing);
  else {
    const columns = Math.round(share * chunkSize), { heights } = rough(columns, chunkSize, x);
    const absent = x === y ? new Uint8Array(heights.length).fill(1, 40, 90) : undefined;
    addChunk(erosion, { x, y, columns, absent, heights }, timing);
  }
  shelf.delete(key);
}

/** Plays an action. Its positions count from `origin`, and `shelf` is a `Map` for the chunks that are stored. */
export function act(played, action, timing) {
  const { erosion, origin } = played, moved = (at) => ({ ...at, x: origin.x + at.x, y: origin.y + at.y });
  if (action.chunk) return toggleChunk(played, action, timing);
  if (action.edit) return editTerrain(erosion, moved(action.edit), timing);
  if (action.physics) return setOptions(erosion, action.physics, timing);
  if ("area" in action) return setActiveArea(erosion, action.area && action.area.map(moved), timing);
  if ("river" in action) {
    const { river: y, ticks, flow } = action, points = [{ x: -20, y }, { x: 10, y: y + 9 }, { x: 45, y }].map(moved);
    const heightAt = (x) => 4 - (x - origin.x) / 20;
    return addRiver(erosion, createRiver({ points, width: 4, depth: 1 }), { ticks, flow, heightAt }, timing);
  }
  if (action.source === "storm") {
    return addStorm(erosion, { ...moved(action.at), radius: 20, rain: 0.01, velocity: { x: 3, y: -1 } }, timing);
  }
  if (action.source) {
    return (action.source === "spring" ? addSpring : addDrain)(erosion, { ...moved(action.at), flow: 0.5 }, timing);
  }
  const [oldest] = [...liveOf(erosion).entities.all].filter(({ type }) => type === action.retire).sort((a, b) =>
    a.id - b.id
  );
  if (oldest) (action.retire === RIVER_TYPE ? removeRiver : removeSource)(erosion, oldest.eid, timing);
}
