/** Which files a path expression can name. */
import { basename, dirname, join, resolve } from "node:path";
import type { Expression } from "../../syntax/nodes.ts";
import { isCall, literalText, unwrap } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Facts } from "../facts.ts";
import { valueEntryOf } from "./flow.ts";
import { isFullyKnown } from "./value.ts";

const UNKNOWN_PIECE = "\0";
const MAX_PATHS = 64;
const MAX_STEPS = 500;

/** The module and all that call it, directly or not. */
export function withCallers(module: Module, workspace: Workspace): Module[] {
  const found = new Set([module]);
  for (const each of found) for (const { caller } of workspace.callsTo(each)) found.add(caller);
  return [...found];
}

/** The files that exist. Absent where not even their folder is known. */
export function filesNamedBy(path: Expression, module: Module, facts: Facts): string[] | undefined {
  const { workspace, references, flow, before } = facts;
  const { disk } = workspace.repository;
  const roots = withCallers(module, workspace)
    .filter((each) => each === module || workspace.callsTo(each).length === 0)
    .map(({ folder }) => folder);
  let steps = 0;

  const concatenated = (pieces: readonly string[][]): string[] =>
    pieces.reduce<string[]>(
      (heads, tails) =>
        heads.length * tails.length > MAX_PATHS
          ? heads.map((head) => head + UNKNOWN_PIECE)
          : heads.flatMap((head) => tails.map((tail) => head + tail)),
      [""],
    );

  const spell = (expression: Expression): string[] => {
    const node = unwrap(expression);
    if (steps++ > MAX_STEPS) return [UNKNOWN_PIECE];
    if (node.kind === "template") {
      return concatenated(
        node.parts.map((part) =>
          part.kind === "text"
            ? [part.value]
            : part.kind === "interpolation"
              ? spell(part.expression as Expression)
              : [UNKNOWN_PIECE],
        ),
      );
    }
    if (node.kind === "conditional") return [...spell(node.whenTrue), ...spell(node.whenFalse)];
    if (isCall(node, "coalesce", "abspath")) return node.args.flatMap(spell);
    const pattern = isCall(node, "format") ? literalText(node.args[0]) : undefined;
    if (node.kind === "call" && pattern !== undefined) {
      const filled = (text: string, index: number): string[][] => {
        const argument = node.args[index + 1];
        return [[text.replace(/%.*/s, UNKNOWN_PIECE)], argument ? spell(argument) : [""]];
      };
      return concatenated(pattern.split(/%[sdv]/).flatMap(filled));
    }
    if (node.kind === "reference" && node.root === "path") {
      return node.steps[1]?.text === "module" ? workspace.modulesOf(node.file).map(({ folder }) => folder) : roots;
    }
    const named = references.resolve(node);
    if (named?.rest.length === 0 && named.declaration.kind === "local") {
      return spell((valueEntryOf(named.declaration, named.module) ?? named.declaration.entry).value);
    }
    const inputs =
      named?.rest.length === 0 && named.declaration.kind === "variable" ? flow.inputsOf(named.declaration) : [];
    if (inputs.length > 0) return [...new Set(inputs.flatMap(({ value }) => spell(value)))];
    const value = before.of(node);
    return isFullyKnown(value) ? [...value.texts] : [UNKNOWN_PIECE];
  };

  const spellings = spell(path);
  const isFolderUnknown = (text: string): boolean =>
    text.startsWith(UNKNOWN_PIECE) || dirname(text).includes(UNKNOWN_PIECE);
  if (spellings.some(isFolderUnknown)) return undefined;
  const files = spellings.flatMap((text) =>
    roots.flatMap((root) => {
      const folder = resolve(root, dirname(text));
      const [head = "", ...rest] = basename(text).split(UNKNOWN_PIECE);
      const matches = (name: string): boolean =>
        rest.length === 0 ? name === head : name.startsWith(head) && name.endsWith(rest.at(-1) as string);
      return disk.list(folder).files.flatMap((name) => (matches(name) ? [join(folder, name)] : []));
    }),
  );
  return [...new Set(files)];
}
