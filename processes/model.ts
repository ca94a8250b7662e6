/** The core processes and a game's own, as the one set of tables that a simulation goes by. */
import { arrayOf, type Check, checkOptions, later, oneOf, pick, rule, type Rules } from "../base/checks.ts";
import { HEIGHT_LIMIT, heightLimit, toGrains } from "../grid/fixed_point.ts";
import type { Kernel, Numeric } from "../kernels/expression.ts";
import { grainOf, type Physics, type PhysicsOptions, TERRAIN_RULES, type TerrainOptions } from "./options.ts";
import { PRESETS } from "./presets.ts";
import type { Declaration, Layer, Option, Process, Sweep, WithProcesses } from "./process.ts";
import { SEDIMENT_PROCESS } from "./sediment/process.ts";
import type { Features } from "./state.ts";
import { TALUS_PROCESS } from "./talus/process.ts";
import { UPLIFT_PROCESS } from "./uplift/process.ts";
import { viewKernel } from "./view.ts";
import { WALLS_PROCESS } from "./walls/process.ts";
import { WATER_PROCESS } from "./water/process.ts";

/** In the order that they run. */
const CORE = [WATER_PROCESS, SEDIMENT_PROCESS, TALUS_PROCESS, UPLIFT_PROCESS, WALLS_PROCESS];

/** A process that a game has defined. */
export interface Added extends Declaration {
  /** Throws unless it can run in a world with some processes, of which it is one. */
  readonly checkAmong: (processes: readonly Added[]) => void;
  /** Makes the model of the core and some such processes. They bring this along, so a game with none does not bundle it. */
  readonly joinCore: (processes: readonly Added[]) => Model;
}

/** What each of a game's processes has added to a ledger. */
export interface Accounts {
  readonly processes: Record<string, number>;
}

/** Some cells that have yet to be loaded. */
export interface ComingCells {
  readonly layers?: Partial<Record<string, ArrayLike<number>>>;
  readonly absent?: Uint8Array;
}

/** All that some processes declare. */
export interface Model {
  /** Those that the game has added to the core. */
  readonly added: readonly Declaration[];
  /** The names of their layers that it can see. */
  readonly shown: readonly string[];
  /** The same, by the name of the process. */
  readonly components: Readonly<Record<string, readonly string[]>>;
  /** The fields of all of their layers. */
  readonly addedFields: readonly Numeric[];
  /** These and the rest have the core's too. */
  readonly processes: readonly Declaration[];
  readonly layers: Readonly<Record<string, Layer>>;
  readonly options: Readonly<Record<string, Option>>;
  readonly rules: Rules<PhysicsOptions>;
  /** One thread, the workers and the GPU all follow this list. */
  readonly sweeps: readonly Sweep[];
  readonly terms: Readonly<Record<"ground" | "water", readonly string[]>>;
  /** The kernel that shows the state to the game. */
  readonly view: (features: Features) => Kernel;
  /** Fills the last of a chunk's arrays with the added layers, from what their fields are to hold. */
  readonly showLayers?: (cells: ComingCells, arrays: readonly Float32Array[]) => void;
  /** Picks from a ledger's totals those of the added processes, by their names. The core alone has neither of these. */
  readonly accounts?: (ledger: "ground" | "water", totals: Record<string, number | bigint>) => Accounts;
}

function ruleOf({ check, min = 0, max = Infinity, unit }: Option): Check {
  const range = max < Infinity ? `a number from ${min} to ${max}` : `a finite number, ${min} or more`;
  const holds = (value: unknown): boolean => Number.isFinite(value) && +value! >= min && +value! <= max;
  return check ?? rule(unit ? `${range} (${unit})` : range, holds);
}

/** The rule for a game's process. */
export const PROCESS: Check = rule(
  "what defineProcess returned",
  (value) => typeof (value as Added)?.joinCore === "function",
);

/** The tables of the core and some more processes, of whose layers it shows none. */
export function tablesOf(added: readonly Declaration[]): Model {
  const processes = [...CORE, ...added];
  const options = processes.flatMap(({ options }) => Object.entries(options));
  const termsOf = (ledger: "ground" | "water"): string[] => processes.flatMap(({ terms }) => terms?.[ledger] ?? []);
  return {
    added,
    shown: [],
    components: {},
    addedFields: [],
    processes,
    layers: Object.assign({}, ...processes.map(({ layers }) => layers)),
    options: Object.fromEntries(options),
    rules: {
      preset: oneOf(Object.keys(PRESETS)),
      ...Object.fromEntries(options.map(([name, option]) => [name, ruleOf(option)])),
    } as Rules<PhysicsOptions>,
    sweeps: processes.flatMap(({ sweeps }) => sweeps),
    terms: { ground: termsOf("ground"), water: termsOf("water") },
    view: viewKernel,
  };
}

/** The core alone. */
export const CORE_MODEL: Model = tablesOf([]);

/** The model of the core and some more processes. Throws unless they can run together. */
export function modelOf(given: readonly Process[] = []): Model {
  arrayOf(PROCESS)("processes", given);
  const added = [...given] as Added[];
  return added[0]?.joinCore(added) ?? CORE_MODEL;
}

/** A model, and options that have been checked against it. */
export type Checked<Options> = readonly [model: Model, options: Options];

/** The model that some options name, and those options, checked against some rules and the model's own. */
export function checkWithModel<T extends object>(options: T, rules: Partial<Rules<T>>): Checked<T> {
  const { processes } = Object(options) as WithProcesses<Process>;
  const model = modelOf(processes);
  return [model, checkOptions(options, { ...rules, ...model.rules, processes: later } as Rules<T>)];
}

/** The fastest uplift, in cells a tick. */
const FASTEST_UPLIFT = 0.01;

const USUAL_TERRAIN = { verticalScale: 1, border: "open", seed: 0, maps: false, secondsPerTick: null } as const;

/** Fills in the defaults, and checks the limits that depend on the scale. Other options are passed over. */
export function resolvePhysics(
  cellSize: number,
  options: TerrainOptions & PhysicsOptions,
  model: Model = CORE_MODEL,
): Physics {
  const given = {
    ...USUAL_TERRAIN,
    preset: "mountains",
    ...pick(options, { ...TERRAIN_RULES, ...model.rules }),
  } as Physics;
  const cell = cellSize / given.verticalScale;
  const preset: Record<string, number> = PRESETS[given.preset];
  const defaults = Object.entries(model.options).map(([name, { usual }]) => [
    name,
    typeof usual === "function" ? usual({ ...given, cellSize, cell }, preset[name]) : preset[name] ?? usual,
  ]);
  const physics: Physics = { ...Object.fromEntries(defaults), ...given, cellSize };
  if (physics.rain > cell) {
    throw new RangeError(`rain must be at most ${cell} (cellSize / verticalScale) a tick, but is ${physics.rain}`);
  }
  if (physics.uplift > FASTEST_UPLIFT * cell) {
    const most = `${FASTEST_UPLIFT * cell} (${FASTEST_UPLIFT} * cellSize / verticalScale)`;
    throw new RangeError(`uplift must be at most ${most} a tick, but is ${physics.uplift}`);
  }
  if (Math.abs(toGrains(physics.seaLevel ?? 0, grainOf(physics))) > HEIGHT_LIMIT) {
    throw new RangeError(`seaLevel is ${physics.seaLevel}, past ${heightLimit(grainOf(physics))}`);
  }
  return physics;
}

/** The values of a model's uniforms, by name. */
export const settingsOf = (physics: Physics, { processes }: Model = CORE_MODEL): Record<string, number> =>
  Object.assign({}, ...processes.map(({ settings }) => settings?.(physics)));
