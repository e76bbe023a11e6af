/** Generators of inputs that are near to real ones. `SEED` and `RUNS` in the environment make a longer search. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { tokenize } from "../../src/syntax/parse.ts";
import { FORMS } from "./forms.ts";

const FIXTURES = fileURLToPath(new URL("../../fixtures", import.meta.url));

export function settings(runs) {
  return { seed: Number(process.env.SEED ?? 11), numRuns: Number(process.env.RUNS ?? runs) };
}

/** The fixtures that are one file. */
export const FIXTURE_FILES = readdirSync(FIXTURES, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith("input"))
  .sort()
  .flatMap((path) => {
    const [name, ...others] = readdirSync(join(FIXTURES, path));
    const isAlone = others.length === 0 && /\.tf(?:\.json)?$/.test(name);
    return isAlone ? [{ name, text: readFileSync(join(FIXTURES, path, name), "utf8") }] : [];
  });

export const FORM_FILES = FORMS.map(({ before }) => ({ name: "main.tf", text: before }));

const PIECES = [
  ...`" \\ \\" \\n \\x41 $ $$ \${ $\${ % %{ { } [ ] ( ) , = : ? . .* - ! # /* */ ~ 0 010 1.5 é 😀 for true`.split(" "),
  ...[" ", "\t", "\n", "\r\n", "\r", "\0", "<<A\n", "\nA\n", "EOF", "${var.n}", '"x"', "{}", "[]"],
];

/** Inserts, deletes or repeats text anywhere. Much of the result is not valid. */
export function damaged(files) {
  const damage = fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(...PIECES), fc.integer({ min: -30, max: 30 })));
  return fc.tuple(fc.constantFrom(...files), fc.array(damage, { minLength: 1, maxLength: 3 })).map(([file, steps]) => {
    let { text } = file;
    for (const [place, change] of steps) {
      const at = place % (text.length + 1);
      const added = typeof change === "string" ? change : text.slice(at, at + Math.max(change, 0));
      text = text.slice(0, at) + added + text.slice(typeof change === "number" && change < 0 ? at - change : at);
    }
    return { name: file.name, text: Buffer.from(text).toString() };
  });
}

const FILLERS = [" ", "\t", "\n", "\n\n", " /* @ */ ", "/* @\n, */", " # @\n", " // @ ,\n", "join"];

/** Changes only what lies between tokens, where 0.11 lets anything stand. Each new comment holds `c1.` or the like. */
export function respaced(files) {
  const steps = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...FILLERS)), { minLength: 1, maxLength: 12 });
  const hcl = files.filter(({ text }) => !/^\s*\{/.test(text) && !text.includes("tflift-ignore") && isLegacy(text));
  return fc.tuple(fc.constantFrom(...hcl), steps).map(([{ name, text: original }, chosen]) => {
    const gaps = gapsIn(original);
    const fillers = new Map(chosen.map(([place, filler]) => [place % gaps.length, filler]));
    let text = original;
    for (const [index, filler] of [...fillers].sort(([a], [b]) => b - a)) {
      const { start, end } = gaps[index];
      const gap = text.slice(start, end);
      // A heredoc needs the line break after it, and a line comment too.
      const isJoinable = gap.trim() === "" && /["{}\],]/.test(text[start - 1] ?? "");
      const filled = filler === "join" ? (isJoinable ? " " : gap) : gap + filler.replace("@", `c${index}.`);
      text = text.slice(0, start) + filled + text.slice(end);
    }
    return { name, text };
  });
}

function isLegacy(text) {
  try {
    return !tokenize("configuration", "0.11", text, () => {}).modernOnly;
  } catch {
    return false;
  }
}

/** What lies before each token that is outside all strings. */
function gapsIn(text) {
  const gaps = [];
  let [start, depth] = [0, 0];
  const tokens = [];
  tokenize("configuration", "0.11", text, (section) => tokens.push(...section.tokens));
  for (const token of tokens) {
    for (const piece of [token, ...(token.labels ?? [])]) {
      if (depth === 0) gaps.push({ start, end: piece.start });
      start = piece.end;
    }
    if (token.isTemplatePiece && token.symbol !== ",") depth += token.symbol === ")" ? -1 : 1;
  }
  return gaps;
}
