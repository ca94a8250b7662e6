/** Small pieces of WebAssembly text. */

export const get = (local: string): string => `(local.get $${local})`;
export const set = (local: string, value: string): string => `(local.set $${local} ${value})`;
export const int = (value: number): string => `(i32.const ${value})`;
export const add = (a: string, b: string): string => `(i32.add ${a} ${b})`;
export const mul = (a: string, b: string): string => `(i32.mul ${a} ${b})`;
export const plus = (local: string, amount: number): string => add(get(local), int(amount));
export const declare = (kind: "param" | "local", type: string, names: string): string =>
  names.split(" ").map((name) => `(${kind} $${name} ${type})`).join("");

/** Runs `body` once, then again while `counter`, advanced by `step`, is not `end`. */
export const repeat = (counter: string, { step, end }: { step: number; end: string }, body: string): string =>
  `(loop ${body} (br_if 0 (i32.ne (local.tee $${counter} ${plus(counter, step)}) ${end})))`;
