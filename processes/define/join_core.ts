/** Adds a game's processes to the core's. */
import type { Numeric } from "../../kernels/expression.ts";
import { type Added, type Model, tablesOf } from "../model.ts";
import type { Declaration, MaskLayer } from "../process.ts";
import { isGround } from "../state.ts";
import { viewKernel } from "../view.ts";

const shownOf = ({ layers }: Declaration): [name: string, layer: MaskLayer][] =>
  Object.entries(layers).filter((entry): entry is [string, MaskLayer] => entry[1].kind === "mask");

const viewOf = ({ field, min, max, usual }: MaskLayer): Numeric => field.add(usual).max(min).min(max).where(isGround);

/** The model of the core and some more processes. Throws unless they can run together. */
export function joinCore(added: readonly Added[]): Model {
  for (const process of added) process.checkAmong(added);
  const shown = added.flatMap(shownOf);
  return {
    ...tablesOf(added),
    shown: shown.map(([name]) => name),
    components: Object.fromEntries(added.map((process) => [process.name, shownOf(process).map(([name]) => name)])),
    addedFields: added.flatMap(({ layers }) => Object.values(layers).map(({ field }) => field)),
    view: (features) => (
      { writes: [], outputs: [...viewKernel(features).outputs!, ...shown.map(([, layer]) => viewOf(layer))] }
    ),
    showLayers({ layers, absent }, arrays): void {
      for (const [index, [name, { usual }]] of shown.entries()) {
        const values = arrays.at(index - shown.length)!;
        const stored = layers?.[name];
        for (let i = 0; i < values.length; i++) values[i] = absent?.[i] ? 0 : usual + (stored?.[i] ?? 0);
      }
    },
    accounts: (ledger, totals) => (
      { processes: Object.fromEntries(added.map(({ name, terms }) => [name, Number(totals[terms![ledger]![0]])])) }
    ),
  };
}
