// Stands in for @std/assert where JSR cannot be reached. Signatures and meaning are std's.
import { AssertionError } from "node:assert";
import { equal } from "./equal.ts";

type ErrorClass<E extends Error = Error> = abstract new (...args: never[]) => E;

function fail(actual: unknown, relation: string, expected: unknown, msg?: string): never {
  const message = `Expected ${Deno.inspect(actual)} ${relation} ${Deno.inspect(expected)}`;
  throw new AssertionError({ message: msg ? `${message}: ${msg}` : message });
}

export function assert(expr: unknown, msg = ""): asserts expr {
  if (!expr) throw new AssertionError({ message: msg });
}

export function assertEquals<T>(actual: T, expected: T, msg?: string): void {
  if (!equal(actual, expected)) fail(actual, "to equal", expected, msg);
}

export function assertNotEquals<T>(actual: T, expected: T, msg?: string): void {
  if (equal(actual, expected)) fail(actual, "to differ from", expected, msg);
}

export function assertStrictEquals<T>(actual: unknown, expected: T, msg?: string): asserts actual is T {
  if (!Object.is(actual, expected)) fail(actual, "to be", expected, msg);
}

/** The default tolerance is one part in 10^7 of `expected`. */
export function assertAlmostEquals(actual: number, expected: number, tolerance?: number, msg?: string): void {
  tolerance ??= Number.isFinite(expected) ? Math.abs(expected * 1e-7) : 1e-7;
  if (Object.is(actual, expected) || Math.abs(actual - expected) <= tolerance) return;
  fail(actual, `to be within ${tolerance} of`, expected, msg);
}

export function assertLess<T>(actual: T, expected: T, msg?: string): void {
  if (!(actual < expected)) fail(actual, "<", expected, msg);
}

export function assertLessOrEqual<T>(actual: T, expected: T, msg?: string): void {
  if (!(actual <= expected)) fail(actual, "<=", expected, msg);
}

export function assertGreater<T>(actual: T, expected: T, msg?: string): void {
  if (!(actual > expected)) fail(actual, ">", expected, msg);
}

export function assertGreaterOrEqual<T>(actual: T, expected: T, msg?: string): void {
  if (!(actual >= expected)) fail(actual, ">=", expected, msg);
}

export function assertStringIncludes(actual: string, expected: string, msg?: string): void {
  if (!actual.includes(expected)) fail(actual, "to include", expected, msg);
}

export function assertMatch(actual: string, expected: RegExp, msg?: string): void {
  if (!expected.test(actual)) fail(actual, "to match", expected, msg);
}

export function assertThrows(fn: () => unknown, msg?: string): unknown;
export function assertThrows<E extends Error>(fn: () => unknown, type: ErrorClass<E>, text?: string, msg?: string): E;
export function assertThrows(fn: () => unknown, ...expectation: Expectation): unknown {
  try {
    fn();
  } catch (error) {
    return checkError(error, expectation);
  }
  failWithoutError("throw", expectation);
}

export function assertRejects(fn: () => PromiseLike<unknown>, msg?: string): Promise<unknown>;
export function assertRejects<E extends Error>(
  fn: () => PromiseLike<unknown>,
  type: ErrorClass<E>,
  text?: string,
  msg?: string,
): Promise<E>;
export async function assertRejects(fn: () => PromiseLike<unknown>, ...expectation: Expectation): Promise<unknown> {
  // Outside the try: a synchronous throw is not a rejection, and must fail the test.
  const promise = fn();
  try {
    await promise;
  } catch (error) {
    return checkError(error, expectation);
  }
  failWithoutError("reject", expectation);
}

type Expectation = [typeOrMsg?: ErrorClass | string, text?: string, msg?: string];

function checkError(error: unknown, [type, text = "", msg]: Expectation): unknown {
  if (typeof type !== "function") return error;
  if (!(error instanceof type)) fail(error, "to be an instance of", type, msg);
  assertStringIncludes(error.message, text, msg);
  return error;
}

function failWithoutError(verb: string, [typeOrMsg, , msg]: Expectation): never {
  const detail = typeof typeOrMsg === "string" ? typeOrMsg : msg;
  throw new AssertionError({ message: `Expected function to ${verb}${detail ? `: ${detail}` : ""}` });
}
