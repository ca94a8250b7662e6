/** One run of the simulation whose hash is the same on every engine. `library` is the package, however it was loaded. */
export const PINNED_HASH = "5fad77624ef8b298";

export function pinnedRun(
  { addRiver, addTerrain, generateRiver, createErosion, disposeErosion, readTerrain, runTicks, setOptions, stateHash },
  world,
  options = {},
) {
  const height = (x, y) => Math.abs(x % 37 - 18) * 4 + y * 2 + (x * x + 3 * y * x) % 11;
  const heights = Float32Array.from({ length: 150 * 90 }, (_, i) => height(i % 150, Math.floor(i / 150)));
  const erosion = createErosion(world, { seaLevel: 30, ...options });
  addTerrain(erosion, { columns: 150, rows: 90, cellSize: 10, heights });
  const river = generateRiver({ type: "lower", from: { x: 1400, y: 800 }, to: { x: 30, y: 20 }, width: 20 });
  addRiver(erosion, river, { atTick: 20, ticks: 10, flow: 0.5 });
  setOptions(erosion, { rain: 0, evaporation: 0.05 }, { atTick: 150 });
  runTicks(erosion, 200);
  // The same land goes on in real time, which has kernels of its own.
  const { columns, rows, cellSize, heights: eroded, water } = readTerrain(erosion);
  disposeErosion(erosion);
  const real = createErosion(world, { seaLevel: 90, secondsPerTick: 0.25, uplift: 0.01, ...options });
  addTerrain(real, { columns, rows, cellSize, heights: eroded, water: water.map((depth) => depth + 2) });
  runTicks(real, 64);
  return stateHash(real);
}
