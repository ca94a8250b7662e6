/** Plays a scene, and measures its water against what gravity can give. */
import { disposeErosion, runTicks } from "../mod.ts";
import { GRAVITY, type Scene } from "./scenes.ts";

/** Thinner water than this is not judged. */
const LEAST_DEPTH = 0.1;
/** Thinner water than this is a film, and no surface. */
const FILM = 0.001;
/** No water may pass this many times the speed of a free fall. */
export const MOST_FREE_FALLS = 1.5;
/** Slower water than this is calm, which it must be within so many seconds. */
export const CALM = { speed: 0.1, seconds: 1200 } as const;
/** For this many seconds, in which most happens, the water is looked at this many times in each. */
const OPENING = { seconds: 30, looks: 10 };
/** A scene is calm once it has been so for this many seconds. */
const STAYS_CALM = 60;

/** What became of a scene. */
export interface Outcome {
  /** The greatest speed, as a multiple of that of a free fall from the highest surface so far. */
  readonly freeFalls: number;
  /** The seconds from the end of its feeding to its last moment of unrest. An open scene has none. */
  readonly calmAfter?: number;
}

/** Follows a scene's water from one look to the next. */
class Watch {
  freeFalls = 0;
  private highest = -Infinity;

  constructor(private readonly scene: Scene) {}

  /** Returns the greatest speed now. */
  look(): number {
    const { erosion: { components: { Heightfield, MeiState } }, chunks: [eid], ticksPerSecond } = this.scene;
    const heights = Heightfield.heights[eid];
    const water = MeiState.water[eid];
    for (let i = 0; i < water.length; i++) {
      if (water[i] > FILM) this.highest = Math.max(this.highest, heights[i] + water[i]);
    }
    let fastest = 0;
    for (let i = 0; i < water.length; i++) {
      if (water[i] < LEAST_DEPTH) continue;
      const speed = Math.sqrt(MeiState.velocityX[eid][i] ** 2 + MeiState.velocityY[eid][i] ** 2) * ticksPerSecond;
      fastest = Math.max(fastest, speed);
      this.freeFalls = Math.max(this.freeFalls, speed / Math.sqrt(2 * GRAVITY * (this.highest - heights[i])));
    }
    return fastest;
  }

  /** Plays a second with some looks, and returns the greatest speed that they found. */
  playSecond(looks: number): number {
    const { erosion, ticksPerSecond } = this.scene;
    const start = erosion.tick;
    let fastest = 0;
    for (let look = 1; look <= looks; look++) {
      runTicks(erosion, start + Math.round(look * ticksPerSecond / looks) - erosion.tick);
      fastest = Math.max(fastest, this.look());
    }
    return fastest;
  }
}

function secondsToCalm(watch: Watch): number {
  let unrest = 0;
  for (let second = 1; second <= unrest + STAYS_CALM && unrest <= CALM.seconds; second++) {
    if (!(watch.playSecond(1) < CALM.speed)) unrest = second;
  }
  return unrest;
}

/** Plays a scene for some seconds, and then, if it is closed, unfed until it is calm. That is the end of its world. */
export function playScene(scene: Scene, seconds: number): Outcome {
  const watch = new Watch(scene);
  runTicks(scene.erosion, 0);
  watch.look();
  for (let second = 0; second < seconds; second++) {
    scene.drive?.(second);
    watch.playSecond(second < OPENING.seconds ? OPENING.looks : 1);
  }
  scene.stop?.();
  const calmAfter = scene.stop && secondsToCalm(watch);
  disposeErosion(scene.erosion);
  return { freeFalls: watch.freeFalls, calmAfter };
}

/** Whether an outcome is within the laws. */
export const isLawful = ({ freeFalls, calmAfter = 0 }: Outcome): boolean =>
  freeFalls <= MOST_FREE_FALLS && calmAfter <= CALM.seconds;
