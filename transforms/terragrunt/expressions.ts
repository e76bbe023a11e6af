/** The strings and helper functions in Terragrunt 0.18's settings, as later releases give the same values. */
import { basename, dirname, isAbsolute } from "node:path";
import {
  type CallNode,
  type Context,
  code,
  descendantsOf,
  distinct,
  type Edit,
  type EntryNode,
  type Expression,
  entryAround,
  entryNamed,
  escapeQuoted,
  findInParentFolders,
  insert,
  isCall,
  joinCode,
  type ListNode,
  literalText,
  newPathOf,
  quote,
  remove,
  replace,
  rewrite,
  type Span,
  span,
  type TemplateNode,
  textOf,
  type Unit,
} from "../../src/edit/index.ts";
import type { FileInFamily } from "./file-in-family.ts";

const NEW_NAMES: ReadonlyMap<string, string> = new Map([
  ["get_tfvars_dir", "get_terragrunt_dir"],
  ["get_parent_tfvars_dir", "get_parent_terragrunt_dir"],
]);
const RELATIVE_PATHS = ["path_relative_to_include", "path_relative_from_include"];
const GIVES_LIST = /^get_terraform_commands_that_need_(?:vars|locking|input|parallelism)$/;
const OTHER_HELPERS = ["find_in_parent_folders", "get_env", "run_cmd", "get_aws_account_id"];

/** The arguments whose items are opened as paths, so that an absolute one serves as well. */
const TAKES_PATHS = /^(?:path|(?:required|optional)_var_files|arguments|execute)$/;

export function expressionEdits(entry: EntryNode, subject: FileInFamily, context: Context): Edit[] {
  return descendantsOf(entry).flatMap((node) => {
    if (node.kind === "list") return spliceLists(node);
    return node.kind === "template" ? templateEdits(node, subject, context) : [];
  });
}

/** 0.18 put the items of a helper's list in the place of the string. */
function spliceLists(list: ListNode): Edit[] {
  const listIn = (item: Expression): Expression | undefined => {
    const call = item.kind === "template" ? item.lone : undefined;
    return call?.kind === "call" && GIVES_LIST.test(call.name.text) ? call : undefined;
  };
  const lists = list.items.flatMap((item) => listIn(item) ?? []);
  if (lists.length === 0) return [];
  const others = list.items.filter((item) => !listIn(item));
  const parts = [...lists, ...(others.length > 0 ? [code`[${joinCode(others, ", ")}]`] : [])];
  const joined = parts.length > 1 ? code`concat(${joinCode(parts, ", ")})` : joinCode(parts);
  const comments = list.file.commentsIn(list).map((comment) => `${list.file.slice(comment)}\n`);
  const holder = entryAround(list) as EntryNode;
  return [
    rewrite(list, comments.length > 0 && holder.value === list ? code`(\n${comments.join("")}${joined}\n)` : joined),
  ];
}

function templateEdits(template: TemplateNode, subject: FileInFamily, context: Context): Edit[] {
  const { file, parts } = template;
  // The unit's folder before a search is in its result now.
  const search = searchFromOwnFolder(template, subject);
  let lone = template.lone ?? (search?.isWhole ? search.call : undefined);
  const edits = search ? fallbackEdits(search.call, subject) : [];
  for (const [index, part] of parts.entries()) {
    if (part.kind === "text") {
      edits.push(...textEdits(span(file, part.start, part.end), template, subject));
      continue;
    }
    const call = part.expression as Expression;
    const mayBeFixed = call.kind === "call" && call !== search?.call;
    const fixed = mayBeFixed ? fixedResultOf(call, template, index, subject, context) : undefined;
    if (fixed !== undefined) {
      edits.push(replace({ file, ...part }, escapeQuoted(fixed)));
      if (call === lone) lone = undefined;
    } else if (call.kind === "call") edits.push(...callEdits(call, subject, context));
    else askAbout(call, context);
  }
  if (lone) return [...edits, rewrite(template, lone)];
  return search ? [...edits, remove(search.folder)] : edits;
}

/** `%{` meant nothing to 0.18. An included file is named by its new name. */
function textEdits(text: Span, template: TemplateNode, subject: FileInFamily): Edit[] {
  const written = text.file.slice(text);
  let changed = written.replaceAll("%{", "%%{");
  const names = isIncludePath(template) && parentNames(subject);
  if (names && text.end === template.end - 1 && changed.endsWith(names.old))
    changed = changed.slice(0, -names.old.length) + names.new;
  return changed === written ? [] : [replace(text, changed)];
}

function isIncludePath(node: Expression): boolean {
  const argument = entryAround(node);
  return argument?.name === "path" && entryAround(argument)?.name === "include";
}

function parentNames({ units: [unit], family }: FileInFamily): { old: string; new: string } | undefined {
  if (!unit?.parent) return undefined;
  const old = basename(unit.parent.file.path);
  return { old, new: unit.parent.isLegacy ? basename(newPathOf(unit.parent, family)) : old };
}

interface Search {
  readonly call: CallNode;
  readonly folder: Span;
  /** The string holds nothing else. */
  readonly isWhole: boolean;
}

/** `${get_tfvars_dir()}/${find_in_parent_folders(…)}`, however the unit's folder is spelled. */
function searchFromOwnFolder({ file, parts }: TemplateNode, { settings, units }: FileInFamily): Search | undefined {
  const last = parts.findIndex((part) => part.kind !== "text" && isCall(part.expression, "find_in_parent_folders"));
  const first = parts.findIndex((part) => part.kind !== "text");
  const [start, end] = [parts[first], parts[last]];
  if (!start || end?.kind !== "interpolation" || first === last) return undefined;
  const spellsFolder = (unit: Unit): boolean => {
    const texts = parts
      .slice(first, last)
      .map((part) =>
        part.kind === "text" ? part.value : textOf(part.expression as Expression, unit.placeIn(settings)),
      );
    const text = texts.join("");
    return isAbsolute(text) && /[\\/]$/.test(text) && unit.pathOf(text) === unit.folder;
  };
  if (!units.every(spellsFolder)) return undefined;
  const isWhole = first === 0 && last === parts.length - 1;
  return { call: end.expression as CallNode, folder: span(file, start.start, end.start), isWhole };
}

/** A fallback that names a file has to keep the folder before it. */
function fallbackEdits({ file, args: [, fallback] }: CallNode, { units }: FileInFamily): Edit[] {
  const text = literalText(fallback);
  const namesFile = units.some((unit) => text && unit.placeIn(unit.own).disk.isFile(unit.pathOf(text)));
  return fallback && (namesFile || text?.includes("/"))
    ? [insert(file, fallback.start + 1, "${get_terragrunt_dir()}/")]
    : [];
}

/** The text of a call that later releases answer differently, and that is the same in every unit. */
function fixedResultOf(
  call: CallNode,
  template: TemplateNode,
  index: number,
  { settings, units }: FileInFamily,
  { review }: Context,
): string | undefined {
  // 0.18 evaluated a unit's own file before it knew of the include.
  if (isCall(call, ...RELATIVE_PATHS)) return entryNamed(settings.body, "include") ? "." : undefined;
  if (call.name.text !== "find_in_parent_folders") return undefined;
  const previous = template.parts[index - 1];
  const startsPath = !previous || (previous.kind === "text" && /[=\s"']$/.test(previous.value));
  const argument = entryAround(template);
  const isStatePath = argument?.name === "path" && !isIncludePath(template);
  if (startsPath && TAKES_PATHS.test(argument?.name ?? "") && !isStatePath) return undefined;
  const [text, ...others] = distinct(units.map((unit) => textOf(call, unit.placeIn(settings))));
  if (others.length === 0 && /^[^\0]+$/.test(text ?? "")) return text;
  review(call, {
    message: "find_in_parent_folders gave a relative path, and now gives an absolute one, so this text changes.",
    remedy: "Write the path that it gave, or build it from path_relative_from_include().",
  });
  return undefined;
}

function callEdits(call: CallNode, subject: FileInFamily, context: Context): Edit[] {
  const { file, name, args } = call;
  const successor = NEW_NAMES.get(name.text);
  if (successor) {
    const isOwnFile = entryNamed(subject.settings.body, "include") !== undefined;
    return [replace({ file, ...name }, isOwnFile ? "get_terragrunt_dir" : successor)];
  }
  if (!isCall(call, ...RELATIVE_PATHS, ...OTHER_HELPERS) && !GIVES_LIST.test(name.text)) askAbout(call, context);
  if (name.text !== "find_in_parent_folders") return [];
  const [unit] = subject.units;
  if (isIncludePath(call)) {
    const names = parentNames(subject);
    const inside = span(file, name.end + 1, args[0]?.end ?? call.end - 1);
    const folder = dirname(literalText(args[0]) ?? "");
    return names ? [replace(inside, quote(folder === "." ? names.new : `${folder}/${names.new}`))] : [];
  }
  const found = args.length === 0 && unit && findInParentFolders(undefined, unit.placeIn(unit.own));
  return found ? [insert(file, call.end - 1, quote(basename(found)))] : [];
}

function askAbout(expression: Expression, { review }: Context): void {
  review(expression, {
    message: "Terragrunt 0.18 had no such helper and rejected this file, so there is no meaning to keep.",
    remedy: "Check that it gives what you want on the new Terragrunt.",
  });
}
