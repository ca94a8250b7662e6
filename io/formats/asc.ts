/** ESRI ASCII grids: keys and values in any order, then the heights from the north-west, however they are spaced. */
import { show } from "../../base/checks.ts";
import { freeNodata, markNodata } from "../nodata.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize, type Note, type Place, type Raster } from "../raster.ts";
import { checkCommas, mayBeThousands, numberOf, textOf } from "../text.ts";

const KEY = /^(ncols|nrows|[xy]ll(corner|center)|cellsize|d[xy]|nodata_value)$/;
const NOT_A_NUMBER = /^([-+]?(nan|inf)|null)$/i;

/** A message shows no more of a word than this many characters. */
const SHOWN_LENGTH = 40;

type Header = Map<string, number>;

/** Gives the words of a text one by one, and then "". */
function wordsOf(text: string): { next(): string; number(word: string): number; fault(what: string): RangeError } {
  const pattern = /\S+|$/g;
  const fault = (what: string): RangeError =>
    new RangeError(`line ${text.slice(0, pattern.lastIndex).split(/\r\n?|\n/).length}: ${what}`);
  return {
    next: () => pattern.exec(text)![0],
    number(word): number {
      const value = numberOf(word);
      if (Number.isNaN(value) && !NOT_A_NUMBER.test(word)) {
        throw fault(`${show(word.slice(0, SHOWN_LENGTH))} is not a number`);
      }
      return value;
    },
    fault,
  };
}

/** The one of some keys that the header has, and its value. */
function oneKey(header: Header, ...keys: string[]): [key: string, value: number] {
  const found = keys.filter((key) => header.has(key));
  if (found.length === 0) throw new RangeError(`its header has no ${keys.join(" or ")}`);
  if (found.length > 1) throw new RangeError(`its header has both ${found.join(" and ")}`);
  const value = header.get(found[0])!;
  if (!Number.isFinite(value)) throw new RangeError(`${found[0]} must be a finite number, but is ${value}`);
  return [found[0], value];
}

function placeOf(header: Header, rows: number): Place {
  const [dx, dy] = ["dx", "dy"].map((key) => oneKey(header, "cellsize", key)[1]);
  const centre = (axis: string, step: number): number => {
    const [key, value] = oneKey(header, `${axis}llcorner`, `${axis}llcenter`);
    return key.endsWith("corner") ? value + step / 2 : value;
  };
  return { west: centre("x", dx), north: centre("y", dy) + (rows - 1) * dy, dx, dy };
}

/** Throws unless there is exactly one height for each cell. The format names no unit, so the place has none. */
export function decodeAsc(bytes: Uint8Array, options: ReadOptions, note: Note): Raster {
  const text = textOf(bytes);
  const words = wordsOf(text);
  const header: Header = new Map();
  let word = words.next();
  for (; /^[a-z]/i.test(word) && !NOT_A_NUMBER.test(word); word = words.next()) {
    const key = word.toLowerCase();
    if (!KEY.test(key)) throw words.fault(`${show(word.slice(0, SHOWN_LENGTH))} is not a key of an ESRI ASCII grid`);
    if (header.has(key)) throw words.fault(`${key} is given twice`);
    header.set(key, words.number(words.next()));
  }
  const [columns, rows] = ["ncols", "nrows"].map((key) => oneKey(header, key)[1]);
  const cells = columns * rows;
  checkSize({ columns, rows }, options.maxCells);
  const place = placeOf(header, rows);
  const values = new Float32Array(Math.min(cells, text.length));
  let count = 0;
  for (; word !== ""; word = words.next()) {
    values[count] = words.number(word);
    count++;
  }
  if (count !== cells) {
    const cause = count < cells ? "it is truncated" : "it has too many heights";
    throw new RangeError(`${cause}: ${columns} by ${rows} cells need ${cells}, but there are ${count}`);
  }
  if (text.includes(",")) {
    const withCommas = text.split(/\s+/).filter((word) => word.includes(","));
    checkCommas([withCommas.find((word) => !mayBeThousands(word)) ?? withCommas[0]]);
  }
  const nodata = markNodata(values, options.nodata ?? header.get("nodata_value"), note);
  return { columns, rows, values, place, nodata };
}

const POWERS = Array.from({ length: 13 }, (_, i) => 10 ** i);

/** The fewest decimals that read back as the same 32-bit float. */
function shortest(value: number): number {
  for (const power of POWERS) {
    const rounded = Math.round(value * power) / power;
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

/** Writes a line for each row. Cells that are not square get `dx` and `dy` in place of `cellsize`. */
export function encodeAsc({ columns, rows, values, place, nodata }: Raster & { place: Place }): Uint8Array {
  const { west, north, dx, dy } = place;
  const missing = freeNodata(values, nodata);
  const header = {
    ncols: columns,
    nrows: rows,
    xllcorner: west - dx / 2,
    yllcorner: north - (rows - 0.5) * dy,
    ...(dx === dy ? { cellsize: dx } : { dx, dy }),
    NODATA_value: missing,
  };
  const lines = Object.entries(header).map(([key, value]) => `${key} ${value}`);
  const row: number[] = [];
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) row[x] = Number.isNaN(values[i]) ? missing : shortest(values[i]);
    lines.push(row.join(" "));
  }
  return new TextEncoder().encode(`${lines.join("\n")}\n`);
}
