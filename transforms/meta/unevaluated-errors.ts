import {
  type Analysis,
  binding,
  type Context,
  childrenOf,
  code,
  constantFailuresIn,
  type Declaration,
  defineTransform,
  descendantsOf,
  type Edit,
  type EntryNode,
  type Expression,
  entryAround,
  isCall,
  isConvertedTemplate,
  literalText,
  mayBeZero,
  type Node,
  operand,
  Precedence,
  readsFile,
  rewrite,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "unevaluated-errors",
  kind: "required",
  summary: "Guard an expression that would fail, where 0.11 never evaluated it.",
  why: "0.11 skipped a block whose count is 0, and a module's argument that the module does not read. Later engines evaluate the constants of the first, and all of the second.",
  example: {
    before:
      'resource "local_file" "key" {\n  count    = 0\n  content  = "${file("site.pem")}"\n  filename = "key.pem"\n}\n',
    after:
      'resource "local_file" "key" {\n  count    = 0\n  content  = count.index >= 0 ? file("site.pem") : null\n  filename = "key.pem"\n}\n',
  },

  visit: {
    declaration(declaration, context) {
      if (declaration.kind === "module") guardUnreadArguments(declaration, context);
      else if (declaration.kind === "resource" || declaration.kind === "data") postponeConstants(declaration, context);
    },
  },
});

/** `count.index` is known only once there is an instance, so the error still comes wherever 0.11 gave it. */
function postponeConstants(declaration: Declaration, { module, analysis, change }: Context): void {
  const count = module.argument(declaration, "count");
  if (!count || !mayBeZero(count) || isConvertedTemplate(declaration, analysis)) return;
  const entries = declaration.body?.entries.filter(({ name }) => name !== "count") ?? [];
  for (const node of entries.flatMap((entry) => constantFailuresIn(entry, module, analysis))) {
    const guarded = binding(Precedence.conditional, code`count.index >= 0 ? ${operand(node, Precedence.or)} : null`);
    const cause = descendantsOf(node).some(readsFile) ? "This file is not there" : "This fails as it stands";
    change(node, rewrite(node, guarded), {
      note: {
        message: `${cause}. 0.11 did not mind while the count was 0, but later engines would, so it now waits for an instance.`,
        remedy: "If it never fails where this code runs, remove the test of count.index.",
      },
    });
  }
}

function guardUnreadArguments(call: Declaration, { analysis, change }: Context): void {
  for (const argument of call.body?.entries ?? []) {
    if (!argument.isLegacy || !mayFail(argument.value, analysis) || !isUnread(argument, analysis)) continue;
    change(argument, guards(argument.value, analysis), {
      note: {
        message: `The module does not read ${argument.name}, so 0.11 never evaluated this. Later engines do, and try() keeps it from failing.`,
        remedy: "Remove the argument, and its variable if no other caller sets it.",
      },
    });
  }
}

/** Handing a variable on to another that is not read does not count as reading it. */
export function isUnread(argument: EntryNode, analysis: Analysis, seen: ReadonlySet<Node> = new Set()): boolean {
  const destination =
    argument.name === undefined || seen.has(argument) ? undefined : analysis.flow.destinationOf(argument);
  if (destination?.kind !== "variable" || destination.variables.length === 0) return false;
  return destination.variables
    .flatMap((variable) => analysis.references.to(variable))
    .every((reference) => {
      const holder = entryAround(reference);
      return holder !== undefined && isUnread(holder, analysis, new Set(seen).add(argument));
    });
}

function mayFail(value: Node, { references, before }: Analysis): boolean {
  const mayLack = (map: Expression | undefined, key: Node | undefined): boolean =>
    !(map && before.of(map).fields?.has(literalText(key) ?? ""));
  return descendantsOf(value).some((node) => {
    if (readsFile(node)) return true;
    if (node.kind === "index") return mayLack(node.target, node.key);
    if (isCall(node, "lookup")) return node.args.length === 2 && mayLack(node.args[0], node.args[1]);
    const named = references.resolve(node);
    if (!named) return isCall(node, "element", "index", "slice", "cidrhost", "cidrsubnet");
    const count = references.countOf(named);
    return count !== undefined && mayBeZero(count) && !/^(?:\*|count)$/.test(named.rest[0]?.text ?? "");
  });
}

/** Around the whole value where a call can stand there, and otherwise around each interpolation. */
function guards(value: Expression, analysis: Analysis): Edit[] {
  if (!mayFail(value, analysis)) return [];
  if (value.kind === "object") return value.entries.flatMap((entry) => guards(entry.value, analysis));
  if (!value.file.isJson && !(value.kind === "template" && value.heredoc))
    return [rewrite(value, code`try(${value}, null)`)];
  const parts = childrenOf(value) as Expression[];
  if (value.kind !== "template") return parts.flatMap((item) => guards(item, analysis));
  return parts.map((part) => rewrite(part, code`try(${part}, ${value.lone ? "null" : '""'})`));
}
