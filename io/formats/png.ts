/** PNG, by its stored samples: gamma and colour profiles are not applied. */
import { convertIndexedToRgb, decode, type DecodedPng, encode } from "fast-png";
import { damaged } from "../file.ts";
import { markNodata } from "../nodata.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize, type Note, type Raster, viewOf } from "../raster.ts";
import { CODES, encodingOf, type Pixels } from "./colours.ts";

/** The text chunk in which a PNG written here keeps its cell size, and the heights of black and of white. */
const SCALE_KEY = "Heightmap scale";
/** The alpha of a cell with data, in 16 bits. */
const OPAQUE = 65535;

function scaleOf(text: string): Pick<Raster, "cellSize" | "heightRange"> {
  const numbers = text.split(" ").map(Number);
  const [cellSize, lowest, highest] = numbers;
  if (numbers.every(Number.isFinite) && cellSize > 0 && lowest < highest) {
    return { cellSize, heightRange: [lowest, highest] };
  }
  throw new RangeError(`its "${SCALE_KEY}" must be a cell size and two heights, but is "${text.slice(0, 60)}"`);
}

/** The header chunk is always first, so its fields and its end have fixed places in the file. In bytes. */
const HEADER = { width: 16, height: 20, depth: 24, end: 33 };

function decoded(bytes: Uint8Array, maxCells?: number): DecodedPng {
  if (bytes.length < HEADER.end) throw damaged("PNG", `it has only ${bytes.length} bytes`);
  const view = viewOf(bytes);
  checkSize({ columns: view.getUint32(HEADER.width), rows: view.getUint32(HEADER.height) }, maxCells);
  const depth = bytes[HEADER.depth];
  if (depth < 8) throw new RangeError(`it is a ${depth}-bit PNG; save it with 8 or 16 bits`);
  try {
    const png = decode(bytes, { checkCrc: true });
    // A palette beside true colours is only a suggestion for display.
    if (!png.palette || png.channels > 1) return { ...png, palette: undefined };
    return { ...png, data: convertIndexedToRgb(png), channels: png.palette[0].length };
  } catch (cause) {
    throw damaged("PNG", cause);
  }
}

function samplesOf({ data, channels }: Pixels, code?: { offset: number; step: number }): Float32Array {
  const values = new Float32Array(data.length / channels);
  for (let i = 0, at = 0; i < values.length; i++, at += channels) {
    values[i] = code ? code.offset + code.step * (data[at] << 16 | data[at + 1] << 8 | data[at + 2]) : data[at];
  }
  return values;
}

/** Finds the cells of the transparent colour, or with no alpha. */
function eachTransparent({ data, channels, transparency }: DecodedPng, each: (cell: number) => void): void {
  if (!transparency && channels % 2 === 1) return;
  for (let at = 0; at < data.length; at += channels) {
    const clear = transparency ? transparency.every((value, k) => data[at + k] === value) : !data[at + channels - 1];
    if (clear) each(at / channels);
  }
}

/** Gives samples from 0 to `white`, or metres if the colours are a code. It takes 8 or 16 bits, and no fewer. */
export function decodePng(bytes: Uint8Array, options: ReadOptions, note: Note): Raster {
  const png = decoded(bytes, options.maxCells);
  const encoding = options.encoding ?? encodingOf(png, note);
  const code = encoding === "grey" ? undefined : CODES[encoding];
  const scale = png.text[SCALE_KEY];
  if (code && (png.channels < 3 || png.depth !== 8)) {
    throw new RangeError(`${encoding} is 8-bit colour, but this has ${png.channels} channels of ${png.depth} bits`);
  }
  const values = samplesOf(png, code);
  // Painted maps keep other things in an alpha channel, and have ground beneath it.
  const marksNodata = code || scale || png.transparency || png.palette;
  let ignored = 0;
  eachTransparent(png, (cell) => {
    if (marksNodata) values[cell] = NaN;
    else ignored++;
  });
  if (ignored > 0) note(`its alpha channel is ignored, though ${ignored} cells are transparent`);
  return {
    columns: png.width,
    rows: png.height,
    values,
    nodata: markNodata(values, options.nodata, note),
    ...(code ? { metresPerHeight: 1 } : { white: 2 ** png.depth - 1, ...(scale && scaleOf(scale)) }),
  };
}

/** 16-bit grey, with an alpha channel only if some cells have no data. */
export function encodePng({ columns, rows, values, cellSize, heightRange }: Raster): Uint8Array {
  const channels = values.includes(NaN) ? 2 : 1;
  const data = new Uint16Array(values.length * channels);
  for (let i = 0; i < values.length; i++) {
    data[i * channels] = values[i];
    if (channels === 2 && !Number.isNaN(values[i])) data[2 * i + 1] = OPAQUE;
  }
  const text = heightRange && { [SCALE_KEY]: [cellSize, ...heightRange].join(" ") };
  return encode({ width: columns, height: rows, data, depth: 16, channels, text });
}
