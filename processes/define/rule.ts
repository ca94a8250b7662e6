/** Turns a game's rule into a kernel. */
import { show } from "../../base/checks.ts";
import { CONSTANT_BYTES, HALO, KEPT_ROWS } from "../../kernels/emit/layout.ts";
import { keptRowsOf, schedule } from "../../kernels/emit/schedule.ts";
import type { Float, Int, Kernel } from "../../kernels/expression.ts";
import type { MaskLayer } from "../process.ts";
import { type Features, isGround } from "../state.ts";
import { cellOf, uniform } from "./cell.ts";
import { drawOf, thrown } from "./dice.ts";
import { orElse } from "./guards.ts";
import { distanceOf } from "./reach.ts";
import { Transfers } from "./transfers.ts";
import { asValue, floatOf } from "./value.ts";

/** What the rules of one process share. */
export interface Parts {
  readonly name: string;
  /** The layers that they can write, and those of other processes that they can read. */
  readonly own: Readonly<Record<string, MaskLayer>>;
  readonly others: Readonly<Record<string, MaskLayer>>;
  readonly options: readonly string[];
  readonly dice: Int;
  readonly terms: Record<"ground" | "water", string>;
}

/** One of its sweeps. */
export interface Step {
  readonly every: number;
  readonly rule: (cell: never) => unknown;
}

/** The name of the uniform that holds an option. */
export const uniformFor = (option: string): string => `option ${option}`;

/** Less than this is stored as zero, as a value that dwindles would otherwise become slow to compute with. */
const FAINTEST = 1e-30;

/** What a layer's field holds for a new value. It stays in its range, and as it was where the value is NaN. */
function stored({ field, usual, stored: [least, most] }: MaskLayer, value: Float, { border }: Features): Float {
  const held = orElse(usual ? value.sub(usual) : value, field as Float).max(least).min(most);
  const counts = held.abs().gt(FAINTEST);
  return held.where(border ? counts.and(isGround) : counts);
}

/** A misspelt name would otherwise show only as an `undefined`, some lines later. */
const refusingUnknown = <T extends object>(cell: T): T =>
  new Proxy(cell, {
    get(target, name): unknown {
      if (typeof name === "symbol" || name in target) return target[name as keyof T];
      const others = "For a layer of another process, list that process in reads";
      throw new RangeError(`a cell has no ${show(name)}; it has ${Object.keys(target).join(", ")}. ${others}`);
    },
  });

/** The new values that a rule has returned, each with its layer. */
function valuesOf(result: unknown, { own }: Parts): [MaskLayer, Float][] {
  if (result !== undefined && Object.getPrototypeOf(result ?? 0) !== Object.prototype) {
    throw new TypeError(
      `a rule must return an object with the new values of some layers, but returned ${show(result)}`,
    );
  }
  return Object.entries(result ?? {}).map(([name, value]) => {
    if (!Object.hasOwn(own, name)) {
      throw new RangeError(
        `it returned ${show(name)}, but can set only its own layers, which are ${
          Object.keys(own).join(", ") || "none"
        }. ` +
          "To change the ground or the water, call addGround or addWater",
      );
    }
    return [own[name], floatOf(`the new ${name}`, value)];
  });
}

/** The kernel of a sweep, for some features. It is always watched, so that it sleeps where it changes nothing. */
export function kernelOf({ every, rule }: Step, parts: Parts, features: Features): Kernel {
  const { own, others, options, dice, terms } = parts;
  const transfers = new Transfers(features);
  const draws: Float[] = [];
  function draw(): Float {
    draws.push(drawOf(dice, draws.length));
    return draws.at(-1)!;
  }
  // As these are worked out, and not bare fields, a neighbour's is read from before the sweep.
  const layers = Object.entries({ ...own, ...others }).map((
    [name, { field, usual }],
  ) => [name, asValue((field as Float).add(usual))]);
  const cell = {
    ...Object.fromEntries([...layers, ...options.map((name) => [name, asValue(uniform(uniformFor(name)))])]),
    ...cellOf({ features, transfers, every, draw }),
  };
  const values = valuesOf(rule(refusingUnknown(cell) as never), parts);
  const ofLayers: Kernel["writes"] = values.map(([layer, value]) => [layer.field, stored(layer, value, features)]);
  const outcome = transfers.outcome(terms);
  const writes = [...ofLayers, ...outcome.writes];
  if (writes.length === 0) throw new RangeError("it changes nothing: return the new values of some layers");
  if (draws.length > 0) {
    const next = thrown(dice, draws, [...values, ...outcome.writes].map(([, value]) => value));
    writes.push([dice, features.border ? next.where(isGround) : next]);
  }
  return { ...outcome, writes, watched: true };
}

/** Throws unless the emitters have room for a kernel. */
export function checkFits(kernel: Kernel): void {
  const distance = Math.max(...kernel.writes.map(([, value]) => distanceOf(value)));
  if (distance > HALO) {
    throw new RangeError(
      `it reads ${distance} cells away, and a rule can read ${HALO}. Moving something reads one cell further than its amount ` +
        "does, and so does carrying it. Keep a step in a layer, and read that in another sweep",
    );
  }
  const plan = schedule(kernel);
  const operands = plan.passes.flatMap(({ steps }) => steps.flatMap(({ args, isUniform }) => isUniform ? [] : args));
  const constants = new Set([...operands, ...kernel.writes.flat()].filter(({ isUniform }) => isUniform)).size;
  const keptRows = Math.max(0, ...keptRowsOf(plan).values()) + 2 * HALO;
  if (16 * (constants + 1) <= CONSTANT_BYTES && keptRows <= KEPT_ROWS) return;
  throw new RangeError(
    `it is too large, with ${constants} different numbers and ${plan.kept.size} values that it reads at neighbours or keeps ` +
      "for them. Split it into two sweeps",
  );
}
