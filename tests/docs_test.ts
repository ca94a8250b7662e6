import { assertGreater } from "@std/assert";
import { describe, it } from "@std/testing/bdd";

// The GPU tests say so if there is none.
const adapter = await navigator.gpu.requestAdapter();
const root = new URL("../", import.meta.url);
const pages = ["README.md", ...[...Deno.readDirSync(new URL("docs/", root))].map(({ name }) => `docs/${name}`)];

/** Points the package's names at the checkout, so that an example can be imported from anywhere. */
function resolved(code) {
  return code.replace(/from "([^"]+)"/g, (_, name) => {
    const own = /^bitecs-erosion(\/.*)?$/.exec(name);
    return `from "${own ? new URL(`.${own[1] ?? ""}/mod.ts`, root) : import.meta.resolve(name)}"`;
  });
}

describe("the examples in the docs", () => {
  const examples = pages.filter((page) => page.endsWith(".md")).flatMap((page) => {
    const blocks = [...Deno.readTextFileSync(new URL(page, root)).matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) =>
      code
    );
    // A block with no imports carries on from the one before it.
    return blocks.join("\0").split(/\0(?=import )/).filter(Boolean).map((code) => [page, code.replaceAll("\0", "")]);
  });

  it("are found", () => assertGreater(examples.length, 3));

  for (const [page, code] of examples) {
    if (code.includes("bitecs-erosion/gpu") && !adapter) continue;
    it(`run: ${page}`, async () => {
      const quiet = "const console = { log() {} };\n";
      await import(`data:application/typescript,${encodeURIComponent(quiet + resolved(code))}`);
    });
  }
});
