/** Saving a whole world, and loading one in its place. docs/saves.md describes what is written. */
import type { Point } from "../grid/grid.ts";
import { complete } from "../base/work.ts";
import type { Extra } from "../kernels/state.ts";
import type { Course } from "../rivers/levels.ts";
import { asRivers } from "../rivers/river.ts";
import { troughOf } from "../rivers/trough.ts";
import { unpackCells } from "../saves/cells.ts";
import { asBytes, checkSave, contentOf, SaveWriter, unpacked } from "../saves/container.ts";
import { reserve } from "../simulation/arena.ts";
import { mend, placeGround } from "../simulation/ground.ts";
import { exportsOf } from "../simulation/ledger.ts";
import type { Physics } from "../simulation/options.ts";
import { readViews } from "../simulation/read.ts";
import { setPhysics, useExtras } from "../simulation/simulation.ts";
import type { Source } from "../simulation/sources.ts";
import type { Circle } from "../simulation/tiles.ts";
import { setActiveArea } from "./active_area.ts";
import { addNewChunk, enrolChunk, keyOf, markLoaded, type Outline, removeChunk } from "./chunks.ts";
import { setOptions } from "./control.ts";
import { createState, type State } from "./create_engine.ts";
import { editTerrain } from "./edits.ts";
import { type Engine, engineOf, type SourceRecord } from "./engine.ts";
import { settled } from "./inspect.ts";
import { type ErosionOptions, PACE_RULES } from "./options.ts";
import { publishAll } from "./publish.ts";
import type { ChangeRecord } from "./queue.ts";
import { enrolRiver, installRiver, removeRiver, requestRiver } from "./rivers.ts";
import { outlineOf, restoreChunk, saveChunk, type SavedChunk, store, type StoredChunk } from "./streaming.ts";
import { despawnAll } from "./watch_world.ts";
import { enrolSource, removeSource, startSource } from "./water_sources.ts";

/** Rivers and sources refer to `sources` by place, as the order in which water is poured shows in the last bit. */
interface WorldSave {
  readonly tick: number;
  readonly chunkSize: number;
  readonly origin: Point;
  readonly anchor: Point;
  readonly placed: boolean;
  readonly physics: Physics;
  /** As they were given, which decides what a later preset overrides. */
  readonly options: ErosionOptions;
  readonly extras: readonly Extra[];
  readonly activeArea: readonly Circle[] | null;
  readonly ledger: Record<keyof Engine["sim"]["ledger"], string>;
  readonly riverCount: number;
  readonly nextId: number;
  readonly sources: Source[];
  readonly rivers: {
    id: number;
    serial: number;
    stepsLeft: number;
    outline: Float64Array;
    courses: readonly Course[];
    sources: number[];
  }[];
  readonly wells: (Pick<SourceRecord, "id" | "kind"> & { source: number })[];
  readonly chunks: SavedChunk[];
  readonly queue: (ChangeRecord & { tick: number })[];
}

/**
 * The whole world as bytes: ground, water, masks, rivers, sources, options, the tick, and the changes that wait for later
 * ticks. It finishes the tick under way first.
 */
export function saveTerrain(erosion: object): Uint8Array {
  const engine = settled(erosion), { sim, chunkSize, origin, placed, riverCount, nextId, sources } = engine;
  const writer = new SaveWriter(
    "world",
    4 * sim.fields.length * [...engine.loaded].reduce((cells, { columns, rows }) => cells + columns * rows, 0),
  );
  const ledger = {
    ...sim.ledger,
    exported: sim.list.reduce((sum, tile) => sum + exportsOf(sim, tile), sim.ledger.exported),
  };
  const places = new Map(sources.map((source, place) => [source, place]));
  const content: WorldSave = {
    tick: sim.tick,
    chunkSize,
    origin,
    anchor: sim.anchor,
    placed,
    physics: sim.physics,
    options: Object.fromEntries(
      Object.entries(engine.applied).filter(([name]) => !(name in PACE_RULES) && name !== "workers"),
    ),
    extras: sim.extras,
    activeArea: sim.activeArea,
    ledger: Object.fromEntries(
      Object.entries(ledger).map(([name, grains]) => [name, `${grains}`]),
    ) as WorldSave["ledger"],
    riverCount,
    nextId,
    sources,
    rivers: engine.rivers.map(({ id, serial, stepsLeft, channel, courses, sources }) => (
      {
        id,
        serial,
        stepsLeft,
        outline: channel.vertices,
        courses,
        sources: sources.map((source) => places.get(source)!),
      }
    )),
    wells: [...engine.pouring].map(({ id, kind, source }) => ({ id, kind, source: places.get(source)! })),
    chunks: [...engine.loaded].map((chunk) => complete(saveChunk(engine, chunk, writer))),
    queue: engine.queue.changes.slice(engine.queue.head).map((change) => ({ ...change!.record, tick: change!.tick })),
  };
  return complete(writer.finish(content));
}

/** A simulation with the save's ground in it, made without touching the world, and what each chunk shows. */
function rebuild(bytes: Uint8Array, saved: WorldSave, workers?: number): { state: State; outlines: Outline[] } {
  const state = createState({
      ...saved.options,
      workers,
      chunkSize: saved.chunkSize,
      origin: saved.origin,
      cellSize: saved.physics.cellSize,
    }),
    { sim } = state;
  const { tick, anchor, activeArea, placed, riverCount, nextId, sources, options } = saved;
  Object.assign(sim, { tick, anchor, activeArea });
  Object.assign(state, { placed, riverCount, nextId, sources, given: options, applied: options });
  setPhysics(sim, saved.physics);
  useExtras(sim, saved.extras);
  reserve(
    sim.arena,
    saved.chunks.reduce((cells, { columns, rows }) => cells + columns * rows, 0) / sim.layout.columns /
      sim.layout.rows * sim.layout.tileBytes,
  );
  const outlines = saved.chunks.map((chunk) => {
    const ground = complete(unpackCells(bytes, chunk, state.spare));
    complete(placeGround(sim, ground));
    return outlineOf(bytes, chunk, chunk.shown ? ground.grains.slice() : undefined);
  });
  for (const chunk of saved.chunks) complete(mend(sim, chunk));
  for (const [name, grains] of Object.entries(saved.ledger)) {
    sim.ledger[name as keyof typeof sim.ledger] = BigInt(grains);
  }
  return { state, outlines };
}

/** Makes a queued change again. `stored` has the chunks that earlier ones store, by ticket. */
function replay(erosion: object, change: WorldSave["queue"][number], stored: Map<number, StoredChunk>): unknown {
  const engine = engineOf(erosion), { tick } = change, timing = { atTick: tick };
  switch (change.kind) {
    case "options":
      return setOptions(erosion, change.options, timing);
    case "edit":
      return editTerrain(erosion, { ...change.edit, ...timing }, { preview: change.preview });
    case "area":
      return setActiveArea(erosion, change.circles, timing);
    case "add":
      return addNewChunk(engine, change.chunk, tick);
    case "restore":
      return restoreChunk(erosion, change.bytes ?? stored.get(change.ticket!)!, timing), stored.delete(change.ticket!);
    case "unload": {
      const chunk = engine.byKey.get(keyOf(engine, change))!, { ticket } = change;
      return ticket === undefined
        ? removeChunk(erosion, chunk.eid, timing)
        : stored.set(ticket, store(engine, chunk, { tick, ticket }));
    }
    case "river":
      return requestRiver(engine, { ...change.river, rivers: asRivers(change.river.rivers) }, tick);
    case "source":
      return startSource(engine, change.source);
    case "remove": {
      const find = (records: Map<number, { id: number }>): number | undefined =>
        [...records].find(([, { id }]) => id === change.id)?.[0];
      const river = find(engine.riverEntities);
      return river === undefined
        ? removeSource(erosion, find(engine.sourceEntities)!, timing)
        : removeRiver(erosion, river, timing);
    }
  }
}

/**
 * Replaces everything in a world with a save's, and makes new entities for it. The world keeps only its pace and its
 * `stopAtTick`. A save that is truncated, corrupt or too new is refused, and the world stays as it was.
 *
 * Returns the chunks that were still waiting to be stored when it was saved.
 */
export function loadTerrain(erosion: object, save: Uint8Array | ArrayBuffer): StoredChunk[] {
  const engine = engineOf(erosion), bytes = asBytes(save);
  complete(checkSave(bytes, "world"));
  const saved = contentOf<WorldSave>(bytes), { state, outlines } = rebuild(bytes, saved, engine.crew?.workers);
  const { rivers, queue } = unpacked(bytes, { rivers: saved.rivers, queue: saved.queue }), { tick, sources } = saved;

  for (const change of engine.queue.changes) change?.abandon?.();
  despawnAll(engine);
  engine.crew?.dismiss();
  engine.referee.history.length = 0;
  engine.referee.work = undefined;
  Object.assign(engine, state);
  for (const outline of outlines) {
    enrolChunk(engine, outline, (chunk) => {
      markLoaded(engine, chunk);
      if (!outline.grains) readViews(engine.sim, chunk, { heights: chunk.arrays[0] });
    });
  }
  for (const { outline, ...river } of rivers) {
    const own = river.sources.map((place) => sources[place]);
    complete(
      installRiver(
        engine,
        enrolRiver(engine, { ...river, sources: own, tick, channel: complete(troughOf([outline])) }),
      ),
    );
  }
  for (const well of saved.wells) {
    engine.pouring.add(enrolSource(engine, { ...well, source: sources[well.source], tick }));
  }
  publishAll(engine);
  const stored = new Map<number, StoredChunk>();
  for (const change of queue) replay(erosion, change, stored);
  return [...stored.values()];
}
