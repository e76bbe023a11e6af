/**
 * What 0.11 merged into a map variable: the default, then `TF_VAR_`, then either all that the command line gave or, if it
 * gave nothing, the files that load automatically.
 */
import { basename, dirname } from "node:path";
import {
  type EntryNode,
  entriesNamed,
  type Facts,
  isAutoLoaded,
  type LoadedFiles,
  memoizeWeakly,
  restateText,
  type SourceFile,
  type Unit,
} from "../../../src/edit/index.ts";

const MAX_CHOICES = 100;

const filesByPath = memoizeWeakly(({ files }: LoadedFiles) => new Map(files.map((file) => [file.path, file])));

/** For each way in which the entry of a variable file can take effect, the maps beneath it, lowest first. */
export function mapsMergedUnder(entry: EntryNode, facts: Facts): EntryNode[][] {
  const { workspace, flow } = facts;
  const { file } = entry;
  const units = file.isDerived ? workspace.units.all : workspace.units.reading(file.path);
  if (units.length > 0) return units.flatMap((unit) => mergedInUnit(entry, unit, facts));

  const destination = flow.destinationOf(entry);
  return (destination?.kind === "variable" ? destination.variables : []).map((variable) => {
    const inputs = flow.inputsOf(variable);
    // An override file's default replaces the one before it.
    const fallback = inputs
      .filter((input) => input.file.role === "configuration" && input.name === "default")
      .slice(-1);
    const isAutomatic = ({ path, isDerived }: SourceFile): boolean =>
      isAutoLoaded(path) && dirname(path) === dirname(variable.file.path) && !isDerived;
    const earlier = inputs
      .filter((input) => isAutomatic(file) && isAutomatic(input.file) && rankOf(input) < rankOf(entry))
      .toSorted((a, b) => (rankOf(a) < rankOf(b) ? -1 : 1));
    return [...fallback, ...earlier];
  });
}

function rankOf({ file }: EntryNode): string {
  const name = basename(file.path);
  return `${name.startsWith("terraform.tfvars") ? 1 : 2}${name}`;
}

/** One for each choice of files that the environment can make. None where a later value always replaces the entry. */
function mergedInUnit(entry: EntryNode, unit: Unit, { workspace }: Facts): EntryNode[][] {
  const { name = "", file } = entry;
  const module = workspace.moduleAt(unit.moduleFolder ?? unit.folder);
  const variable = module.variableNamed(name);
  if (!variable && unit.moduleFolder !== undefined) return [];

  const filesAt = (paths: readonly string[]): SourceFile[] =>
    paths.flatMap((path) => filesByPath(workspace.variableFilesOf(module)).get(path) ?? []);
  const entriesIn = ({ body }: SourceFile): readonly EntryNode[] => entriesNamed(body, name);
  // Each step holds the files among which one is loaded.
  const environment = unit.environmentValues.map(([each, value]) => restateText(each, value));
  const automatic = unit.automaticFiles.map((path) => filesAt([path]));
  const commandLine = unit.variableOptions.map((option) =>
    option.kind === "file" ? filesAt(option.paths) : restateText(option.name, option.value),
  );

  const steps = [...environment, ...automatic, ...commandLine];
  const position = steps.findLastIndex((step) => step.includes(file));
  const replaces = ([only, ...others]: readonly SourceFile[]): boolean =>
    only !== undefined &&
    others.length === 0 &&
    entriesIn(only).length > 0 &&
    !workspace.repository.isPrivate(only.path);
  if (position === -1 || steps.slice(position + 1).some(replaces)) return [];

  const isOnCommandLine = position >= steps.length - commandLine.length;
  const fallback = variable && module.argument(variable, "default");
  return steps
    .slice(0, position)
    .filter((step) => !(isOnCommandLine && automatic.includes(step)))
    .map((step) => step.filter((each) => each !== file).map(entriesIn))
    .filter((choices) => choices.some((entries) => entries.length > 0))
    .reduce<EntryNode[][]>(
      (runs, choices) => runs.flatMap((run) => choices.map((entries) => [...run, ...entries])).slice(0, MAX_CHOICES),
      [fallback ? [fallback] : []],
    );
}
