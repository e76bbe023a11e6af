import type { Name, ReferenceNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { type Code, code, type Fragment, type Span, span } from "./edits.ts";

export function stepWithDot(file: SourceFile, first: Name, last: Name = first): Span {
  return span(file, first.start - 1, last.end);
}

/** `x.*.id` with its splat narrowed to one instance: `x[key].id`, or `x.id` where there is no key. */
export function instanceAt(reference: ReferenceNode, splat: Name, key: Fragment | undefined): Code {
  const { file, start, end } = reference;
  return code`${span(file, start, splat.start - 1)}${key === undefined ? "" : code`[${key}]`}${span(file, splat.end, end)}`;
}
