/** Writes several calls of one module as one block. */
import {
  type Code,
  code,
  commentLines,
  type Declaration,
  type EntryNode,
  entryNamed,
  type Fragment,
  fingerprint,
  joinCode,
  type Module,
  quote,
  withComments,
} from "../../../src/edit/index.ts";

export const LEADING_META: readonly string[] = ["source", "version"];
export const TRAILING_META: readonly string[] = ["providers", "depends_on"];

export function argumentNames(calls: readonly Declaration[]): string[] {
  return [...new Set(calls.flatMap(({ body }) => body?.entries.flatMap(({ name }) => name ?? []) ?? []))];
}

export function isSameInAll(calls: readonly Declaration[], name: string): boolean {
  const entries = calls.map(({ body }) => entryNamed(body, name));
  return new Set(entries.map((entry) => entry && fingerprint(entry))).size === 1;
}

export function defaultOf(child: Module, name: string): EntryNode | undefined {
  const variable = child.variableNamed(name);
  return variable && child.argument(variable, "default");
}

/** Arguments that differ go into the `for_each` map, under each call's old name. Every comment is kept. */
export function joinedCall(name: string, calls: readonly Declaration[], child: Module): Code {
  const names = argumentNames(calls);
  const varying = new Set(names.filter((each) => !isSameInAll(calls, each)));
  const lineOf = (entry: EntryNode): Code => code`${withComments(entry)}\n`;
  const sharedLine = (argument: string): Fragment => {
    if (varying.has(argument)) return `${argument} = each.value.${argument}\n`;
    const entries = calls.map(({ body }) => entryNamed(body, argument) as EntryNode);
    const byComments = Map.groupBy(entries, (entry) => commentLines(withComments(entry)));
    const [kept = "", ...others] = [...byComments.keys()].filter((comments) => comments !== "");
    return code`${others.join("")}${lineOf(byComments.get(kept)?.[0] as EntryNode)}`;
  };
  const sharedLines = (wanted: readonly string[]): Code =>
    joinCode(wanted.filter((each) => names.includes(each)).map(sharedLine));

  const instances = calls.map((call) => {
    const comments = commentLines(withComments(call.entry), call.body?.entries.map(withComments));
    const lines = [...varying].map((argument) => {
      const entry = entryNamed(call.body, argument);
      return entry ? lineOf(entry) : code`${argument} = ${(defaultOf(child, argument) as EntryNode).value}\n`;
    });
    // At the start of a map, a bare `for` opens a loop.
    const key = call.name === "for" ? quote(call.name) : call.name;
    return code`${comments}${key} = {${lines.length > 0 ? "\n" : ""}${joinCode(lines)}}\n`;
  });

  const inputs = names.filter((each) => !LEADING_META.includes(each) && !TRAILING_META.includes(each));
  const paragraphs = [
    sharedLines(LEADING_META),
    code`for_each = {\n${joinCode(instances)}}\n`,
    sharedLines(inputs),
    sharedLines(TRAILING_META),
  ].filter(({ pieces }) => pieces.length > 0);
  return code`module ${quote(name)} {\n${joinCode(paragraphs, "\n")}}`;
}
