// The least that a tool on the stock grammar does: parse each file named on standard input, and walk its tree once.
const { readFileSync } = require("node:fs");
const Parser = require("tree-sitter");

const parser = new Parser();
parser.setLanguage(require("@tree-sitter-grammars/tree-sitter-hcl"));

let nodes = 0;
for (const path of readFileSync(0, "utf8").split("\0")) {
  const cursor = parser.parse(readFileSync(path, "utf8")).walk();
  walk: for (;;) {
    if (cursor.nodeType) nodes++;
    if (cursor.gotoFirstChild()) continue;
    while (!cursor.gotoNextSibling()) if (!cursor.gotoParent()) break walk;
  }
}
console.log(nodes);
