/**
 * Wasm that keeps track of where a sweep has work to do. A list of marks has a word for each row of a tile, with a bit for each
 * vector of four cells.
 *
 * For each sweep, a tile marks the vectors that lie, along their row, within reach of a change to something that the sweep
 * reads since it last ran. It would compute the same again wherever no mark is within reach above or below, so passing over those cells changes no bit.
 *
 * A sweep has two lists, which take turns as outboxes do. Neighbours read the current one while the tile fills the other.
 */
import { type Compiled, func } from "./assemble.ts";
import { neighbour } from "./halo.ts";
import {
  advance,
  bitOf,
  type Code,
  get,
  i32,
  i32x4,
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
import { HALO, LANES, type Layout } from "./layout.ts";

/** What a kernel returns, as bits. */
export const OUTCOME = {
  changed: 1,
  /** The cells that neighbours see may have changed. */
  atEdge: 2,
  /** It had marks, and must run once more to clear them, even if it changed nothing. */
  again: 4,
} as const;

/** The address of a list in which every vector is marked. */
export const ALL_MARKED = 0;

/** Bytes from one vector of marks to the next. */
const STEP = 4 * LANES;

const anyOf = (vectors: Code[]): Code => vectors.reduce((a, b) => v128.or(a, b));

/** Runs some code for each four rows from `first` to `end`. The local `at` counts bytes, from the first row of a list. */
const eachRows = (first: number, end: number, ...body: Code[]): Code => [
  set("at", int(4 * first)),
  repeat("at", { step: STEP, end: int(4 * end) }, body),
];

const here = (list: string): Code => i32.add(get(list), get("at"));

/** From a tile to the list of some sweep that `turns` says is current. */
export const currentList = ({ marks, rows }: Layout, sweep: Code, turns: Code): Code =>
  i32.add(int(marks), times(i32.add(times(sweep, 2), bitOf(turns, sweep)), 4 * rows));

/** Defines `gather`. It takes the list at some offset in a tile and its neighbours, and adds to each row the marks at the near ends of the rows beside it. */
function gather({ columns, rows }: Layout): Compiled {
  const last = int(columns / LANES - 1);
  const sides = ["west", "middle", "east"];
  const [west, middle, east] = sides.map((list) => v128.load(0, here(list)));
  const widened = anyOf([middle, i32x4.shr_u(west, last), i32x4.shl(east, last)]);
  const bands = [[-LANES, 0], [0, rows], [rows, rows + LANES]].map(([first, end], band) => [
    sides.map((list, side) => set(list, i32.add(neighbour(side - 1, band - 1), plus("list", 4 * (1 - band) * rows)))),
    eachRows(first, end, v128.store(0, here("to"), widened)),
  ]);
  return func("gather", { parameters: "tile list to", integers: "at west middle east" }, bands);
}

/** Defines `deepen`, which copies a list with each mark spread over the rows that are within reach of it. */
function deepen({ rows }: Layout): Compiled {
  const near = Array.from({ length: 2 * HALO + 1 }, (_, row) => v128.load(4 * row, here("from")));
  const body = eachRows(-LANES, rows + LANES, v128.store(0, here("to"), anyOf(near)));
  return func("deepen", { parameters: "from to", integers: "at" }, advance("from", -4 * HALO), body);
}

/** Defines `tell`. It adds a list of changes to the current marks of the sweeps in `readers`, and returns an `OUTCOME`. */
function tell(layout: Layout): Compiled {
  const { columns, rows } = layout;
  const changes = v128.load(0, here("changes"));
  const addToList = [
    set("to", i32.add(get("tile"), currentList(layout, i32.ctz(get("readers")), get("turns")))),
    eachRows(0, rows, v128.store(0, here("to"), v128.or(v128.load(0, here("to")), changes))),
    set("readers", i32.and(get("readers"), plus("readers", -1))),
  ];
  const atSides = v128.and(get("any"), splat(1 | 1 << columns / LANES - 1));
  const atEnds = [0, rows - LANES].map((row) => v128.load(4 * row, get("changes")));
  const hasChanged = v128.any_true(get("any"));
  return func(
    "tell",
    {
      parameters: "tile changes readers turns",
      integers: "at to",
      result: i32.or(hasChanged, times(v128.any_true(anyOf([atSides, ...atEnds])), OUTCOME.atEdge)),
    },
    eachRows(0, rows, set("any", v128.or(get("any"), changes))),
    when(hasChanged, loop(addToList, get("readers"))),
  );
}

/** Defines those three, in that order. */
export const markFunctions = (layout: Layout): Compiled[] => [gather(layout), deepen(layout), tell(layout)];
