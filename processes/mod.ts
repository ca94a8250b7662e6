/**
 * What a game needs to add physics of its own: `defineProcess`, and the vocabulary that rules are written in.
 *
 * @module
 */
export type { Cell, ToSide } from "./define/cell.ts";
export { defineProcess, type ProcessDefinition, type Quantity, type SweepDefinition } from "./define/define_process.ts";
export { type Condition, greatest, least, type Operand, sum, type Value, value } from "./define/value.ts";
export type { Process } from "./process.ts";
