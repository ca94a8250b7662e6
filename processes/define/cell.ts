/** What a rule is given: all that it can read of a cell, and all that it can do there. */
import { between, callable, oneOf } from "../../base/checks.ts";
import { Float, input } from "../../kernels/expression.ts";
import { bed, deposits, EXTRA, type Features, isGround, settings, water } from "../state.ts";
import { velocity } from "../water/velocity.ts";
import { constant } from "./guards.ts";
import { carriedFor, type Giving, moved, type Transfers } from "./transfers.ts";
import { asCondition, asValue, type Condition, floatOf, type Operand, type Value } from "./value.ts";

/** Says how much a cell wants to give to the neighbour that lies `dx` columns and `dy` rows away, for each of its four sides. */
export type ToSide = (dx: number, dy: number) => Operand;

/** A cell as it is when a sweep begins. A rule also finds its own layers and options here, by their names. */
export interface Cell {
  /** The height of the ground, in height units. Where there is none, it is far higher than any. */
  readonly ground: Value;
  /** Whether there is ground. There is none past the edge of the map, or where it is paused or not loaded. */
  readonly hasGround: Condition;
  /** The depth of the loose ground on top. */
  readonly sand: Value;
  /** The depth of the water, in height units. */
  readonly water: Value;
  /** The water's velocity along the map's x, in world units a tick. It counts as reading one cell away. */
  readonly velocityX: Value;
  /** The same along the map's y. */
  readonly velocityY: Value;
  /** The mask, from 0 to 1. */
  readonly vegetation: Value;
  /** The mask, from 0 to 1. */
  readonly hardness: Value;
  /** The mask, from 0 to 1. */
  readonly protection: Value;
  /** The width of a cell, in world units. */
  readonly cellSize: Value;
  /** World units for each height unit. */
  readonly verticalScale: Value;
  /** The time from one step of this sweep to the next. In a time-lapse, a tick counts as a thirtieth of a second. */
  readonly seconds: Value;
  /** A number from 0 up to 1, which is another for each cell, each step and each call. It follows from the world's `seed`. */
  random(): Value;
  /** Holds with some probability, from 0 to 1. */
  chance(probability: Operand): Condition;
  /**
   * Adds a depth of ground, as `"sand"` by default, or if negative takes that much from the top. Returns what the cell has really
   * gained: that is whole grains, no more than was asked, and nothing where the ground is protected or under a structure.
   */
  addGround(depth: Operand, material?: "sand" | "rock"): Value;
  /** Adds a depth of water, or if negative takes it. Returns what the cell has really gained, as it cannot give what it lacks. */
  addWater(depth: Operand): Value;
  /** Moves loose ground to the four neighbours, as far as the cell has any. Returns what the cell has gained. */
  moveGround(depth: ToSide): Value;
  /** Moves water to the four neighbours, as far as the cell has any. Returns what the cell has gained. */
  moveWater(depth: ToSide): Value;
  /** What an amount becomes once each cell has given some to its four neighbours. None gives more than it has, and none is lost. */
  moved(amount: Operand, given: ToSide): Value;
  /** What an amount in the water becomes once the flow has carried it for a step. It leaves with water that runs off the map. */
  carried(amount: Operand): Value;
}

/** What one cell is made with. */
export interface Setting {
  readonly features: Features;
  readonly transfers: Transfers;
  /** The ticks from one step to the next. */
  readonly every: number;
  /** Gives the next random number. */
  readonly draw: () => Float;
}

/** The uniforms that every game's process has. */
export const SHARED_UNIFORMS = { seconds: "seconds of a tick", verticalScale: "vertical scale" };

/** The float that has some name and is the same in every cell. */
export const uniform = (name: string): Float => input(Float, "uniform", name);

function givingOf(name: string, toSide: ToSide, unit: (amount: Float) => Float): Giving {
  callable(`the last argument of ${name}`, toSide);
  return ({ dx, dy }) => unit(floatOf(`what the function given to ${name} returns`, toSide(dx, dy)));
}

/** All of a cell but the layers and the options. */
export function cellOf({ features, transfers, every, draw }: Setting): Cell {
  const inGrains = (depth: Float): Float => depth.div(settings.heightUnit);
  const inHeights = (grains: Float): Value => asValue(grains.mul(settings.heightUnit));
  const maskValue = (name: "vegetation" | "hardness" | "protection"): Value =>
    asValue(features[name] ? EXTRA[name] : constant(0));
  // This form of it reads no neighbour's depth, which the rule may be about to change.
  const { x, y } = velocity(false);
  return {
    ground: inHeights(bed.toFloat()),
    hasGround: asCondition(isGround),
    sand: inHeights(deposits.toFloat()),
    water: inHeights(water),
    velocityX: asValue(x.mul(settings.speedUnit)),
    velocityY: asValue(y.mul(settings.speedUnit)),
    vegetation: maskValue("vegetation"),
    hardness: maskValue("hardness"),
    protection: maskValue("protection"),
    cellSize: asValue(settings.speedUnit),
    verticalScale: asValue(uniform(SHARED_UNIFORMS.verticalScale)),
    seconds: asValue(uniform(SHARED_UNIFORMS.seconds).mul(every)),
    random(least?: unknown): Value {
      if (typeof least === "number") {
        throw new RangeError("random takes no arguments: scale its result with mul and add");
      }
      return asValue(draw());
    },
    chance(probability): Condition {
      if (typeof probability === "number") between(0, 1)("the argument of chance", probability);
      return asCondition(floatOf("the argument of chance", probability).gt(draw()));
    },
    addGround(depth, material = "sand"): Value {
      oneOf(["sand", "rock"])("the material of addGround", material);
      return inHeights(transfers.addGround(inGrains(floatOf("the depth of addGround", depth)), material === "rock"));
    },
    addWater: (depth) => inHeights(transfers.addWater(inGrains(floatOf("the argument of addWater", depth)))),
    moveGround: (depth) => inHeights(transfers.moveGround(givingOf("moveGround", depth, inGrains))),
    moveWater: (depth) => inHeights(transfers.moveWater(givingOf("moveWater", depth, inGrains))),
    moved: (amount, given) =>
      asValue(moved(floatOf("the first argument of moved", amount), givingOf("moved", given, (same) => same))),
    carried: (amount) => asValue(carriedFor(every, floatOf("the argument of carried", amount), features)),
  };
}
