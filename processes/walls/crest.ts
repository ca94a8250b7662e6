/**
 * Water that goes over a brink passes through its critical depth within one cell, which the grid cannot show: pulled by the
 * whole fall beyond, it would leave many times too fast. So such a cell gets the friction that takes up that fall. For a fall
 * of S and a flow of sqrt(g) * (d / k)^1.5, that is Cf = k³ * S, whatever the depth d.
 */
import type { Float, Offset } from "../../kernels/expression.ts";
import { OUTFLOW_EXCESS } from "../water/flux.ts";
import { AXIS_PIPES, back } from "../water/pipes.ts";
import { type Features, floorAt, floorOf, isGround, water } from "../state.ts";

/** The k of a cell at the end of a reach, and of a wall one cell thick, whose depth is the whole head of a weir. */
const DEPTH_AT_BRINK = 1.23;
const DEPTH_AT_WALL = 1.47;
/** A wall lower than this share of the water over it is only a bump in the bed. */
const LOWEST_WALL = 0.5;

const cubed = (value: number): number => value * value * value;

function frictionTowards(side: Offset, features: Features): Float {
  const ahead = floorOf(features).sub(floorAt(features, side)).toFloat();
  const behind = floorOf(features).sub(floorAt(features, back(side))).toFloat();
  // What goes on at the slope that the water came down is no fall.
  const fall = ahead.sub(water.at(side)).add(behind.min(0)).max(0);
  return fall.mul(behind.gt(water.mul(LOWEST_WALL)).select(fall.lift(cubed(DEPTH_AT_WALL)), cubed(DEPTH_AT_BRINK)));
}

/** The friction of a brink, in the units of `roughness` at a depth of one grain. It is zero in any other cell. */
export function crestFriction(features: Features): Float {
  const sides = AXIS_PIPES.flatMap((pipe) => [pipe, back(pipe)]);
  return sides.map((side) => frictionTowards(side, features)).reduce((a, b) => a.max(b)).mul(1 / OUTFLOW_EXCESS).where(
    isGround,
  );
}
