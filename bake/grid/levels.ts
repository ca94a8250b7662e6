/** A finite map at every level, as the source of a bake. */
import { inSlices, type Work } from "../../base/work.ts";
import { grown, intersection, type Rect } from "../../grid/rect.ts";
import { cropped, doubled, eachRow, type Field, fieldLike, fillGaps, halved } from "../../grid/resample.ts";
import { LAYERS, type Terrain } from "../../simulation/storage/layers.ts";
import { BAKE_MASKS, DRY, extentAt, type Patch, type Place, type Source } from "../plan.ts";

/** Protection is multiplied by this each time that the grid is halved, so that a road is left on a shoulder and not on a wall. */
const PROTECTION_SPREAD = 1.7;

/** The whole input at one level. */
export type Level = Patch & Pick<Rect, "columns" | "rows">;

/** A level's heights, with NaN where there is no ground. */
export const fieldOf = ({ columns, rows, heights, absent }: Level): Field => (
  { columns, rows, values: absent ? heights.map((height, i) => absent[i] ? NaN : height) : heights }
);

function* halfOf(level: Level, lowest: number): Work<Level> {
  const { columns, rows, values: heights } = yield* halved(fieldOf(level), { slopes: true, lowest });
  const half: Level = { columns, rows, heights };
  if (level.absent) {
    half.absent = new Uint8Array(heights.length);
    yield* inSlices(heights.length, (from, to) => {
      for (let i = from; i < to; i++) half.absent![i] = Number.isNaN(heights[i]) ? 1 : 0;
    });
    yield* fillGaps({ columns, rows, values: heights });
  }
  for (const name of BAKE_MASKS) {
    if (!level[name]) continue;
    const { values } = yield* halved({ ...level, values: level[name] });
    const { max } = LAYERS[name];
    const spread = name === "protection" ? PROTECTION_SPREAD : 1;
    half[name] = spread === 1 ? values : values.map((value) => Math.min(max, spread * value));
  }
  return half;
}

/** A terrain with no gaps in its heights, and its halvings up to `top`. Those count no height as lower than `lowest`. */
export function* levelsOf(terrain: Terrain, { top, lowest }: { top: number; lowest: number }): Work<Level[]> {
  const { columns, rows, heights, absent, rain, hardness, protection } = terrain;
  const levels: Level[] = [{ columns, rows, heights, absent, rain, hardness, protection }];
  while (levels.length <= top) levels.push(yield* halfOf(levels.at(-1)!, lowest));
  return levels;
}

/** Gives one level its lakes, and every coarser one the highest lake in each of its cells. */
export function* addLakes(levels: readonly Level[], from: number, lake: Float32Array): Work {
  levels[from].lake = lake;
  for (let level = from + 1; level < levels.length; level++) {
    const { columns, rows, lake: fine } = levels[level - 1];
    const coarse = fieldLike(levels[level]).values.fill(DRY);
    yield* eachRow({ columns, rows }, (y) => {
      for (let x = 0; x < columns; x++) {
        const cell = (y >> 1) * levels[level].columns + (x >> 1);
        coarse[cell] = Math.max(coarse[cell], fine![y * columns + x]);
      }
    });
    levels[level].lake = coarse;
  }
}

/** A place's values of a layer of level 0, for a level below that: each cell has the value of the one that it lies in. Past its far edges a layer repeats. */
export function* magnified<T extends Float32Array | Uint8Array>(values: T, columns: number, place: Place): Work<T> {
  const fine = new (values.constructor as new (length: number) => T)(place.columns * place.rows);
  const halvings = -place.level;
  yield* eachRow(place, (y) => {
    const start = (place.y + y >> halvings) * columns % values.length;
    for (let x = 0; x < place.columns; x++) {
      fine[y * place.columns + x] = values[start + (place.x + x >> halvings) % columns];
    }
  });
  return fine;
}

/** The cells that a cubic reads beyond those that it enlarges. */
const CUBIC_REACH = 2;

/** Some levels as a source. Below level 0 the heights are enlarged smoothly. */
export function sourceOf(levels: readonly Level[]): Source {
  const extent = (level: number): Rect => extentAt({ size: levels[0] }, level)!;
  function* heightsOver(place: Place): Work<Float32Array> {
    const { level, x, y, columns, rows } = place;
    if (level >= 0) return yield* cropped(levels[level].heights, levels[level].columns, place);
    const half = { x: x >> 1, y: y >> 1, columns: (columns >> 1) + 1, rows: (rows >> 1) + 1 };
    const coarse = { ...intersection(grown(half, CUBIC_REACH), extent(level + 1)), level: level + 1 };
    const twice = { columns: 2 * coarse.columns, rows: 2 * coarse.rows };
    const { values } = yield* doubled({ ...coarse, values: yield* heightsOver(coarse) }, twice);
    return yield* cropped(values, twice.columns, { ...place, x: x - 2 * coarse.x, y: y - 2 * coarse.y });
  }
  function* read(place: Place): Work<Patch> {
    const whole = levels[Math.max(0, place.level)];
    const partOf = place.level < 0 ? magnified : cropped;
    const patch: Patch = { heights: yield* heightsOver(place) };
    for (const name of BAKE_MASKS) if (whole[name]) patch[name] = yield* partOf(whole[name], whole.columns, place);
    if (whole.absent) patch.absent = yield* partOf(whole.absent, whole.columns, place);
    if (whole.lake && place.level >= 0) patch.lake = yield* cropped(whole.lake, whole.columns, place);
    return patch;
  }
  return { read };
}
