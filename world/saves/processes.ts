/** Which processes a save needs, and whether a world has them. */
import { arrayOf, objectWith, show, text } from "../../base/checks.ts";
import type { Model } from "../../processes/model.ts";
import { refusingDamage } from "../../saves/container.ts";

/** A process, by the names of its parts. */
export interface Needed {
  readonly name: string;
  readonly layers: readonly string[];
  readonly options: readonly string[];
}

/** Those that a game has added to a world. */
export const neededBy = ({ added }: Model): Needed[] =>
  added.map(({ name, layers, options }) => ({ name, layers: Object.keys(layers), options: Object.keys(options) }));

/**
 * Throws unless a world has all that the content of a save or of a stored chunk needs. It may have more. Formats before the
 * fourth need none.
 */
export function checkProcesses({ added }: Model, content: unknown): void {
  const { processes = [] } = Object(content) as { processes?: Needed[] };
  const names = arrayOf(text);
  refusingDamage(() => arrayOf(objectWith({ name: text, layers: names, options: names }))("processes", processes));
  for (const { name, layers, options } of processes) {
    const own = added.find((process) => process.name === name);
    const needs = `the file was saved with the process ${show(name)}`;
    if (!own) throw new RangeError(`${needs}, which this world lacks: add that to the processes of createErosion`);
    const lacking = [
      ...layers.filter((layer) => !(layer in own.layers)),
      ...options.filter((one) => !(one in own.options)),
    ];
    if (lacking.length > 0) {
      throw new RangeError(`${needs} when that had ${lacking.map(show).join(" and ")}, and it no longer does`);
    }
  }
}
