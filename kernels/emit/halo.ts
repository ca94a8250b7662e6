/** Wasm that moves cells between a tile's planes, its outboxes and its neighbours' halos. See layout.ts. */
import { type Compiled, func } from "./assemble.ts";
import {
  advance,
  type Code,
  copyBytes,
  get,
  i32,
  i64,
  int,
  plus,
  repeat,
  set,
  splat,
  times,
  v128,
  when,
} from "./instructions.ts";
import { HALO, LANES, type Layout } from "./layout.ts";

/** A rectangle in memory: its first byte, and the bytes from row to row. */
type Place = readonly [start: Code, rowBytes: number];

/** One of the eight ways from a tile to a neighbour. */
type Way = readonly [dx: number, dy: number];

const WAYS = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx): Way => [dx, dy])).filter(([dx, dy]) => dx || dy);

/** The address of a neighbour of `tile`. */
export const neighbour = (dx: number, dy: number): Code => i32.load(4 * (3 * dy + dx + 4), get("tile"));

/** Copies the cells along one side of a tile, or at a corner. It passes over those that `marks` says are not wanted. */
function move({ columns, rows }: Layout, [dx, dy]: Way, [[to, toRow], [from, fromRow]]: readonly Place[]): Code {
  const { load, store } = dx ? i64 : v128;
  const copyRows = (count: number): Code =>
    Array.from({ length: count }, (_, row) => store(row * toRow, get("to"), load(row * fromRow, get("from"))));
  const inSteps = (count: number, [toStep, fromStep]: number[], ...body: Code[]): Code => [
    set("end", plus("to", count * toStep)),
    repeat("to", { step: toStep, end: get("end") }, body, advance("from", fromStep)),
  ];
  const start = [set("to", to), set("from", from)];
  if (dx && dy) return [start, copyRows(HALO)];
  if (dy) {
    const isWanted = i32.load(dy > 0 ? 4 * (rows - 1) : 0, get("marks"));
    return when(isWanted, start, inSteps(columns / LANES, [4 * LANES, 4 * LANES], copyRows(HALO)));
  }
  const isWanted = v128.any_true(v128.and(v128.load(0, get("mark")), get("side")));
  return [
    start,
    set("mark", get("marks")),
    set("side", splat(dx > 0 ? 1 << columns / LANES - 1 : 1)),
    inSteps(
      rows / LANES,
      [LANES * toRow, LANES * fromRow],
      when(isWanted, copyRows(LANES)),
      advance("mark", 4 * LANES),
    ),
  ];
}

/** An outbox holds the top rows, the bottom rows, the left columns and the right columns, in that order. */
function side({ columns, rows }: Layout, dx: number, dy: number): [offset: number, rowBytes: number] {
  if (dy === 0) return [4 * HALO * (2 * columns + (dx > 0 ? rows : 0)), 4 * HALO];
  return [4 * ((dy > 0 ? HALO * columns : 0) + (dx > 0 ? columns - HALO : 0)), 4 * columns];
}

/** Defines `post` and `borrow`. Both take a tile, a field's slot, which of its two outboxes to use, and a list of marks. */
export function haloFunctions(layout: Layout): Compiled[] {
  const { columns, rows, rowBytes } = layout;
  const blockOf = (tile: Code): Code => i32.add(tile, i32.load(layout.offsets, i32.add(tile, times(get("slot"), 4))));
  const cell = (x: number, y: number): Place => [plus("block", layout.firstCell + y * rowBytes + 4 * x), rowBytes];
  const outbox = (tile: Code, [offset, row]: [number, number]): Place => [
    i32.add(blockOf(tile), i32.add(times(get("which"), layout.outboxBytes), int(offset))),
    row,
  ];
  const define = (name: string, moves: Code): Compiled => {
    const locals = { parameters: "tile slot which marks", integers: "block to from end mark" };
    return func(name, locals, set("block", blockOf(get("tile"))), moves);
  };

  const posts = WAYS.filter(([dx, dy]) => !dx || !dy).map(([dx, dy]) => {
    const edge = cell(dx > 0 ? columns - HALO : 0, dy > 0 ? rows - HALO : 0);
    return move(layout, [dx, dy], [outbox(get("tile"), side(layout, dx, dy)), edge]);
  });
  const borrows = WAYS.map(([dx, dy]) => {
    const halo = cell(dx > 0 ? columns : dx * HALO, dy > 0 ? rows : dy * HALO);
    return move(layout, [dx, dy], [halo, outbox(neighbour(dx, dy), side(layout, -dx, -dy))]);
  });
  return [define("post", posts), define("borrow", borrows)];
}

/** Defines `copy`, for any rectangle of bytes with at least one row. */
export function copyFunction(): Compiled {
  const step = (pointer: string): Code => set(pointer, i32.add(get(pointer), get(`${pointer}Row`)));
  const copyRow = copyBytes(get("to"), get("from"), get("bytes"));
  const body = repeat("rows", { step: -1, end: int(0) }, copyRow, step("to"), step("from"));
  return func("copy", { parameters: "to toRow from fromRow bytes rows" }, body);
}
