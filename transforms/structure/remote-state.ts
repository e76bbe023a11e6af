import { isCountAttribute } from "../../src/analysis/legacy/legacy-types.ts";
import { isInstanceStep } from "../../src/analysis/names/references.ts";
import { code, replace, rewrite } from "../../src/edit/edits.ts";
import { removeEntry } from "../../src/edit/entries.ts";
import { stepWithDot } from "../../src/edit/references.ts";
import { defineTransform } from "../../src/edit/transform.ts";
import { accessor } from "../../src/syntax/quoting.ts";
import { entryNamed, isIdentifier, literalText } from "../../src/syntax/tree.ts";

/** The data source's own attributes. On 0.11 an output of the same name hid them. */
const OWN_ATTRIBUTES = /^(?:backend|config|defaults|workspace)$/;

export default defineTransform({
  id: "remote-state",
  kind: "required",
  summary: "Read another state's outputs through `.outputs`.",
  why: "They were attributes of the data source itself, and its `environment` argument is now `workspace`.",
  example: {
    before:
      'data "terraform_remote_state" "vpc" {\n  backend = "s3"\n}\n\nlocals {\n  ids = "${data.terraform_remote_state.vpc.subnet_ids}"\n}\n',
    after:
      'data "terraform_remote_state" "vpc" {\n  backend = "s3"\n}\n\nlocals {\n  ids = data.terraform_remote_state.vpc.outputs.subnet_ids\n}\n',
  },

  visit: {
    reference(reference, { change, analysis: { references, remoteStates } }) {
      if (reference.stepCount < 4) return;
      const { file, steps, parent } = reference;
      if (steps[1]?.text !== "terraform_remote_state" || (reference.isLegacy && isCountAttribute(reference))) return;
      const reader = references.resolve(reference);
      const name = steps[isInstanceStep(steps[3]) ? 4 : 3];
      if (!name) return;

      if (name.text === "outputs" && !(reader && remoteStates.hasOutputNamedOutputs(reader, name))) {
        const key =
          parent?.kind === "index" && name === steps.at(-1) && !isInstanceStep(steps[3])
            ? literalText(parent.key)
            : undefined;
        if (parent && key !== undefined && isIdentifier(key))
          change(parent, rewrite(parent, code`${reference}.${key}`));
        return;
      }
      if (OWN_ATTRIBUTES.test(name.text)) {
        const isAbsent =
          reader &&
          remoteStates.producersOf(reader.declaration).some((producer) => !producer.find(`output.${name.text}`));
        if (!reference.isLegacy || isAbsent) return;
      }
      const isAmbiguous = name.text === "outputs" || OWN_ATTRIBUTES.test(name.text);
      const details = isAmbiguous
        ? { meaning: `On 0.11 this was the output named ${name.text}.`, isRepeatable: name.text === "outputs" }
        : {};
      change(reference, replace(stepWithDot(file, name), `.outputs${accessor(name.text)}`), details);
    },

    declaration({ kind, type, body, entry, file }, { change, review }) {
      if (type !== "terraform_remote_state") return;
      if (kind === "resource") {
        review(entry.key, {
          message: "Later engines have terraform_remote_state only as a data source.",
          remedy:
            "With 0.11, change `resource` to `data` here and in its references, and apply. Then run tflift again.",
        });
      }
      const environment = entryNamed(body, "environment");
      const workspace = entryNamed(body, "workspace");
      if (!environment) return;
      // 0.11 let `workspace` win unless it was the default one.
      const isOverridden = workspace && literalText(workspace.value) !== "default";
      const rename = rewrite(environment.key, file.isJson ? '"workspace"' : "workspace");
      change(
        environment.key,
        isOverridden ? removeEntry(environment) : [rename, ...(workspace ? [removeEntry(workspace)] : [])],
      );
    },
  },
});
