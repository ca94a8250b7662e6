import { createWorld } from "bitecs";
import * as library from "bitecs-erosion";
import { PINNED_HASH, pinnedRun } from "./pinned.mjs";

const hash = pinnedRun(library, createWorld());
if (hash !== PINNED_HASH) throw new Error(`the installed package gives the hash ${hash}, not ${PINNED_HASH}`);
