/** Lava that flows, cools into rock and boils water away. Depths are in metres. */
import { defineProcess, type Value } from "../../processes/mod.ts";

/** Thinner lava than this does not flow. */
const CRUST = 0.05;
/** A step moves at most this share of a drop, so that four sides together cannot overshoot. */
const MOST_SHARE = 0.2;
/** Lava that has less than this share of its heat left begins to set. */
const SETS_AT = 0.3;
/** The depth of lava that sets in a second, and of water that it boils. */
const RATES = { setting: 0.05, boiling: 0.5 };
/** Boiling a depth of water takes all the heat of this share of that depth of lava. */
const QUENCHING = 0.6;

/** From 1 at the vent to 0 when it is cold. */
const warmthOf = (lava: Value, heat: Value): Value => heat.div(lava.max(1e-6)).min(1);

/** Paint `vent` where it wells up. */
export const lava = defineProcess({
  name: "lava",
  layers: {
    lava: { max: 1000, unit: "metres" },
    heat: { max: 1000, unit: "metres of fresh lava" },
    vent: { max: 2, unit: "metres a second" },
  },
  options: {
    runniness: { max: 100, usual: 3, unit: "square metres a second, for fresh lava a metre deep" },
    cooling: { max: 1, usual: 0.004, unit: "metres of heat a second" },
  },
  sweeps: [
    {
      // It runs down the slope of its own surface, the faster the deeper and the hotter it is, and takes its heat along.
      every: 2,
      rule({ lava, heat, ground, runniness, cellSize, seconds, moved }) {
        const surface = ground.add(lava);
        const warmth = warmthOf(lava, heat);
        const share = lava.sub(CRUST).max(0).mul(warmth).mul(runniness).mul(seconds).div(cellSize.mul(cellSize));
        const flow = (dx: number, dy: number): Value => surface.sub(surface.at(dx, dy)).mul(share.min(MOST_SHARE));
        return { lava: moved(lava, flow), heat: moved(heat, (dx, dy) => flow(dx, dy).mul(warmth)) };
      },
    },
    {
      every: 4,
      rule({ lava, heat, vent, cooling, seconds, addGround, addWater }) {
        const boiled = addWater(heat.div(QUENCHING).min(seconds.mul(RATES.boiling)).neg()).neg();
        const heatLeft = heat.sub(cooling.mul(seconds)).sub(boiled.mul(QUENCHING)).max(0);
        const setting = lava.min(seconds.mul(RATES.setting)).where(warmthOf(lava, heatLeft).lt(SETS_AT));
        const set = addGround(setting, "rock");
        const fresh = vent.mul(seconds);
        return { lava: lava.sub(set).add(fresh), heat: heatLeft.add(fresh) };
      },
    },
  ],
});
