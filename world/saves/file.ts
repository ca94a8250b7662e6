/** What a world knows of the file that its ground came from, in a save. That is its place on the map, and its units. */
import { objectWith, orNull } from "../../base/checks.ts";
import type { SavePart } from "../save_part.ts";

/** JSON has no NaN or infinity, either of which a file may have for no data. So those figures are kept apart, as text. */
export interface SavedFile {
  readonly source: object;
  readonly notFinite: Readonly<Record<string, string>>;
}

const isNotFinite = (value: unknown): boolean => typeof value === "number" && !Number.isFinite(value);

/** It is `null` if no ground came from a file. */
export const FILE_PART: SavePart<SavedFile | null> = {
  save({ source }) {
    if (!source) return null;
    const figures = Object.entries(source).filter(([, value]) => isNotFinite(value));
    return { source, notFinite: Object.fromEntries(figures.map(([name, value]) => [name, `${value}`])) };
  },
  load(live, packed, reader): void {
    const saved = reader.unpacked("file", packed);
    orNull(objectWith({ source: objectWith({}), notFinite: objectWith({}) }))("file", saved);
    const figures = Object.entries(saved?.notFinite ?? {}).map(([name, text]) => [name, Number(text)]);
    live.source = saved ? { ...saved.source, ...Object.fromEntries(figures) } : undefined;
  },
};
