/** The vocabulary that a game writes its rules in. It wraps that of the kernels, and refuses mistakes as they are made. */
import { show, wholeBetween } from "../../base/checks.ts";
import { HALO } from "../../kernels/emit/layout.ts";
import { type Expression, type Float, type Mask, sum as sumOf } from "../../kernels/expression.ts";
import { constant, not } from "./guards.ts";
import { distanceOf } from "./reach.ts";

/** A value, or a plain number that stands for the same in every cell. */
export type Operand = Value | number;

/** The greatest finite 32-bit float. */
export const LARGEST_FLOAT = 3.4028234663852886e38;

const SIDES = [[1, 0], [0, 1], [-1, 0], [0, -1]] as const;
const CORNERS = [[1, 1], [-1, 1], [-1, -1], [1, -1]] as const;

/** What each value and condition stands for. A game has no way to these. */
const nodes = new WeakMap<Value | Condition, Expression>();

function wrap<T extends Value | Condition>(made: T, node: Expression): T {
  nodes.set(made, node);
  return made;
}

/** A kernel's float as a game's value. */
export const asValue = (node: Float): Value => wrap(new Value(), node);
/** A kernel's mask as a game's condition. */
export const asCondition = (node: Mask): Condition => wrap(new Condition(), node);

/** The float behind what a game has given for a value. `what` names that in an error. */
export function floatOf(what: string, given: unknown): Float {
  if (given instanceof Value && nodes.has(given)) return nodes.get(given) as Float;
  if (typeof given === "number" && Math.abs(given) <= LARGEST_FLOAT) return constant(given);
  const found = given instanceof Condition ? "a condition: turn it into a value with its choose(a, b)" : show(given);
  throw new TypeError(`${what} must be a value or a finite number, but is ${found}`);
}

function maskOf(what: string, given: unknown): Mask {
  if (given instanceof Condition && nodes.has(given)) return nodes.get(given) as Mask;
  const found = given instanceof Value ? "a value: compare it with something, as in gt(0)" : show(given);
  throw new TypeError(`${what} must be a condition, but is ${found}`);
}

function shifted<T extends Expression>(node: T, dx: number, dy: number): T {
  for (const [name, step] of Object.entries({ dx, dy })) wholeBetween(-HALO, HALO)(`the ${name} of at`, step);
  const moved = node.at({ dx: dx + 0, dy: dy + 0 });
  if (distanceOf(moved) <= HALO) return moved;
  throw new RangeError(
    `at(${dx}, ${dy}) reads ${
      distanceOf(moved)
    } cells away, with what was read to make its value, and a rule can read ${HALO}. ` +
      "Keep a step in a layer, and read that in another sweep",
  );
}

function refuseOperators(): never {
  throw new TypeError(
    "JavaScript's operators do not work on a rule's values: write a.add(b) for a + b, and a.gt(b) for a > b",
  );
}

const own = (value: Value): Float => floatOf("this", value);

function combine(value: Value, name: "add" | "sub" | "mul" | "div" | "min" | "max", other: Operand): Value {
  return asValue(own(value)[name](floatOf(`the argument of ${name}`, other)));
}

function compare(value: Value, name: "gt" | "lt" | "eq", other: Operand): Condition {
  return asCondition(own(value)[name](floatOf(`the argument of ${name}`, other)));
}

/** A number for each cell, as a 32-bit float. Its methods compute nothing yet: they build the rule that every cell will follow. */
export class Value {
  /** Keeps the type apart from every other. */
  declare private readonly isValue: true;

  /** The sum. */
  add(other: Operand): Value {
    return combine(this, "add", other);
  }
  /** The difference. */
  sub(other: Operand): Value {
    return combine(this, "sub", other);
  }
  /** The product. */
  mul(other: Operand): Value {
    return combine(this, "mul", other);
  }
  /** The quotient. */
  div(other: Operand): Value {
    return combine(this, "div", other);
  }
  /** The lesser of the two. */
  min(other: Operand): Value {
    return combine(this, "min", other);
  }
  /** The greater of the two. */
  max(other: Operand): Value {
    return combine(this, "max", other);
  }
  /** This, kept within two limits. */
  clamp(least: Operand, most: Operand): Value {
    const [low, high] = [floatOf("the first argument of clamp", least), floatOf("the second argument of clamp", most)];
    return asValue(own(this).max(low).min(high));
  }
  /** This with the other sign. */
  neg(): Value {
    return asValue(own(this).neg());
  }
  /** This without its sign. */
  abs(): Value {
    return asValue(own(this).abs());
  }
  /** The square root. */
  sqrt(): Value {
    return asValue(own(this).sqrt());
  }
  /** The greatest whole number that is no more than this. */
  floor(): Value {
    return asValue(own(this).floor());
  }
  /** Whether this is greater. */
  gt(other: Operand): Condition {
    return compare(this, "gt", other);
  }
  /** Whether this is less. */
  lt(other: Operand): Condition {
    return compare(this, "lt", other);
  }
  /** Whether this is greater or equal. */
  gte(other: Operand): Condition {
    floatOf("the argument of gte", other);
    return this.gt(other).or(this.eq(other));
  }
  /** Whether this is less or equal. */
  lte(other: Operand): Condition {
    floatOf("the argument of lte", other);
    return this.lt(other).or(this.eq(other));
  }
  /** Whether the two are equal. */
  eq(other: Operand): Condition {
    return compare(this, "eq", other);
  }
  /** This where a condition holds, and 0 elsewhere. */
  where(condition: Condition): Value {
    return asValue(own(this).where(maskOf("the argument of where", condition)));
  }
  /** This in the cell that lies `dx` columns and `dy` rows away. In all, a rule can read two cells away. */
  at(dx: number, dy: number): Value {
    return asValue(shifted(own(this), dx, dy));
  }
  /** This in the four cells that share a side with the cell. */
  sides(): Value[] {
    return SIDES.map(([dx, dy]) => this.at(dx, dy));
  }
  /** This in the eight cells around the cell. */
  around(): Value[] {
    return [...SIDES, ...CORNERS].map(([dx, dy]) => this.at(dx, dy));
  }
  /** Throws, as an operator such as `+` has been used on it. */
  valueOf(): never {
    return refuseOperators();
  }
}

/** True or false in each cell. A rule has no `if`, as it is for all cells at once: it chooses between values with these. */
export class Condition {
  /** Keeps the type apart from every other. */
  declare private readonly isCondition: true;

  /** Whether both hold. */
  and(other: Condition): Condition {
    return asCondition(maskOf("this", this).and(maskOf("the argument of and", other)));
  }
  /** Whether either holds. */
  or(other: Condition): Condition {
    return asCondition(maskOf("this", this).or(maskOf("the argument of or", other)));
  }
  /** Whether it does not hold. */
  not(): Condition {
    return asCondition(not(maskOf("this", this)));
  }
  /** The first value where it holds, and the second elsewhere. */
  choose(ifSo: Operand, ifNot: Operand): Value {
    const [a, b] = [floatOf("the first argument of choose", ifSo), floatOf("the second argument of choose", ifNot)];
    return asValue(maskOf("this", this).select(a, b));
  }
  /** Whether it holds in the cell that lies `dx` columns and `dy` rows away. */
  at(dx: number, dy: number): Condition {
    return asCondition(shifted(maskOf("this", this), dx, dy));
  }
  /** Throws, as an operator such as `+` has been used on it. */
  valueOf(): never {
    return refuseOperators();
  }
}

function floatsOf(name: string, values: readonly Operand[]): Float[] {
  if (!Array.isArray(values) || values.length === 0) {
    throw new TypeError(`the argument of ${name} must be an array of one or more values, but is ${show(values)}`);
  }
  return values.map((value, i) => floatOf(`item ${i} of ${name}`, value));
}

/** A plain number as a value, so that it has a value's methods. */
export const value = (number: Operand): Value => asValue(floatOf("the argument of value", number));
/** The sum of some values. */
export const sum = (values: readonly Operand[]): Value => asValue(sumOf(floatsOf("sum", values)));
/** The least of some values. */
export const least = (values: readonly Operand[]): Value =>
  asValue(floatsOf("least", values).reduce((a, b) => a.min(b)));
/** The greatest of some values. */
export const greatest = (values: readonly Operand[]): Value =>
  asValue(floatsOf("greatest", values).reduce((a, b) => a.max(b)));
