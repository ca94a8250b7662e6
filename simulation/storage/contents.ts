/** What a simulation's tiles have room for. */
import { createLayout, type Layout } from "../../kernels/emit/layout.ts";
import { type Model, settingsOf } from "../../processes/model.ts";
import type { Physics } from "../../processes/options.ts";
import { BASIC_FIELDS, EXTRA, type Extra } from "../../processes/state.ts";
import { viewsWith } from "../../processes/view.ts";

/** What is fixed for the life of a simulation. */
export interface Kind {
  readonly model: Model;
  readonly physics: Physics;
  /** Whether it is a live world's, whose ground comes and goes. */
  readonly isLive?: boolean;
}

/** The extra fields that it uses from the start. */
export const firstExtras = ({ physics, isLive }: Kind): Extra[] => [
  "rise",
  ...physics.secondsPerTick === null ? [] : ["crest" as const],
  ...isLive ? ["baseline" as const] : [],
];

/** The names of the arrays that its view kernel gives, in order. */
export const viewNames = ({ model, physics }: Kind): string[] => [...viewsWith(physics.maps), ...model.shown];

/** The layout of square tiles with some side. `bed` comes first. */
export function layoutOf(kind: Kind, side: number, hasSnapshots?: boolean): Layout {
  const { model, physics, isLive } = kind;
  // A world that is full must still be able to let ground go, and then its rivers need `inflow`.
  const extras = [...firstExtras(kind), ...isLive ? ["inflow"] : []];
  const resident = [...[...BASIC_FIELDS, ...model.addedFields].map(({ name }) => name), ...extras];
  return createLayout(side, side, {
    fields: [...new Set([...resident, ...Object.keys(EXTRA)])],
    resident: resident.length,
    // The frontier sets the first.
    uniforms: ["upstreamShare", ...Object.keys(settingsOf(physics, model))],
    terms: [...model.terms.ground, ...model.terms.water],
    sweeps: model.sweeps.length,
    outputs: viewNames(kind).length,
    hasSnapshots,
  });
}
