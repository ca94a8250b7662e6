/** Checks for what callers pass in. Each throws an error that names the value and the rule that it breaks. */

/** Throws unless `value` is acceptable. */
export type Check = (name: string, value: unknown) => void;

/** One check for each option of `T`. */
export type Rules<T> = { readonly [K in keyof T]-?: Check };

/** Arrays up to this long are shown whole in a message. */
const SHOWN_ITEMS = 4;

/** A value as an error message shows it. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value) && value.length <= SHOWN_ITEMS) return `[${value.map(show).join(", ")}]`;
  return typeof value === "object" && value ? `a value of type ${value.constructor?.name ?? "Object"}` : String(value);
}

/** What an error adds when it refuses a name that some part of the game has defined, by that name. */
export const ADVICE: Map<unknown, string> = new Map();

/** The error for a name or a value that is refused. */
export const refusal = (message: string, refused: unknown): RangeError =>
  new RangeError(message + (ADVICE.get(refused) ?? ""));

/** A check from a test and the words for it. */
export const rule = (words: string, holds: (value: unknown) => boolean): Check => (name, value) => {
  if (!holds(value)) throw refusal(`${name} must be ${words}, but is ${show(value)}`, value);
};

/** A number in a range, ends included. */
export const between = (min: number, max: number): Check =>
  rule(`a number from ${min} to ${max}`, (value) => typeof value === "number" && value >= min && value <= max);

/** An integer in a range, ends included. */
export const wholeBetween = (min: number, max: number): Check =>
  rule(`a whole number from ${min} to ${max}`, (value) => Number.isInteger(value) && +value! >= min && +value! <= max);

/** One of some values. */
export const oneOf = (choices: readonly unknown[]): Check =>
  rule(`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value));

/** Any finite number. */
export const finite: Check = rule("a finite number", Number.isFinite);
/** A finite number from 0 up. */
export const notNegative: Check = rule("a finite number, 0 or more", (value) => Number.isFinite(value) && +value! >= 0);
/** An integer from 0 up. */
export const count: Check = rule("a whole number, 0 or more", (value) => Number.isSafeInteger(value) && +value! >= 0);
/** An integer from 1 up. */
export const size: Check = rule("a whole number, 1 or more", (value) => Number.isSafeInteger(value) && +value! >= 1);
/** Any integer. */
export const seed: Check = rule("a whole number", Number.isSafeInteger);
/** A cell size, or a factor between units. */
export const scale: Check = between(1e-9, 1e9);
/** True or false. */
export const flag: Check = oneOf([true, false]);
/** A string. */
export const text: Check = rule("a string", (value) => typeof value === "string");
/** A function. */
export const callable: Check = rule("a function", (value) => typeof value === "function");
/** An `AbortSignal`. */
export const signal: Check = /* @__PURE__ */ rule("an AbortSignal", (value) => value instanceof AbortSignal);
/** Any object or array. */
export const anObject: Check = rule("an object", (value) => typeof value === "object" && value !== null);
/** For a value that is checked elsewhere. */
export const later: Check = () => {};

/** Also accepts `null`. */
export const orNull = (check: Check): Check => (name, value) => {
  if (value !== null) check(name, value);
};

/** Also accepts a value that is left out. */
export const optional = (check: Check): Check => (name, value) => {
  if (value !== undefined) check(name, value);
};

/** An object whose properties pass some checks. It may have others. */
export const objectWith = (rules: Readonly<Record<string, Check>>): Check => (name, value) => {
  anObject(name, value);
  for (const key in rules) rules[key](`${name}.${key}`, (value as Record<string, unknown>)[key]);
};

const anArray = rule("an array", Array.isArray);

/** An array whose items all pass a check. */
export const arrayOf = (check: Check): Check => (name, value) => {
  anArray(name, value);
  for (const [i, item] of (value as unknown[]).entries()) check(`${name}[${i}]`, item);
};

/** An object with a finite `x` and `y`. */
export const point: Check = objectWith({ x: finite, y: finite });

/** The kind of a typed array. It goes by the tag, as test runners and iframes have their own constructors. */
export const arrayTypeOf = (value: unknown): string | undefined =>
  ArrayBuffer.isView(value) ? (value as Uint8Array)[Symbol.toStringTag] : undefined;

/** Throws unless `value` is a typed array of this kind with one element for each of `cells`. */
export function checkArray(name: string, value: unknown, [kind, cells]: [kind: { name: string }, cells: number]): void {
  if (arrayTypeOf(value) !== kind.name) {
    throw new TypeError(`${name} must be of type ${kind.name}, but is ${show(value)}`);
  }
  const { length } = value as Uint8Array;
  if (length !== cells) {
    throw new RangeError(`${name} must have ${cells} values, one a cell, but its length is ${length}`);
  }
}

/** Throws unless every value lies in a range. */
export function checkRange(name: string, values: ArrayLike<number>, [min, max]: readonly [number, number]): void {
  for (let i = 0; i < values.length; i++) {
    if (!(values[i] >= min && values[i] <= max)) between(min, max)(`${name}[${i}]`, values[i]);
  }
}

const namedOptions = rule(
  "an object of named options",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

/** Checks every option that is given, refuses unknown ones, and returns the given ones. */
export function checkOptions<T extends object>(options: T, rules: Rules<T>): T {
  namedOptions("options", options);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    if (!Object.hasOwn(rules, name)) {
      throw refusal(`unknown option ${show(name)}; the options are ${Object.keys(rules).join(", ")}`, name);
    }
    rules[name as keyof T](name, value);
  }
  return Object.fromEntries(given) as T;
}

/** Like `checkOptions`, but each rule also sees an option that is left out: only `optional` ones pass that. */
export function checkFields<T extends object>(options: T, rules: Rules<T>): T {
  const given = checkOptions(options, rules);
  for (const name in rules) if (!(name in given)) rules[name](name, undefined);
  return given;
}

/** The options that one set of rules covers. */
export const pick = <T extends object>(options: T, rules: Rules<T>): T =>
  Object.fromEntries(Object.entries(options).filter(([name]) => name in rules)) as T;
