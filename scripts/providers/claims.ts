/** Compares what a rule says has changed with the schemas. */

import { type Field, fieldAt } from "../../src/analysis/schema/field.ts";
import { majorsOf, schemaAt } from "../../src/analysis/schema/majors.ts";
import { subjectOf, typeKey } from "../../transforms/providers/subject.ts";
import type { DatedRule } from "../../transforms/providers/tables/index.ts";
import { shapeOf } from "./differences.ts";

export function fieldOf(provider: string, major: number, at: string): Field | undefined {
  const { kind, type, path } = subjectOf(at);
  return fieldAt(schemaAt(provider, major, kind, type), path);
}

/** As `at` would spell the rule's successor. */
export function successorOf({ at, to }: DatedRule): string | undefined {
  const { kind, type, path } = subjectOf(at);
  return to && (path.length === 0 ? typeKey(kind, to) : `${typeKey(kind, type)}.${to}`);
}

/** Why the schemas do not bear the rule out, if they do not. `others` are the rules of the same major. */
export function faultOf(provider: string, rule: DatedRule, others: readonly DatedRule[]): string | undefined {
  const { at, major, shows } = rule;
  if (!majorsOf(provider).includes(major - 1)) return "no schema has the major before it";
  const position = others.indexOf(rule);
  const before = fieldOf(provider, major - 1, spelledBefore(at, others.slice(0, position)));
  const afterRest = (path: string): Field | undefined =>
    fieldOf(provider, major, spelledAfter(path, others.slice(position + 1)));
  const after = fieldOf(provider, major, at);
  const successor = successorOf(rule);
  if (successor && !afterRest(successor)) return `its major has no ${successor}`;

  switch (shows) {
    case "gone":
      if (!before) return "the major before it does not have that";
      return !after || (after.isReadOnly && !before.isReadOnly) ? undefined : "its major still has that";
    case "required":
      return after?.isRequired && !before?.isRequired ? undefined : "its major has not made that required";
    case "retyped":
      return before && after && shapeOf(before) !== shapeOf(after) ? undefined : "its major has not changed that shape";
    case "nothing":
      return afterRest(at) ? undefined : "its major does not have that";
  }
}

/** The path before these rules moved it. */
export function spelledBefore(at: string, rules: readonly DatedRule[]): string {
  return rules.reduceRight((path, rule) => {
    const successor = isPlainMove(rule) ? successorOf(rule) : undefined;
    return successor ? withPrefix(path, successor, rule.at) : path;
  }, at);
}

function spelledAfter(at: string, rules: readonly DatedRule[]): string {
  return rules.reduce((path, rule) => withPrefix(path, rule.at, successorOf(rule) ?? rule.at), at);
}

function isPlainMove({ kind }: DatedRule): boolean {
  return kind === "rename" || kind === "move";
}

function withPrefix(path: string, old: string, prefix: string): string {
  return path === old || path.startsWith(`${old}.`) ? prefix + path.slice(old.length) : path;
}
