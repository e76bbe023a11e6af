/** The files around the code: version files, pipelines, scripts and settings. */
import { join } from "node:path";
import { mayPredate013 } from "../../src/analysis/states/engines.ts";
import type { Analysis } from "../../src/decisions/analysis.ts";
import { type Span, span } from "../../src/edit/edits.ts";
import { below, isInside } from "../../src/support/paths.ts";
import type { SourceFile } from "../../src/syntax/source-file.ts";
import type { Module } from "../../src/workspace/module.ts";

const IGNORED = /^\s*(?:#|\/\/)\s*tflift-ignore-file\s*(?::|$)/m;

/** The files within the given paths whose path from the root matches. A run on single files has none. */
export function filesAround(completed: ReadonlySet<Module>, { workspace }: Analysis, pattern: RegExp): SourceFile[] {
  const { repository } = workspace;
  if (![...completed].some(({ folder }) => repository.isGiven(folder))) return [];
  const paths = repository.folders.flatMap((folder) => {
    const prefix = `/${below(repository.root, folder)}/`;
    const { files, links } = repository.disk.list(folder);
    return files
      .filter((name) => pattern.test(prefix + name) && !links.includes(name))
      .map((name) => join(folder, name));
  });
  return paths
    .flatMap((path) => (repository.isEditable(path) && workspace.plainFile(path)) || [])
    .filter(({ text }) => !IGNORED.test(text));
}

/** A module beneath the folder that this run was asked to migrate, and leaves on 0.11. */
export function leftBehind(folder: string, completed: ReadonlySet<Module>, { workspace }: Analysis): Module[] {
  const { repository } = workspace;
  const holdsCode = (each: string): boolean => repository.disk.list(each).configuration.length > 0;
  return repository.selectedFolders
    .filter((each) => isInside(each, folder) && holdsCode(each))
    .map(workspace.moduleAt)
    .filter((module) => !completed.has(module));
}

/** Commands that were written for 0.12 or earlier may rely on how those printed an output. */
export function comesFromOldEngine(completed: ReadonlySet<Module>, { workspace }: Analysis): boolean {
  return [...completed].some((module) => mayPredate013(module, workspace.repository));
}

export function spanOfMatch(file: SourceFile, match: RegExpExecArray, offset = 0): Span {
  return span(file, offset + match.index, offset + match.index + match[0].length);
}
