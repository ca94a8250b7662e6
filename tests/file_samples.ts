/** Small files, made byte by byte so that the readers are not tested only against the writers. */
import { deflateSync } from "node:zlib";
import { Buffer } from "node:buffer";
import CRC32 from "crc-32";

export const text = (string) => new TextEncoder().encode(string);

/** `type` is as in a DataView's setters. */
export function packed(type, values, little = false) {
  const size = Number(/\d+/.exec(type)) / 8, view = new DataView(new ArrayBuffer(size * values.length));
  values.forEach((value, i) => view[`set${type}`](size * i, value, little));
  return new Uint8Array(view.buffer);
}

/** `colour` is the PNG colour type, `rows` the samples, and `chunks` any others, by name. */
export function png(rows, { depth = 8, colour = 0, chunks = {}, size } = {}) {
  const chunk = ([name, data]) => {
    const body = Buffer.concat([text(name), Uint8Array.from(data)]);
    return [packed("Uint32", [data.length]), body, packed("Int32", [CRC32.buf(body)])];
  };
  const width = rows[0].length / [1, 0, 3, 1, 2, 0, 4][colour];
  const IHDR = [...packed("Uint32", size ?? [width, rows.length]), depth, colour, 0, 0, 0];
  const IDAT = deflateSync(Uint8Array.from(rows.flatMap((row) => [0, ...packed(depth > 8 ? "Uint16" : "Uint8", row)])));
  const all = Object.entries({ IHDR, ...chunks, IDAT, IEND: [] }).flatMap(chunk);
  return new Uint8Array(Buffer.concat([Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10), ...all]));
}

/** A big-endian TIFF of 16-bit integers, a strip a row. `tags` are `[type, values]` by number. */
export function tiff(rows, tags = {}) {
  const [width, TYPES] = [rows[0].length, { Uint8: 2, Uint16: 3, Uint32: 4, Float64: 12 }];
  const entries = Object.entries({
    256: ["Uint32", [width]],
    257: ["Uint32", [rows.length]],
    258: ["Uint16", [16]],
    262: ["Uint16", [1]],
    273: ["Uint32", rows.map((_, y) => 8 + 2 * width * y)],
    278: ["Uint32", [1]],
    279: ["Uint32", rows.map(() => 2 * width)],
    339: ["Uint16", [2]],
    ...tags,
  });
  const cells = packed("Int16", rows.flat()), start = 8 + cells.length, heap = [];
  const fields = entries.flatMap(([tag, [type, values]]) => {
    const data = packed(type, values), offset = start + 6 + 12 * entries.length + heap.length;
    if (data.length > 4) heap.push(...data);
    const value = data.length > 4 ? packed("Uint32", [offset]) : [...data, 0, 0, 0].slice(0, 4);
    return [...packed("Uint16", [+tag, TYPES[type]]), ...packed("Uint32", [values.length]), ...value];
  });
  const directory = [...packed("Uint16", [entries.length]), ...fields, 0, 0, 0, 0];
  return Uint8Array.from([...text("MM\0*"), ...packed("Uint32", [start]), ...cells, ...directory, ...heap]);
}

/** The tags that put a TIFF's corner at (1000, 9000), with GeoTIFF keys by number. */
export const placed = (dx, dy, keys = {}) => ({
  33550: ["Float64", [dx, dy, 0]],
  33922: ["Float64", [0, 0, 0, 1000, 9000, 0]],
  34735: ["Uint16", [1, 1, 0, Object.keys(keys).length, ...Object.entries(keys).flatMap(([k, v]) => [+k, 0, 1, v])]],
});

export const asc = (rows, header = "xllcorner 500\nyllcorner 700\ncellsize 10") =>
  text(`ncols ${rows[0].length}\nnrows ${rows.length}\n${header}\n${rows.map((row) => row.join(" ")).join("\n")}\n`);

export const rowsOf = (columns, rows, height) =>
  Array.from({ length: rows }, (_, y) => Array.from({ length: columns }, (_, x) => height(x, y)));

/** A file with some bytes changed, and perhaps cut short. */
export function mutated(bytes, edits, keep) {
  const copy = bytes.slice();
  for (const [at, value] of edits) copy[at % copy.length] = value;
  return copy.subarray(0, keep);
}
