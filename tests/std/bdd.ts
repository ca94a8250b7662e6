// Stands in for @std/testing/bdd where JSR cannot be reached.
import * as runner from "node:test";

export function describe(name: string, body: () => void): void {
  runner.describe(name, body);
}

export function it(name: string, body: () => void | Promise<void>): void {
  runner.it(name, () => body());
}
