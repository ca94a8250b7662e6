import { assert, assertEquals, assertGreater, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { getAllEntities } from "bitecs";
import crc32 from "crc-32";
import fc from "fast-check";
import { loadTerrain, massLedger, readTerrain, restoreChunk, runTicks, saveTerrain, stateHash } from "../mod.ts";
import * as library from "../mod.ts";
import { everyChange } from "./fixtures/every_change.ts";
import { between, fixture, game, property, rough } from "./helpers.ts";

const jsonStart = (bytes) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(16, true);
const jsonOf = (bytes) => JSON.parse(new TextDecoder().decode(bytes.subarray(jsonStart(bytes), -4)));

/** A save with other JSON or other packed bytes, under a header and a checksum that are right. */
function resealed(bytes, json = jsonOf(bytes)) {
  const text = new TextEncoder().encode(JSON.stringify(json)), start = jsonStart(bytes);
  const sealed = new Uint8Array(start + text.length + 4), view = new DataView(sealed.buffer);
  sealed.set(bytes.subarray(0, start));
  sealed.set(text, start);
  view.setUint32(12, sealed.length, true);
  view.setInt32(sealed.length - 4, crc32.buf(sealed.subarray(0, -4)), true);
  return sealed;
}

/** Every [holder, key] in some JSON. */
const placesIn = (json) =>
  Object.keys(json).flatMap((
    key,
  ) => [[json, key], ...json[key] && typeof json[key] === "object" ? placesIn(json[key]) : []]);

const VALUES = [undefined, null, true, "x", [], {}, -1, 0, 0.5, 3, 2 ** 31, 1e300];
const DAMAGE = fc.oneof(
  { weight: 3, arbitrary: fc.record({ place: between(0, 1e6), value: fc.constantFrom(...VALUES) }) },
  fc.record({ place: between(0, 1e6), step: fc.constantFrom(-16, -1, 1, 16) }),
  fc.record({ place: between(0, 1e6), copyOf: between(0, 1e6) }),
  fc.record({ byte: between(0, 1e6), flip: fc.constantFrom(1, 64, 128, 255) }),
);

function damaged(bytes, damage) {
  if ("byte" in damage) {
    const at = 20 + damage.byte % (jsonStart(bytes) - 20);
    return resealed(bytes.with(at, bytes[at] ^ damage.flip));
  }
  const json = jsonOf(bytes), places = placesIn(json), [holder, key] = places[damage.place % places.length];
  const [other, otherKey] = places[(damage.copyOf ?? 0) % places.length];
  if ("step" in damage) holder[key] = typeof holder[key] === "number" ? holder[key] + damage.step : damage.step;
  else holder[key] = "copyOf" in damage ? structuredClone(other[otherKey]) : damage.value;
  return resealed(bytes, json);
}

/** Either the bytes are refused by name and nothing has changed, or they give a world that runs and loses nothing. */
function assertRefusedOrSound(open, bytes) {
  const { world, erosion } = game({ ...rough(16, 16), origin: { x: -160, y: 0 } }, { chunkSize: 16 });
  const seen = () => [stateHash(erosion), getAllEntities(world), erosion.options], before = seen();
  try {
    open(erosion, bytes);
  } catch (error) {
    assert(
      error instanceof RangeError && /corrupt|the chunk was saved with|already been added/.test(error.message),
      error,
    );
    assert(
      !/Cannot read|is not a function|is not iterable|Cannot destructure|Cannot convert/.test(error.message),
      error.cause?.stack,
    );
    assertEquals(seen(), before);
    return false;
  }
  runTicks(erosion, 14);
  assertEquals(massLedger(erosion).error, 0);
  const { heights, water } = readTerrain(erosion);
  assert(heights.every(Number.isFinite) && water.every((depth) => depth >= 0));
  loadTerrain(erosion, saveTerrain(erosion));
  return true;
}

function present() {
  const { erosion } = game(null, { chunkSize: 16 });
  everyChange(library, erosion);
  return saveTerrain(erosion);
}

describe("a save that is damaged under a valid checksum", () => {
  it("is refused with the name of what is wrong", () => {
    const save = present(), { erosion } = game(null);
    const cases = [
      [(json) => delete json.tick, "save.tick must be"],
      [(json) => delete json.queue, "queue must be an array"],
      [(json) => json.chunks[0].bed.length++, "bed.length must be"],
      [(json) => json.chunks[0].layers.water.at = 1e6, "does not have the length"],
      [(json) => json.chunks[0].layers.rim.length = 2 ** 40, "arrays claim"],
      [(json) => json.chunks.push(json.chunks[0]), "already been added"],
      [(json) => json.ledger.edited = "12345", "ledger differ"],
      [(json) => json.queue.push({ tick: 99, kind: "removeRiver", data: 77 }), "no river has the id 77"],
    ];
    for (const [change, message] of cases) {
      const json = jsonOf(save);
      change(json);
      assertThrows(() => loadTerrain(erosion, resealed(save, json)), RangeError, message);
    }
  });

  it("is refused if a cell holds what none can", () => {
    const { erosion } = game({ ...rough(16, 16), water: new Float32Array(256).fill(1) }), save = saveTerrain(erosion);
    // The plane starts with a count of no zeros, in one byte, and one of 256 other values, in two.
    new DataView(save.buffer).setFloat32(jsonOf(save).chunks[0].layers.water.at + 3, NaN, true);
    assertThrows(() => loadTerrain(erosion, resealed(save)), RangeError, "water[0] must be");
  });

  const files = [
    ["a world", loadTerrain, present()],
    ["a world of format 1", loadTerrain, fixture("format_1_queue.save")],
    ["a chunk", restoreChunk, fixture("format_1.chunk")],
  ];
  for (const [name, open, bytes] of files) {
    it(`is refused and changes nothing, or else is sound: ${name}`, async () => {
      const outcomes = [];
      await property(150, { damage: DAMAGE }, ({ damage }) => {
        outcomes.push(assertRefusedOrSound(open, damaged(bytes, damage)));
      });
      assertGreater(new Set(outcomes).size, 1);
    });
  }
});
