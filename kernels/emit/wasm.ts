/**
 * Turns a kernel into a Wasm function that sweeps a rectangle of one tile, four cells at a time.
 *
 * The passes advance together, row by row, each as far ahead of the last as its results are needed. A kept value so
 * lives for only a few rows. Each is stored a few rows below the one before it in a single scratch plane, and
 * overwrites it as the sweep moves down, which keeps them all in the first-level cache at constant offsets.
 */
import type { Work } from "../../base/work.ts";
import type { Expression, Kernel } from "../expression.ts";
import { type Compiled, func } from "./assemble.ts";
import {
  advance,
  bitOf,
  call,
  type Code,
  f32x4,
  f64,
  fillBytes,
  get,
  i32,
  i32x4,
  i64,
  int,
  loop,
  plus,
  repeat,
  set,
  splat,
  times,
  v128,
  when,
} from "./instructions.ts";
import { blockAt, LANES, type Layout, totalAt } from "./layout.ts";
import { ALL_MARKED, currentList, OUTCOME } from "./marks.ts";
import { type Emitter, passCode } from "./pass.ts";
import { keptRowsOf, type Pass, schedule, termsOf } from "./schedule.ts";

/**
 * How a kernel is run. As a `sweep` of a tick, it keeps marks. Run `once`, it does every cell that it is given. Run `alone`,
 * it also has no neighbours, and the caller fills the halo.
 */
export type Use = "sweep" | "once" | "alone";

/** The indexes of the functions in a module. Those up to `search` are the same in each: see halo.ts and marks.ts. */
const POST = 0;
const BORROW = 1;
const GATHER = 2;
const DEEPEN = 3;
const TELL = 4;
const SEARCH = 6;

const PARAMETERS = "tile scratch settings parity x y columns rows sweep turns readers";
const INTEGERS = "row cell kept end inside wanted first last busy changes";

/** What a loop over the rows does beside its passes. */
interface Walk {
  /** The address of the list that marks the vectors to do. Without it, all are done. */
  readonly wanted?: Code;
  /** The address of a list that is to mark those for which the kernel has something to report. */
  readonly found?: Code;
}

const eitherOf = (words: Code[]): Code => words.reduce((a, b) => i32.or(a, b));

const markOfRow = (list: Code): Code => i32.add(list, times(get("row"), 4));

/** Does some code for each run of marks in the local `wanted`, from the vector `first` to the one before `last`. */
function eachRun(body: Code): Code {
  // Adding a run's lowest bit to it clears the run, and sets the bit after it.
  const carried = i32.add(get("wanted"), i32.shl(int(1), get("first")));
  const takeRun = [
    set("first", i32.ctz(get("wanted"))),
    set("last", i32.ctz(carried)),
    set("wanted", i32.and(get("wanted"), carried)),
  ];
  return loop([takeRun, body], get("wanted"));
}

/** Takes a pass from the vector `first` to the one before `last`, and as far to either side as it is needed. */
function sweepRun({ layout }: Emitter, { reach: { left, right, bottom } }: Pass, step: Code): Code {
  const start = i32.add(times(plus("row", bottom), layout.rowBytes), times(get("first"), 4 * LANES));
  const vectors = i32.sub(plus("last", Math.ceil((right - left) / LANES)), get("first"));
  return [
    set("kept", i32.add(start, int(4 * left))),
    set("cell", i32.add(get("kept"), get("tile"))),
    set("kept", i32.add(get("kept"), get("scratch"))),
    set("end", i32.add(get("cell"), times(vectors, 4 * LANES))),
    repeat("cell", { step: 4 * LANES, end: get("end") }, step, advance("kept", 4 * LANES)),
  ];
}

/** Moves a row's sum into one of the tile's 64-bit totals, before it can overflow or lose digits. */
function addToTotal({ layout }: Emitter, [term, { type }]: readonly [string, Expression]): Code {
  const [shape, wide] = type === "int" ? [i32x4, i64] : [f32x4, f64];
  const at = totalAt(layout, term);
  const lanes = [0, 1, 2, 3].map((lane) => wide.widen(shape.extract_lane(lane, get(`sum ${term}`))));
  const total = lanes.reduce((total, lane) => wide.add(total, lane), wide.load(at, get("tile")));
  return [wide.store(at, get("tile"), total), set(`sum ${term}`, splat(0))];
}

/** The last pass over a row, with what it marks and counts. `over` takes the code for a run over the row. */
function lastPass(emitter: Emitter, step: Code, { found }: Walk, over: (run: Code) => Code): Code {
  const pass = emitter.passes.at(-1)!;
  const totals = termsOf(emitter.kernel).map((term) => addToTotal(emitter, term));
  if (!found) return [over(sweepRun(emitter, pass, step)), totals];
  const markingStep = [
    set("moved", splat(0)),
    step,
    set("found", v128.or(get("found"), v128.andnot(get("bit"), i32x4.eq(get("moved"), splat(0))))),
    set("bit", i32x4.add(get("bit"), get("bit"))),
  ];
  const [a, b, c, d] = [0, 1, 2, 3].map((lane) => i32x4.extract_lane(lane, get("found")));
  // A change in the first half of a vector can bear on the vector before it, and one in the second on the one after.
  const beside = emitter.kernel.watched ? [i32.shr_u(i32.or(a, b), int(1)), times(i32.or(c, d), 2)] : [];
  return [
    set("found", splat(0)),
    over([set("bit", i32x4.splat(i32.shl(int(1), get("first")))), sweepRun(emitter, pass, markingStep)]),
    i32.store(0, markOfRow(found), eitherOf([a, b, c, d, ...beside])),
    set("busy", int(OUTCOME.again)),
    totals,
  ];
}

/** One row of a pass: the row `reach.bottom` ahead of the local `row`, unless that is above where the pass is needed. */
function sweepRow(emitter: Emitter, pass: Pass, walk: Walk): Code {
  const { top, bottom } = pass.reach;
  const { setUp, step } = passCode(emitter, pass);
  const { wanted } = walk;
  const over = wanted ? eachRun : (run: Code): Code => run;
  const isLast = pass === emitter.passes.at(-1);
  const row = [setUp, isLast ? lastPass(emitter, step, walk, over) : over(sweepRun(emitter, pass, step))];
  const hasBegun = i32.lt_s(get("y"), plus("row", bottom - top + 1));
  if (!wanted) return when(hasBegun, row);
  const needing = Array.from({ length: bottom - top + 1 }, (_, ahead) => i32.load(4 * ahead, markOfRow(wanted)));
  const findWanted = set("wanted", i32.and(get("inside"), eitherOf(needing)));
  return when(hasBegun, findWanted, when(get("wanted"), row));
}

/**
 * Reads a word of each field in every other vector that is wanted. A brook crosses a few cache lines in each row, which the passes
 * would wait for one by one; a loop this short waits for many at once.
 */
function fetchAhead(layout: Layout, slots: readonly number[], wanted: Code): Code {
  const words = slots.map((slot) => i32.load(blockAt(layout, slot) + layout.firstCell, get("cell")));
  const fetch = [
    set("first", i32.ctz(get("wanted"))),
    set("wanted", i32.and(get("wanted"), i32.shl(int(-4), get("first")))),
    set("cell", i32.add(i32.add(get("tile"), times(get("row"), layout.rowBytes)), times(get("first"), 4 * LANES))),
    i32.store(0, get("scratch"), eitherOf(words)),
  ];
  // A processor fetches ahead for itself along a row that is all wanted.
  const isPatchy = i32.ne(get("wanted"), int(-1));
  const row = [
    set("wanted", i32.load(0, markOfRow(wanted))),
    when(i32.mul(get("wanted"), isPatchy), loop(fetch, get("wanted"))),
  ];
  return repeat("row", { step: 1, end: int(layout.rows) }, row);
}

/** Calls `borrow` for some fields with the current outboxes, or `post` with the others. */
function exchange(layout: Layout, what: typeof BORROW | typeof POST, fields: string[], marks: Code): Code {
  const flip = Number(what === POST);
  return fields.map((name) => {
    const slot = layout.fields.indexOf(name);
    const which = slot < layout.resident ? i32.xor(bitOf(get("parity"), int(slot)), int(flip)) : int(0);
    return call(what, get("tile"), int(slot), which, marks);
  });
}

/** A kernel's loop over the rows, the fields that it reads outside the tile, and the locals that it needs. */
interface Rows {
  readonly code: Code;
  readonly borrowed: string[];
  readonly integers: string;
}

function* rowsOf(kernel: Kernel, layout: Layout, walk: Walk): Work<Rows> {
  const plan = schedule(kernel);
  const keptRows = keptRowsOf(plan);
  const emitter: Emitter = {
    ...plan,
    kernel,
    layout,
    keptRows,
    constants: new Map(),
    used: new Set(),
    loaded: new Set(),
  };
  const passes: Code[] = [];
  for (const pass of plan.passes) {
    yield;
    passes.push(sweepRow(emitter, pass, walk));
  }
  const slots = plan.read.map((name) => layout.fields.indexOf(name));
  const late = slots.filter((slot) => slot >= layout.resident);
  const lead = Math.max(...plan.passes.map(({ reach }) => reach.bottom - reach.top));
  const code = [
    walk.wanted && walk.found ? fetchAhead(layout, slots.filter((slot) => slot < layout.resident), walk.wanted) : [],
    Array.from(emitter.constants.values(), ({ at, code }) => v128.store(at, get("scratch"), code)),
    late.map((slot) => set(`block${slot}`, i32.load(layout.offsets + 4 * slot, get("tile")))),
    set("first", i32.shr_u(get("x"), int(2))),
    set("last", i32.shr_u(i32.add(get("x"), get("columns")), int(2))),
    set("inside", i32.sub(i32.shl(int(2), plus("last", -1)), i32.shl(int(1), get("first")))),
    set("row", plus("y", -lead)),
    repeat("row", { step: 1, end: i32.add(get("y"), get("rows")) }, passes),
  ];
  return { code, borrowed: plan.borrowed, integers: [INTEGERS, ...late.map((slot) => `block${slot}`)].join(" ") };
}

/** The names of the fields that a kernel writes. */
export const writtenBy = ({ writes }: Kernel): string[] => writes.map(([{ name }]) => name);

/** A function that does every cell that it is given. With `found`, it marks there where its alarm holds. */
function* plainFunction(kernel: Kernel, layout: Layout, { use, found }: Walk & { use: Use }): Work<Compiled> {
  const { code, borrowed, integers } = yield* rowsOf(kernel, layout, { found });
  const borrow = exchange(layout, BORROW, use === "alone" ? [] : borrowed, int(ALL_MARKED));
  const locals = { parameters: PARAMETERS, integers, result: v128.any_true(get("moved")) };
  return func(found ? "search" : "run", locals, borrow, code);
}

/**
 * The functions of a sweep. One that is watched does the vectors near its marks, and one that is not those where its `only` holds.
 * A sweep that is not watched marks all of the tile as changed.
 */
function* sweepFunctions(kernel: Kernel, layout: Layout): Work<Compiled[]> {
  const { watched } = kernel;
  const only = watched ? undefined : kernel.only;
  const [widened, active, near] = layout.lists.map((list) => plus("scratch", list));
  const search = only && (yield* plainFunction({ writes: [], alarm: only }, layout, { use: "once", found: active }));
  const wanted = watched || only ? active : undefined;
  const { code, borrowed, integers } = yield* rowsOf(kernel, layout, {
    wanted,
    found: watched ? get("changes") : undefined,
  });
  const ownList = currentList(layout, get("sweep"), get("turns"));
  const findMarked = [call(GATHER, get("tile"), ownList, widened), call(DEEPEN, widened, active)];
  const findWanted = search ? set("end", call(SEARCH, ...PARAMETERS.split(" ").map(get))) : findMarked;
  const outcome = call(TELL, get("tile"), get("changes"), get("readers"), get("turns"));
  yield;
  const run = func(
    "run",
    { parameters: PARAMETERS, integers, result: i32.or(outcome, get("busy")) },
    wanted ? [findWanted, call(DEEPEN, active, near)] : [],
    set("turns", i32.xor(get("turns"), i32.shl(int(1), get("sweep")))),
    set("changes", i32.add(get("tile"), ownList)),
    fillBytes(get("changes"), int(watched ? 0 : 255), int(4 * layout.rows)),
    exchange(layout, BORROW, borrowed, wanted ? near : int(ALL_MARKED)),
    code,
    // An outbox is out of date only where the field last changed, and that is marked.
    exchange(layout, POST, writtenBy(kernel), watched ? near : int(ALL_MARKED)),
  );
  return search ? [search, run] : [run];
}

/**
 * The functions of a kernel, to follow those that all modules have. The last is `run`: see `Program`. Unless the kernel is
 * a sweep, the caller posts what it has written.
 */
export function* kernelFunctions(kernel: Kernel, layout: Layout, use: Use): Work<Compiled[]> {
  return use === "sweep" ? yield* sweepFunctions(kernel, layout) : [yield* plainFunction(kernel, layout, { use })];
}
