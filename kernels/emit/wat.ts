/** Small pieces of WebAssembly text. */

/** Reads a local or a parameter, named without its `$`. */
export const get = (local: string): string => `(local.get $${local})`;
/** Stores in a local what the code `value` gives. */
export const set = (local: string, value: string): string => `(local.set $${local} ${value})`;
/** A 32-bit integer constant. */
export const int = (value: number): string => `(i32.const ${value})`;
/** The sum of two pieces of code that give 32-bit integers. It wraps. */
export const add = (a: string, b: string): string => `(i32.add ${a} ${b})`;
/** The product of two pieces of code that give 32-bit integers. It wraps. */
export const mul = (a: string, b: string): string => `(i32.mul ${a} ${b})`;
/** A local's value plus a constant. The local stays as it is. */
export const plus = (local: string, amount: number): string => add(get(local), int(amount));
/** Declares parameters or locals of one type. `names` are separated by single spaces. */
export const declare = (kind: "param" | "local", type: string, names: string): string =>
  names.split(" ").map((name) => `(${kind} $${name} ${type})`).join("");

/** Runs `body` once, then again while `counter`, advanced by `step`, is not `end`. */
export const repeat = (counter: string, { step, end }: { step: number; end: string }, body: string): string =>
  `(loop ${body} (br_if 0 (i32.ne (local.tee $${counter} ${plus(counter, step)}) ${end})))`;
