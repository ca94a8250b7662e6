/** Checks a game's definition of a process, and makes of it the same kind of value that the core's processes are. */
import {
  ADVICE,
  anObject,
  arrayOf,
  between,
  callable,
  type Check,
  checkFields,
  optional,
  rule,
  show,
  text,
  wholeBetween,
} from "../../base/checks.ts";
import { clamp } from "../../grid/math.ts";
import type { Int, Kernel } from "../../kernels/expression.ts";
import { type Added, PROCESS } from "../model.ts";
import type { Physics } from "../options.ts";
import { type Declaration, type LayerOf, mask, type Option, type Process, type Sweep } from "../process.ts";
import { type Features, floatField } from "../state.ts";
import { type Cell, SHARED_UNIFORMS } from "./cell.ts";
import { diceOf } from "./dice.ts";
import { joinCore } from "./join_core.ts";
import { checkName, NAME } from "./names.ts";
import { checkFits, kernelOf, type Parts, type Step, uniformFor } from "./rule.ts";
import { LARGEST_FLOAT, type Operand, type Value } from "./value.ts";

/** A number that a process keeps: for each cell if it is a layer, and for the whole world if it is an option. */
export interface Quantity {
  /** The greatest that it can be. */
  max: number;
  /** The least that it can be. Default 0. */
  min?: number;
  /** What it is until it is given another value. Default 0, or the end of its range that is nearest. */
  usual?: number;
  /** What it is counted in. An option's errors name it. */
  unit?: string;
}

/** One pass over the cells. `Read` names what its rule can read beside a `Cell`, and `Written` the layers that it can set. */
export interface SweepDefinition<Read extends string, Written extends string> {
  /** It runs in one tick of this many, from 1 to 4096. Default 1. */
  every?: number;
  /**
   * Says what happens to a cell, and returns the new values of any of the process's layers. It is not called for each cell, but
   * a few times, to build the code that is. So it must do the same each time.
   */
  rule(cell: Cell & Readonly<Record<Read, Value>>): Partial<Record<Written, Operand>> | void;
}

/** What `defineProcess` takes. */
export interface ProcessDefinition<
  Name extends string,
  LayerName extends string,
  OptionName extends string,
  Other extends Process,
> {
  /** The name of its component, and of its terms in the ledgers. A save knows it by this. */
  name: Name;
  /** What it keeps for each cell. */
  layers?: Record<LayerName, Quantity>;
  /** What a game can set, beside the other options of a world. */
  options?: Record<OptionName, Quantity>;
  /** Other processes whose layers its rules can read. A world must have those too. */
  reads?: readonly Other[];
  /** In the order that they run. Each sees what those before it have done. */
  sweeps: readonly SweepDefinition<NoInfer<LayerName | OptionName | LayerOf<Other>>, NoInfer<LayerName>>[];
}

type Definition = ProcessDefinition<string, string, string, Process>;

/** A world has a bit for each resident field and for each sweep, and the core leaves it this many of both. */
const MOST = { layers: 16, sweeps: 16 };
const LONGEST_GAP = 4096;
/** The length of a tick in a time-lapse, at the usual pace. */
const TIME_LAPSE_SECONDS = 1 / 30;

/** Half of the range of a float, so that the difference of any two is one too. */
const FLOAT = rule(
  "a number within 1.7e38 of 0",
  (value) => typeof value === "number" && Math.abs(value) <= LARGEST_FLOAT / 2,
);
const objectLike = (example: string): Check =>
  rule(`an object such as ${example}`, (value) => typeof value === "object" && value !== null);
const QUANTITY_RULES = { max: FLOAT, min: optional(FLOAT), usual: optional(FLOAT), unit: optional(text) };
const SWEEP_RULES = { every: optional(wholeBetween(1, LONGEST_GAP)), rule: callable };
const DEFINITION_RULES = {
  name: NAME,
  layers: optional(anObject),
  options: optional(anObject),
  reads: optional(arrayOf(PROCESS)),
  sweeps: arrayOf(objectLike("{ rule: (cell) => ({ ... }) }")),
};

/** Runs some checks, and puts words before the message of any error. */
function within<T>(words: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (error instanceof Error) error.message = `${words}: ${error.message}`;
    throw error;
  }
}

function quantitiesOf(
  what: "a layer" | "an option",
  given: Record<string, Quantity> = {},
): [string, Option & Required<Omit<Quantity, "unit">>][] {
  return Object.entries(given).map(([name, quantity]) => {
    checkName(what, name);
    objectLike("{ max: 1 }")(name, quantity);
    return within(name, () => {
      const { max, min = 0, usual = clamp(0, min, max), unit } = checkFields(quantity, QUANTITY_RULES);
      between(min, LARGEST_FLOAT)("max", max);
      between(min, max)("usual", usual);
      return [name, { min, max, usual, unit }];
    });
  });
}

/** Every field that a kernel may read is in use with these, and there is ground missing. */
const ALL_FEATURES = {
  border: true,
  sea: true,
  realTime: true,
  watched: true,
  metered: true,
  strata: true,
  wall: true,
  hardness: true,
  protection: true,
  vegetation: true,
};

/** A sweep, and whether its rule draws random numbers. */
function sweepOf(given: Definition["sweeps"][number], parts: Parts): [sweep: Sweep, draws: boolean] {
  const { every = 1, rule } = checkFields(given, SWEEP_RULES);
  const kernel = (features: Features): Kernel => kernelOf({ every, rule } as Step, parts, features);
  const [first, second] = [kernel(ALL_FEATURES), kernel(ALL_FEATURES)];
  if (first.writes.some(([, value], i) => value !== second.writes[i]?.[1])) {
    throw new RangeError("its rule does not do the same each time. For chance, use the cell's random or chance");
  }
  checkFits(first);
  return [
    { kernel, every: () => every },
    first.writes.some(([field]) => field === parts.dice),
  ];
}

const namesIn = (
  { layers, options }: Pick<Process, "layers" | "options">,
): string[] => [...Object.keys(layers), ...Object.keys(options)];

function checkDistinct(own: readonly string[], others: readonly Process[]): void {
  for (const other of others) {
    const shared = own.find((name) => namesIn(other).includes(name));
    if (shared) {
      throw new RangeError(`it and the process ${show(other.name)} both have something called ${show(shared)}`);
    }
  }
}

function checkAmong(process: Declaration, reads: readonly Process[], all: readonly Declaration[]): void {
  if (all.filter(({ name }) => name === process.name).length > 1) {
    throw new RangeError("processes has two of that name");
  }
  checkDistinct(namesIn(process), all.filter((other) => other !== process));
  const lacking = reads.find((other) => !all.includes(other as Declaration));
  if (lacking) throw new RangeError(`it reads the process ${show(lacking.name)}, which must be in processes too`);
  const layers = all.flatMap(({ layers }) => Object.keys(layers)).length;
  const sweeps = all.flatMap(({ sweeps }) => sweeps).length;
  if (layers <= MOST.layers && sweeps <= MOST.sweeps) return;
  throw new RangeError(
    `a world's processes can have ${MOST.layers} layers and ${MOST.sweeps} sweeps, but these have ${layers} and ${sweeps}. ` +
      "A process that draws random numbers takes a layer for that",
  );
}

function processOf(definition: Definition): Declaration {
  const { name, reads = [], ...given } = checkFields(definition, DEFINITION_RULES);
  const ranges = quantitiesOf("a layer", given.layers);
  const own = Object.fromEntries(ranges.map(([layer, range]) => [layer, mask(floatField(layer), range)]));
  const options = Object.fromEntries(quantitiesOf("an option", given.options));
  const twice = Object.keys(own).find((layer) => layer in options);
  if (twice) throw new RangeError(`it has both a layer and an option called ${show(twice)}`);
  checkDistinct(namesIn({ layers: own, options }), reads);
  if (given.sweeps.length === 0) throw new RangeError("it has no sweeps");

  const dice = diceOf(name);
  const terms = { ground: `ground of ${name}`, water: `water of ${name}` };
  const readable = (reads as Declaration[]).flatMap(({ layers }) => Object.entries(layers)).filter(([, { kind }]) =>
    kind === "mask"
  );
  const others = Object.fromEntries(readable) as Parts["others"];
  const parts = { name, own, others, options: Object.keys(options), dice: dice.field as Int, terms };
  const sweeps = given.sweeps.map((sweep, i) => within(`sweeps[${i}]`, () => sweepOf(sweep, parts)));
  const process: Added = Object.freeze({
    name,
    layers: sweeps.some(([, draws]) => draws) ? { ...own, [dice.field.name]: dice } : own,
    options,
    sweeps: sweeps.map(([sweep]) => sweep),
    terms: { ground: [terms.ground], water: [terms.water] },
    settings: (physics: Physics) => ({
      [SHARED_UNIFORMS.seconds]: physics.secondsPerTick ?? TIME_LAPSE_SECONDS,
      [SHARED_UNIFORMS.verticalScale]: physics.verticalScale,
      ...Object.fromEntries(
        parts.options.map((option) => [uniformFor(option), physics[option as keyof Physics] as number]),
      ),
    }),
    checkAmong: (all: readonly Declaration[]) =>
      within(`the process ${show(name)}`, () => checkAmong(process, reads, all)),
    joinCore,
  });
  checkAmong(process, [], [process]);
  for (const part of namesIn({ layers: own, options })) {
    ADVICE.set(part, `. The process ${show(name)} has a ${show(part)}: is that in the option processes?`);
  }
  return process;
}

/**
 * Makes a process, for the option `processes`. It tries the rules at once, so a mistake in one throws here.
 *
 * ```ts
 * const puddles = defineProcess({
 *   name: "puddles",
 *   layers: { mud: { max: 1 } },
 *   sweeps: [{ every: 8, rule: ({ mud, water }) => ({ mud: water.gt(0.01).choose(1, mud.sub(0.01)) }) }],
 * });
 * ```
 */
export function defineProcess<
  const Name extends string,
  LayerName extends string = never,
  OptionName extends string = never,
  Other extends Process = never,
>(definition: ProcessDefinition<Name, LayerName, OptionName, Other>): Process<Name, LayerName, OptionName> {
  const words = `the process ${show(definition?.name)}`;
  return within(words, () => processOf(definition as Definition)) as Process as Process<Name, LayerName, OptionName>;
}
