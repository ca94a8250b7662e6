/** The names that a game's layers and options cannot have, as they would stand beside another of that name. */
import { type Check, rule, show } from "../../base/checks.ts";
import { CORE_MODEL } from "../model.ts";
import { TERRAIN_RULES } from "../options.ts";

/** By what has them. The tests hold these against the tables that they stand for. */
const TAKEN: Readonly<Record<string, string>> = {
  "something that a rule is given":
    "ground hasGround velocityX velocityY seconds random chance addGround addWater moveGround moveWater moved carried",
  "a property of a terrain": "x y columns rows heights absent origin inlets flow ledger courses lakes bed weakness",
  "a kind of edit or of ground": "raise lower dump flatten smooth set soil rock",
  "an option of a world or a run":
    "cellSize chunkSize undoBytes budgetMs handoverMs ticksPerSecond catchUpMs refereeEvery " +
    "changeThreshold workers memoryLimit now processes ticks output memory signal device",
  "an option of a landscape": "heightAt cacheBytes reshape valleySize rivers",
};

/** The rule for the name of a process, a layer or an option. */
export const NAME: Check = rule(
  "a name of letters and digits that starts with a small letter",
  (name) => typeof name === "string" && /^[a-z][a-zA-Z0-9]*$/.test(name) && !(name in Object.prototype),
);

function holderOf(name: string): string | undefined {
  if (name in CORE_MODEL.layers) return "a layer of the core";
  if (name in CORE_MODEL.rules || name in TERRAIN_RULES) return "an option of the core";
  return Object.keys(TAKEN).find((holder) => TAKEN[holder].split(" ").includes(name));
}

/** Throws unless a layer or an option may have a name. */
export function checkName(what: "a layer" | "an option", name: string): void {
  NAME(`the name of ${what}`, name);
  const holder = holderOf(name);
  if (holder) throw new RangeError(`${what} cannot be called ${show(name)}, which is the name of ${holder}`);
}
