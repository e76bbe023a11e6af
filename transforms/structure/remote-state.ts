import {
  accessor,
  type Context,
  code,
  type Declaration,
  defineTransform,
  entryNamed,
  headerOf,
  isCountAttribute,
  isIdentifier,
  isInstanceStep,
  literalText,
  type Name,
  type ReferenceNode,
  type Resolution,
  removeEntry,
  replace,
  rewrite,
  span,
  stepWithDot,
} from "../../src/edit/index.ts";

/** The data source's own attributes. On 0.11 an output of the same name hid them. */
const OWN_ATTRIBUTES = /^(?:backend|config|defaults|workspace|environment)$/;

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
    reference(reference, context) {
      const { change } = context;
      const { references, remoteStates } = context.analysis;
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
      if (OWN_ATTRIBUTES.test(name.text) && !reference.isLegacy && name.text !== "environment") return;
      if (OWN_ATTRIBUTES.test(name.text) && reader && readOwnArgument(reference, name, reader, context)) return;
      const isAmbiguous = name.text === "outputs" || OWN_ATTRIBUTES.test(name.text);
      const details = isAmbiguous
        ? { meaning: `On 0.11 this was the output named ${name.text}.`, isRepeatable: name.text === "outputs" }
        : {};
      change(reference, replace(stepWithDot(file, name), `.outputs${accessor(name.text)}`), details);
    },

    declaration(declaration, context) {
      const { kind, type, body, entry, file } = declaration;
      const { change, review } = context;
      if (type !== "terraform_remote_state") return;
      if (kind === "resource") {
        review(entry.key, {
          message: "Later engines have terraform_remote_state only as a data source.",
          remedy:
            "With 0.11, change `resource` to `data` here and in its references, and apply. Then run tflift again.",
        });
      }
      if (entry.isLegacy) askIfWritten(declaration, context);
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

/** False if the name is an output's after all. Where that cannot be told, the code tries the output first, as 0.11 did. */
function readOwnArgument(reference: ReferenceNode, name: Name, reader: Resolution, context: Context): boolean {
  const { module, declaration } = reader;
  const { file, steps } = reference;
  const isOutput = context.analysis.remoteStates.hasOutput(declaration, name.text);
  const isSet = module.argument(declaration, name.text) !== undefined;
  const isWorkspace = name.text === "workspace" || name.text === "environment";
  const isPlain = steps.length === 4 && !module.argument(declaration, "count");
  if (isOutput ?? !(isSet && isWorkspace && isPlain)) return false;
  if (!isWorkspace) return true;

  const address = span(file, reference.start, name.start);
  const own = isSet ? code`${address}workspace` : code`"default"`;
  const meaning = `On 0.11 this was the output named ${name.text}, or else the argument.`;
  if (isOutput === undefined)
    context.change(reference, rewrite(reference, code`try(${address}outputs.${name.text}, ${own})`), { meaning });
  else if (isPlain && !isSet) context.change(reference, rewrite(reference, own), { meaning });
  else if (name.text === "environment") context.change(reference, replace({ file, ...name }, "workspace"));
  return true;
}

/** With a default for all that it reads, the code worked before its producer was first applied. */
function askIfWritten(reader: Declaration, { analysis: { remoteStates }, review }: Context): void {
  if (!entryNamed(reader.body, "defaults") || remoteStates.outputsNeededBy(reader).length > 0) return;
  if (remoteStates.isOnDisk(reader)) return;
  review(headerOf(reader), {
    message: `${reader.address} has a default for all that is read from it, so on 0.11 it worked even if that state was never written. Later engines fail if it does not exist.`,
    remedy:
      "Wherever the state may be missing, apply its configuration first, even an empty one, or give this a count.",
  });
}
