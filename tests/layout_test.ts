import { assertEquals, assertGreater, assertLessOrEqual } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import ts from "typescript";
import { bundle } from "../examples/playground/bundle.ts";

/** From the top down. A file may import from its own row and from those below. */
const ROWS = [
  ["cli", "io", "gpu", "three", "laws"],
  ["mod.ts"],
  ["systems"],
  ["world"],
  ["components"],
  ["bake"],
  ["referee", "rivers", "saves"],
  ["simulation"],
  ["processes"],
  ["kernels"],
  ["grid"],
  ["base"],
];
const NOT_THE_LIBRARY = ["tests", "bench", "examples", "scripts", "docs", "dist", "out", "node_modules"];
const root = new URL("../", import.meta.url);

function filesIn(folder) {
  return [...Deno.readDirSync(new URL(folder, root))].flatMap(({ name, isDirectory }) => {
    if (name.startsWith(".") || NOT_THE_LIBRARY.includes(folder + name)) return [];
    if (isDirectory) return filesIn(`${folder}${name}/`);
    return name.endsWith(".ts") ? [folder + name] : [];
  });
}

const sources = new Map(filesIn("").map((path) => [path, Deno.readTextFileSync(new URL(path, root))]));

/** The files that each imports, types and lazy imports included. */
function importsOf(sources) {
  return new Map([...sources].map(([path, text]) => {
    const names = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
    return [path, names.filter((name) => name.startsWith(".")).map((name) => posix.join(posix.dirname(path), name))];
  }));
}

function upwardImports(imports) {
  const rowOf = (path) => ROWS.findIndex((row) => row.includes(path.split("/")[0]));
  return [...imports].flatMap(([path, targets]) =>
    targets.filter((target) => rowOf(path) < 0 || rowOf(target) < rowOf(path)).map((target) => `${path} -> ${target}`)
  );
}

function circles(imports) {
  const done = new Set(), found = [];
  const visit = (path, trail) => {
    if (trail.includes(path)) return found.push([...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (done.has(path)) return;
    for (const target of imports.get(path) ?? []) visit(target, [...trail, path]);
    done.add(path);
  };
  for (const path of imports.keys()) visit(path, []);
  return found;
}

function undocumented(sources) {
  return [...sources].flatMap(([path, text]) => {
    const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    const exported = file.statements.filter(({ modifiers }) => modifiers?.[0].kind === ts.SyntaxKind.ExportKeyword);
    const lineOf = (statement) => file.getLineAndCharacterOfPosition(statement.getStart()).line + 1;
    // The comment must end on the line above, or it is the file's own.
    const hasDoc = (statement) => /\*\/\n$/.test(text.slice(statement.getFullStart(), statement.getStart()));
    return exported.filter((statement) => !hasDoc(statement)).map((statement) => `${path}:${lineOf(statement)}`);
  });
}

describe("the source", () => {
  it("is found", () => assertGreater(sources.size, 100));
  it("imports only downwards", () => assertEquals(upwardImports(importsOf(sources)), []));
  it("has no circle of imports", () => assertEquals(circles(importsOf(sources)), []));
  it("has JSDoc on every export", () => assertEquals(undocumented(sources).join(" "), ""));

  it("is judged by checks that find what is planted", () => {
    const planted = new Map([
      ["grid/a.ts", 'import type { B } from "../world/b.ts";\n/** Said. */\nexport const a = 1;'],
      ["world/b.ts", '/** The file. */\n\nexport type B = 1;\nexport { a } from "../grid/a.ts";'],
    ]);
    assertEquals(upwardImports(importsOf(planted)), ["grid/a.ts -> world/b.ts"]);
    assertEquals(circles(importsOf(planted)), ["grid/a.ts -> world/b.ts -> grid/a.ts"]);
    assertEquals(undocumented(planted), ["world/b.ts:3"]);
  });
});

describe("a game that uses only the plugin, terrain and edits", () => {
  it("bundles to at most 50 KB gzipped, bitecs aside, with no other feature's code", async () => {
    const source = 'export { addChunk, addTerrain, createErosion, editTerrain } from "../mod.ts";';
    const options = { minify: true, external: ["bitecs"], ignoreAnnotations: false };
    const code = await bundle(source, new URL(".", import.meta.url), options);
    assertLessOrEqual(gzipSync(code).length, 50_000);
    const others = ['"addRiver"', '"addSource"', '"storeChunk"', "BEROSWLD", "drainageDensity"];
    assertEquals(others.filter((mark) => code.includes(mark)), []);
  });
});
