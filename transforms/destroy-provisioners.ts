import { destroyTimeBlocks } from "../src/analysis/provisioners.ts";
import { isInstanceStep } from "../src/analysis/references.ts";
import { Type } from "../src/analysis/value.ts";
import { type Edit, respell } from "../src/engine/edits.ts";
import { needsJsonString } from "../src/rewrite/entries.ts";
import { accessor } from "../src/rewrite/strings.ts";
import type { Expression, Node, ReferenceNode } from "../src/syntax/nodes.ts";
import { bodiesOf, childrenOf, descendantsOf, outermost, unwrap } from "../src/syntax/tree.ts";
import { type Context, defineTransform } from "../src/transform.ts";
import { blocksNamed, type Declaration } from "../src/workspace/declarations.ts";

/** Providers store a hash or a normal form of these, and not the text that they were given. */
const ALTERED = /user_?data|custom_data|policy|password|secret|key|content|body|json|script|definition/;

export default defineTransform({
  id: "destroy-provisioners",
  kind: "required",
  summary: "Have a destroy-time provisioner read self, where the resource stores the value that it needs.",
  why: "Since 0.13 such a provisioner and its connection may read nothing but the resource itself.",
  example: {
    before:
      'resource "null_resource" "a" {\n  triggers = {\n    pool = "${var.pool}"\n  }\n\n  provisioner "local-exec" {\n    when    = "destroy"\n    command = "leave ${var.pool}"\n  }\n}\n',
    after:
      'resource "null_resource" "a" {\n  triggers = {\n    pool = var.pool\n  }\n\n  provisioner "local-exec" {\n    when    = destroy\n    command = "leave ${self.triggers.pool}"\n  }\n}\n',
  },

  visit: {
    declaration(resource, context) {
      const blocks = destroyTimeBlocks(resource);
      const isForbidden = (node: Node): node is ReferenceNode => readsOutside(node, context);
      if (!blocks.some((body) => descendantsOf(body).some(isForbidden))) return;
      const stored = storedValues(resource, context);
      const edits: Edit[] = [];
      const left: ReferenceNode[] = [];

      const replaceWithin = (node: Node): void => {
        if (!descendantsOf(node).some(isForbidden)) return;
        const self = node.kind !== "entry" && unwrap(node) === node && selfFor(node, resource, stored, context);
        if (self) edits.push(respell(node, needsJsonString(node) ? JSON.stringify(`\${${self}}`) : self));
        else if (isForbidden(node)) left.push(node);
        else childrenOf(node).forEach(replaceWithin);
      };
      blocks.forEach(replaceWithin);

      const [first] = left;
      if (edits.length > 0) {
        context.change(blocks[0] as Node, edits, {
          note: {
            message: `When ${resource.address} is destroyed, its provisioner now gets the values that it was created with, and not the current ones.`,
            remedy: "Nothing, unless it relied on the new value while the resource was being replaced.",
          },
        });
      }
      if (!first) return;
      const names = [...new Set(left.map((reference) => reference.file.slice(reference)))].join(", ");
      context.review(first, {
        message: `A destroy-time provisioner of ${resource.address}, or its connection, reads ${names}. 0.12 warns about that, and later engines reject it.`,
        remedy:
          "Store each value in the resource and read it through self, or run the command outside Terraform. A new trigger replaces the resource, which runs this provisioner.",
      });
    },
  },
});

function readsOutside(node: Node, { analysis }: Context): boolean {
  if (node.kind !== "reference" || node.steps[0]?.text === "self") return false;
  return (
    analysis.references.resolve(node) !== undefined ||
    /^(?:var|local|module|data)\.|^each\.value/.test(node.file.slice(node))
  );
}

/** The way to each value from `self`, by the text of the expression that gives it. */
function storedValues(resource: Declaration, { module, analysis }: Context): Map<string, string> {
  const stored = new Map<string, string>();
  const isIgnored = (name: string): boolean =>
    blocksNamed(resource.body, "lifecycle").some(({ body }) =>
      new RegExp(`\\b${name}\\b|"\\*"|\\ball\\b`).test(body.file.slice(body)),
    );
  const add = (value: Expression, path: string): void => {
    const text = value.file.slice(unwrap(value));
    if (!stored.has(text)) stored.set(text, path);
  };
  for (const [name, field] of analysis.slots.schemaOf(resource)?.fields ?? []) {
    const entry = module.argument(resource, name);
    if (!entry || isIgnored(name)) continue;
    if (field.type === "string" && !field.isSensitive && !ALTERED.test(name)) add(entry.value, `self.${name}`);
    if (field.type !== "map") continue;
    for (const { name: key, value } of bodiesOf(entry.value).flatMap(({ entries }) => entries)) {
      if (key !== undefined) add(value, `self.${name}${accessor(key)}`);
    }
  }
  return stored;
}

function selfFor(
  node: Expression,
  resource: Declaration,
  stored: ReadonlyMap<string, string>,
  { analysis }: Context,
): string | undefined {
  const own = analysis.references.resolve(node);
  if (own?.declaration === resource && own.rest.length === 1 && !isInstanceStep(own.rest[0]))
    return `self.${own.rest[0]?.text}`;
  // What is stored is a string, which an operation on a number or a bool could tell.
  const around = outermost(node).parent?.kind;
  const takesString = around === "template" || around === "entry" || analysis.after.of(node).types === Type.string;
  return takesString ? stored.get(node.file.slice(node)) : undefined;
}
