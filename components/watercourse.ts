import type { Course } from "../rivers/levels.ts";

/** A river entity. */
export interface Watercourse {
  /** One for each river and lake that it was made from. Empty until it has taken effect. */
  readonly courses: (readonly Course[])[];
}

export const createWatercourse = (): Watercourse => ({ courses: [] });
