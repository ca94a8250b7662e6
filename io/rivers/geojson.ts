/** River lines as GeoJSON (RFC 7946). A feature's properties are a river's options. */
import { show } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { type River, RIVER_TYPES, type RiverOptions } from "../../rivers/river.ts";
import { messageOf } from "../file.ts";
import { WGS_84 } from "../raster.ts";
import { checkCommas, numberOf } from "../text.ts";

type Json = Record<string, unknown>;

const OPTIONS = ["width", "depth", "bankWidth", "valleyAngle"] as const;
/** Properties with a value for each point. */
const LISTS = { width: "widths", depth: "depths", bed: "beds" } as const;

function list(name: string, value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  throw new RangeError(`${name} must be an array, but is ${show(value)}`);
}

/** Map data often has its numbers as text, and its names in capitals. */
function optionsOf(properties: Json): Omit<RiverOptions, "points"> {
  const options: Json = {};
  const { type, profile, stagnant } = properties;
  for (const [key, value] of Object.entries(properties)) {
    const name = OPTIONS.find((name) => name.toLowerCase() === key.toLowerCase());
    if (!name || value === null || value === "") continue;
    if (typeof value === "string") checkCommas([value.trim()]);
    options[name] = typeof value === "string" && numberOf(value.trim()) >= 0 ? numberOf(value.trim()) : value;
  }
  // Other programs use these names for other things.
  if (typeof type === "string" && Object.hasOwn(RIVER_TYPES, type)) options.type = type;
  if (profile === "linear" || profile === "parabolic") options.profile = profile;
  if (stagnant === true) options.stagnant = true;
  return options;
}

function lineOf(coordinates: unknown, properties: Json): RiverOptions {
  const points = list("coordinates", coordinates).map((position): Point & Json => {
    const [x, y] = list("a position", position);
    if (typeof x === "number" && typeof y === "number") return { x, y };
    throw new RangeError(`a position must be two numbers, but is ${show(position)}`);
  });
  for (const [name, key] of Object.entries(LISTS)) {
    const values = list(key, properties[key] ?? []);
    if (values.length > 0 && values.length !== points.length) {
      throw new RangeError(`a line has ${points.length} points, but ${values.length} ${key}`);
    }
    values.forEach((value, i) => {
      points[i][name] = value ?? undefined;
    });
  }
  return { ...optionsOf(properties), points };
}

/** Points and polygons are passed over. */
function linesIn(value: unknown, properties: Json): RiverOptions[] {
  const node: Json = Object(value);
  switch (node.type) {
    case "FeatureCollection":
      return list("features", node.features).flatMap((feature) => linesIn(feature, {}));
    case "Feature":
      return linesIn(node.geometry, Object(node.properties));
    case "GeometryCollection":
      return list("geometries", node.geometries).flatMap((geometry) => linesIn(geometry, properties));
    case "MultiLineString":
      return list("coordinates", node.coordinates).map((line) => lineOf(line, properties));
    case "LineString":
      return [lineOf(node.coordinates, properties)];
    default:
      return [];
  }
}

/** Every line string, however deeply it is nested, in the file's own coordinates. `createRiver` checks the options. */
export function parseGeoJson(text: string): RiverOptions[] {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new RangeError(`it is truncated, or not JSON (${messageOf(cause)})`, { cause });
  }
  return linesIn(json, {});
}

function featureOf({ points, ...options }: River, toMap: (point: Point) => Point): Json {
  const properties: Json = { ...options };
  for (const [name, key] of Object.entries(LISTS) as [keyof typeof LISTS, string][]) {
    if (points[0][name] !== undefined) properties[key] = points.map((point) => point[name]);
  }
  const coordinates = points.map(toMap).map(({ x, y }) => [x, y]);
  return { type: "Feature", properties, geometry: { type: "LineString", coordinates } };
}

/** Coordinates other than WGS 84's are named as GeoJSON 2008 did, which GDAL and QGIS read. */
export function formatGeoJson(rivers: readonly River[], toMap: (point: Point) => Point, epsg: number = WGS_84): string {
  const crs = epsg === WGS_84 ? undefined : { type: "name", properties: { name: `urn:ogc:def:crs:EPSG::${epsg}` } };
  return `${
    JSON.stringify({ type: "FeatureCollection", crs, features: rivers.map((river) => featureOf(river, toMap)) })
  }\n`;
}
