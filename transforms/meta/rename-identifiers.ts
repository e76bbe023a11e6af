import {
  type Advice,
  type ChangeDetails,
  type Context,
  type Declaration,
  defineTransform,
  type EntryNode,
  headerOf,
  isAlreadyModern,
  isConvertedTemplate,
  isStateful,
  literalText,
  type Module,
  type Node,
  renameEverywhere,
  renameKey,
  renameSteps,
  renamesIn,
  successorOf,
} from "../../src/edit/index.ts";

/** A module call had these meta-arguments under 0.11 too. */
const CALL_META = /^(?:source|version|providers)$/;

export default defineTransform({
  id: "rename-identifiers",
  kind: "required",
  summary:
    "Rename variables with reserved names, and variables, locals, outputs and data sources whose names are not identifiers.",
  why: "Later engines reject them, and take an argument such as count in a module call for a meta-argument.",
  example: {
    before: 'variable "count" {\n  type = "string"\n}\n\noutput "size" {\n  value = "${var.count}"\n}\n',
    after: 'variable "instance_count" {\n  type = string\n}\n\noutput "size" {\n  value = var.instance_count\n}\n',
  },

  visit: {
    module(module, context) {
      const { analysis, change } = context;
      for (const [declaration, name] of renamesIn(module, analysis)) {
        if (isStateful(declaration) || isConvertedTemplate(declaration, analysis)) continue;
        change(
          headerOf(declaration),
          renameEverywhere(declaration, name, analysis),
          adviceOn(declaration, name, context),
        );
      }
      for (const call of module.ofKind("module")) {
        const child = analysis.workspace.childOf({ caller: module, declaration: call });
        const local = child && !analysis.workspace.isInstalled(child) ? child : undefined;
        for (const argument of call.body?.entries ?? []) followArgument(argument, call, local, context);
        followOutputs(call, local, context);
      }
    },
  },
});

function adviceOn(declaration: Declaration, name: string, { module, analysis }: Context): ChangeDetails {
  const { kind, name: old } = declaration;
  const message = `Later engines reject the ${kind} name ${old}, so it is now ${name}.`;
  if (kind === "variable") {
    return {
      note: { message, remedy: `Use the new name in callers outside this repository, in -var, and as TF_VAR_${name}.` },
    };
  }
  if (kind !== "output") return {};
  if (analysis.remoteStates.readersOf(module, old).length === 0)
    return {
      note: {
        message,
        remedy: "Use the new name in scripts, and in callers and states' readers outside this repository.",
      },
    };
  return {
    review: {
      message: `${message} Other layers read it through remote state, and will not find it once this one is applied.`,
      remedy: `Apply this layer, and then have them read ${name}.`,
    },
  };
}

/** Proposes the child's rename from this side too, so that a run on the caller alone cannot pass over it. */
function followRename(child: Module | undefined, address: string, at: Node, context: Context): boolean {
  const { analysis } = context;
  const declaration = child?.find(address);
  const name = child && declaration && renamesIn(child, analysis).get(declaration);
  if (!name) return false;
  if (!analysis.scope.mayChange("rename-identifiers", declaration.entry))
    context.change(at, renameEverywhere(declaration, name, analysis));
  return true;
}

/** Left as it is, `count = 2` would make two copies of the module. Under its new name the engine refuses it at worst. */
function followArgument(argument: EntryNode, call: Declaration, child: Module | undefined, context: Context): void {
  const old = argument.name ?? "";
  const name = argument.name === undefined || old === "//" || CALL_META.test(old) ? undefined : successorOf(old, true);
  if (!name || followRename(child, `var.${old}`, argument, context) || !argument.isLegacy) return;
  // A child that is still 0.11 would have declared the variable, so this is a meta-argument after all.
  if (child && !isAlreadyModern(child) && !child.variableNamed(name)) return;
  const meaning = `0.11 passed ${old} to the module as a variable.`;
  const edit = renameKey(argument, name);
  if (child?.variableNamed(name)) context.change(argument, edit, { meaning });
  else context.change(argument, edit, { meaning, review: guessedName("variable", old, name, call, context) });
}

function followOutputs(call: Declaration, child: Module | undefined, context: Context): void {
  for (const reference of context.analysis.references.inModule(context.module, call.address)) {
    const old = reference.steps[2]?.text ?? "";
    const name = /^\d+\D/.test(old) ? successorOf(old, false) : undefined;
    if (!name || followRename(child, `output.${old}`, reference, context)) continue;
    const review = child?.find(`output.${name}`) ? undefined : guessedName("output", old, name, call, context);
    context.change(reference, renameSteps(reference, 2, 1, name), { review });
  }
}

function guessedName(kind: string, old: string, name: string, call: Declaration, { module }: Context): Advice {
  const source = literalText(module.argument(call, "source")?.value);
  return {
    message: `Later engines do not take ${old} for a module's ${kind}, so this now says ${name}, the name that tflift would give it in ${source}.`,
    remedy: `Use a migrated release of that module, and check that its ${kind} has this name.`,
    cause: `${source}\0${kind}\0${old}`,
  };
}
