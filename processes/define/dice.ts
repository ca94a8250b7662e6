/**
 * Random numbers for a rule. Each cell has dice: a word that starts as a hash of its place and the world's seed, and from which
 * its draws are hashed. They are state, so they are the same on any thread and through a save.
 *
 * A cell's dice are thrown again only in a step in which a draw could have changed its outcome. Elsewhere nothing changes, and
 * so the cell can sleep: grass that has no fire beside it costs nothing.
 */
import { stir } from "../../grid/noise.ts";
import { type Expression, type Float, type Int, Mask, type Numeric } from "../../kernels/expression.ts";
import { type Layer, plain } from "../process.ts";
import { intField } from "../state.ts";
import { isSet, never, not } from "./guards.ts";

/** An odd step takes the dice through every word. This one is 2^32 over the golden ratio. */
const THROW = 0x9e3779b9 | 0;
/** The rounds of Wellons's hash "lowbias32", less the last shift, which changes only low bits. */
const ROUNDS = [{ shift: 16, factor: 0x7feb352d }, { shift: 15, factor: 0x846ca68b | 0 }];
/** A float holds any whole number of this many bits. */
const DRAW_BITS = 24;

const hashOf = (text: string): number => [...text].reduce((hash, letter) => stir(hash, letter.charCodeAt(0)), 1);

/** The layer that holds the dice of a process. No game can name it. */
export function diceOf(process: string): Layer {
  const salt = hashOf(process);
  const first = (x: number, y: number, seed: number): number => stir(stir(stir(salt, seed), x), y);
  return { ...plain("internal", intField(`dice of ${process}`)), first };
}

const highBits = (word: Int, dropped: number): Int => word.shr(dropped).and(2 ** (32 - dropped) - 1);

/** A number from 0 up to 1. Each `serial` gives another. */
export function drawOf(dice: Int, serial: number): Float {
  const mixed = ROUNDS.reduce(
    (word, { shift, factor }) => word.xor(highBits(word, shift)).mul(factor),
    dice.xor(stir(1, serial)),
  );
  return highBits(mixed, 32 - DRAW_BITS).toFloat().mul(2 ** -DRAW_BITS);
}

/** Where another draw could give another value. There is none for a value that no draw goes into. */
type Sway = Mask | undefined;

const either = (...sways: Sway[]): Sway => sways.reduce((a, b) => a && b ? a.or(b) : a ?? b, undefined);

/** The sway of an operation on two operands, either of which settles its result alone unless `heeds` holds for that. */
function gated(
  operands: readonly Expression[],
  sways: readonly Sway[],
  heeds: (operand: Numeric | Mask) => Mask,
): Sway {
  const [a, b] = operands as (Numeric | Mask)[];
  return either(sways[0]?.and(either(heeds(b), sways[1])!), sways[1]?.and(either(heeds(a), sways[0])!));
}

function swayOfChoice([condition, a, b]: readonly Expression[], [ofCondition, ofA, ofB]: readonly Sway[]): Sway {
  const mayDiffer = either(not((a as Numeric).eq(b as Numeric)), ofA, ofB)!;
  return either(ofCondition?.and(mayDiffer), ofA?.and(condition as Mask), ofB?.and(not(condition as Mask)));
}

/** The dice after a step that has some draws and some results. */
export function thrown(dice: Int, draws: readonly Float[], results: readonly Expression[]): Int {
  const known = new Map<Expression, Sway>(draws.map((draw) => [draw, not(never())]));
  /** A cell cannot tell whether its neighbours heed what it has drawn for them. */
  const forNeighbours: Sway[] = [];

  function workOut({ op, args, offset }: Expression): Sway {
    const sways = args.map(swayOf);
    if (!sways.some(Boolean)) return undefined;
    if (op === "at") forNeighbours.push(sways[0]);
    if (op === "at") return sways[0]!.at(offset);
    if (op === "gt" && draws.includes(args[1] as Float)) return either((args[0] as Float).gt(0), sways[0]);
    if (op === "mul" || op === "and" && args[1] instanceof Mask) return gated(args, sways, isSet);
    if (op === "or") return gated(args, sways, (operand) => not(operand as Mask));
    return op === "select" ? swayOfChoice(args, sways) : either(...sways);
  }

  function swayOf(node: Expression): Sway {
    if (!known.has(node)) known.set(node, workOut(node));
    return known.get(node);
  }

  const matters = either(...results.map(swayOf), ...forNeighbours) ?? never();
  return dice.add(dice.lift(THROW).where(matters));
}
