/// <reference lib="dom" />
/** The referee's measures, the hypsometric curve and the ledger. */
import { type Ledger, massLedger, type Measurement, requestMeasure } from "../../../mod.ts";
import type { Game } from "../game.ts";
import { element, say, write } from "./dom.ts";

const MEASURES = ["pits", "concavity", "channelSlope", "gridBias", "spikes", "medianSlope"] as const;
const ACCOUNTS = ["bed", "suspended", "exported", "edited", "error"] as const;
const MEASURE_EVERY_MS = 4000, COUNT_EVERY_MS = 250;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

function showMeasurement({ verdict, reasons, measures, hypsometry }: Measurement): void {
  write("verdict", verdict);
  Object.assign(element("verdict"), { className: verdict, title: reasons.join("\n") });
  for (const name of MEASURES) {
    const { value, passes, abstains, band } = measures[name];
    write(name, value?.toFixed(2) ?? "–");
    element(name).className = abstains ? "" : passes ? "pass" : "fail";
    element(name).title = abstains ?? `Real land: ${band?.join(" to ")}`;
  }
  const curve = hypsometry?.curve ?? [];
  const points = curve.map((area, i) => `${100 * area},${100 - 100 * i / (curve.length - 1)}`);
  element("curve").setAttribute("points", ["0,100", ...points].join(" "));
  write("stage", hypsometry?.stage ?? "");
}

function showLedger(ledger: Ledger): void {
  for (const name of ACCOUNTS) write(name, compact.format(ledger[name]));
}

/** Call the result once a frame. */
export function createFigures(): (game: Game) => void {
  let shown: Game | undefined, measureAt = 0, countAt = 0;

  async function measure(game: Game): Promise<void> {
    measureAt = Infinity;
    const measurement = await requestMeasure(game.erosion, { seaLevel: game.land.seaLevel ?? undefined });
    if (game !== shown) return;
    showMeasurement(measurement);
    measureAt = performance.now() + MEASURE_EVERY_MS;
  }

  return (game) => {
    const { erosion, land: { terrain } } = game, now = performance.now();
    if (game !== shown) {
      [shown, measureAt, countAt] = [game, 0, 0];
      for (const id of [...MEASURES, "stage"]) write(id, "");
      element("curve").removeAttribute("points");
      write("verdict", "measuring");
      element("verdict").className = "";
      write("cells", `${terrain.columns} × ${terrain.rows}`);
    }
    write("tick", String(erosion.tick));
    if (now >= measureAt) measure(game).catch((error) => say(error.message, "error"));
    if (now < countAt) return;
    countAt = now + COUNT_EVERY_MS;
    // Reports cost nothing beyond the budget, but none come while the world waits.
    const report = erosion.tick < erosion.stopAtTick ? erosion.reports.at(-1) : undefined;
    showLedger(report?.ledger ?? massLedger(erosion));
  };
}
