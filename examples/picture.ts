/** Draws a terrain as a coloured map. */
import { encode } from "fast-png";
import { type Grid, hillshade } from "../mod.ts";

export type Colour = readonly [red: number, green: number, blue: number];

export function blend(a: Colour, b: Colour, share: number): Colour {
  const t = Math.max(0, Math.min(1, share));
  return [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1]), a[2] + t * (b[2] - a[2])];
}

const TINTS: Colour[] = [[138, 166, 112], [160, 178, 122], [196, 190, 140], [190, 164, 126], [178, 160, 146], [
  240,
  238,
  234,
]];

/** The colour of land at a share of the way from the lowest to the highest. */
export function tint(share: number): Colour {
  const at = Math.sqrt(Math.max(0, Math.min(1, share))) * (TINTS.length - 1),
    low = Math.min(TINTS.length - 2, Math.floor(at));
  return blend(TINTS[low], TINTS[low + 1], at - low);
}

/** Red, green and blue for each cell. `colour` gets the cell's index, and a function that shades a colour by its relief. */
export function paint(
  grid: Grid,
  colour: (cell: number, lit: (colour: Colour) => Colour) => Colour,
): Uint8ClampedArray {
  const shade = hillshade(grid), pixels = new Uint8ClampedArray(3 * shade.length);
  shade.forEach((grey, cell) => {
    const light = 0.25 + grey / 245;
    pixels.set(
      colour(cell, ([red, green, blue]) => [red * light, green * light, blue * (0.1 + 0.9 * light)]),
      3 * cell,
    );
  });
  return pixels;
}

/** One picture from some of the same size, each `width` pixels across, from left to right. */
export function sideBySide(pictures: Uint8ClampedArray[], width: number): Uint8ClampedArray {
  const row = 3 * width;
  return new Uint8ClampedArray(pictures.length * pictures[0].length).map((_, i) => {
    const strip = Math.floor(i / row);
    return pictures[strip % pictures.length][Math.floor(strip / pictures.length) * row + i % row];
  });
}

export function writePng(path: string, width: number, pixels: Uint8ClampedArray): void {
  Deno.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true });
  Deno.writeFileSync(
    path,
    encode({ width, height: pixels.length / 3 / width, channels: 3, data: pixels }, { zlib: { level: 9 } }),
  );
  console.log(`wrote ${path}`);
}
