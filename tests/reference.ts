/**
 * Runs the kernels' graphs a cell at a time on plain arrays, with no passes, tiles, halos, sleep or SIMD. It rounds as
 * 32-bit floats do.
 */
import { complete } from "../base/work.ts";
import { VOID } from "../grid/fixed_point.ts";
import { modelOf, settingsOf } from "../processes/model.ts";
import { bed, deposits, rim, sediment, water, wear } from "../processes/state.ts";
import { prepareGrid } from "../simulation/grids/erode_grid.ts";
import { THIS_THREAD } from "../simulation/grids/runner.ts";
import { sweepsAfter } from "../simulation/schedule/sweeps.ts";
import { featuresOf } from "../simulation/simulation.ts";
import { valueAt } from "../simulation/storage/cells.ts";

const MARGIN = 3;
const roundEven = (x) => Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);

const OPERATIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b, _, { type }) => type === "int" ? Math.imul(a, b) : a * b,
  div: (a, b) => a / b,
  min: (a, b) => b < a ? b : a,
  max: (a, b) => a < b ? b : a,
  neg: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
  floor: Math.floor,
  gt: (a, b) => a > b ? -1 : 0,
  eq: (a, b) => a === b ? -1 : 0,
  and: (a, b, _, { type }) => type === "float" ? b ? a : 0 : a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shr: (a, _b, _c, { value }) => a >> value,
  select: (a, b, c) => a ? b : c,
  round: roundEven,
  roundBiased: roundEven,
  toFloat: (a) => a,
};

export function reference(grid, { ticks, ...options }) {
  const { sim, load } = prepareGrid(grid, [modelOf(options.processes), options], THIS_THREAD);
  complete(load);
  const width = grid.columns + 2 * MARGIN, cells = width * (grid.rows + 2 * MARGIN);
  const arrayFor = ({ type }, from = cells) => new (type === "float" ? Float32Array : Int32Array)(from);
  const places = Array.from(grid.heights, (_, i) => [i % grid.columns, Math.floor(i / grid.columns)]);
  const indexes = places.map(([x, y]) => (y + MARGIN) * width + x + MARGIN);
  const numbers = settingsOf(sim.physics, sim.model);

  const fields = {};
  for (const field of sim.fields) {
    const values = fields[field.name] = arrayFor(field).fill(field === bed || field === rim ? VOID : 0);
    places.forEach(([x, y], i) => {
      const value = valueAt(sim, field, { x, y });
      if (!Number.isNaN(value)) values[indexes[i]] = value;
    });
  }

  function compute(node, known) {
    const [a, b = a, c = a] = node.args.map((arg) => evaluate(arg, known));
    if (node.op === "bitcast") return arrayFor(node, a.buffer);
    const result = arrayFor(node), shift = node.offset.dy * width + node.offset.dx;
    if (node.op === "constant" || node.op === "uniform") return result.fill(numbers[node.name] ?? node.value);
    if (node.op === "field" || node.op === "at") {
      result.set((a ?? fields[node.name]).subarray(Math.max(0, shift), cells + shift), Math.max(0, -shift));
      return result;
    }
    const operation = OPERATIONS[node.op];
    for (let i = 0; i < cells; i++) result[i] = operation(a[i], b[i], c[i], node);
    return result;
  }

  function evaluate(node, known) {
    if (!known.has(node)) known.set(node, compute(node, known));
    return known.get(node);
  }

  const counts = Object.fromEntries(sim.model.terms.ground.map((term) => [term, 0]));
  const features = { ...featuresOf(sim, sim.physics), border: true };
  for (let tick = 0; tick < ticks; tick++) {
    for (const sweep of sweepsAfter(tick, sim).map((index) => sim.model.sweeps[index]).filter(({ kernel }) => kernel)) {
      const { writes, counted = {} } = sweep.kernel(features), known = new Map();
      const results = writes.map(([field, value]) => [fields[field.name], evaluate(value, known)]);
      const grains = Object.entries(counted).map(([term, node]) => [term, evaluate(node, known)]);
      for (const i of indexes) {
        for (const [values, next] of results) values[i] = next[i];
        for (const [term, values] of grains) counts[term] += values[i];
      }
    }
  }
  const view = (field, least = -Infinity) =>
    Float32Array.from(indexes, (at, i) => {
      if (grid.absent?.[i]) return field === bed ? grid.heights[i] : 0;
      return Math.fround(Math.max(least, fields[field.name][at])) * Math.fround(numbers.heightUnit);
    });
  const shown = ({ field, usual, min, max }) =>
    Float32Array.from(
      indexes,
      (at, i) => grid.absent?.[i] ? 0 : Math.min(max, Math.max(min, fields[field.name][at] + Math.fround(usual))),
    );
  return {
    heights: view(bed),
    water: view(water),
    sediment: view(sediment),
    wear: view(wear, 0),
    deposits: view(deposits),
    ...counts,
    ...Object.fromEntries(sim.model.shown.map((name) => [name, shown(sim.model.layers[name])])),
  };
}
