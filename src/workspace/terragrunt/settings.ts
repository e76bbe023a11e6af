/** One Terragrunt file, and what its expressions give in a unit. */
import { basename, dirname, join, sep } from "node:path";
import { relativePath } from "../../support/paths.ts";
import type { CallNode, Expression, ObjectNode } from "../../syntax/nodes.ts";
import { parse } from "../../syntax/parse.ts";
import { ParseError, type SourceFile } from "../../syntax/source-file.ts";
import { entryNamed, isCall, unwrap } from "../../syntax/tree.ts";
import { blocksNamed } from "../declarations.ts";
import type { Disk } from "../disk.ts";
import { cacheByFile } from "../file-cache.ts";
import { localFolder } from "../module-sources.ts";
import { Readings, readFile } from "../reading.ts";
import { ancestorsOf } from "../repository.ts";
import { UNKNOWN_PART } from "../scripts.ts";

export interface Settings {
  readonly file: SourceFile;
  readonly body: ObjectNode;
  /** Written for Terragrunt 0.18 or earlier, in a variable file. */
  readonly isLegacy: boolean;
}

/** Where an expression is evaluated. */
export interface Place {
  readonly disk: Disk;
  /** The unit's folder. */
  readonly folder: string;
  /** The file that holds the expression. */
  readonly settings: Settings;
  /** The folder of the file that the unit includes. */
  readonly parentFolder?: string;
  /** `get_env` gives its default, and not an unknown text. */
  readonly takesDefaults?: boolean;
}

/** In the order in which a folder's file is chosen. */
export const UNIT_FILES: readonly string[] = [".terragrunt", "terraform.tfvars", "terragrunt.hcl"];

const SETTINGS_BLOCK = /(?:^|[{,])[ \t\uFEFF]*"?terragrunt"?\s*(?:[=:]\s*)?\{/m;

const LOCAL_SOURCE = /\bsource\s*=\s*"(?:\$\{get_tfvars_dir\(\)\}\/)?([^"\n]+)"/;

const parseModern = cacheByFile((text, path) => {
  try {
    return parse(path, "settings", "0.12", text);
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
});

/** Absent from a file that holds none, or that cannot be read. */
export function readSettings(disk: Disk, path: string): Settings | undefined {
  if (!disk.list(dirname(path)).files.includes(basename(path))) return undefined;
  const real = disk.realPath(path);
  const text = disk.readIfPossible(real);
  if (text === undefined) return undefined;
  if (path.endsWith(".hcl")) {
    const file = parseModern(text, real);
    return file && { file, body: file.body, isLegacy: false };
  }
  if (basename(path) !== ".terragrunt" && !SETTINGS_BLOCK.test(text)) return undefined;
  const readings = readFile(disk, real, "variables");
  const file = readings instanceof Readings ? readings.as("0.11") : undefined;
  return file?.terragrunt && { file, body: file.terragrunt, isLegacy: true };
}

/** A file of settings with a syntax error has to stop its module, as any variable file does. Only its text can name that. */
export function moduleOfUnreadable(disk: Disk, path: string): string | undefined {
  const text = path.endsWith(".tfvars") ? (disk.readIfPossible(path) ?? "") : "";
  const source = SETTINGS_BLOCK.test(text) ? LOCAL_SOURCE.exec(text)?.[1] : undefined;
  return source && localFolder(disk, dirname(path), source);
}

/** An argument of one of the file's blocks, such as the `source` of `terraform`. */
export function argumentIn({ body }: Settings, block: string, name: string): Expression | undefined {
  return blocksNamed(body, block)
    .flatMap((each) => entryNamed(each.body, name)?.value ?? [])
    .at(-1);
}

/** Each part that only a run can tell is `UNKNOWN_PART`. */
export function textOf(expression: Expression, place: Place, depth = 0): string {
  const node = localValueOf(unwrap(expression), place) ?? unwrap(expression);
  if (depth > 20) return UNKNOWN_PART;
  const of = (inner: Expression | undefined): string => (inner ? textOf(inner, place, depth + 1) : UNKNOWN_PART);
  if (node.kind === "number" || node.kind === "bool") return node.file.slice(node);
  if (node.kind === "call") return resultOf(node, node.args.map(of), place);
  if (node.kind !== "template") return UNKNOWN_PART;
  if (node.literal !== undefined) return node.literal;
  if (node.parts.some(({ kind }) => kind === "directive")) return UNKNOWN_PART;
  return node.parts.map((part) => (part.kind === "text" ? part.value : of(part.expression))).join("");
}

/** The items of a list. What is computed as a whole is one unknown item. */
export function textsOf(expression: Expression | undefined, place: Place): string[] {
  if (!expression) return [];
  const node = localValueOf(unwrap(expression), place) ?? unwrap(expression);
  if (node.kind === "list") return node.items.map((item) => textOf(item, place));
  return isCall(node, "concat") ? node.args.flatMap((part) => textsOf(part, place)) : [UNKNOWN_PART];
}

export function localValueOf(node: Expression, { settings }: Pick<Place, "settings">): Expression | undefined {
  const isLocal = node.kind === "reference" && node.root === "local" && node.stepCount === 2;
  return isLocal ? argumentIn(settings, "locals", node.steps[1]?.text ?? "") : undefined;
}

function resultOf({ name }: CallNode, args: readonly string[], place: Place): string {
  const { folder, settings } = place;
  // 0.18 evaluated a unit's own file before it knew of the include.
  const isOwnFile = settings.isLegacy && dirname(settings.file.path) === folder;
  const parentFolder = (!isOwnFile && place.parentFolder) || folder;
  switch (name.text) {
    case "get_tfvars_dir":
    case "get_terragrunt_dir":
    case "get_original_terragrunt_dir":
      return withSlashes(folder);
    case "get_parent_tfvars_dir":
    case "get_parent_terragrunt_dir":
      return withSlashes(parentFolder);
    case "path_relative_to_include":
      return relativePath(parentFolder, folder);
    case "path_relative_from_include":
      return relativePath(folder, parentFolder);
    case "get_env":
      return (place.takesDefaults ? args[1] : undefined) ?? UNKNOWN_PART;
    case "find_in_parent_folders": {
      const found = findInParentFolders(args[0], place);
      if (found === undefined) return args[1] ?? UNKNOWN_PART;
      return settings.isLegacy ? relativePath(folder, found) : withSlashes(found);
    }
    default:
      return UNKNOWN_PART;
  }
}

/** With no name it finds the nearest settings, which may have been converted already. */
export function findInParentFolders(
  name: string | undefined,
  { disk, folder }: Pick<Place, "disk" | "folder">,
): string | undefined {
  const isThere = (path: string): boolean =>
    name === undefined
      ? readSettings(disk, path) !== undefined
      : disk.list(dirname(path)).files.includes(basename(path)) || disk.isFolder(path);
  const names = name === undefined ? UNIT_FILES.toSpliced(2, 0, "root.hcl") : [name];
  return ancestorsOf(dirname(folder))
    .values()
    .flatMap((ancestor) => names.map((each) => join(ancestor, each)))
    .find(isThere);
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}
