/** What scripts and pipelines give an engine. Only `-var-file` says that a file of any other name holds variables. */

import { basename, dirname, resolve, sep } from "node:path";
import { letterPattern, namesIn } from "../support/letters.ts";
import { captures } from "../support/text.ts";
import { pathIn } from "./disk.ts";
import { cacheByFile, textSearch } from "./file-cache.ts";
import { roleOf } from "./file-names.ts";
import type { Repository } from "./repository.ts";
import { survey } from "./survey.ts";

/** Stands for a part of a text that is only known when it runs. */
export const UNKNOWN_PART = "\0";

const SCRIPT_NAME =
  /\.(?:sh|bash|zsh|mk|ps1|bat|cmd|groovy)$|^(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|Jenkinsfile|Dockerfile|Rakefile|\.envrc)|^(?:\.[\w-]+|buildspec.*|.*pipelines?|atlantis|Taskfile|cloudbuild)\.ya?ml$/;
const SCRIPT_FOLDERS: ReadonlyMap<string, RegExp> = new Map([
  ...["bin", "script", "scripts"].map((name) => [name, /^[^.]+$/] as const),
  ...["workflows", ".circleci", "ci", ".ci"].map((name) => [name, /\.ya?ml$/] as const),
]);
const PLACEHOLDER = /\$\{\{.*?\}\}|\$+\{([^}\n]*)\}|\$+\(([^)\n]*)\)|\$+(\w+|[@*<])|%(\w+)%/g;
const VARIABLE_FILE = /-var-file(?:=|["']?,? +)((?:\$\{\{.*?\}\}|\$\([^)\n]*\)|[^\s,;&|)\]`])+)/g;
const ASSIGNMENT = /^[ \t]*(?:export +)?(\w+) *[:?]?= *(\S+)[ \t\r]*$/gm;
const FIRST_ASSIGNED = /^\uFEFF?(?:\s|(?:#|\/\/).*\n)*(?:\{\s*)?"?([\w-]+)"?\s*[=:{]/;

const DECLARED_NAME = letterPattern(String.raw`\bvariable"?\s+"?([\p{L}\p{N}_-]+)`, "g");

export const declaredNames = (text: string): string[] => namesIn(text, DECLARED_NAME);

export const variablesDeclaredIn = textSearch(declaredNames);

export const scriptsIn: (repository: Repository) => readonly string[] = survey(({ disk, folders }) =>
  folders.flatMap((folder) => {
    const others = SCRIPT_FOLDERS.get(basename(folder));
    const names = disk.list(folder).files.filter((name) => SCRIPT_NAME.test(name) || others?.test(name));
    return names.map((name) => pathIn(folder, name));
  }),
);

/** The files that scripts pass with `-var-file`, and whose names do not say so, by their folder. */
export const passedVariableFiles: (repository: Repository) => ReadonlyMap<string, readonly string[]> = survey(
  (repository) => {
    const { disk } = repository;
    const paths = new Set<string>();
    // The script may run or work elsewhere, and then only the path's end tells. Many scripts share one.
    const endings = new Set<string>();
    for (const script of scriptsIn(repository)) {
      for (const name of namesPassedIn(disk.readIfPossible(script) ?? "", script)) {
        const beside = resolve(dirname(script), name);
        if (!name.includes(UNKNOWN_PART) && disk.isFile(beside)) paths.add(disk.realPath(beside));
        else endings.add(name.replace(/^(?:\.\.?\/|\0\/|\/)+/, ""));
      }
    }
    const found = [...endings].flatMap((ending) => variableFilesEndingIn(ending, repository));
    return Map.groupBy(paths.union(new Set(found)), (path) => dirname(path));
  },
  declaredNames,
);

const namesPassedIn = cacheByFile((text) => {
  if (!text.includes("-var-file")) return [];
  const assigned = Map.groupBy(text.matchAll(ASSIGNMENT), ([, name]) => name);
  const expand = (word: string): string =>
    word.replace(PLACEHOLDER, (placeholder, ...names: (string | undefined)[]) => {
      const [only, ...others] = assigned.get(names.slice(0, 4).find(Boolean)) ?? [];
      // A name that fills the whole argument is followed. A part of one may be overridden for each environment.
      return only && others.length === 0 && placeholder === word ? (only[2] as string) : placeholder;
    });
  const unquoted = (word: string): string => word.replace(/\\?["']/g, "");
  return captures(text, VARIABLE_FILE)
    .map((word) => unquoted(expand(unquoted(word))).replace(PLACEHOLDER, UNKNOWN_PART))
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => /[^\0/.]/.test(name) && !roleOf(basename(name)));
});

function variableFilesEndingIn(ending: string, { disk, folders }: Repository): string[] {
  const setsVariable = (path: string): boolean => {
    const name = FIRST_ASSIGNED.exec(disk.readIfPossible(path) ?? "")?.[1];
    return name !== undefined && folders.some((folder) => variablesDeclaredIn(disk, folder).includes(name));
  };
  const [end, endOfName] = [new RegExp(`/${patternOf(ending)}$`), new RegExp(`^${patternOf(basename(ending))}$`)];
  // A name that is all unknown fits every file, but few folders have the right end.
  const endOfFolder = new RegExp(ending.includes("/") ? `(?:^|[\\\\/])${patternOf(basename(dirname(ending)))}$` : "");
  return folders
    .filter((folder) => endOfFolder.test(folder))
    .flatMap((folder) =>
      disk
        .list(folder)
        .files.filter((each) => endOfName.test(each))
        .map((each) => pathIn(folder, each)),
    )
    .filter((path) => end.test(path.replaceAll(sep, "/")) && !roleOf(basename(path)))
    .filter((path) => !SCRIPT_NAME.test(basename(path)) && setsVariable(path));
}

/** A regular expression's source, in which each unknown part matches within one step of a path. */
export function patternOf(path: string): string {
  return path.split(UNKNOWN_PART).map(RegExp.escape).join("[^/]*");
}
