/**
 * Which variables can become `inputs`. Terragrunt hands those to the engine as `TF_VAR_` strings, which rank below every
 * variable file, and which only a declared type turns back into lists and maps.
 */
import {
  type Context,
  captures,
  descendantsOf,
  type EntryNode,
  literalText,
  memoizeWeakly,
  pathIn,
  type Repository,
  scriptsIn,
  type Unit,
  Use,
} from "../../src/edit/index.ts";
import type { FileInFamily } from "./file-in-family.ts";

/** Well below what Linux takes for one variable of the environment. */
const MAX_LENGTH = 30_000;

/** Why the variable file has to stay, with all that it holds. */
export function reasonToKeepFile({ settings, ownUnit }: FileInFamily, { analysis }: Context): string | undefined {
  const { units, repository } = analysis.workspace;
  const { path } = settings.file;
  if (path.endsWith(".terragrunt")) return undefined;
  if (units.reading(path).some((unit) => unit.namedFiles.includes(path)))
    return "extra_arguments pass it to the engine, where it ranks above inputs";
  if (settings.file.body.entries.length > 0 && !ownUnit?.isFoundByName)
    return ownUnit
      ? "only -var-file can pass them"
      : "its variables reached no unit, and as inputs they would reach all";
  const { folder, moduleFolder = folder } = ownUnit ?? {};
  if (moduleFolder && moduleFolder !== folder && repository.disk.isFile(pathIn(moduleFolder, "terraform.tfvars")))
    return "it hides the module's own terraform.tfvars, which would rank above inputs";
  return undefined;
}

/** Why the variable would get another value as an input. */
export function reasonToKeepVariable(entry: EntryNode, unit: Unit, { analysis, target }: Context): string | undefined {
  const { workspace, variables, uses } = analysis;
  const { name = "", value, labels } = entry;
  if (unit.environmentValues.some(([each]) => each === name) || namesSetByScripts(workspace.repository).has(name))
    return `TF_VAR_${name} is set too, and would outrank an input`;
  const nodes = descendantsOf(value);
  if (value.end - value.start > MAX_LENGTH) return "it is too long for the environment";
  if (nodes.some((node) => node.kind === "number" && Math.abs(node.value) > Number.MAX_SAFE_INTEGER))
    return "Terragrunt would round its number";

  const isCollection = value.kind === "list" || value.kind === "object" || labels.length > 0;
  const marker = target === "0.12" ? /[$%]\{/ : /%\{/;
  if (isCollection && nodes.some((node) => marker.test(literalText(node) ?? "")))
    return "the engine would read its text as a template";
  const variable = workspace.moduleAt(unit.moduleFolder ?? unit.folder).variableNamed(name);
  if (!variable) {
    const isUnseen = isCollection && unit.moduleFolder === undefined;
    return isUnseen ? "a list or a map arrives as text unless the remote module declares its type" : undefined;
  }
  const isTyped = variables.typeEntryOf(variable) !== undefined || variables.isUndecided(variable);
  if (isCollection) return isTyped ? undefined : "its variable has no type, so it would arrive as text";
  if (variables.typeOf(variable).type !== "any" || variables.legacyKindOf(variable) !== "string") return undefined;
  if (variables.typeEntryOf(variable)?.isLegacy === false) return "the engine would read its text as an expression";
  const showsType = uses.of(value) & (Use.typed | Use.numberTest | Use.otherTest);
  return value.kind !== "template" && showsType ? "its variable has no type, so it would arrive as text" : undefined;
}

const namesSetByScripts = memoizeWeakly(
  (repository: Repository) =>
    new Set(
      scriptsIn(repository).flatMap((path) =>
        captures(repository.disk.readIfPossible(path) ?? "", /\bTF_VAR_([\w-]+)/g),
      ),
    ),
);
