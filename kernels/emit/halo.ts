/** Wasm that moves cells between a tile's planes, its outboxes and its neighbours' halos. See layout.ts. */
import { HALO, HEADER, type Layout } from "./layout.ts";
import { add, declare, get, int, mul, plus, repeat, set } from "./wat.ts";

/** A rectangle in memory: its first byte, and the bytes from row to row. */
type Place = readonly [start: string, rowBytes: number];

/** Copies `rows` rows of `cells` cells. */
function move([to, toRow]: Place, [from, fromRow]: Place, [cells, rows]: [number, number]): string {
  const [type, width] = cells === HALO ? ["i64", 8] : ["v128", 16];
  const steps = (count: number, each: (i: number) => string): string =>
    Array.from({ length: count }, (_, i) => each(i)).join("");
  const one = (toOffset: number, fromOffset: number): string =>
    `(${type}.store offset=${toOffset} ${get("to")} (${type}.load offset=${fromOffset} ${get("from")}))`;
  const [body, toStep, fromStep, count] = rows === HALO
    ? [steps(HALO, (row) => one(row * toRow, row * fromRow)), width, width, 4 * cells / width]
    : [steps(4, (row) => one(row * toRow, row * fromRow)), 4 * toRow, 4 * fromRow, rows / 4];
  return set("to", to) + set("from", from) + set("end", plus("to", count * toStep)) +
    repeat("to", { step: toStep, end: get("end") }, body + set("from", plus("from", fromStep)));
}

/** An outbox holds the top rows, the bottom rows, the left columns and the right columns, in that order. */
function side({ columns, rows }: Layout, dx: number, dy: number): [offset: number, rowBytes: number] {
  if (dy === 0) return [4 * HALO * (2 * columns + (dx > 0 ? rows : 0)), 4 * HALO];
  return [4 * ((dy > 0 ? HALO * columns : 0) + (dx > 0 ? columns - HALO : 0)), 4 * columns];
}

const DIRECTIONS = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy])).filter(([dx, dy]) => dx || dy);

/** Defines `$differs`, which says whether the two outboxes of a tile's field do. */
function differs({ outboxBytes }: Layout): string {
  const at = (offset: number): string => `(v128.load offset=${HEADER.bytes + offset} ${get("tile")})`;
  return `(func $differs ${declare("param", "i32", "tile field")} (result i32) (local $end i32) (local $bits v128)
    ${set("tile", add(get("tile"), mul(get("field"), int(2 * outboxBytes))))} ${set("end", plus("tile", outboxBytes))}
    ${
    repeat(
      "tile",
      { step: 16, end: get("end") },
      set("bits", `(v128.or ${get("bits")} (v128.xor ${at(0)} ${at(outboxBytes)}))`),
    )
  }
    (v128.any_true ${get("bits")}))`;
}

/** Defines `$post` and `$borrow`, which both take a tile, a field's slot and which of its two outboxes to use. */
export function haloFunctions(layout: Layout): string {
  const { columns, rows, rowBytes } = layout;
  const cell = (x: number, y: number): Place => [plus("plane", y * rowBytes + 4 * x), rowBytes];
  const size = (dx: number, dy: number): [number, number] => [dx ? HALO : columns, dy ? HALO : rows];
  const outbox = (tile: string, [offset, row]: [number, number]): Place => [add(tile, plus("outbox", offset)), row];
  const define = (name: string, moves: string[]): string =>
    `(func $${name} (export "${name}") ${declare("param", "i32", "tile field which")}
      ${declare("local", "i32", "plane outbox to from end")}
      ${set("plane", add(plus("tile", layout.planes + layout.corner), mul(get("field"), int(layout.planeBytes))))}
      ${set("outbox", mul(add(mul(get("field"), int(2)), get("which")), int(layout.outboxBytes)))}
      ${set("outbox", plus("outbox", HEADER.bytes))}
      ${moves.join("\n")})`;

  const posts = DIRECTIONS.filter(([dx, dy]) => !dx || !dy).map(([dx, dy]) => {
    const edge = cell(dx > 0 ? columns - HALO : 0, dy > 0 ? rows - HALO : 0);
    return move(outbox(get("tile"), side(layout, dx, dy)), edge, size(dx, dy));
  });
  const borrows = DIRECTIONS.map(([dx, dy]) => {
    const neighbour = `(i32.load offset=${HEADER.neighbours + 4 * (3 * dy + dx + 4)} ${get("tile")})`;
    const halo = cell(dx > 0 ? columns : dx * HALO, dy > 0 ? rows : dy * HALO);
    return move(halo, outbox(neighbour, side(layout, -dx, -dy)), size(dx, dy));
  });
  return define("post", posts) + define("borrow", borrows) + differs(layout);
}

/** Defines `copy`, for any rectangle of bytes with at least one row. */
export const COPY_FUNCTION = `(func (export "copy") ${declare("param", "i32", "to toRow from fromRow bytes rows")}
  ${
  repeat(
    "rows",
    { step: -1, end: int(0) },
    `(memory.copy ${get("to")} ${get("from")} ${get("bytes")})` +
      set("to", add(get("to"), get("toRow"))) + set("from", add(get("from"), get("fromRow"))),
  )
})`;
