/** TIFF and GeoTIFF, by their first band. The library is large, so it is loaded when first needed. */
import { damaged } from "../file.ts";
import { freeNodata, markNodata } from "../nodata.ts";
import type { ReadOptions } from "../options.ts";
import { checkSize, flipped, FOOT, type Note, type Place, type Raster, rescale } from "../raster.ts";
import { centreOffset, keysFor, metresIn, placeOf } from "./geo_keys.ts";
import { encodeR32 } from "./raw.ts";
import { firstImage, readBand } from "./tiff_blocks.ts";

const UNSIGNED = 1;
const FLOAT = 3;
const PALETTE = 3;

/** A tile may have this many cells, however low `maxCells` is. */
const MOST_TILE_CELLS = 2 ** 27;

/** The metres in a unit of height that GDAL's metadata names, if it is the foot or the metre. */
function metresInNamed(unit: string): number | undefined {
  if (/^(ft|f[eo]+t)$/i.test(unit)) return FOOT;
  return /^m(et(re|er)s?)?$/i.test(unit) ? 1 : undefined;
}

function fail(cause: unknown): never {
  throw damaged("TIFF", cause);
}

/** A file with a place comes back north up, with GDAL's scale and offset applied. One with none is a plain image. */
export async function decodeTiff(bytes: Uint8Array, options: ReadOptions, note: Note): Promise<Raster> {
  const library = await import("geotiff");
  const image = await firstImage(library, bytes).catch(fail);
  const columns = image.getWidth();
  const rows = image.getHeight();
  const bands = image.getSamplesPerPixel();
  if (columns * rows === 0) fail("it has no size");
  checkSize({ columns, rows }, options.maxCells);
  // A small image can still have large tiles.
  const tile = { columns: image.getTileWidth(), rows: image.getTileHeight() };
  checkSize(tile, Math.max(options.maxCells ?? 0, MOST_TILE_CELLS));
  if (image.getFileDirectory().getValue("PhotometricInterpretation") === PALETTE) {
    throw new RangeError("it has a palette of colours, not heights; save it as grey");
  }
  if (bands > 1) note(`only the first of its ${bands} bands is read`);
  const values = await readBand(library, image, bytes.length).catch(fail);
  const place = placeOf(image);
  // The library's getGDALNoData drops the last digit where a file has left out the closing NUL.
  const declared = image.getFileDirectory().getValue("GDAL_NODATA");
  const nodata = markNodata(values, options.nodata ?? (declared ? parseFloat(declared) : undefined), note);
  const white = image.getSampleFormat() === UNSIGNED ? 2 ** image.getBitsPerSample() - 1 : undefined;
  if (!place) return { columns, rows, values, nodata, white };

  const { SCALE = 1, OFFSET = 0, UNITTYPE = "" } = await image.getGDALMetadata(0).catch(fail) ?? {};
  rescale(values, Number(SCALE), Number(OFFSET));
  const raster = { columns, rows, values, nodata, white: Number(SCALE) === 1 && !Number(OFFSET) ? white : undefined };
  const named = metresInNamed(`${UNITTYPE}`);
  const metresPerHeight = metresIn(image.getGeoKeys()?.VerticalUnitsGeoKey) ?? named;
  if (place.dy >= 0) return { ...raster, place, metresPerHeight };
  const northUp = { ...place, north: place.north - (rows - 1) * place.dy, dy: -place.dy };
  return { ...raster, values: flipped(raster), place: northUp, metresPerHeight };
}

/** The library gives a header 1000 bytes, and silently cuts off the rest. The other tags need up to 400. */
const ROOM_FOR_KEYS = 600;

/** Uncompressed 32-bit floats. */
export async function encodeTiff(raster: Raster & { place: Place }): Promise<Uint8Array> {
  const { writeArrayBuffer } = await import("geotiff");
  const { columns, rows, values, place } = raster;
  const { west, north, dx, dy, geoKeys = keysFor(place) } = place;
  const { directory, doubles, text } = geoKeys;
  const offset = centreOffset(geoKeys);
  if (2 * directory.length + 8 * (doubles?.length ?? 0) + (text?.length ?? 0) > ROOM_FOR_KEYS) {
    throw new RangeError("its coordinate system is too long to write; give the input an EPSG code, or write .asc");
  }
  const nodata = freeNodata(values, raster.nodata);
  const cells = encodeR32({ ...raster, nodata, byteOrder: "big" });
  // The library allocates a buffer for each sample, so it is given just one, and the cells are put in its place.
  const header = new Uint8Array(writeArrayBuffer(new Float32Array(1), {
    width: columns,
    height: rows,
    SamplesPerPixel: 1,
    BitsPerSample: [32],
    SampleFormat: [FLOAT],
    StripByteCounts: [cells.length],
    ModelPixelScale: [dx, dy, 0],
    ModelTiepoint: [0, 0, 0, west - offset * dx, north + offset * dy, 0],
    // Without this key the library would place the image over the whole globe.
    GeographicTypeGeoKey: undefined,
    GeoKeyDirectory: directory,
    ...(doubles && { GeoDoubleParams: doubles }),
    ...(text && { GeoAsciiParams: text }),
    GDAL_NODATA: String(nodata),
  })).subarray(0, -4);
  const bytes = new Uint8Array(header.length + cells.length);
  bytes.set(header);
  bytes.set(cells, header.length);
  return bytes;
}
