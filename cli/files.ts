/** The file system. Outputs appear whole or not at all, and never in the place of an input. */
import { randomUUID } from "node:crypto";
import { renameSync, rmSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { messageOf } from "../io/file.ts";

/** A file to write, already encoded, so that saving it can fail only on the disk. */
export type Output = readonly [path: string, bytes: Uint8Array];

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};
/** The exit code for each: by the shell's custom, 128 plus the signal's number. */
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

const failing = (what: string) => (cause: Error & { code?: string }): never => {
  throw new Error(`cannot ${what}: ${CAUSES[cause.code ?? ""] ?? messageOf(cause)}`, { cause });
};

/** A whole file's bytes. A failure names the path, and gives a common cause in plain words. */
export const load = (path: string): Promise<Uint8Array> => readFile(path).catch(failing(`read ${path}`));

/** The same for every name and link that a file has. */
function identityOf(path: string): string {
  const found = statSync(path, { bigint: true, throwIfNoEntry: false });
  return found?.ino ? `${found.dev}:${found.ino}` : resolve(path);
}

/** Refuses, before any work is done, outputs that could not be written or would replace an input. */
export function checkOutputs(outputs: readonly string[], inputs: readonly string[]): void {
  const taken = new Map(inputs.map((path) => [identityOf(path), `the input ${path}`]));
  for (const path of outputs) {
    if (!statSync(dirname(path), { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`cannot write ${path}: there is no folder ${dirname(path)}`);
    }
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
      throw new Error(`cannot write ${path}: it is not a plain file`);
    }
    const identity = identityOf(path);
    if (taken.has(identity)) throw new Error(`cannot write ${path}: it would replace ${taken.get(identity)}`);
    taken.set(identity, "another output");
  }
}

/** Writes each beside its place, and moves them in once all are on the disk. */
export async function save(outputs: readonly Output[]): Promise<void> {
  const drafts = outputs.map(([path]) => join(dirname(path), `.erosion-${randomUUID()}.tmp`));
  // The exit waits for the write under way, which could otherwise create its file after the cleaning up.
  let interrupted: number | undefined;
  const handlers = Object.entries(SIGNALS).map(([signal, code]) => {
    const handler = (): void => {
      interrupted = code;
    };
    return [signal, handler] as const;
  });
  for (const [signal, handler] of handlers) process.on(signal, handler);
  try {
    for (const [i, [path, bytes]] of outputs.entries()) {
      if (!interrupted) await writeFile(drafts[i], bytes, { flag: "wx", flush: true }).catch(failing(`write ${path}`));
    }
    if (!interrupted) outputs.forEach(([path], i) => renameSync(drafts[i], path));
  } finally {
    for (const draft of drafts) rmSync(draft, { force: true });
    for (const [signal, handler] of handlers) process.off(signal, handler);
  }
  if (interrupted) process.exit(interrupted);
}
