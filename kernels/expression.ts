/**
 * The vocabulary that the physics is written in. An expression stands for one value per cell; building one computes
 * nothing. Emitters turn the finished graph into code, so nothing here is particular to Wasm or to WGSL.
 */

/** What a cell's value is: a 32-bit float, a 32-bit integer, or true or false. */
export type ValueType = "float" | "int" | "mask";

/** Everything that an emitter must be able to turn into code. */
export type Operation =
  | "constant"
  | "uniform"
  | "field"
  | "at"
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "min"
  | "max"
  | "neg"
  | "abs"
  | "sqrt"
  | "floor"
  | "gt"
  | "eq"
  | "and"
  | "or"
  | "xor"
  | "shr"
  | "select"
  | "round"
  | "roundBiased"
  | "toFloat"
  | "bitcast";

/** A step across the grid, in cells. */
export interface Offset {
  readonly dx: number;
  readonly dy: number;
}

interface Definition {
  readonly op: Operation;
  readonly args?: readonly Expression[];
  /** A constant's value, or a shift's bit count. */
  readonly value?: number;
  /** A field's or a uniform's. */
  readonly name?: string;
  readonly offset?: Offset;
}

type Kind<T> = new (definition: Definition) => T;

const HERE: Offset = { dx: 0, dy: 0 };
const known = new Map<string, Expression>();

/** Equal expressions are the same object, so that two stages which need a value share its cost. */
export function intern<T extends Expression>(kind: Kind<T>, definition: Definition): T {
  const made = new kind(definition);
  const { type, op, value, name, offset: { dx, dy }, args } = made;
  const key = [type, op, value, name, dx, dy, args.map((arg) => arg.id)].join();
  if (!known.has(key)) known.set(key, made);
  return known.get(key) as T;
}

/** A node in a kernel's graph. It never changes, and equal ones are the same object. */
export abstract class Expression {
  abstract readonly type: ValueType;
  readonly id: number = known.size;
  declare readonly op: Operation;
  declare readonly args: readonly Expression[];
  declare readonly value: number;
  declare readonly name: string;
  declare readonly offset: Offset;
  /** Whether it is the same in every cell, so that it can be worked out once. */
  declare readonly isUniform: boolean;

  constructor({ op, args = [], value = 0, name = "", offset = HERE }: Definition) {
    this.op = op;
    this.args = args;
    this.value = value;
    this.name = name;
    this.offset = offset;
    this.isUniform = op !== "field" && op !== "at" && args.every((arg) => arg.isUniform);
  }

  /** This value at a neighbouring cell. */
  at({ dx, dy }: Offset): this {
    if (this.isUniform || (dx === 0 && dy === 0)) return this;
    const offset = { dx: this.offset.dx + dx, dy: this.offset.dy + dy };
    if (this.op === "field") return this.make({ op: "field", name: this.name, offset });
    return this.make({ op: "at", args: this.op === "at" ? this.args : [this], offset });
  }

  /** This value, worked out before the sweep overwrites the neighbours that it reads. */
  beforehand(): this {
    return this.make({ op: "at", args: [this] });
  }

  protected make(definition: Definition): this {
    return intern(this.constructor as Kind<this>, definition);
  }
}

/** True or false in each cell. Kernels have no branches, and choose between values with these. */
export class Mask extends Expression {
  readonly type: ValueType = "mask";

  and(other: Mask): Mask {
    return this.make({ op: "and", args: [this, other] });
  }
  or(other: Mask): Mask {
    return this.make({ op: "or", args: [this, other] });
  }
  select<T extends Numeric>(ifSet: T, ifClear: T | number): T {
    return intern(ifSet.constructor as Kind<T>, { op: "select", args: [this, ifSet, ifSet.lift(ifClear)] });
  }
}

/** The arithmetic that floats and integers share. Both operands have one type, which a plain number takes on. */
export abstract class Numeric extends Expression {
  add(other: this | number): this {
    return this.with("add", other);
  }
  sub(other: this | number): this {
    return this.with("sub", other);
  }
  mul(other: this | number): this {
    return other === 1 ? this : this.with("mul", other);
  }
  min(other: this | number): this {
    return this.with("min", other);
  }
  max(other: this | number): this {
    return this.with("max", other);
  }
  neg(): this {
    return this.make({ op: "neg", args: [this] });
  }
  abs(): this {
    return this.make({ op: "abs", args: [this] });
  }
  gt(other: this | number): Mask {
    return intern(Mask, { op: "gt", args: [this, this.lift(other)] });
  }
  lt(other: this | number): Mask {
    return this.lift(other).gt(this);
  }
  eq(other: this | number): Mask {
    return intern(Mask, { op: "eq", args: [this, this.lift(other)] });
  }
  /** This value where the mask is set, and zero elsewhere. */
  where(mask: Mask): this {
    return this.make({ op: "and", args: [this, mask] });
  }
  /** A plain number as a constant of this expression's type. */
  lift(other: this | number): this {
    return typeof other === "number" ? this.make({ op: "constant", value: other }) : other;
  }
  protected with(op: Operation, other: this | number): this {
    return this.make({ op, args: [this, this.lift(other)] });
  }
}

/** `round` is exact for magnitudes up to this. */
export const ROUND_LIMIT = 2 ** 22 - 1;

/** A 32-bit float. Every operation here is one that IEEE 754 defines to the bit. */
export class Float extends Numeric {
  readonly type: ValueType = "float";

  div(other: this | number): this {
    return this.with("div", other);
  }
  sqrt(): this {
    return this.make({ op: "sqrt", args: [this] });
  }
  floor(): this {
    return this.make({ op: "floor", args: [this] });
  }
  /** The nearest integer, ties to even. The magnitude must not exceed `ROUND_LIMIT`. */
  round(): Int {
    return intern(Int, { op: "round", args: [this] });
  }
  /** `round` plus a constant of the emitter's choosing: quicker, for terms that are subtracted from each other. */
  roundBiased(): Int {
    return intern(Int, { op: "roundBiased", args: [this] });
  }
  /** Its 32 bits, as an integer. */
  bits(): Int {
    return intern(Int, { op: "bitcast", args: [this] });
  }
}

/** A signed 32-bit integer that wraps. */
export class Int extends Numeric {
  readonly type: ValueType = "int";

  and(other: this | number): this {
    return this.with("and", other);
  }
  xor(other: this | number): this {
    return this.with("xor", other);
  }
  /** Divides by 2 to the power of `bits`, rounding down. */
  shr(bits: number): this {
    return this.make({ op: "shr", args: [this], value: bits });
  }
  toFloat(): Float {
    return intern(Float, { op: "toFloat", args: [this] });
  }
  /** The float that has these 32 bits. */
  asFloat(): Float {
    return intern(Float, { op: "bitcast", args: [this] });
  }
}

/** An input: a stored value per cell, or one value for all cells. */
export function input<T extends Numeric>(kind: Kind<T>, op: "field" | "uniform", name: string): T {
  return intern(kind, { op, name });
}

/** Joins terms as a balanced tree, whose branches a processor can work on at once. */
function fold<T>(terms: readonly T[], join: (a: T, b: T) => T): T {
  const half = terms.length >> 1;
  return half ? join(fold(terms.slice(0, half), join), fold(terms.slice(half), join)) : terms[0];
}

/** Adds one or more terms as a balanced tree. For floats, that order is part of the result's bits. */
export const sum = <T extends Numeric>(terms: readonly T[]): T => fold(terms, (a, b) => a.add(b));
/** The smallest of one or more terms, cell by cell. */
export const least = <T extends Numeric>(terms: readonly T[]): T => fold(terms, (a, b) => a.min(b));

/** What each cell adds to some terms of a ledger, by their names. */
export type Terms<T extends Numeric> = Readonly<Record<string, T>>;

/** One sweep over the cells. Every expression reads the fields as they were before it. */
export interface Kernel {
  /** Each field that changes, with its new value. */
  readonly writes: readonly (readonly [field: Numeric, value: Numeric])[];
  /** Values for the caller that are not state. */
  readonly outputs?: readonly Numeric[];
  /** Grains that leave the world or enter it, summed over the cells for the ledger. At most `ROUND_LIMIT` a cell. */
  readonly counted?: Terms<Int>;
  /** Water that enters the world, or if negative leaves it, summed over the cells for its ledger. */
  readonly metered?: Terms<Float>;
  /** Whether to find out where bits change, so that the rest can sleep. Without it, all cells count as changed. */
  readonly watched?: boolean;
  /** Makes the kernel report whether this holds for any cell, instead of whether anything changed. */
  readonly alarm?: Mask;
  /** The kernel changes no cell for which this is false, so such cells can be passed over. */
  readonly only?: Mask;
}
