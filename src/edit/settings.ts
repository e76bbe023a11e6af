/** Writes `name = value` in a file's own syntax, HCL or JSON. */

import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { type Code, code, type Edit, type Fragment, joinCode, onOneLine, replace, span } from "./edits.ts";

export function setting(file: SourceFile, name: string, value: Fragment): Code {
  return file.isJson ? code`"${name}": ${value}` : code`${name} = ${value}`;
}

export function joinSettings(file: SourceFile, settings: readonly Code[]): Code {
  return joinCode(settings, file.isJson ? ", " : "\n");
}

export function objectOf(file: SourceFile, settings: readonly Code[]): Code {
  const inner = joinSettings(file, settings);
  return file.isJson ? code`{ ${inner} }` : code`{\n${inner}\n}`;
}

export function renameSetting(entry: EntryNode, name: string, value: Fragment = onOneLine(entry.value)): Edit {
  const { file, key } = entry;
  const gap = span(file, key.end, entry.value.start);
  return replace(entry, file.commentsIn(gap).length > 0 ? code`${name}${gap}${value}` : setting(file, name, value));
}
