import { textStore } from "./stores.ts";

/** Where a structure lies, in world units. For a footprint, the two points are the corners of the box around it. */
export interface Span {
  /** The first point's x. */
  readonly x: number[];
  /** The first point's y. */
  readonly y: number[];
  /** The second point's x. */
  readonly toX: number[];
  /** The second point's y. */
  readonly toY: number[];
}

/** A wall or a footprint, as it was last set. */
export interface Wall extends Span {
  /** Whether `addWall` or `addFootprint` made it. */
  readonly kind: ("wall" | "footprint")[];
  /** A wall's thickness, in world units; 0 for a footprint. */
  readonly width: number[];
  /** The height of its top. */
  readonly top: number[];
}

/** A pump or a culvert. */
export interface Conduit extends Span {
  /** Whether `addPump` or `addCulvert` made it. */
  readonly kind: ("pump" | "culvert")[];
  /** The most that it moves in a tick, as it was last set. */
  readonly flow: number[];
  /** What it did move in a tick, when it last ran. It is negative if a culvert runs backwards. */
  readonly moved: number[];
}

/** A gauge on a line or over a disc, with its last reading. */
export interface Gauge extends Span {
  /** A disc's radius; 0 for a line. */
  readonly radius: number[];
  /** The tick of the reading, or -1 before the first. */
  readonly tick: number[];
  /** The volume that crosses a line in a tick, less what crosses back. It is never negative. */
  readonly discharge: number[];
  /** 1 if that is eastwards over a line that runs south, and so on round; -1 if it is the other way; 0 if there is none. */
  readonly direction: number[];
  /** The water on a disc. */
  readonly volume: number[];
  /** The height of that water's surface, or of the disc's lowest ground if it is dry. It is NaN until the first reading. */
  readonly level: number[];
}

const createSpan = (): Span => ({ x: [], y: [], toX: [], toY: [] });

/** Empty stores, for one world's `Wall`. */
export const createWall = (): Wall => ({ ...createSpan(), kind: textStore(), width: [], top: [] });

/** Empty stores, for one world's `Conduit`. */
export const createConduit = (): Conduit => ({ ...createSpan(), kind: textStore(), flow: [], moved: [] });

/** Empty stores, for one world's `Gauge`. */
export const createGauge = (): Gauge => (
  { ...createSpan(), radius: [], tick: [], discharge: [], direction: [], volume: [], level: [] }
);
