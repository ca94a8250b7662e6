/** An endless land that is already eroded. */
import { between, callable, checkFields, later, optional, pick, type Rules, scale, show } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { type Model, modelOf } from "../../processes/model.ts";
import type { LayerOf, Process } from "../../processes/process.ts";
import { coursesIn } from "../../rivers/carve.ts";
import { asRivers } from "../../rivers/river.ts";
import { checkLength } from "../../rivers/survey.ts";
import { type MaskName, masksOf } from "../../simulation/storage/layers.ts";
import { withRivers } from "../given_rivers.ts";
import { LAND_RULES, type LandOptions, wishesOf } from "../options.ts";
import { Pyramid } from "../pyramid.ts";
import { type Generator, type Sampler, sourceOf } from "./generator.ts";
import { planEndless } from "./plan_endless.ts";

/** A generator, how it is to be baked, and how much of that is kept. The masks are functions of position too. */
export interface LandscapeOptions extends Generator, LandOptions {
  /** The most bytes of baked land that are kept for later regions. It changes no bit. Default 96 MiB. */
  cacheBytes?: number;
}

/** Some processes for a landscape's world to run, with a function of position for any of their layers. */
export type SampledLayers<P extends Process> =
  & { processes?: readonly P[] }
  & NoInfer<{ [Name in LayerOf<P>]?: Sampler }>;

/** An endless baked land. `bakeRegion` gives any rectangle of it, and `streamLandscape` plays on it. */
export interface Landscape<P extends Process = Process> {
  /** What a world needs to play on it: give these to `createErosion`. The scale is the one given, or else the one found. */
  readonly options: {
    readonly cellSize: number;
    readonly verticalScale: number;
    readonly seaLevel: number | null;
    readonly processes?: readonly P[];
  };
  /** How far it is reshaped: the option, or what it chose. */
  readonly reshape: number;
  /** The largest `step` that a region can have. */
  readonly coarsestStep: number;
  /** The bytes that its cache holds now. */
  readonly cachedBytes: number;
}

/** What lies behind a `Landscape`. */
export interface Land {
  readonly generator: Generator;
  readonly model: Model;
  readonly pyramid: Pyramid;
}

const CACHE_BYTES = 96 * 2 ** 20;
/** With less, the windows above one block would not fit, and would be worked again for each. */
const LEAST_CACHE = 24 * 2 ** 20;

const RULES = {
  ...Object.fromEntries(Object.entries(LAND_RULES).map(([name, check]) => [name, optional(check)])),
  processes: later,
  heightAt: callable,
  cellSize: scale,
  cacheBytes: optional(between(LEAST_CACHE, Infinity)),
} as unknown as Rules<LandscapeOptions>;

const lands = new WeakMap<Landscape, Land>();

/** What lies behind a landscape. Throws if it is none. */
export function landOf(landscape: Landscape): Land {
  const land = lands.get(landscape);
  if (!land) throw new TypeError(`the landscape must be what createLandscape returned, but is ${show(landscape)}`);
  return land;
}

/**
 * Makes an endless eroded land over a generator. It samples that around the origin now, and bakes nothing until asked.
 *
 * ```ts
 * const landscape = createLandscape({ heightAt: (x, y) => 300 * noise(x / 2000, y / 2000), cellSize: 10, seaLevel: 0 });
 * ```
 */
export function createLandscape<P extends Process = never>(options: LandscapeOptions & SampledLayers<P>): Landscape<P> {
  const model = modelOf(options?.processes);
  const masks = masksOf(model) as MaskName[];
  const rules = { ...RULES, ...Object.fromEntries(masks.map((name) => [name, optional(callable)])) };
  const { cacheBytes = CACHE_BYTES, heightAt, cellSize, ...rest } = checkFields<LandscapeOptions>(options, rules);
  const generator: Generator = { heightAt, cellSize, ...Object.fromEntries(masks.map((name) => [name, rest[name]])) };
  const given = pick<LandOptions>(rest, LAND_RULES);
  const plan = complete(planEndless(generator, wishesOf(cellSize, given)));
  const { verticalScale = 1, rivers = [] } = given;
  const site = { cellSize, verticalScale, heightAt };
  checkLength(asRivers(rivers), site);
  const courses = complete(coursesIn(site, asRivers(rivers)));
  const source = withRivers(sourceOf(generator), { ...site, courses, origin: { x: 0, y: 0 } }, plan.finest);
  const pyramid = new Pyramid(plan, source, cacheBytes);
  const landscape = Object.freeze({
    options: Object.freeze({
      cellSize,
      verticalScale: plan.physics.verticalScale,
      seaLevel: plan.physics.seaLevel,
      ...options.processes && { processes: [...options.processes] },
    }),
    reshape: plan.reshape,
    coarsestStep: 1 << plan.widest,
    get cachedBytes(): number {
      return pyramid.bytes;
    },
  });
  lands.set(landscape, { generator, model, pyramid });
  return landscape;
}
