import { assert, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { fire } from "../examples/processes/fire.ts";
import { lava } from "../examples/processes/lava.ts";
import { pollution } from "../examples/processes/pollution.ts";
import { hills } from "../examples/terrain.ts";
import { bakeGridGpu, createGpuErosion, erodeGridGpu, requestErosionDevice } from "../gpu/mod.ts";
import { layPlanes } from "../gpu/planes.ts";
import { assertTerrain, erodeGrid } from "../mod.ts";
import { defineProcess } from "../processes/mod.ts";
import { hasChromium, moduleSite, withPage } from "./browser.ts";
import { assertSameBits, assertSameTerrain, rough, total } from "./helpers.ts";

const adapter = await navigator.gpu.requestAdapter();
if (!adapter && Deno.env.get("CI") === "true") throw new Error("CI needs a WebGPU adapter, such as lavapipe");
if (!adapter) console.warn("SKIPPED: the GPU tests need a WebGPU adapter");

const distance = (a, b) => total(a.map((value, i) => Math.abs(value - b[i])));

function holed() {
  const grid = rough(150, 77), layer = (period) => grid.heights.map((_, i) => i % period / period);
  return { ...grid, absent: Uint8Array.from(grid.heights, (_, i) => i % 97 < 3), hardness: layer(7), rain: layer(5) };
}

if (adapter) {
  describe("on WebGPU", () => {
    it("erosion follows the CPU's, and loses no grain", async () => {
      for (
        const [grid, options] of [[rough(61, 45), {}], [holed(), { seaLevel: 4, preset: "mesas", maps: true }], [
          rough(40, 9),
          { border: "closed", uplift: 0.001 },
        ], [holed(), { secondsPerTick: 0.05, seaLevel: 4, rain: 0.002 }]]
      ) {
        const cpu = erodeGrid(grid, { ...options, ticks: 40 }),
          gpu = await erodeGridGpu(grid, { ...options, ticks: 40 });
        assertEquals(gpu.ledger.error, 0);
        assertEquals(gpu.ledger.exported > 0, cpu.ledger.exported > 0);
        assert(distance(gpu.heights, cpu.heights) < 0.01 * distance(grid.heights, cpu.heights));
        assert(distance(gpu.water, cpu.water) < 0.01 * total(cpu.water));
      }
    });

    it("a game's processes follow the CPU's, and what they add or take is counted", async () => {
      const quarry = defineProcess({
        name: "quarry",
        sweeps: [{ every: 4, rule: ({ addGround }) => void addGround(-0.001) }],
      });
      const grid = holed(), spots = (period) => grid.heights.map((_, i) => Number(i % period === 0));
      const land = { ...grid, flames: spots(501), lava: spots(13), heat: spots(13), pollution: spots(5) };
      const options = {
        processes: [fire, lava, pollution, quarry],
        secondsPerTick: 0.05,
        cooling: 1,
        rain: 1e-4,
        ticks: 40,
      };
      const cpu = erodeGrid(land, options), gpu = await erodeGridGpu(land, options);
      for (const name of ["grass", "lava", "pollution", "heights"]) {
        const before = land[name] ?? cpu[name].map(() => 1);
        assert(distance(gpu[name], cpu[name]) < 0.01 * distance(before, cpu[name]), name);
      }
      assertEquals([gpu.ledger.error, gpu.ledger.processes.quarry], [0, cpu.ledger.processes.quarry]);
      assert(gpu.ledger.processes.quarry < 0 && gpu.ledger.processes.lava > 0);
    });

    it("a bake meets the judge's bands", async () => {
      const baked = await bakeGridGpu(hills(256, 5));
      assertEquals(baked.ledger.error, 0);
      assertTerrain(baked);
    });

    it("heights and water stay in buffers, however the planes are spread", async () => {
      const device = await requestErosionDevice(), grid = rough(50, 30), size = 4 * grid.heights.length;
      const whole = await erodeGridGpu(grid, { device, ticks: 30 });
      const { maxBufferSize, maxComputeWorkgroupsPerDimension } = device.limits;
      const limits = {
        maxBufferSize,
        maxComputeWorkgroupsPerDimension,
        maxStorageBuffersPerShaderStage: 8,
        maxStorageBufferBindingSize: 60000,
      };
      Object.defineProperty(device, "limits", { value: limits });
      const erosion = await createGpuErosion(grid, { device });
      erosion.step(20);
      const early = erosion.read();
      erosion.step(10);
      const result = await erosion.read();
      assertEquals([(await early).ledger.error, result.ledger], [0, whole.ledger]);
      assertSameTerrain(result, whole);
      for (const name of ["heights", "water"]) {
        const copy = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
        const encoder = device.createCommandEncoder();
        encoder.copyBufferToBuffer(erosion[name], 0, copy, 0, size);
        device.queue.submit([encoder.finish()]);
        await copy.mapAsync(GPUMapMode.READ);
        assertSameBits(new Float32Array(copy.getMappedRange()), result[name], name);
      }
      await assertRejects(
        () => erodeGridGpu(rough(200, 200), { device }),
        RangeError,
        "200 columns by 200 rows is too large",
      );
      assertThrows(
        () => layPlanes({ columns: 1, rows: 300000 }, { fields: ["bed"], spare: 0, limits: adapter.limits }),
        RangeError,
        "workgroups",
      );
      erosion.destroy();
      assertThrows(() => erosion.step(), Error, "destroyed");
    });

    it("a lost device is an error", async () => {
      const device = await requestErosionDevice(), erosion = await createGpuErosion(rough(20, 20), { device });
      device.destroy();
      await assertRejects(() => erosion.read(), Error, "device was lost");
      assertThrows(() => erosion.step(), Error, "device was lost");
      await assertRejects(() => erodeGridGpu(rough(20, 20), { device }), Error, "device was lost");
    });
  });
}

if (hasChromium("the GPU's browser tests")) {
  describe("on Chromium's WebGPU", () => {
    it("erosion follows the CPU's, and no adapter is an error", async () => {
      const grid = rough(61, 45),
        options = { ticks: 40, seaLevel: 3, preset: "mesas", maps: true },
        cpu = erodeGrid(grid, options);
      const site = await moduleSite('export * from "../gpu/mod.ts";');
      const [heights, error, message] = await withPage(
        site,
        { flags: ["--enable-unsafe-webgpu"] },
        ({ page }) =>
          page.evaluate(async ([grid, options]) => {
            const { erodeGridGpu, requestErosionDevice } = await import("/main.js");
            const { heights, ledger } = await erodeGridGpu(
              { ...grid, heights: Float32Array.from(grid.heights) },
              options,
            );
            navigator.gpu.requestAdapter = () => Promise.resolve(null);
            return [[...heights], ledger.error, await requestErosionDevice().catch(String)];
          }, [{ ...grid, heights: [...grid.heights] }, options]),
      );
      assertEquals(error, 0);
      assert(distance(heights, cpu.heights) < 0.01 * distance(grid.heights, cpu.heights));
      assert(message.includes("no adapter"), message);
    });
  });
}
