/** One file that opens offline, for the person who signs the migration off. */

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type ModuleGraph, ownersIn } from "../../inventory/graph.ts";
import { hashOf } from "../../support/digest.ts";
import type { Migration } from "../../support/migration.ts";
import { packageRoot } from "../../support/package.ts";
import { relativePath } from "../../support/paths.ts";
import { printable, printableLines } from "../../support/text.ts";
import { diffFile } from "../diff.ts";
import { embeddedJson, html, Markup } from "../html/markup.ts";
import { order } from "../html/order.ts";
import * as sections from "../html/sections.ts";
import type { Report } from "../report.ts";

export function render({ migration, cwd, written }: Report): Iterable<string> {
  const graph = migration.graph as ModuleGraph;
  const local: sections.Local = (path) => relativePath(cwd, path);
  const [style, script] = [asset("report.css"), asset("report.js")];
  const policy = `default-src 'none'; style-src ${hashSource(style)}; script-src ${hashSource(script)}`;
  const title = `Migration of ${basename(migration.root)}`;
  const page = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>${title}</h1>
<nav><a href="#findings">Findings</a> <a href="#order">Order</a> <a href="#changes">Changes</a> <a href="#state">State steps</a></nav>
</header>
<main>
${sections.totals(migration, written)}
<section id="findings"><h2>Findings</h2>${sections.findings(migration, local)}</section>
<section id="order"><h2>Order</h2>${order(migration, graph, local)}</section>
<section id="changes"><h2>Changes</h2>
<noscript>The diffs need JavaScript.</noscript>
<div class="filters">
<label>Module <select id="module"><option value="">All</option></select></label>
<label>Transform <select id="transform"><option value="">All</option></select></label>
<span id="shown" class="quiet" role="status"></span>
</div>
<div id="diffs"></div>
<button type="button" id="more" hidden>Show more files</button>
</section>
<section id="state"><h2>State steps</h2>${sections.stateSteps(migration, local)}</section>
</main>
<script type="application/json" id="data">${embeddedJson(dataFor(migration, graph, local))}</script>
<script type="module">${script}</script>
</body>
</html>
`;
  return [page.source];
}

/** What the page's script reads. Diffs stay text until they are shown, which keeps a large report quick. */
function dataFor({ files, changes, root }: Migration, graph: ModuleGraph, local: sections.Local): unknown {
  const ownersOf = ownersIn(graph);
  const indexOf = new Map(graph.modules.map(({ path }, index) => [path, index]));
  const indexes = (paths: readonly string[]): number[] => paths.flatMap((path) => indexOf.get(path) ?? []);
  const changesByPath = Map.groupBy(changes, ({ path }) => path);
  const described = files.map((file) => {
    const source = file.renamedFrom ?? file.path;
    const own = Map.groupBy(changesByPath.get(source) ?? [], ({ transform }) => transform);
    const patch = diffFile(file, root);
    return {
      path: printable(file.renamedFrom ? `${local(source)} → ${local(file.path)}` : local(file.path)),
      status: file.status,
      modules: indexes(ownersOf(source).map(({ path }) => path)),
      lines: Object.fromEntries(file.transforms.map((id) => [id, own.get(id)?.map(({ line }) => line) ?? []])),
      hunks: patch.includes("\n@@") ? printableLines(patch.slice(patch.indexOf("\n@@") + 1)) : "",
    };
  });
  const rankOf = ({ modules }: (typeof described)[number]): number => modules[0] ?? indexOf.size;
  return {
    modules: graph.modules.map(({ path, calls, reads, dependencies = [] }) => ({
      path: printable(local(path)),
      calls: indexes(calls),
      reads: indexes(reads),
      dependencies: indexes(dependencies),
    })),
    files: described.sort((a, b) => rankOf(a) - rankOf(b)),
  };
}

/** A browser hashes the text with its line ends made LF. */
function asset(name: string): Markup {
  return new Markup(readFileSync(join(packageRoot, "src/output/html/assets", name), "utf8").replaceAll("\r\n", "\n"));
}

function hashSource({ source }: Markup): string {
  return `'sha256-${hashOf("sha256", source, "base64")}'`;
}
