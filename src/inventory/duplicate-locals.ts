/** Locals that are written more than once, in one module or across several. */
import { fingerprint, textPrint } from "../analysis/names/fingerprint.ts";
import type { Expression, Node } from "../syntax/nodes.ts";
import { childrenOf, descendantsOf, isCall, literalText, unwrap } from "../syntax/tree.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Repository } from "../workspace/repository.ts";
import { families } from "./similarity.ts";

export interface LocalPlace {
  readonly name: string;
  readonly path: string;
  readonly line: number;
  /** `equivalent`: another way to write the same, such as `format` for a template. `similar`: most parts are the same. */
  readonly likeness: "identical" | "equivalent" | "similar";
  readonly expression: string;
}

export interface DuplicateLocals {
  /** Each is compared with the first, whose spelling is the commonest. */
  readonly locals: readonly LocalPlace[];
}

const THRESHOLD = 0.7;
const MIN_PARTS = 5;

export function findDuplicateLocals(modules: readonly Module[], repository: Repository): DuplicateLocals[] {
  const locals = [...new Set(modules.flatMap((module) => module.ofKind("local")))].filter(
    ({ entry, file }) => descendantsOf(unwrap(entry.value)).length > 1 && !repository.isPrivate(file.path),
  );
  const equivalents = [...Map.groupBy(locals, ({ entry }) => meaningOf(entry.value)).values()];
  const parts = equivalents
    .toSorted((a, b) => b.length - a.length)
    .map((group) => [group, partsOf((group[0] as Declaration).entry.value)] as const)
    .filter(([, each]) => each.size >= MIN_PARTS);
  const similar = new Map(
    families(new Map(parts), THRESHOLD).map(({ original, likes }) => [original, likes.map(({ item }) => item)]),
  );
  const absorbed = new Set([...similar.values()].flat());

  return equivalents.flatMap((group) => {
    if (absorbed.has(group) || (group.length === 1 && !similar.has(group))) return [];
    const spellings = Map.groupBy(group, ({ entry }) => fingerprint(entry.value));
    const [commonest = [], ...others] = [...spellings.values()].sort((a, b) => b.length - a.length);
    const places = [
      ...commonest.map((local) => placeOf(local, "identical")),
      ...others.flat().map((local) => placeOf(local, "equivalent")),
      ...(similar.get(group) ?? []).flat().map((local) => placeOf(local, "similar")),
    ];
    return [{ locals: places }];
  });
}

function placeOf({ name, file, entry }: Declaration, likeness: LocalPlace["likeness"]): LocalPlace {
  const { line } = file.position(entry.start);
  return { name, path: file.path, line, likeness, expression: file.slice(entry.value) };
}

/** A fingerprint that also sees through `format`, `list` and `map`. */
function meaningOf(subject: Node): string {
  return fingerprint(subject, (node: Expression) => {
    if (isCall(node, "list")) return `[${node.args.map(meaningOf).join()}]`;
    if (isCall(node, "map")) {
      const pairs = node.args.flatMap((key, index) => {
        const value = node.args[index + 1];
        return index % 2 === 0 && value ? `${meaningOf(key)}=${meaningOf(value)}` : [];
      });
      return `{${pairs.sort().join()}}`;
    }
    if (!isCall(node, "format")) return undefined;
    const [pattern, ...args] = node.args;
    const pieces = literalText(pattern)?.split("%s");
    if (pieces?.length !== args.length + 1 || pieces.some((piece) => piece.includes("%"))) return undefined;
    const inserted = args.map((arg) => `\${${meaningOf(arg)}}`);
    return `"${pieces.map((piece, index) => textPrint(piece) + (inserted[index] ?? "")).join("")}"`;
  });
}

/** The names, keys, texts and functions in it. */
function partsOf(value: Expression): Set<string> {
  return new Set(
    descendantsOf(value).flatMap((node) => {
      if (node.kind === "call") return node.name.text;
      if (node.kind === "template") return node.parts.flatMap((part) => (part.kind === "text" ? part.value : []));
      return childrenOf(node).length === 0 ? node.file.slice(node) : [];
    }),
  );
}
