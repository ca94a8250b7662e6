/** Checks for what callers pass in. Each throws an error that names the value and the rule that it breaks. */

/** Throws unless `value` is acceptable. */
export type Check = (name: string, value: unknown) => void;

/** One check for each option of `T`. */
export type Rules<T> = { readonly [K in keyof T]-?: Check };

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value) && value.length <= 4) return `[${value.map(show).join(", ")}]`;
  return typeof value === "object" && value ? `a value of type ${value.constructor?.name ?? "Object"}` : String(value);
}

/** A check from a test and the words for it. */
export const rule = (words: string, holds: (value: unknown) => boolean): Check => (name, value) => {
  if (!holds(value)) throw new RangeError(`${name} must be ${words}, but is ${show(value)}`);
};

export const between = (min: number, max: number): Check =>
  rule(`a number from ${min} to ${max}`, (value) => typeof value === "number" && value >= min && value <= max);

export const wholeBetween = (min: number, max: number): Check =>
  rule(`a whole number from ${min} to ${max}`, (value) => Number.isInteger(value) && +value! >= min && +value! <= max);

export const oneOf = (choices: readonly unknown[]): Check =>
  rule(`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value));

export const finite: Check = rule("a finite number", Number.isFinite);
export const notNegative: Check = rule("a finite number, 0 or more", (value) => Number.isFinite(value) && +value! >= 0);
export const count: Check = rule("a whole number, 0 or more", (value) => Number.isSafeInteger(value) && +value! >= 0);
export const size: Check = rule("a whole number, 1 or more", (value) => Number.isSafeInteger(value) && +value! >= 1);
export const seed: Check = rule("a whole number", Number.isSafeInteger);
export const scale: Check = between(1e-9, 1e9);
export const flag: Check = oneOf([true, false]);
export const callable: Check = rule("a function", (value) => typeof value === "function");
export const signal: Check = rule("an AbortSignal", (value) => value instanceof AbortSignal);
export const anObject: Check = rule("an object", (value) => typeof value === "object" && value !== null);
export const orNull = (check: Check): Check => (name, value) => value === null ? undefined : check(name, value);

export const point: Check = (name, value) => {
  anObject(name, value);
  for (const axis of ["x", "y"]) finite(`${name}.${axis}`, (value as Record<string, unknown>)[axis]);
};

/** Throws unless `value` is a typed array of this kind with one element for each of `cells`. */
export function checkArray(name: string, value: unknown, [kind, cells]: [kind: { name: string }, cells: number]): void {
  // By tag, as test runners and iframes have their own constructors.
  if (!ArrayBuffer.isView(value) || (value as Uint8Array)[Symbol.toStringTag] !== kind.name) {
    throw new TypeError(`${name} must be of type ${kind.name}, but is ${show(value)}`);
  }
  const { length } = value as Uint8Array;
  if (length !== cells) {
    throw new RangeError(`${name} must have ${cells} values, one a cell, but its length is ${length}`);
  }
}

/** Throws unless `values` is a `Float32Array` with a number from 0 to `max` for each cell. */
export function checkCells(name: string, values: Float32Array, { cells, max }: { cells: number; max: number }): void {
  checkArray(name, values, [Float32Array, cells]);
  for (let i = 0; i < cells; i++) {
    if (!(values[i] >= 0 && values[i] <= max)) between(0, max)(`${name}[${i}]`, values[i]);
  }
}

/** For an option that is checked elsewhere. */
export const later: Check = () => {};

/** Checks every option that is given, refuses unknown ones, and returns the given ones. */
export function checkOptions<T extends object>(options: T, rules: Rules<T>): T {
  rule("an object of named options", (value) => typeof value === "object" && value !== null && !Array.isArray(value))(
    "options",
    options,
  );
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(rules, name)) {
      throw new RangeError(`unknown option ${show(name)}; the options are ${Object.keys(rules).join(", ")}`);
    }
    rules[name as keyof T](name, value);
  }
  return Object.fromEntries(given) as T;
}

/** The options that one set of rules covers. */
export const pick = <T extends object>(options: T, rules: Rules<T>): T =>
  Object.fromEntries(Object.entries(options).filter(([name]) => name in rules)) as T;
