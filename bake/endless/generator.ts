/** A game's generator as the source of a bake. */
import { show } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { eachRow } from "../../grid/resample.ts";
import { CORE_MODEL, type Model } from "../../processes/model.ts";
import type { MaskLayer } from "../../processes/process.ts";
import type { MaskName } from "../../simulation/storage/layers.ts";
import { BAKE_MASKS, cellsIn, type Patch, type Place, type Source } from "../plan.ts";

/** A value at a position in world units. It must give the same for the same position, always. */
export type Sampler = (x: number, y: number) => number;

/** The functions that an endless land is made from. */
export interface Generator extends Partial<Record<MaskName, Sampler>> {
  /** The height of the uneroded ground. */
  heightAt: Sampler;
  /** The distance between cells, in world units. Cell (i, j) lies at (i, j) times this. */
  cellSize: number;
}

/** Calls in a slice. A generator may be slow. */
const SLICE_SAMPLES = 128;
const HIGHEST = 1e30;

/** One of a generator's functions at the middle of each cell of a place. An error names the position. */
export function* sample(
  generator: Generator,
  name: string,
  place: Place,
  { layers }: Model = CORE_MODEL,
): Work<Float32Array> {
  const { columns, level } = place;
  const at = generator[name as MaskName]!;
  const { min: least, max: most } = layers[name] as MaskLayer | undefined ?? { min: -HIGHEST, max: HIGHEST };
  const positionOf = (cell: number): number => ((cell + 0.5) * cellsIn(level) - 0.5) * generator.cellSize;
  const valueAt = (x: number, y: number): number => {
    let value: number;
    try {
      value = at(x, y);
    } catch (cause) {
      throw new Error(`${name}(${x}, ${y}) threw: ${cause instanceof Error ? cause.message : cause}`, { cause });
    }
    if (typeof value === "number" && value >= least && value <= most) return value;
    const wanted = name === "heightAt" ? "a finite number" : `from ${least} to ${most}`;
    throw new RangeError(`${name}(${x}, ${y}) must be ${wanted}, but is ${show(value)}`);
  };
  const values = new Float32Array(columns * place.rows);
  yield* eachRow(place, (row) => {
    const y = positionOf(place.y + row);
    for (let column = 0; column < columns; column++) {
      values[row * columns + column] = valueAt(positionOf(place.x + column), y);
    }
  }, SLICE_SAMPLES);
  return values;
}

/** A generator as a source. */
export const sourceOf = (generator: Generator): Source => ({
  *read(place): Work<Patch> {
    const patch: Patch = { heights: yield* sample(generator, "heightAt", place) };
    for (const name of BAKE_MASKS) if (generator[name]) patch[name] = yield* sample(generator, name, place);
    return patch;
  },
});
