/** The files around the code: version files, pipelines, scripts and settings. */
import { join } from "node:path";
import {
  type Analysis,
  backendOfRoot,
  below,
  type Context,
  isInside,
  isOn011,
  type Module,
  mayPredate013,
  memoizeWeakly,
  SourceFile,
  type Span,
  span,
  UnreadableError,
} from "../../src/edit/index.ts";
import type { Origin } from "./commands.ts";

export const SCRIPT_PATH: RegExp =
  /(?:\.(?:sh|bash|zsh|mk|ps1|bat|cmd)|\/(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|Jenkinsfile|Dockerfile)[^/]*|\/(?:bin|scripts?)\/[^./]+|\/(?:\.travis|\.drone|\.circleci\/config|buildspec[^/]*|azure-pipelines|bitbucket-pipelines|atlantis|Taskfile)\.ya?ml|\/\.tool-versions)$/;
/** The first word of a version manager's file that is no comment. */
export const VERSION_IN_FILE: RegExp = /(?<=^\uFEFF?[ \t]*)[^#\s](?:[^#\r\n]*[^#\s])?/m;
const IGNORED = /^\s*(?:#|\/\/)\s*tflift-ignore-file\s*(?::|$)/m;

/** The modules or Terragrunt units that the run migrates. */
type Places = Iterable<{ readonly folder: string }>;

/** The files that this run may change whose path from the root matches. A run on single files has none. */
export function pathsAround(completed: Places, { workspace }: Analysis, pattern: RegExp): string[] {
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

/** Their texts. One that is not UTF-8 cannot be edited, and gets a review if it calls the program. */
export function filesAround(
  completed: Places,
  { analysis, review }: Context,
  pattern: RegExp,
  program = "terraform",
): SourceFile[] {
  const { workspace } = analysis;
  return pathsAround(completed, analysis, pattern).flatMap((path) => {
    try {
      return IGNORED.test(workspace.repository.disk.read(path)) ? [] : (workspace.plainFile(path) ?? []);
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
      const { text, garbled } = error;
      if (!garbled.includes(`${program} `) || IGNORED.test(garbled)) return [];
      review(span(new SourceFile(path, "plain", "0.12", text), text.length, text.length), {
        message: `This file calls ${program}, but it is not UTF-8 text, so its commands are neither checked nor changed.`,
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
  const holdsCode = (each: string): boolean => workspace.holdsModule(each);
  return repository.selectedFolders
    .filter((each) => isInside(each, folder) && holdsCode(each))
    .map(workspace.moduleAt)
    .filter((module) => !completed.has(module));
}

export const originOf: (completed: ReadonlySet<Module>, analysis: Analysis) => Origin = memoizeWeakly(
  (completed: ReadonlySet<Module>, { workspace: { repository } }: Analysis) => {
    const modules = [...completed];
    const backends = modules.flatMap((module) => backendOfRoot(module)?.type ?? []);
    const folders = modules.map(({ folder }) => `/${below(repository.root, folder)}`.replaceAll("\\", "/"));
    return {
      is011: modules.some(isOn011),
      isBefore013: modules.some((module) => mayPredate013(module, repository)),
      hasOtherBackend: backends.length > 0 && !backends.includes("s3"),
      isModuleFolder: (path) => folders.some((folder) => folder.endsWith(`/${path.replace(/^(?:\.\.?\/)+/, "")}`)),
    };
  },
);

export function spanOfMatch(file: SourceFile, match: RegExpExecArray, offset = 0): Span {
  return span(file, offset + match.index, offset + match.index + match[0].length);
}
