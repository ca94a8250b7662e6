/** Noise that depends on position and seed alone, so that it is the same however the world is cut up. */

/** Stirs a value into a 32-bit hash. */
export function stir(hash: number, value: number): number {
  const once = Math.imul(hash ^ value, 0x9e3779b1);
  const twice = Math.imul(once ^ once >>> 15, 0x85ebca77);
  return twice ^ twice >>> 13;
}

type Recipe = Readonly<Record<"side" | "blurs" | "deviation", number>>;

interface Pattern {
  readonly side: number;
  readonly values: Float32Array;
}

/** Blurred white noise that wraps around. A binomial blur is round, so the pattern favours no direction. */
function pattern({ side, blurs, deviation }: Recipe): Pattern {
  let values = new Float32Array(side * side);
  let turned = new Float32Array(side * side);
  for (let i = 0; i < values.length; i++) values[i] = stir(stir(side, i), i) / 2 ** 31;
  for (let pass = 0; pass < 2 * blurs; pass++) {
    for (let y = 0; y < side; y++) {
      for (let x = 0, row = y * side; x < side; x++) {
        turned[x * side + y] = values[row + (x + side - 1) % side] + 2 * values[row + x] + values[row + (x + 1) % side];
      }
    }
    const spare = values;
    values = turned;
    turned = spare;
  }
  const gain = deviation / Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
  return { side, values: values.map((value) => value * gain) };
}

/** Each pattern's side in cells, how many times it is blurred, and its standard deviation. */
const FINE: Recipe = { side: 197, blurs: 1, deviation: 0.33 };
const BROAD: Recipe = { side: 151, blurs: 8, deviation: 0.22 };

let patterns: Pattern[] | undefined;

/** Two patterns whose sides share no factor, so that their sum repeats only after tens of thousands of cells. */
export function rockPatterns(): Pattern[] {
  patterns ??= [pattern(FINE), pattern(BROAD)];
  return patterns;
}

/** Fills a row with how weak the rock is, from -1 to 1, starting at the world's cell (x, y). */
export function rockNoise(row: Float32Array, { x, y }: { x: number; y: number }, seed: number): void {
  row.fill(0);
  for (const { side, values } of rockPatterns()) {
    const wrap = (at: number, axis: number): number => ((at + stir(stir(side, axis), seed)) % side + side) % side;
    const start = wrap(y, 1) * side;
    for (let i = 0, at = wrap(x, 0); i < row.length; i++, at = at + 1 < side ? at + 1 : 0) {
      row[i] = Math.max(-1, Math.min(1, row[i] + values[start + at]));
    }
  }
}
