/**
 * Whether the grid shows in the relief. The spectrum of curvature is averaged over overlapping patches (Welch's method)
 * at wavelengths of 4 to 16 cells, and compared between three directions: along the axes, along the diagonals, and
 * between them. Curvature has a nearly level spectrum, so little leaks from one wavelength to another.
 */
import { ease, hypot } from "../grid/math.ts";
import type { Work } from "../base/work.ts";
import type { Land, Reading } from "./land.ts";

/** A patch's side, in cells. */
const SIDE = 64;
/** Waves to a patch. */
const FEWEST = SIDE / 16;
const MOST = SIDE / 4;
/** With less land than this, chance alone makes a bias. */
const ENOUGH_CELLS = 96 * 96;
/** More patches than about this add time and no certainty. */
const PATCHES = 400;
/** The 45 degrees from an axis to a diagonal are cut into three sectors, so a half turn has this many. */
const SECTORS_IN_HALF_TURN = 12;
const DIAGONAL_SECTOR = 2;
/**
 * Land with less mean power in every direction is smooth. Rounding heights to 24 bits makes about a thousandth of it.
 */
const LEAST_POWER = 1e-4;

/** Waves of 0 to `MOST` cycles, one after another, each faded to nothing at the patch's ends. */
const fadedWaves = (wave: (radians: number) => number): Float64Array =>
  new Float64Array((MOST + 1) * SIDE).map((_, i) =>
    Math.sin(Math.PI * (i % SIDE + 0.5) / SIDE) ** 2 * wave(2 * Math.PI * Math.floor(i / SIDE) * (i % SIDE) / SIDE)
  );

class Spectrum {
  readonly power = [0, 0, 0];
  readonly waves = [0, 0, 0];
  private readonly cos = fadedWaves(Math.cos);
  private readonly sin = fadedWaves(Math.sin);
  private readonly row = new Float64Array(SIDE);
  /** The patch after transforming its rows, by cycles and then by row. */
  private readonly real = new Float64Array((MOST + 1) * SIDE);
  private readonly imaginary = new Float64Array((MOST + 1) * SIDE);

  constructor(private readonly land: Land) {}

  transformRow(left: number, top: number, y: number): void {
    const { row, cos, sin, land: { columns, heights, inland, relief } } = this;
    for (let x = 0, i = (top + y) * columns + left; x < SIDE; x++, i++) {
      row[x] = left + x < columns && i < inland.length && inland[i]
        ? (heights[i - 1] + heights[i + 1] + heights[i - columns] + heights[i + columns] - 4 * heights[i]) / relief
        : 0;
    }
    for (let at = 0; at < cos.length; at += SIDE) {
      let real = 0;
      let imaginary = 0;
      for (let x = 0; x < SIDE; x++) {
        real += row[x] * cos[at + x];
        imaginary += row[x] * sin[at + x];
      }
      this.real[at + y] = real;
      this.imaginary[at + y] = imaginary;
    }
  }

  /** Adds the waves of (u, v) and (u, -v) cycles. */
  addWaves(u: number, v: number): void {
    const { real, imaginary, cos, sin } = this;
    const cycles = hypot(u, v);
    if (cycles < FEWEST || cycles > MOST) return;
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let y = 0, i = u * SIDE, j = v * SIDE; y < SIDE; y++, i++, j++) {
      a += real[i] * cos[j];
      b += real[i] * sin[j];
      c += imaginary[i] * cos[j];
      d += imaginary[i] * sin[j];
    }
    // The five-point curvature has a bias of its own, which this takes out.
    const gain = cycles ** 2 / (2 - Math.cos(2 * Math.PI * u / SIDE) - Math.cos(2 * Math.PI * v / SIDE));
    const fromAxis = Math.atan(Math.min(u, v) / Math.max(u, v));
    const direction = Math.min(DIAGONAL_SECTOR, Math.floor(fromAxis * SECTORS_IN_HALF_TURN / Math.PI));
    // The longest waves are too few to share out evenly between directions, so they are faded in.
    const weight = (u && v ? 2 : 1) * ease(cycles / FEWEST - 1);
    this.power[direction] += weight * gain ** 2 * (a * a + b * b + c * c + d * d);
    this.waves[direction] += weight;
  }
}

/** Where patches begin along one side, evenly from end to end. */
function starts(length: number, step: number): number[] {
  const spare = Math.max(0, length - SIDE);
  const gaps = Math.ceil(spare / step);
  return Array.from({ length: gaps + 1 }, (_, i) => gaps && Math.round(spare * i / gaps));
}

/** The strongest direction's power over the weakest's. `cells` counts the inland cells. */
export function* measureGridBias(land: Land, cells: number): Work<Reading> {
  if (cells < ENOUGH_CELLS || Math.min(land.columns, land.rows) < SIDE) {
    return `there is too little land (it takes ${ENOUGH_CELLS} cells, ${SIDE} across)`;
  }
  const spectrum = new Spectrum(land);
  const step = Math.max(SIDE / 2, Math.sqrt(cells / PATCHES));
  for (const top of starts(land.rows, step)) {
    for (const left of starts(land.columns, step)) {
      yield;
      for (let y = 0; y < SIDE; y++) spectrum.transformRow(left, top, y);
      yield;
      for (let u = 0; u <= MOST; u++) for (let v = 0; v <= MOST; v++) spectrum.addWaves(u, v);
    }
  }
  const means = spectrum.power.map((power, direction) => power / spectrum.waves[direction]);
  const smooth = Math.max(...means) < LEAST_POWER;
  return smooth ? "the land is too smooth to have a direction" : Math.max(...means) / Math.min(...means);
}
