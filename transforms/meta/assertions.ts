import {
  binding,
  branchesOf,
  type Code,
  code,
  constantText,
  defineTransform,
  type Edit,
  type EntryNode,
  type Expression,
  isIdentifier,
  mayBeZero,
  operand,
  Precedence,
  quote,
  RESOURCE_META,
  removeEntry,
  removeTrailingGaps,
  rewrite,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "assertions",
  kind: "required",
  summary: "Keep a check that was written as an argument which does not exist.",
  why: "0.11 rejected such an argument only where the count was not 0, and printed its name. Later engines always reject it, so the count itself now fails with that message.",
  example: {
    before:
      'resource "null_resource" "check" {\n  count = "${terraform.workspace == "default" ? 1 : 0}"\n\n  "ERROR: choose a workspace" = true\n}\n',
    after:
      'resource "null_resource" "check" {\n  count = terraform.workspace == "default" ? tonumber("ERROR: choose a workspace") : 0\n}\n',
  },

  visit: {
    resource(resource, { module, change }) {
      const isAssertion = ({ name = "", isLegacy }: EntryNode): boolean =>
        isLegacy &&
        (resource.type === "null_resource"
          ? name !== "triggers" && !RESOURCE_META.fields?.has(name)
          : !isIdentifier(name));
      const assertions = resource.file.isJson ? [] : (resource.body?.entries.filter(isAssertion) ?? []);
      const [first] = assertions;
      const count = first && module.argument(resource, "count");
      if (!first || !count || !mayBeZero(count)) return;
      const edits = [...assertions.map((entry) => removeEntry(entry)), ...removeTrailingGaps(assertions)];
      change(first.key, [...edits, ...failUnlessZero(count.value, code`tonumber(${messageOf(first)})`)], {
        note: {
          message: "This argument was a check. The count now fails with its message wherever the check did.",
          remedy: "On Terraform 1.2 or OpenTofu, a precondition says it more plainly.",
        },
      });
    },
  },
});

/** `"message" = true`, or `error = "message"`. Neither is a number, so `tonumber` fails and quotes it. */
function messageOf({ key, name = "", value }: EntryNode): Code {
  if (!isIdentifier(name)) return key.kind === "template" ? code`${key}` : code`${quote(name)}`;
  const text = value.kind === "template" ? constantText(value) : undefined;
  return code`${quote(text === undefined ? name : `${name}: ${text}`)}`;
}

function failUnlessZero(count: Expression, failure: Code): Edit[] {
  const branches = branchesOf(count);
  if (branches.every(({ kind }) => kind === "number"))
    return branches.filter((branch) => constantText(branch) !== "0").map((branch) => rewrite(branch, failure));
  return [
    rewrite(count, binding(Precedence.conditional, code`${operand(count, Precedence.sum)} > 0 ? ${failure} : 0`)),
  ];
}
