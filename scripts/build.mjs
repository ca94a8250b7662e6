// Builds dist/. Each `exports` or `bin` target in package.json, ./dist/NAME.js, is built from NAME.ts.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";
import ts from "typescript";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const sourcesOf = (targets = {}) => Object.values(targets).map((path) => path.replace(/^.*?dist\/(.*)\.js$/, "$1.ts"));

/** Types are checked by `deno check`, which knows the runtime's globals; this only writes declarations. */
function emitDeclarations(entryPoints) {
  const program = ts.createProgram(entryPoints, {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    strict: true,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: ".",
    outDir: "dist",
  });
  // tsc keeps .ts specifiers in declarations, but no .ts file is shipped.
  const write = (path, text) => ts.sys.writeFile(path, text.replace(/(["']\.\.?\/[^"']*)\.ts(["'])/g, "$1.js$2"));
  const { diagnostics } = program.emit(undefined, write);
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [...sourcesOf(manifest.exports), ...sourcesOf(manifest.bin)],
  outbase: ".",
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  format: "esm",
  platform: "neutral",
  target: "es2022",
});
emitDeclarations(sourcesOf(manifest.exports));
