/** tflift reads its own output back with its own scanner. Here the stock grammar, with no mask, is the second opinion. */
import { globSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Language, Parser } from "web-tree-sitter";
import "../../src/index.ts";
import { packageRoot } from "../../src/support/package.ts";
import { parse } from "../../src/syntax/parse.ts";
import { ParseError } from "../../src/syntax/source-file.ts";

await Parser.init();
const grammar = createRequire(import.meta.url).resolve("@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm");
const parser = new Parser().setLanguage(await Language.load(grammar));

/** Each block and argument as its depth, its kind and its whole text. */
function stockOutline(text) {
  const outline = (holder, depth) =>
    (holder.namedChildren.find(({ type }) => type === "body")?.namedChildren ?? [])
      .filter(({ type }) => type !== "comment")
      .flatMap((node) => [[depth, node.type, node.text.trim()], ...outline(node, depth + 1)]);
  const tree = parser.parse(text);
  const found = tree.rootNode.hasError ? "a syntax error" : outline(tree.rootNode, 0);
  tree.delete();
  return found;
}

function ownOutline({ entries, file }, depth = 0) {
  return entries.flatMap((entry) => {
    const isBlock = entry.equalsAt === undefined;
    const own = [depth, isBlock ? "block" : "attribute", file.slice(entry).trim()];
    return [own, ...(isBlock ? ownOutline(entry.value, depth + 1) : [])];
  });
}

/** Absent for JSON, for a deleted file, and for one in which a case leaves 0.11 on purpose. */
function migratedFile(path) {
  const text = readFileSync(join(packageRoot, path), "utf8").replace(/^\uFEFF/, "");
  try {
    const file = parse(path, path.endsWith(".tfvars") ? "variables" : "configuration", "0.12", text);
    return file.isJson || file.legacyOnly ? undefined : file;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
  }
}

test("the stock grammar finds the same blocks and arguments in every fixture's output", () => {
  const paths = globSync("fixtures/**/expected/**/*.{tf,tofu,tfvars,hcl}", { cwd: packageRoot });
  // The grammar cannot read a percent sign before an escaped one. The engines can.
  const files = paths.flatMap((path) => migratedFile(path) ?? []).filter(({ original }) => !original.includes("%%%{"));
  assert.ok(files.length > 0.9 * paths.length, `only ${files.length} of ${paths.length} files were compared`);
  const differing = files.filter(
    (file) => JSON.stringify(stockOutline(file.original)) !== JSON.stringify(ownOutline(file.body)),
  );
  assert.equal(
    differing.map(({ path }) => path),
    [],
  );
});

test("the comparison notices what only 0.11 reads", () => {
  const text = 'tags {\n  "a b" = 1\n}\n';
  assert.not.equal(stockOutline(text), ownOutline(parse("main.tf", "configuration", "0.11", text).body));
});

test.run();
