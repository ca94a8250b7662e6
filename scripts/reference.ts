/** Writes docs/reference.md from the JSDoc of the package's entry points. Run it with `deno task reference`. */
import { fileURLToPath } from "node:url";
import ts from "typescript";

const root = new URL("../", import.meta.url);
const ENTRIES = {
  "bitecs-erosion": "mod.ts",
  "bitecs-erosion/processes": "processes/mod.ts",
  "bitecs-erosion/laws": "laws/mod.ts",
  "bitecs-erosion/io": "io/mod.ts",
  "bitecs-erosion/gpu": "gpu/mod.ts",
  "bitecs-erosion/three": "three/mod.ts",
};
const HEAD = `<!-- deno-fmt-ignore-file -->

# API reference

This page lists every public name. \`deno task reference\` writes it from the JSDoc, so change the source and not this page.
The [tutorial](tutorial.md) shows the main calls at work, and the [glossary](glossary.md) explains the words.`;

/** A public name. */
interface Item {
  readonly name: string;
  readonly symbol: ts.Symbol;
  readonly isType: boolean;
}

const pathOf = (file: string): string => fileURLToPath(new URL(file, root));
const program = ts.createProgram(Object.values(ENTRIES).map(pathOf), {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  allowImportingTsExtensions: true,
  strict: true,
  noEmit: true,
  types: [],
});
const checker = program.getTypeChecker();
const resolve = (symbol: ts.Symbol): ts.Symbol =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

function itemsOf(source: ts.SourceFile): Item[] {
  return checker.getExportsOfModule(checker.getSymbolAtLocation(source)!).map((exported) => {
    const symbol = resolve(exported);
    if (!symbol.declarations?.length) {
      throw new Error(`${source.fileName} exports ${exported.name}, which is not found`);
    }
    const isType = !(symbol.flags & ts.SymbolFlags.Value) ||
      exported.declarations!.some(ts.isTypeOnlyExportDeclaration);
    return { name: exported.name, symbol, isType };
  }).sort((a, b) => Number(a.isType) - Number(b.isType) || a.name.localeCompare(b.name, "en"));
}

const modules = Object.entries(ENTRIES).map(([name, file]) => {
  const source = program.getSourceFile(pathOf(file))!;
  return { name, source, items: itemsOf(source) };
});
const types = modules.flatMap(({ items }) => items).filter(({ isType }) => isType);

/** A type's heading differs from a function's, as `RiverMesh` and `riverMesh` would share an anchor. */
const headingOf = ({ name, isType }: Item): string => isType ? `type ${name}` : name;
const linkTo = (item: Item): string => `[\`${item.name}\`](#${headingOf(item).toLowerCase().replace(" ", "-")})`;
const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
const withoutComments = (text: string): string => text.replace(/^ *\/\*\*[^]*?\*\/\n|\/\*\*[^]*?\*\/ ?/gm, "");

/** The docs' tests run every block that is marked `ts`, and these are only fragments. */
const fenced = (code: string): string => `\`\`\`typescript\n${code}\n\`\`\``;
const docOf = (symbol: ts.Symbol): string =>
  ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/^```ts$/gm, "```typescript");

/** A declaration as it was written, less its body. */
function signatureOf(node: ts.Declaration): string {
  if (ts.isVariableDeclaration(node)) {
    const type = node.type?.getText() ??
      checker.typeToString(checker.getTypeAtLocation(node), undefined, ts.TypeFormatFlags.NoTruncation);
    return `const ${node.name.getText()}: ${type}`;
  }
  let end = node.end;
  if (ts.isFunctionDeclaration(node) && node.body) end = node.body.pos;
  if (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node)) end = node.members.pos - 1;
  return withoutComments(node.getSourceFile().text.slice(node.getStart(), end)).replace(/^export |;?\s*$/g, "");
}

/** Whether a symbol is declared in the package, and not in the language's own library. */
const isOwn = ({ declarations }: ts.Symbol): boolean =>
  !!declarations?.length && !program.isSourceFileDefaultLibrary(declarations[0].getSourceFile());

const isPublic = (type: ts.Type): boolean => types.some(({ symbol }) => symbol === (type.aliasSymbol ?? type.symbol));

/** A list item for a field. If its type has no section, that type's fields go beneath it. */
function lineOf(field: ts.Symbol, indent = ""): string {
  const [node] = field.declarations!;
  const name = field.name + (field.flags & ts.SymbolFlags.Optional ? "?" : "");
  const written = ts.isPropertySignature(node) ? node.type : undefined;
  const code = ts.isMethodSignature(node)
    ? signatureOf(node)
    : `${name}: ${withoutComments(written?.getText() ?? checker.typeToString(checker.getTypeOfSymbol(field)))}`;
  const type = written && checker.getTypeAtLocation(written);
  const isUnlisted = type?.symbol && isOwn(type.symbol) && !isPublic(type);
  const inner = isUnlisted && indent === "" ? type.getProperties().filter(isOwn) : [];
  const doc = oneLine(docOf(field));
  return [
    `${indent}- \`${oneLine(code)}\`${doc && `: ${doc}`}`,
    ...(inner.some(docOf) ? inner : []).map((part) => lineOf(part, `${indent}  `)),
  ].join("\n");
}

/** Lists fields. Those that come from another public type are only named. */
function listOf(all: ts.Symbol[], item: Item): string {
  const isHidden = ({ name, declarations }: ts.Symbol): boolean =>
    name.startsWith("__@") || (ts.getCombinedModifierFlags(declarations![0]) & ts.ModifierFlags.Private) !== 0;
  const fields = all.filter((field) => isOwn(field) && !isHidden(field));
  const ownerOf = ({ declarations }: ts.Symbol): Item =>
    types.find(({ symbol }) => symbol.declarations!.some((node) => node === declarations![0].parent)) ?? item;
  return [...Map.groupBy(fields, ownerOf)].flatMap(([owner, owned]) =>
    owner === item
      ? owned.map((field) => lineOf(field))
      : `- From ${linkTo(owner)}: ${owned.map(({ name }) => `\`${name}\``).join(", ")}`
  ).join("\n");
}

/** What a type holds: its fields, or those that its signature does not show, or else the values that it can take. */
function contentsOf(item: Item, signature: string): string[] {
  const type = checker.getDeclaredTypeOfSymbol(item.symbol);
  if (!type.isUnion()) return [listOf(type.getProperties(), item)];
  if (type.types.every((form) => form.isStringLiteral())) {
    const values = type.types.map((form) => checker.typeToString(form));
    return signature.includes(values[0]) ? [] : [`One of ${values.map((value) => `\`${value}\``).join(", ")}.`];
  }
  const [{ pos, end }] = item.symbol.declarations!;
  const source = item.symbol.declarations![0].getSourceFile();
  const isShown = ({ declarations: [node] = [] }: ts.Symbol): boolean =>
    node?.getSourceFile() === source && node.pos >= pos && node.end <= end;
  const fields = new Set(type.types.filter((form) => !isPublic(form)).flatMap((form) => form.getProperties()));
  const list = listOf([...fields].filter((field) => !isShown(field) || docOf(field)), item);
  return list ? ["These fields belong to one or more of its forms:", list] : [];
}

/** All that a declaration refers to by name, outside its body. */
function symbolsIn(node: ts.Node): ts.Symbol[] {
  if (ts.isBlock(node)) return [];
  const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
  return symbol ? [resolve(symbol)] : node.getChildren().flatMap(symbolsIn);
}

function sectionOf(item: Item): string[] {
  const declarations = item.symbol.declarations!;
  const overloads = declarations.filter((node) => ts.isFunctionDeclaration(node) && !node.body);
  const signature = (overloads.length > 0 ? overloads : declarations).map(signatureOf).join("\n");
  const named = new Set(declarations.flatMap(symbolsIn));
  const used = types.filter((other) => other !== item && named.has(other.symbol));
  const isRenamed = item.name !== item.symbol.name;
  return [
    `### ${headingOf(item)}`,
    fenced(isRenamed ? signature.replace(item.symbol.name, item.name) : signature),
    docOf(item.symbol),
    ...item.isType ? contentsOf(item, signature) : [],
    used.length > 0 ? `See ${used.map(linkTo).join(", ")}.` : "",
  ];
}

const paragraphs = [
  HEAD,
  modules.map(({ name }) => `- [\`${name}\`](#${name.replace("/", "")})`).join("\n"),
  ...modules.flatMap(({ name, source, items }) => [
    `## ${name}`,
    oneLine(/^\/\*\*([^]*?)(@module|\*\/)/.exec(source.text)?.[1].replace(/^ \*/gm, "") ?? ""),
    `Functions and constants: ${items.filter(({ isType }) => !isType).map(linkTo).join(", ")}.`,
    `Types: ${items.filter(({ isType }) => isType).map(linkTo).join(", ")}.`,
    ...items.flatMap(sectionOf),
  ]),
];
Deno.writeTextFileSync(new URL("docs/reference.md", root), `${paragraphs.filter(Boolean).join("\n\n")}\n`);
