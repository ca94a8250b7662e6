/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

export const element = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

/** Always as text, never as markup: file names and errors come through here. */
export function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function say(text: string, kind: "news" | "error" = "news"): void {
  write("message", text);
  element("message").className = kind;
}

/** Runs something that the player asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  say("");
  try {
    await action();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error), "error");
  }
}
