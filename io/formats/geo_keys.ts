/** A GeoTIFF's place and units, from its tags and keys (OGC GeoTIFF 1.1). */
import type { GeoTIFFImage } from "geotiff";
import { EQUATOR_RADIUS, FOOT, type GeoKeys, type Place, WGS_84 } from "../raster.ts";

/** Metres in the metre, the foot and the US survey foot, by EPSG code. */
const LENGTHS: Record<number, number> = { 9001: 1, 9002: FOOT, 9003: 1200 / 3937 };
const GEOGRAPHIC = 2;
const USER_DEFINED = 32767;
const WEB_MERCATOR = 3857;
const MODEL_TYPE = 1024;
const RASTER_TYPE = 1025;
const GEOGRAPHIC_TYPE = 2048;
const PIXEL_IS_AREA = 1;
const PIXEL_IS_POINT = 2;

/**
 * The metres in a unit of length, by its EPSG code, or nothing if there is no code. Throws on a unit not known here.
 */
export function metresIn(code: number | undefined): number | undefined {
  if (code === undefined || code in LENGTHS) return LENGTHS[code!];
  throw new RangeError(`its unit of length, EPSG ${code}, is not the metre or the foot`);
}

/** How far the first cell's centre lies from raster position 0, in cells. */
export function centreOffset({ directory }: GeoKeys): number {
  const at = directory.findIndex((key, i) => i % 4 === 0 && key === RASTER_TYPE);
  return at > 0 && directory[at + 3] === PIXEL_IS_POINT ? 0 : 0.5;
}

/** For a file that had none. Degrees are taken to be those of WGS 84. */
export function keysFor({ unit }: Place): GeoKeys {
  const keys = unit === "degrees"
    ? [[MODEL_TYPE, GEOGRAPHIC], [RASTER_TYPE, PIXEL_IS_AREA], [GEOGRAPHIC_TYPE, WGS_84]]
    : [];
  return { directory: [1, 1, 0, keys.length, ...keys.flatMap(([key, value]) => [key, 0, 1, value])] };
}

/** Map position is (`x` + column * `dx`, `y` - row * `dy`). */
function transformOf(image: GeoTIFFImage): { x: number; y: number; dx: number; dy: number } | undefined {
  const tags = image.getFileDirectory();
  const matrix = tags.getValue("ModelTransformation");
  const scale = tags.getValue("ModelPixelScale");
  const tie = tags.getValue("ModelTiepoint") ?? [0, 0, 0, 0, 0, 0];
  if (scale) return { x: tie[3] - tie[0] * scale[0], y: tie[4] + tie[1] * scale[1], dx: scale[0], dy: scale[1] };
  if (matrix && matrix[1] === 0 && matrix[4] === 0) {
    return { x: matrix[3], y: matrix[7], dx: matrix[0], dy: -matrix[5] };
  }
  if (!matrix && !tags.hasTag("ModelTiepoint")) return undefined;
  throw new RangeError("it is rotated, or placed by control points; make it north-up first, as gdalwarp does");
}

/** `dy` is negative if the first row is the southernmost. */
export function placeOf(image: GeoTIFFImage): Place | undefined {
  const transform = transformOf(image);
  const tags = image.getFileDirectory();
  const keys = image.getGeoKeys() ?? {};
  if (!transform) return undefined;
  const directory = tags.getValue("GeoKeyDirectory");
  const doubles = tags.getValue("GeoDoubleParams");
  const geoKeys = directory &&
    { directory: [...directory], doubles: doubles && [...doubles], text: tags.getValue("GeoAsciiParams") };
  const { x, y, dx, dy } = transform;
  const offset = geoKeys ? centreOffset(geoKeys) : 0.5;
  const geographic = keys.GTModelTypeGeoKey === GEOGRAPHIC;
  const code = geographic ? keys.GeographicTypeGeoKey : keys.ProjectedCSTypeGeoKey;
  let unit: Place["unit"];
  if (geographic) unit = "degrees";
  else if (code === WEB_MERCATOR) unit = 1 / Math.cosh((y - dy * image.getHeight() / 2) / EQUATOR_RADIUS);
  else unit = keys.ProjLinearUnitSizeGeoKey ?? metresIn(keys.ProjLinearUnitsGeoKey) ?? (code && 1);
  const epsg = code === USER_DEFINED ? undefined : code;
  return { west: x + offset * dx, north: y - offset * dy, dx, dy, unit, epsg, geoKeys };
}
