/** One copy of a lockstep game: a player, the chunks around them, and a renderer's share of the work. */
import { createWorld, query, type World } from "bitecs";
import {
  addChunk,
  addRiver,
  addStorm,
  createErosion,
  createMeshArrays,
  type Edit,
  editTerrain,
  type Erosion,
  loadTerrain,
  type MeshArrays,
  restoreChunk,
  type River,
  saveTerrain,
  setActiveArea,
  storeChunk,
  type StoredChunk,
  type StormOptions,
  writeGroundMesh,
  writeWaterMesh,
} from "../../mod.ts";
import { CELL_SIZE, CHUNK_SIZE, chunkHeights, groundAt } from "./land.ts";

/** What players send each other. It is all plain data. */
export type Command = { walk: number } | { edit: Edit } | { storm: StormOptions } | { river: River };

export interface Game {
  readonly world: World;
  readonly erosion: Erosion<World>;
  readonly mesh: MeshArrays;
  /** Where the player stands along the valley. */
  x: number;
  /** The chunks that the player has left behind, by place. */
  readonly shelf: Map<string, StoredChunk | Uint8Array>;
  /** The milliseconds that the erosion systems took in each frame. */
  readonly frameMs: number[];
}

export interface SavedGame {
  x: number;
  terrain: Uint8Array;
  shelf: [string, Uint8Array][];
}

export const TURN_TICKS = 20;
/** Chunks are loaded this many from the player's, and simulated within this many metres. */
const VIEW = 2, ACTIVE = 190;

export function createGame(budgetMs: number): Game {
  const world = createWorld();
  const erosion = createErosion(world, {
    cellSize: CELL_SIZE,
    chunkSize: CHUNK_SIZE,
    budgetMs,
    rain: 0,

    ticksPerSecond: Infinity,
    changeThreshold: 0.005,
  });
  erosion.stopAtTick = 0;
  return { world, erosion, mesh: createMeshArrays(erosion), x: 0, shelf: new Map(), frameMs: [] };
}

function stream({ world, erosion, shelf, x }: Game): void {
  const { Chunk } = erosion.components, here = Math.floor(x / CHUNK_SIZE / CELL_SIZE), present = new Set<string>();
  // Sorted, as entity order differs between copies and the order of changes must not.
  for (const eid of [...query(world, [Chunk])].sort((a, b) => Chunk.x[a] - Chunk.x[b] || Chunk.y[a] - Chunk.y[b])) {
    const place = `${Chunk.x[eid]} ${Chunk.y[eid]}`;
    if (Math.abs(Chunk.x[eid] - here) <= VIEW) present.add(place);
    else shelf.set(place, storeChunk(erosion, eid));
  }
  for (let i = here - VIEW; i <= here + VIEW; i++) {
    for (let j = -VIEW; j < VIEW; j++) {
      const stored = shelf.get(`${i} ${j}`);
      if (stored) restoreChunk(erosion, stored);
      else if (!present.has(`${i} ${j}`)) addChunk(erosion, { x: i, y: j, heights: chunkHeights(i, j) });
      shelf.delete(`${i} ${j}`);
    }
  }
  setActiveArea(erosion, [{ x, y: 0, radius: ACTIVE }]);
}

function frame({ world, erosion, mesh, frameMs }: Game): void {
  const start = performance.now();
  erosion.system(world);
  frameMs.push(performance.now() - start);
  for (const eid of query(world, [erosion.components.Changed])) {
    // A renderer would upload each of these.
    writeGroundMesh(erosion, eid, mesh);
    writeWaterMesh(erosion, eid, mesh);
  }
}

/** The world is waiting at a tick, so the commands take effect at that tick in every copy. */
export function playTurn(game: Game, commands: readonly Command[] = []): void {
  const { erosion } = game;
  for (const command of commands) {
    if ("walk" in command) game.x += command.walk;
    else if ("edit" in command) editTerrain(erosion, command.edit);
    else if ("storm" in command) addStorm(erosion, command.storm);
    else addRiver(erosion, command.river, { flow: 1, heightAt: groundAt });
  }
  stream(game);
  erosion.stopAtTick = erosion.tick + TURN_TICKS;
  while (erosion.tick < erosion.stopAtTick) frame(game);
}

export function saveGame({ erosion, shelf, x }: Game): SavedGame {
  // Saving the terrain also finishes storing the chunks that were on their way out.
  const terrain = saveTerrain(erosion);
  return {
    x,
    terrain,
    shelf: [...shelf].map(([place, stored]) => [place, "ready" in stored ? stored.bytes! : stored]),
  };
}

export function loadGame({ x, terrain, shelf }: SavedGame, budgetMs: number): Game {
  const game = createGame(budgetMs);
  loadTerrain(game.erosion, terrain);
  return { ...game, x, shelf: new Map(shelf) };
}
