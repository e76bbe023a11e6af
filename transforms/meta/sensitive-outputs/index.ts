import {
  addEntry,
  admitsAnyBetween,
  constantText,
  defineTransform,
  headerOf,
  legacyBoolean,
  literalText,
  type Module,
  memoizeWeakly,
  type ObjectNode,
  parseConstraint,
  requiredVersions,
  respell,
  valueEntryOf,
} from "../../../src/edit/index.ts";
import { isSecret } from "./secrets.ts";

export default defineTransform({
  id: "sensitive-outputs",
  kind: "required",
  summary: "Mark a root module's output sensitive where it is made from a sensitive value.",
  why: "Terraform 0.15 and later, and OpenTofu, reject it otherwise.",
  example: {
    before:
      'resource "tls_private_key" "ca" {\n  algorithm = "RSA"\n}\n\noutput "key" {\n  value = "${tls_private_key.ca.private_key_pem}"\n}\n',
    after:
      'resource "tls_private_key" "ca" {\n  algorithm = "RSA"\n}\n\noutput "key" {\n  value     = tls_private_key.ca.private_key_pem\n  sensitive = true\n}\n',
  },

  visit: {
    output(output, { module, analysis, target, change }) {
      // Code that already runs on 0.12 or later, and is to stay there, needs nothing.
      if (!module.isFirst(output) || (target === "0.12" && output.file.reading === "0.12")) return;
      const value = valueEntryOf(output, module);
      const stated = module.argument(output, "sensitive");
      if (!value || (stated && legacyBoolean(constantText(stated.value) ?? "") !== false)) return;
      if (!analysis.flow.isInRoot(output) || alreadyChecks(module) || !isSecret(value.value, analysis)) return;

      const line = value.file.isJson ? '"sensitive": true' : "sensitive = true";
      change(
        headerOf(output),
        stated ? respell(stated.value, "true") : addEntry(value.parent as ObjectNode, line, value),
        {
          note: {
            message: `The output ${output.name} is made from a sensitive value, so later engines require it to be marked. They then hide it in plans and lists.`,
            remedy: `A script can still read it with \`output -json ${output.name}\`.`,
          },
        },
      );
    },
  },
});

/** It runs only on engines that would have rejected such an output. */
const alreadyChecks = memoizeWeakly((module: Module): boolean => {
  const clauses = requiredVersions(module.ofKind("terraform")).flatMap(
    ({ value }) => parseConstraint(literalText(value) ?? "") ?? [],
  );
  return !admitsAnyBetween(clauses, [0], [0, 15]);
});
