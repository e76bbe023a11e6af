/** The order of the folders, as docs/architecture.md gives it. */
import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../src/support/package.ts";
import { transforms } from "../transforms/index.ts";

const ORDER = [
  "src/support/",
  "src/syntax/",
  "src/workspace/",
  "src/analysis/",
  "src/decisions/",
  "src/edit/",
  "src/engine/",
  "transforms/",
  "src/state/",
  "src/migrate.ts",
  "src/inventory/",
  "src/output/",
  "src/config/",
  "src/index.ts",
  "src/lsp/",
  "src/cli/",
  "src/vscode/",
];

const read = (path) => readFileSync(join(packageRoot, path), "utf8");
const rankOf = (path) => ORDER.findIndex((start) => path.startsWith(start));
const FILES = globSync("{src,transforms}/**/*.ts", { cwd: packageRoot }).map((path) => path.replaceAll("\\", "/"));
const IMPORTS = FILES.flatMap((from) =>
  [...read(from).matchAll(/(?:from |import\()"(\.[^"]*\.ts)"/g)].map(([, to]) => [from, posix.join(from, "..", to)]),
);

test("every file has a place in the order", () => {
  assert.equal(
    FILES.filter((path) => rankOf(path) === -1),
    [],
  );
});

test("each folder imports only from those before it", () => {
  assert.ok(IMPORTS.length > FILES.length);
  assert.equal(
    IMPORTS.filter(([from, to]) => rankOf(to) > rankOf(from)),
    [],
  );
});

test("transforms import one file of src, which offers nothing that they do not use", () => {
  const SURFACE = "src/edit/index.ts";
  assert.equal(
    IMPORTS.filter(([from, to]) => from.startsWith("transforms/") && to.startsWith("src/") && to !== SURFACE),
    [],
  );
  const namesIn = (text, pattern) => new Set([...text.matchAll(pattern)].flatMap(([, names]) => names.match(/\w+/g)));
  const code = FILES.filter((path) => path.startsWith("transforms/")).map(read);
  const used = namesIn(code.join(), /\{([^}]*)\} from "[./]*src\/edit\/index\.ts"/g);
  assert.equal([...namesIn(read(SURFACE), /\{([^}]*)\} from/g).difference(used)], []);
});

test("the list of transform ids has each transform's, and no other", () => {
  const listed = read("src/support/transform-ids.ts").match(/(?<=")[\w-]+(?=")/g);
  assert.equal(listed, transforms.map(({ id }) => id).sort());
});

test("docs/architecture.md has the folders in this order", () => {
  const table = read("docs/architecture.md")
    .match(/^\| `[^|]*/gm)
    .join();
  assert.equal(table.match(/(?<=`)(?:src|transforms)\/[^`]*/g), ORDER);
});

test("the front ends use the API, and the small helpers in src/support", () => {
  const isFrontEnd = (path) => /^src\/(?:cli|lsp|vscode)\//.test(path);
  const isOpen = (path) => isFrontEnd(path) || path === "src/index.ts" || path.startsWith("src/support/");
  assert.equal(
    IMPORTS.filter(([from, to]) => isFrontEnd(from) && !isOpen(to)),
    [],
  );
});

test.run();
