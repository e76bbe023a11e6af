import {
  type Analysis,
  type CallNode,
  code,
  constantText,
  defineTransform,
  type Edit,
  type Expression,
  isCall,
  isFullyKnown,
  isModest,
  isOnly,
  type LegacyType,
  leafTypes,
  legacyTypeOf,
  member,
  quote,
  remove,
  replace,
  respell,
  rewrite,
  SEQUENCE,
  span,
  Type,
  toText,
} from "../../src/edit/index.ts";

const VERB = /%([-+# 0]*)(\[\d+\])?(\*|\d*)(\.(?:\*|\d*))?(\[\d+\])?(.?)/gs;

/** The verbs that 0.11 printed properly for each type. It printed any other as `%!d(string=7)`. */
const FITTING: Readonly<Record<LegacyType, string>> = { string: "sqv", int: "dbovxX", float: "eEfgGv", bool: "tv" };

export default defineTransform({
  id: "format-verbs",
  kind: "required",
  summary: "Keep what `format` printed, or ask where later engines cannot print it.",
  why: "0.11 handed its arguments to Go as they were, and printed a mismatch as text. Later engines convert them, or fail.",
  example: {
    before: 'locals {\n  size = 10000000\n  text = "${format("%v bytes", local.size)}"\n}\n',
    after: 'locals {\n  size = 10000000\n  text = format("%v bytes", tostring(local.size))\n}\n',
  },

  visit: {
    call(call, { change, review, analysis }) {
      const [pattern, ...args] = call.args;
      if (!call.isLegacy || !pattern || !isCall(call, "format", "formatlist")) return;
      const respelled = respellVerbs(call, analysis);
      if (respelled.length > 0) {
        change(call, respelled, { meaning: "0.11 printed this with a verb that later engines lack." });
        return;
      }
      const large = new Set<Expression>();
      const problems = analysis.before.of(pattern).texts.flatMap((text) => {
        let next = 0;
        let isIndexed = false;
        const found = [...text.matchAll(VERB)].flatMap(([whole, , before, width, precision, after, verb = ""]) => {
          if (verb === "%") return [];
          const index = before ?? after;
          isIndexed ||= index !== undefined;
          next = index ? Number(index.slice(1, -1)) : next + 1;
          const argument = args[next - 1];
          if (width === "*" || precision === ".*")
            return [`Later engines have no \`*\` in ${whole}. Interpolate the width into the format instead.`];
          if (!argument) return [`${whole} has no argument: 0.11 printed %!${verb}(MISSING), and later engines fail.`];
          if (verb === "v" && legacyTypeOf(argument) !== "float" && isLargeNumber(argument, analysis))
            large.add(argument);
          return describeMismatch(whole, verb, argument, analysis) ?? [];
        });
        const isSpare = next < args.length && !isIndexed && found.length === 0;
        return isSpare
          ? ["There are more arguments than verbs: 0.11 printed them after %!(EXTRA, and later engines fail."]
          : found;
      });

      change(
        call,
        [...large].flatMap((argument) => toText(argument, analysis)),
        { meaning: "0.11 printed this number without an exponent." },
      );
      if (problems.length === 0) return;
      review(call, {
        message: `${problems[0]} That changes ${analysis.flow.describeSink(call) ?? "the result"}.`,
        remedy: "Correct the format if the change is acceptable. Otherwise write the old text out.",
      });
    },
  },
});

/** Rewrites `%c`, `%.0s` and a `*` width. Gives nothing unless the format is written here and all of it then fits. */
function respellVerbs(call: CallNode, analysis: Analysis): Edit[] {
  const { file, args } = call;
  const [pattern] = args;
  if (pattern?.kind !== "template") return [];
  const edits: Edit[] = [];
  let position = 0;
  const dropArgument = (): Edit => remove(span(file, args[position - 1]?.end ?? 0, args[position]?.end ?? 0));
  for (const part of pattern.parts.filter(({ kind }) => kind === "text")) {
    for (const match of file.slice(part).matchAll(VERB)) {
      const [whole, , before, width, precision, after, verb = ""] = match;
      if (verb === "%") continue;
      if (before || after) return [];
      const start = part.start + match.index;
      const end = start + whole.length;
      for (const star of whole.matchAll(/\*/g)) {
        const size = args[++position];
        if (!size || legacyTypeOf(size) !== "int") return [];
        const at = span(file, start + star.index, start + star.index + 1);
        edits.push(dropArgument(), replace(at, constantText(size) ?? code`\${${size}}`));
      }
      const argument = args[++position];
      if (!argument) return [];
      const type = legacyTypeOf(argument);
      if (verb === "c" && type === "int") {
        edits.push(replace(span(file, end - 1, end), "s"), asCharacter(argument));
      } else if (verb === "s" && type === "string" && /^\.0?$/.test(precision ?? "") && !width) {
        const shape = isCall(call, "format") ? "string" : analysis.shapes.of(argument);
        if (!shape) return [];
        // A list still decides how many strings there are.
        const blanks = rewrite(argument, code`[for item in ${argument} : ""]`);
        edits.push(
          replace(span(file, start, end), shape === "list" ? "%s" : ""),
          shape === "list" ? blanks : dropArgument(),
        );
      } else if (describeMismatch(whole, verb, argument, analysis)) return [];
    }
  }
  return position === args.length - 1 ? edits : [];
}

function asCharacter(number: Expression): Edit {
  const point = Number(constantText(number));
  return point >= 0 && point <= 0x10ffff
    ? respell(number, quote(String.fromCodePoint(point)))
    : rewrite(number, code`jsondecode(format(${quote('"\\u%04x"')}, ${number}))`);
}

function isLargeNumber(argument: Expression, analysis: Analysis): boolean {
  const value = analysis.after.of(argument);
  return !(value.types & SEQUENCE) && (leafTypes(value) & Type.number) !== 0 && !isModest(argument, analysis);
}

function describeMismatch(whole: string, verb: string, argument: Expression, analysis: Analysis): string | undefined {
  const type = legacyTypeOf(argument);
  const given = analysis.before.of(argument);
  const value = given.types & SEQUENCE ? member(given) : given;
  if (isCall(argument.parent, "format") && isOnly(given, SEQUENCE | Type.map))
    return `0.11 printed its own internal form of this list or map for ${whole}, and later engines print JSON or fail.`;
  if (type === "string" && /[xX]/.test(verb))
    return `0.11 printed the bytes of this string in hex for ${whole}, and later engines print it as a number.`;
  if (type === "int" && /[cUq]/.test(verb))
    return `0.11 printed this number as a character for ${whole}, which later engines cannot do.`;
  if (!FITTING[type].includes(verb)) {
    return `0.11 printed ${whole} of this ${type} as %!${verb}(${type === "float" ? "float64" : type}=${value.texts[0] ?? "…"}), and later engines print the value or fail.`;
  }
  if (/^%[-+# 0]*\d*\.0?s$/.test(whole))
    return `0.11 printed nothing for ${whole}, and later engines print the whole string.`;
  if (type === "string" && verb === "v" && whole.includes("."))
    return `0.11 cut this string short for ${whole}, and later engines print all of it.`;
  const isQuotedAlike =
    isFullyKnown(value) && value.texts.every((text) => !/[<>&\p{Cc}]/u.test(text.replace(/[\n\t\r]/g, "")));
  return verb === "q" && !isQuotedAlike
    ? "Later engines write <, > and & as \\u003c and so on for %q, and 0.11 left them as they are."
    : undefined;
}
