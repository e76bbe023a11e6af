/** The files around the code: version files, pipelines, scripts and settings. */
import { join } from "node:path";
import { mayPredate013 } from "../../src/analysis/states/engines.ts";
import type { Analysis } from "../../src/decisions/analysis.ts";
import { type Span, span } from "../../src/edit/edits.ts";
import type { Context } from "../../src/edit/transform.ts";
import { below, isInside } from "../../src/support/paths.ts";
import { SourceFile } from "../../src/syntax/source-file.ts";
import { UnreadableError } from "../../src/workspace/disk.ts";
import type { Module } from "../../src/workspace/module.ts";

const IGNORED = /^\s*(?:#|\/\/)\s*tflift-ignore-file\s*(?::|$)/m;

/** The files that this run may change whose path from the root matches. A run on single files has none. */
export function pathsAround(completed: ReadonlySet<Module>, { workspace }: Analysis, pattern: RegExp): string[] {
  const { repository } = workspace;
  if (![...completed].some(({ folder }) => repository.isGiven(folder))) return [];
  const paths = repository.folders.flatMap((folder) => {
    const prefix = `/${below(repository.root, folder)}/`;
    const { files, links } = repository.disk.list(folder);
    return files
      .filter((name) => pattern.test(prefix + name) && !links.includes(name))
      .map((name) => join(folder, name));
  });
  return paths.filter((path) => repository.isEditable(path));
}

/** Their texts. One that is not UTF-8 cannot be edited, and gets a review if it has to do with an engine. */
export function filesAround(
  completed: ReadonlySet<Module>,
  { analysis, review }: Context,
  pattern: RegExp,
): SourceFile[] {
  const { workspace } = analysis;
  return pathsAround(completed, analysis, pattern).flatMap((path) => {
    try {
      return IGNORED.test(workspace.repository.disk.read(path)) ? [] : (workspace.plainFile(path) ?? []);
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      const { text, garbled } = error;
      if (!/\bterra(?:form|grunt)\s/.test(garbled) || IGNORED.test(garbled)) return [];
      review(span(new SourceFile(path, "plain", "0.12", text), text.length, text.length), {
        message:
          "This file calls the engine, but it is not UTF-8 text, so its commands are neither checked nor changed.",
        remedy: "Save it as UTF-8 and run tflift again, or edit it yourself.",
        cause: path,
      });
      return [];
    }
  });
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
