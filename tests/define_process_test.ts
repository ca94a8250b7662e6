import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { LAND_RULES } from "../bake/options.ts";
import { fire } from "../examples/processes/fire.ts";
import { createComponents } from "../components/components.ts";
import { GPU_RULES } from "../gpu/device.ts";
import { erodeGrid } from "../mod.ts";
import { defineProcess, greatest, least, sum, value } from "../processes/mod.ts";
import { VIEWS } from "../processes/view.ts";
import { ERODE_RULES, THREAD_RULES } from "../simulation/grids/erode_grid.ts";
import { EROSION_RULES } from "../world/options/rules.ts";
import { gridOf } from "./helpers.ts";

const SOUND = { name: "moss", layers: { moss: { max: 1 } }, sweeps: [{ rule: () => ({ moss: 1 }) }] };
const withRule = (rule) => defineProcess({ ...SOUND, sweeps: [{ rule }] });
const named = (name, layer = name) =>
  defineProcess({ name, layers: { [layer]: { max: 1 } }, sweeps: [{ rule: () => ({ [layer]: 1 }) }] });
const run = (processes) => erodeGrid(gridOf(4, 4, () => 0), { ticks: 1, processes });

describe("the vocabulary", () => {
  it("computes what its words say", () => {
    const [two, yes, no] = [value(2), value(1).gt(0), value(1).lt(0)];
    const cases = [
      [two.add(3).sub(1).mul(3).div(8), 1.5],
      [two.neg().abs().mul(8).sqrt(), 4],
      [two.div(-3).floor(), -1],
      [sum([two.min(1), two.max(5), two.clamp(3, 4)]), 9],
      [least([two, 1, 3]).add(greatest([two, 7])), 8],
      [sum([yes.and(no), yes.or(no), no.not(), two.eq(2)].map((holds, i) => holds.choose(2 ** i, 0))), 14],
      [two.where(no), 0],
    ];
    for (const [moss, expected] of cases) {
      const process = defineProcess({
        ...SOUND,
        layers: { moss: { min: -99, max: 99 } },
        sweeps: [{ rule: () => ({ moss }) }],
      });
      assertEquals(run([process]).moss[5], expected);
    }
  });
});

describe("defineProcess", () => {
  it("refuses a mistake in a rule, and names the process and the sweep", () => {
    const mistakes = [
      [({ moss }) => ({ moss: moss.at(3, 0) }), "the dx of at must be a whole number from -2 to 2, but is 3"],
      [({ moss }) => ({ moss: sum(sum(moss.at(0, 1).sides()).around()) }), "reads 3 cells away"],
      [({ moss, carried }) => ({ moss: carried(moss.at(2, 0)) }), "it reads 3 cells away"],
      [({ moss }) => ({ moss: moss + 1 }), "write a.add(b) for a + b"],
      [({ moss }) => ({ moss: moss.gt(0) }), "the new moss must be a value or a finite number, but is a condition"],
      [({ moss }) => ({ moss: moss.where(moss) }), "the argument of where must be a condition, but is a value"],
      [({ moss }) => ({ moss: moss.mul("2") }), 'the argument of mul must be a value or a finite number, but is "2"'],
      [({ moss }) => ({ moss: moss.add(NaN) }), "but is NaN"],
      [({ mos }) => ({ moss: mos }), 'a cell has no "mos"; it has moss, ground'],
      [({ water }) => ({ water: water.mul(2) }), 'it returned "water", but can set only its own layers'],
      [({ moss }) => moss, "must return an object"],
      [() => {}, "it changes nothing"],
      [({ moss }) => ({ moss: moss.add(Math.random()) }), "does not do the same each time"],
      [({ addGround }) => void addGround(1, "clay"), '"sand", "rock"'],
      [({ moss }) => ({ moss: sum(Array.from({ length: 200 }, (_, i) => moss.min(i))) }), "too large"],
    ];
    for (const [rule, words] of mistakes) {
      for (const part of ['the process "moss": sweeps[0]: ', words]) assertThrows(() => withRule(rule), Error, part);
    }
  });

  it("refuses a mistake in the rest of a definition", () => {
    const mistakes = [
      [{ name: "Chunk" }, "starts with a small letter"],
      [{ layers: { moss: {} } }, "moss: max must be"],
      [{ layers: { moss: { max: 1, usual: 2 } } }, "moss: usual must be a number from 0 to 1"],
      [{ layers: { moss: { max: 1, default: 1 } } }, 'unknown option "default"'],
      [{ layers: { water: { max: 1 } } }, 'cannot be called "water", which is the name of a layer of the core'],
      [{ options: { moss: { max: 1 } } }, "both a layer and an option"],
      [{ layers: { grass: { max: 1 } }, reads: [fire] }, 'both have something called "grass"'],
      [{ sweeps: [] }, "no sweeps"],
      [{ sweeps: [{ ...SOUND.sweeps[0], every: 0.5 }] }, "every must be a whole number"],
    ];
    for (const [change, words] of mistakes) assertThrows(() => defineProcess({ ...SOUND, ...change }), Error, words);
  });

  it("refuses every name that would stand beside another", () => {
    let cell;
    withRule((given) => (cell = given, { moss: 1 }));
    const tables = [EROSION_RULES, ERODE_RULES, THREAD_RULES, GPU_RULES, LAND_RULES, run([]), Object.prototype];
    const names = [
      ...tables.flatMap(Object.getOwnPropertyNames),
      ...VIEWS,
      ...Object.keys(cell).filter((name) => name !== "moss"),
    ];
    for (const name of names) assertThrows(() => named("moss", name), RangeError, name);
    for (const name of Object.keys(createComponents())) assertThrows(() => named(name, "moss"), RangeError, name);
  });
});

describe("the option processes", () => {
  it("refuses those that clash, too many, and what is no process", () => {
    assertThrows(() => run([fire, named("lawn", "grass")]), RangeError, 'both have something called "grass"');
    assertThrows(() => run([fire, named("fire")]), RangeError, "two of that name");
    assertThrows(() => run([SOUND]), RangeError, "processes[0] must be what defineProcess returned");
    const many = Array.from({ length: 17 }, (_, i) => named(`moss${i}`));
    assertThrows(() => run(many), RangeError, "16 layers");
    assertEquals(run(many.slice(1)).moss16[5], 1);
  });
});
