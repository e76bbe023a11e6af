/** In aws 3 a zone's name lost its final dot, and a certificate's validation records lost their order. */

import type { Advice, Analysis, Expression } from "../../../../src/edit/index.ts";
import {
  expression,
  itemsOf,
  listOf,
  listUseOf,
  literal,
  type Place,
  type Reading,
  type Value,
} from "../../operations/index.ts";
import { argumentAt, endsOnlyAt } from "../../reads/observers.ts";
import { trims } from "./shared.ts";

/** These took a name with or without the dot. The first few now refuse it. */
const IGNORES_DOT =
  /^(?:aws_acm_certificate\.(?:domain_name|subject_alternative_names)|aws_ses_domain_identity(?:_verification)?\.domain|aws_route53_record\.(?:alias\.)?name|(?:data\.)?aws_route53_(?:zone\.name|resolver_rule\.domain_name))$/;
const DOTTED_NAME = /^(?:data\.)?aws_route53_(?:zone\..*\.name|resolver_rule\..*\.domain_name)$/;

function hidesDot(start: Expression, analysis: Analysis): boolean {
  const isTrimmed = (node: Expression): boolean =>
    trims(node, /^\/(?:\\\.|\[\.\])\+?\$\/$/) ||
    (trims(node, /^\.$/) && !/^replace/.test(node.parent?.file.slice(node.parent) ?? ""));
  return endsOnlyAt(start, analysis, (node) => isTrimmed(node) || IGNORES_DOT.test(argumentAt(node) ?? ""));
}

export function dotDoesNotShow({ traversal, analysis }: Reading): boolean {
  return hidesDot(traversal.node, analysis);
}

/** For an argument that used to take the dot off by itself. */
export function withoutDot(value: Value, { name, analysis }: Place): Value | undefined {
  const trimmed = ({ constant }: Value): Value | undefined =>
    typeof constant === "string" ? literal(constant.replace(/\.$/, "")) : undefined;
  const endsInDot = (node: Expression): boolean => {
    const last = node.kind === "template" ? node.parts.at(-1) : undefined;
    if (node.kind === "template") return (node.literal ?? (last?.kind === "text" ? last.value : "")).endsWith(".");
    return DOTTED_NAME.test(node.file.slice(node)) && !hidesDot(node, analysis);
  };
  if (!value.sources?.().some(endsInDot)) return undefined;
  if (name !== "subject_alternative_names") return trimmed(value) ?? expression('trimsuffix(value, ".")', { value });
  const items = itemsOf(value)?.map(trimmed);
  if (items?.every((item) => item !== undefined)) return listOf(items);
  return expression('[for name in value : trimsuffix(name, ".")]', { value });
}

/** The main domain came first. The others came in no order that the code shows. */
export function validationOptions(read: Reading): string | Advice | undefined {
  const use = listUseOf(read);
  if (!use) return undefined;
  const others = read.top.value("subject_alternative_names");
  const count = !others || others.constant === null ? 0 : itemsOf(others)?.length;
  const options = (test: string): string =>
    `[for option in self.domain_validation_options : option if option.domain_name ${test} self.domain_name]`;
  if (count === 0) return "tolist(self.domain_validation_options)";
  if (read.isIndexedByZero) return options("==");
  if (count === 1 || use === "passed on") return `concat(${options("==")}, ${options("!=")})`;
  return {
    message:
      "domain_validation_options is now a set. The code does not show which domain each position stood for, and another order would replace the validation records.",
    remedy: "Look each option up by its domain_name, in the order that the state has the records in.",
  };
}
