/// <reference lib="dom" />
/** Dropping, opening and downloading heightmaps. */
import { readLand, writeLand } from "../heightmaps.ts";
import type { Session } from "../session.ts";
import { attempt, element, say } from "./dom.ts";

export function bindFiles(session: Session): void {
  const picker = element<HTMLInputElement>("file"), link = document.createElement("a");

  async function open(file: File | undefined): Promise<void> {
    if (!file) return;
    const { land, notes } = await readLand(file);
    session.load(land);
    say([`${file.name} is loaded`, ...notes].join("; ") + ". Press Bake to cut its valleys at once.");
  }

  async function download(): Promise<void> {
    const { file, notes } = await writeLand(session.game, element<HTMLSelectElement>("format").value);
    URL.revokeObjectURL(link.href);
    Object.assign(link, { href: URL.createObjectURL(file), download: file.name }).click();
    say([file.name, ...notes].join(": "));
  }

  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    attempt(() => open(event.dataTransfer?.files[0]));
  });
  picker.addEventListener("change", () => {
    attempt(() => open(picker.files?.[0]));
    // So that the same file can be chosen again.
    picker.value = "";
  });
  element("open").addEventListener("click", () => picker.click());
  element("download").addEventListener("click", () => attempt(download));
}
