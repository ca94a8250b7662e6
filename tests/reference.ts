/** The physics once more, a cell at a time in plain loops, with no tiles, halos or SIMD. It rounds as 32-bit floats do. */
import { rockNoise } from "../grid/noise.ts";
import { resolvePhysics, settingsOf } from "../simulation/options.ts";

const f = Math.fround, { min, max, abs } = Math;
const PIPES = [[1, 0], [0, 1], [1, 1], [-1, 1]];
const WALL = 2 ** 30, MOST = 2 ** 22 - 1;
const roundEven = (x) => abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
const sumOfFour = ([a, b, c, d]) => f(f(a + b) + f(c + d));

export function reference(grid, { ticks, ...options }) {
  const physics = resolvePhysics(grid.cellSize, options), exact = settingsOf(physics);
  const s = Object.fromEntries(Object.entries(exact).map(([name, value]) => [name, f(value)]));
  const sea = physics.seaLevel === null ? -Infinity : exact.seaLevel;
  const wall = {
    bed: WALL,
    water: 0,
    wanted: [0, 0, 0, 0],
    flow: [0, 0, 0, 0],
    moved: [0, 0, 0, 0],
    share: 0,
    depth: 0,
    mobile: 0,
  };
  const weakness = new Float32Array(grid.heights.length);
  for (let y = 0; y < grid.rows; y++) {
    rockNoise(weakness.subarray(y * grid.columns, (y + 1) * grid.columns), { x: 0, y }, physics.seed);
  }
  const all = Array.from(grid.heights, (height, i) => {
    const bed = Math.floor(height / exact.heightUnit + 0.5);
    return grid.absent?.[i] ? wall : {
      i,
      bed,
      water: f(max(0, sea - bed)),
      load: 0,
      flow: [0, 0, 0, 0],
      weak: weakness[i],
      rain: f(f((grid.rain?.[i] ?? 1) - 1) + 1),
      hard: grid.hardness?.[i] ?? 0,
      free: f(1 - (grid.protection?.[i] ?? 0)),
      deposits: 0,
      wear: 0,
      channel: grid.channel?.[i] ? bed : WALL,
    };
  });
  const cells = all.filter((cell) => cell !== wall);
  for (const c of cells) {
    const x = c.i % grid.columns, y = Math.floor(c.i / grid.columns);
    const at = (dx, dy) => x + dx < 0 || x + dx >= grid.columns ? wall : all[(y + dy) * grid.columns + x + dx] ?? wall;
    c.ahead = PIPES.map(([dx, dy]) => at(dx, dy));
    c.behind = PIPES.map(([dx, dy]) => at(-dx, -dy));
    const edge = physics.border === "open" && [...c.ahead, ...c.behind].includes(wall);
    c.rim = edge ? c.bed + roundEven(min(c.water, MOST)) : WALL;
  }
  let exported = 0;

  function softness(c) {
    const zigzag = (phase) => abs(f(f(phase - Math.floor(phase)) * 2 - 1)), phase = f(f(c.bed) * s.strataRate);
    const bed = min(1, max(0, f(f(zigzag(f(phase + f(zigzag(f(phase * f(0.37))) * f(0.45)))) * 6) - 3)));
    return f(f(1 - c.hard) * (physics.strata > 0 ? f(1 - f(bed * s.strataContrast)) : 1));
  }

  function raise(c, grains) {
    c.bed += grains;
    c.wear -= min(0, c.deposits + grains);
    c.deposits = max(0, c.deposits + grains);
  }

  function pour(c) {
    c.depth = f(c.water + f(s.rain * c.rain));
    c.wanted = c.ahead.map((n, k) => {
      const drop = f(f(c.bed - n.bed) + f(c.water - n.water));
      return f(f(c.flow[k] * s.keep) + f(drop * f(k < 2 ? 0.2 : 0.2 * 0.28)));
    });
    const drops = (k) => [c.ahead[k], c.behind[k]].map((n) => f(c.bed - n.bed));
    const diagonal = f(max(...drops(2), ...drops(3)) * f(Math.SQRT1_2));
    c.fall = min(MOST, max(0, f(c.bed - c.rim), ...drops(0), ...drops(1), diagonal));
  }

  function limit(c) {
    c.overRim = f(max(0, f(f(c.bed - c.rim) + c.depth)) * 0.5);
    c.demand = f(sumOfFour(c.wanted.map((w, k) => f(max(w, 0) - min(c.behind[k].wanted[k], 0)))) + c.overRim);
    c.share = c.demand > s.trace ? f(1 / max(c.demand, c.depth, 64)) : 0;
    c.mobile = min(max(c.load - 8, 0), MOST - 8);
  }

  function send(c) {
    const take = (what) =>
      c.wanted.map((w, k) => f(w * f((w > 0 ? c : c.ahead[k])[what] * (w > 0 ? c : c.ahead[k]).share)));
    c.flow = take("depth");
    c.moved = take("mobile").map(roundEven);
  }

  function update(c) {
    const out = roundEven(f(c.overRim * f(c.mobile * c.share)));
    exported += out;
    const load = c.moved.reduce((sum, moved, k) => sum - moved + c.behind[k].moved[k], c.load - out);
    const scale = f(c.depth * c.share), q = f(c.demand * scale), slope = min(c.fall, f(c.demand * 5));
    const wanted = f(f(f(q * f(slope * s.capacity)) - min(load, MOST)) * s.settling);
    const force = f(f(Math.sqrt(q)) * f(slope * f(f(c.weak * s.cuttingSpread) + s.cutting)));
    const loose = physics.looseness > 1 ? min(f(f(force * s.looseness) - s.threshold), f(c.deposits)) : -Infinity;
    const power = max(f(f(force * softness(c)) - s.threshold), loose);
    const fewest = max(f(min(c.fall, 4096) - f(c.depth + 4352)) / 4, q > 64 ? f(min(0, c.bed - c.channel)) : -WALL);
    const picked = min(roundEven(f(min(max(0, min(power, c.fall / 4)), max(wanted, fewest)) * c.free)), 2 ** 28 - load);
    const inflow = sumOfFour(c.flow.map((flow, k) => f(c.behind[k].flow[k] - flow)));
    const left = min(f(f(f(c.depth - f(c.overRim * scale)) + inflow) * s.retain), 2 ** 28);
    c.load = left > s.trace || c.free === 0 ? load + picked : max(0, load + picked - 256);
    raise(c, load - c.load);
    c.water = c.bed < sea ? f(sea - c.bed) : left > s.trace ? left : 0;
  }

  function slide() {
    const stands = (c, k) =>
      roundEven(
        f(f(f(s.talus - f(c.weak * s.talusSpread)) / 2 * f(f(f(1 - softness(c)) * 3) + 1)) * f(k < 2 ? 1 : Math.SQRT2)),
      );
    const moves = cells.flatMap((c) =>
      c.ahead.map((n, k) => {
        if (n === wall) return [c, c, 0];
        const drop = min(abs(c.bed - n.bed), 2 ** 20 - 1);
        const crept = c.water + s.rain > 0 && n.water + s.rain > 0 ? Math.floor(drop * s.creep / 4096) : 0;
        const excess = max(drop - stands(c, k) - stands(n, k), crept);
        return [
          c,
          n,
          Math.sign(c.bed - n.bed) * Math.floor(excess * roundEven(f(s.talusShare * min(c.free, n.free))) / 16384),
        ];
      })
    );
    const gains = new Map(cells.map((c) => [c, 0]));
    for (const [from, to, grains] of moves) gains.set(from, gains.get(from) - grains).set(to, gains.get(to) + grains);
    for (const [c, grains] of gains) raise(c, grains);
    for (const c of cells) if (c.bed < sea) c.water = f(sea - c.bed);
  }

  for (let tick = 1; tick <= ticks; tick++) {
    for (const stage of [pour, limit, send, update]) cells.forEach(stage);
    if (tick % physics.talusEvery === 0) slide();
  }
  const view = (name, otherwise) =>
    Float32Array.from(all, (c, i) => c === wall ? otherwise(i) : f(c[name] + 0) * s.heightUnit);
  return {
    heights: view("bed", (i) => grid.heights[i]),
    water: view("water", () => 0),
    sediment: view("load", () => 0),
    wear: view("wear", () => 0),
    deposits: view("deposits", () => 0),
    exported,
  };
}
