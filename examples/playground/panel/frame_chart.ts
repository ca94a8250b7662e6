/// <reference lib="dom" />
/** A bar for erosion's time in each recent frame. The budget is the line that index.html draws across it. */
import type { Erosion } from "../../../mod.ts";
import { element, write } from "./dom.ts";

const FRAMES = 100, BUDGET_HEIGHT = 70;

export function createFrameChart(): (erosion: Erosion, frameMs: number) => void {
  const frames: { spentMs: number; frameMs: number }[] = [];
  const mean = (name: "spentMs" | "frameMs"): string =>
    (frames.reduce((sum, frame) => sum + frame[name], 0) / frames.length).toFixed(1);

  return ({ spentMs, options: { budgetMs } }, frameMs) => {
    if (frames.push({ spentMs, frameMs }) > FRAMES) frames.shift();
    const bars = frames.map((frame, i) => `M${i + 0.5},100v${-BUDGET_HEIGHT * frame.spentMs / budgetMs}`);
    element("bars").setAttribute("d", bars.join(""));
    write("spent", `${mean("spentMs")} of ${budgetMs} ms`);
    write("frame", `${mean("frameMs")} ms`);
  };
}
