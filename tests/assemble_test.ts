import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import watr from "watr/compile";
import { assemble, func } from "../kernels/emit/assemble.ts";
import * as instructions from "../kernels/emit/instructions.ts";

const { call, copyBytes, fillBytes, get, int, loop, set, when } = instructions;
const A = "(local.get $a)";

function assertAgrees(code, text, limits = { least: 300 }) {
  const memory = limits.most ? `${limits.least} ${limits.most} shared` : limits.least;
  const own = func("run", { parameters: "a", integers: "n", result: get("n") }, set("v", get("a")), code);
  const expected = `(module (import "env" "memory" (memory ${memory}))
    (func (export "run") (param $a i32) (result i32) (local $n i32) (local $v v128) (local.set $v ${A}) ${text} (local.get $n)))`;
  assertEquals([...assemble([own], limits)], [...watr(expected)], text);
}

/** The names that the standard gives to the instructions that have others here. */
const STANDARD = {
  "i64.widen": "i64.extend_i32_s",
  "f64.widen": "f64.promote_f32",
  "i32x4.gt": "i32x4.gt_s",
  "i32x4.min": "i32x4.min_s",
  "i32x4.max": "i32x4.max_s",
  "i32x4.toFloat": "f32x4.convert_i32x4_s",
  "f32x4.min": "f32x4.pmin",
  "f32x4.max": "f32x4.pmax",
};

describe("the assembler", () => {
  it("gives watr's bytes for every instruction on values", () => {
    for (const shape of ["i32", "i64", "f64", "v128", "i32x4", "f32x4"]) {
      for (const [name, instruction] of Object.entries(instructions[shape])) {
        const standard = STANDARD[`${shape}.${name}`] ?? `${shape}.${name}`;
        const offsets = /load|store/.test(name) ? [0, 127, 128, 4_000_000] : [];
        for (const offset of offsets) {
          assertAgrees(instruction(offset, get("a")), `(${shape}.${name} offset=${offset} ${A})`);
        }
        if (name === "extract_lane") assertAgrees(instruction(3, get("a")), `(${shape}.${name} 3 ${A})`);
        else if (offsets.length === 0) assertAgrees(instruction(get("a")), `(${standard} ${A})`);
      }
    }
  });

  it("gives them for constants, calls, copies and branches, and for a shared memory", () => {
    for (const value of [0, 63, 64, -64, -65, 2 ** 31 - 1, -(2 ** 31)]) {
      assertAgrees(int(value), `(i32.const ${value})`);
    }
    assertAgrees(call(0, get("a")), `(call 0 ${A})`);
    assertAgrees([copyBytes(get("a")), fillBytes(get("a"))], `(memory.copy ${A}) (memory.fill ${A})`);
    assertAgrees(when(get("a"), int(1)), `(if ${A} (then (i32.const 1)))`, { least: 2, most: 65536 });
    assertAgrees(loop(int(1), get("a")), `(loop (i32.const 1) (br_if 0 ${A}))`);
  });
});
