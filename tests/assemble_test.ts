import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import watr from "watr/compile";
import { assemble } from "../kernels/emit/assemble.ts";
import { ALIGNMENTS, OPCODES, VECTOR_OPCODES } from "../kernels/emit/opcodes.ts";

const STRUCTURE = ["loop", "if", "else", "end"];

function examplesOf(name) {
  if (name in ALIGNMENTS) return ["", "offset=127", "offset=128", "offset=4000000"];
  if (name.startsWith("local.")) return ["$a", "$b"];
  return {
    "i32.const": [0, 63, 64, -64, -65, 2 ** 31 - 1, -(2 ** 31)],
    "f32.const": [0, 0.5, Math.fround(1e-20), -12582912],
    "v128.const": ["i32x4 0 1 -2 3"],
    "i32x4.extract_lane": [3],
    "f32x4.extract_lane": [2],
    "br_if": [0],
    "call": ["$f"],
  }[name] ?? [""];
}

function assertAgrees(body, limits = { least: 300 }) {
  const text = `(func $f (export "run") (param $a i32) (result i32) (local $b v128) ${body})`;
  const memory = limits.most ? `${limits.least} ${limits.most} shared` : limits.least;
  assertEquals(
    [...assemble(text, limits)],
    [...watr(`(module (import "env" "memory" (memory ${memory})) ${text})`)],
    body,
  );
}

describe("the assembler", () => {
  it("gives watr's bytes for every instruction that it knows", () => {
    const names = [...Object.keys({ ...OPCODES, ...VECTOR_OPCODES }), "memory.copy"];
    for (const name of names.filter((name) => !STRUCTURE.includes(name))) {
      for (const example of examplesOf(name)) assertAgrees(`(loop (${name} ${example} (local.get $a)))`);
    }
  });

  it("gives them for branches and for a shared memory", () => {
    assertAgrees("(if (local.get $a) (then (return (i32.const 1))))", { least: 2, most: 65536 });
    assertAgrees("(if (result i32) (local.get $a) (then (i32.const 1)) (else (i32.const 2)))");
  });

  it("names what it does not know", () => {
    assertThrows(() => assemble("(func (f64.sqrt))", { least: 1 }), Error, "f64.sqrt");
    assertThrows(() => assemble("(func (local.get $x))", { least: 1 }), Error, "$x");
  });
});
