import {
  becomesCloudinit,
  type Context,
  defineTransform,
  type Expression,
  isCall,
  isConvertedTemplate,
  renamesIn,
  rewrite,
  unwrap,
} from "../../src/edit/index.ts";
import { isUnread } from "../meta/unevaluated-errors.ts";

/** `x.y[0].id`, or a splat of the same: a resource, and one of its attributes. */
const FIRST = /^([\w.-]+?)(?:\[0\]|\.0)\.([\w-]+)$/;
const ALL = /^([\w.-]+?)(?:\[\*\]|\.\*)\.([\w-]+)$/;

const example = (value: string): string =>
  `variable "enabled" {\n  type = bool\n}\n\nresource "null_resource" "a" {\n  count = var.enabled ? 1 : 0\n}\n\noutput "id" {\n  value = ${value}\n}\n`;

export default defineTransform({
  id: "one-instance",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Write one(x[*].id) for the attribute of an optional resource, or else null.",
  why: "one() says that there is at most one instance, and hides no other error, as try() does. It gives null, so a fallback to an empty string stays as it is.",
  example: {
    before: example("length(null_resource.a) > 0 ? null_resource.a[0].id : null"),
    after: example("one(null_resource.a[*].id)"),
  },

  visit: {
    call(call, context) {
      const [first, second, ...more] = call.args;
      if (!first || !second || more.length > 0) return;
      // There the try() is the guard that unevaluated-errors writes, and a second run must leave it.
      if (call.parent?.kind === "entry" && isCall(call, "try") && isUnread(call.parent, context.analysis)) return;
      if (isCall(call, "try") && second.kind === "null") simplify(call, FIRST.exec(textOf(first)), context);
      const list = unwrap(first);
      if (call.name.text === "element" && textOf(second) === "0" && isCall(list, "concat") && list.args.length === 2) {
        if (textOf(list.args[1]) === "[null]") simplify(call, ALL.exec(textOf(list.args[0])), context);
      }
    },

    conditional(node, context) {
      const match = node.whenFalse.kind === "null" ? FIRST.exec(textOf(node.whenTrue)) : null;
      const [, counted] = /^length\((.*)\)(?:>0|==1|!=0)$/.exec(textOf(node.condition)) ?? [];
      if (match && match[1] === counted) simplify(node, match, context);
    },
  },
});

function textOf(node: Expression | undefined): string {
  return node ? node.file.slice(unwrap(node)).replace(/\s/g, "") : "";
}

function simplify(node: Expression, match: RegExpExecArray | null, { analysis, change }: Context): void {
  const [, address, attribute] = match ?? [];
  if (address === undefined || node.file.commentsIn(node).length > 0) return;
  const isOptional = analysis.workspace.modulesOf(node.file).every((module) => {
    const declaration = module.find(address);
    const count = declaration && analysis.references.countOf({ module, declaration });
    if (!count || renamesIn(module, analysis).has(declaration) || isConvertedTemplate(declaration, analysis))
      return false;
    if (becomesCloudinit(declaration, analysis) || declaration.type === "terraform_remote_state") return false;
    // try() also covers an attribute that the provider does not have.
    const isThere = attribute === "id" || analysis.slots.schemaOf(declaration)?.fields?.has(attribute ?? "");
    const isGuarded = isCall(node, "try") && !(isThere && declaration.kind !== "module");
    return !isGuarded && isSwitch(count.value);
  });
  if (isOptional) change(node, rewrite(node, `one(${address}[*].${attribute})`));
}

/** 0 or 1, whatever the variables are. */
function isSwitch(count: Expression): boolean {
  const node = unwrap(count);
  if (node.kind === "conditional") return isSwitch(node.whenTrue) && isSwitch(node.whenFalse);
  return node.kind === "number" && node.value <= 1;
}
