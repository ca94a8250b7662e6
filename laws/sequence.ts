/** A seeded story of one world: its setting, and the calls that a game makes on it. */
import fc from "npm:fast-check@4.11.1";
import { act, type Action, actionFrom, between, CALL_NAMES, callOf, oneOf } from "./actions.ts";
import { createPlayer, type Player, runTo, type Setting } from "./player.ts";

/** One call, some ticks after the last. The rest says what a copy that is not in step does after hearing of it. */
export interface Step {
  readonly wait: number;
  readonly action: Action;
  /** It runs this many frames. */
  readonly frames: number;
  /** It is saved and loaded, into itself or into a new world; or it is marked, goes astray, and is rewound. */
  readonly upset?: "load" | "move" | readonly Action[];
}

/** A story, and the machine of the copy that is not in step. */
export interface Sequence {
  readonly setting: Setting;
  readonly steps: readonly Step[];
  readonly budgetMs: number;
  readonly workers: number;
  readonly bakers: number;
  /** Whether its store answers later. With none, stored chunks stay in memory. */
  readonly hasStore: boolean;
}

const ORIGINS = [{ x: 0, y: 0 }, { x: 1000.25, y: -77.5 }, { x: -960, y: 1920 }];

/** What some sequences are played on. */
export interface Stage extends Pick<Setting, "map" | "processes"> {
  /** Whether they have no call that goes by the chunks. */
  readonly anyChunkSize?: boolean;
}

/** Sequences of all the calls that suit a stage. */
export function sequencesOn({ map, processes = [], anyChunkSize }: Stage): fc.Arbitrary<Sequence> {
  const names = CALL_NAMES.filter((name) => {
    const { map: only = map, byChunk, forProcesses } = callOf(name);
    return only === map && !(anyChunkSize && byChunk) && !(forProcesses && processes.length === 0);
  });
  const printable = Object.assign([...processes], {
    [fc.toStringMethod]: () => `[${processes.map(({ name }) => name)}]`,
  });
  // A reset takes the game's own entities with it, which no rewind brings back.
  const astray = fc.array(actionFrom(names.filter((name) => name !== "resetWorld")), { maxLength: 4 });
  const onlyEdits = fc.array(actionFrom(["editTerrain", "undoEdit"]), { maxLength: 3 });
  const upset = fc.oneof({ weight: 8, arbitrary: oneOf(undefined) }, oneOf("load"), oneOf("move"), astray, onlyEdits);
  const step = fc.record({ wait: oneOf(0, 0, 1, 3, 8, 25), action: actionFrom(names), frames: between(0, 12), upset });
  return fc.record({
    setting: fc.record({
      map: oneOf(map),
      chunkSize: oneOf(32, 32, 24, 16),
      secondsPerTick: oneOf(null, 1 / 30),
      rain: oneOf(0, 0, 1e-5, 1e-3),
      hasSea: oneOf(false, false, true),
      border: oneOf("open", "closed"),
      origin: oneOf(...ORIGINS),
    }).map((setting) => ({ ...setting, processes: printable })),
    steps: fc.array(step, { minLength: 1, maxLength: 40, size: "max" }),
    budgetMs: oneOf(0, 0.4, 5),
    workers: oneOf(0, 0, 1, 3),
    bakers: oneOf(0, 0, 1),
    hasStore: fc.boolean(),
  });
}

/** A story goes on for this many ticks after its last call. */
const EPILOGUE = 40;

/** The tick at which some steps are over, if they begin at 0. */
export const lengthOf = (steps: readonly Step[]): number => steps.reduce((tick, { wait }) => tick + wait, EPILOGUE);

/** Plays some steps as a game alone would, making each call when its tick has come. `afterStep` sees the world between them. */
export async function playOn(
  player: Player,
  steps: readonly Step[],
  afterStep?: (player: Player) => void,
): Promise<void> {
  const end = player.erosion.tick + lengthOf(steps);
  for (const { wait, action } of steps) {
    await runTo(player, player.erosion.tick + wait);
    afterStep?.(player);
    act(player, action);
  }
  await runTo(player, end);
  afterStep?.(player);
}

/** A new world that has played a story so. */
export async function played({ setting, steps }: Sequence, afterStep?: (player: Player) => void): Promise<Player> {
  const player = createPlayer(setting);
  await playOn(player, steps, afterStep);
  return player;
}
