import { requirementBlocks } from "../../../src/analysis/names/providers.ts";
import { isReferenceTo } from "../../../src/analysis/names/references.ts";
import { isFullyKnown } from "../../../src/analysis/values/value.ts";
import { missingRequirements } from "../../../src/decisions/requirements.ts";
import {
  type Conversion,
  isConvertedTemplate,
  isImpure,
  lastTemplateGoes,
  templateProviderGoes,
  templatesIn,
} from "../../../src/decisions/templates/conversions.ts";
import { Obstacle } from "../../../src/decisions/templates/language.ts";
import { type Read, standsAlone, withPick } from "../../../src/decisions/templates/reads.ts";
import { type Code, code, type Edit, onOneLine, replace, rewrite, type Span, span } from "../../../src/edit/edits.ts";
import { commentLines, hasLineBreak, removeEntry, startsLine } from "../../../src/edit/entries.ts";
import { removeTrailingGaps } from "../../../src/edit/gaps.ts";
import { type Advice, type Context, defineTransform } from "../../../src/edit/transform.ts";
import type { EntryNode, Expression } from "../../../src/syntax/nodes.ts";
import {
  callAround,
  descendantsOf,
  entryAround,
  entryNamed,
  isIdentifier,
  outermost,
  unwrap,
} from "../../../src/syntax/tree.ts";
import { type Declaration, declarationAround, headerOf } from "../../../src/workspace/declarations.ts";
import type { Module } from "../../../src/workspace/module.ts";
import { type TemplateText, takeOver, templateText } from "./template-text.ts";

const LEFT_IN_STATE: Advice = {
  message:
    "The converted data sources stay in each state until its next apply, and init asks for the template provider until then.",
  remedy: "`tflift steps` prints the `state rm` commands that make the provider unnecessary at once.",
  cause: "state",
};

export default defineTransform({
  id: "template-file",
  kind: "default",
  summary: "Replace the template_file data source with templatefile(), or with a string of Terraform's own.",
  why: "The template provider is archived, and has no build for Apple silicon. It made every variable a string, so a value gets tostring() where its template could tell.",
  example: {
    before:
      'data "template_file" "url" {\n  template = "https://$${host}/"\n\n  vars {\n    host = "${var.host}"\n  }\n}\n\noutput "url" {\n  value = "${data.template_file.url.rendered}"\n}\n',
    after: 'output "url" {\n  value = "https://${var.host}/"\n}\n',
  },

  visit: {
    module(module, context) {
      const verdicts = templatesIn(module, context.analysis);
      const removed: EntryNode[] = [];
      const taken = new Set(module.ofKind("local").map(({ name }) => name));
      for (const [declaration, verdict] of verdicts) {
        if (verdict instanceof Obstacle) {
          const message = `${declaration.address} stays, because ${verdict.message}.`;
          context.note(headerOf(declaration), { message, remedy: verdict.remedy });
        } else if (
          convert(verdict, taken, context) === "inlined" &&
          isConvertedTemplate(declaration, context.analysis)
        ) {
          removed.push(declaration.entry);
        }
      }
      for (const resource of module.ofKind("resource").filter(({ type }) => type === "template_file")) {
        context.note(headerOf(resource), {
          message: `${resource.address} stays, because it is a managed resource, and removing it would plan a destroy.`,
          remedy: "Make it a data source, take it out of the state with `state rm`, and run again.",
        });
      }
      removed.push(...retireProvider(module, context));
      for (const gap of removeTrailingGaps(removed)) context.change(removed[0] as EntryNode, gap);
    },
  },
});

function convert(conversion: Conversion, taken: Set<string>, context: Context): "inlined" | "local" {
  const { declaration, content } = conversion;
  const text = templateText(conversion, context.analysis);
  const read = readToInline(conversion, text, context);
  const edits = read
    ? [removeEntry(declaration.entry, text.moved), takeOver(read.node, withAttribute(read, text.code))]
    : asLocal(conversion, text, claimName(declaration.name, taken));
  context.change(headerOf(declaration), [...edits, ...text.edits], { note: LEFT_IN_STATE });
  if (content.assumed)
    context.note(content.assumed, {
      message:
        "The provider rendered this value as part of the template. It is taken to hold no ${ or %{, which would now stay as text.",
      remedy: "If it does hold one, move the template to a file.",
      cause: "assumed",
    });
  return read ? "inlined" : "local";
}

/** The one read, if the expression means the same there and leaves no comment stranded. */
function readToInline(conversion: Conversion, text: TemplateText, context: Context): Read | undefined {
  const { declaration, reads, repetition } = conversion;
  const { entry, file } = declaration;
  const [only] = reads;
  if (!only || reads.length > 1 || only.attribute === "count") return undefined;
  const read = repetition ? withPick(only) : only;
  const { node } = read;
  const holder = declarationAround(node);
  if (!holder || holder.type === "template_file" || entryAround(node)?.name === "count") return undefined;
  if (node.file.isJson || node.file.lineEnd !== file.lineEnd || node.file.commentsIn(node).length > 0) return undefined;
  if (commentLines(entry, text.moved) || hasCommentBeside(entry) || isImpure(entry)) return undefined;
  if (text.isMultiline && !standsAlone(node)) return undefined;
  // Nobody would write one string inside another.
  if (conversion.content.value.kind === "template" && outermost(node).parent?.kind === "template") return undefined;
  // A heredoc has to end its line, and an operation over several lines needs the brackets that a local gives it.
  if (text.isHeredoc && (read.attribute === "id" || !endsLine(outermost(node)))) return undefined;
  if (text.isMultiline && !text.isHeredoc && conversion.content.kind !== "files") return undefined;
  if (!repetition) return read.instance === "*" ? undefined : read;
  return readsOwnInstance(read, repetition, holder, context) ? read : undefined;
}

function hasCommentBeside({ file, start, end }: EntryNode): boolean {
  const above = file.commentsIn({ start: 0, end: start }).at(-1);
  const isAbove =
    above && startsLine({ file, ...above }) && /^[ \t\r]*\n?[ \t]*$/.test(file.text.slice(above.end, start));
  const [after] = file.commentsIn({ start: end, end: file.text.length });
  return Boolean(isAbove) || (after !== undefined && !hasLineBreak(file, end, after.start));
}

function endsLine({ file, end, parent }: Expression): boolean {
  return parent?.kind === "entry" && /^[ \t]*\n/.test(file.text.slice(end, end + 200));
}

/** The reader has the same count, and each of its instances reads the template with its own index. */
function readsOwnInstance(
  { instance }: Read,
  count: EntryNode,
  holder: Declaration,
  { module, analysis }: Context,
): boolean {
  const own = analysis.references.countOf({ module, declaration: holder });
  const spelling = ({ file, value }: EntryNode): string => file.slice(unwrap(value));
  if (count.name !== "count" || !own || spelling(own) !== spelling(count)) return false;
  if (typeof instance === "object" && isReferenceTo(unwrap(instance), "count.index")) return true;
  const counts = analysis.before.of(count.value);
  const isSwitch = isFullyKnown(counts) && counts.texts.every((text) => text === "0" || text === "1");
  const key = typeof instance === "object" ? instance.file.slice(instance) : (instance ?? "0");
  return isSwitch && key === "0";
}

function claimName(name: string, taken: Set<string>): string {
  const base = isIdentifier(name) ? name : `template_${name.replace(/[^\p{L}\p{N}_-]/gu, "_")}`;
  let free = taken.has(base) ? `${base}_rendered` : base;
  for (let number = 2; taken.has(free); number++) free = `${base}_rendered_${number}`;
  taken.add(free);
  return free;
}

function asLocal(conversion: Conversion, text: TemplateText, name: string): Edit[] {
  const { declaration, repetition, reads, content } = conversion;
  const { entry } = declaration;
  const loop = repetition && asLoop(conversion, repetition, text);
  const isValueItself = content.kind === "plain" && text.code.pieces.length === 1;
  const value = loop?.code ?? (isValueItself ? code`${onOneLine(content.value)}` : text.code);
  const comments = commentLines(entry, [...text.moved, ...(repetition ? [repetition.value] : [])]);
  const needsBrackets = !loop && content.kind === "inline" && text.isMultiline && !text.isHeredoc;
  return [
    replace(entry, code`locals {\n${comments}${name} = ${needsBrackets ? code`(${value})` : value}\n}`),
    ...(loop?.edits ?? []),
    ...reads.map((read) => takeOver(read.node, readOfLocal(read, `local.${name}`, repetition !== undefined))),
  ];
}

function asLoop(
  { declaration, content }: Conversion,
  repetition: EntryNode,
  text: TemplateText,
): { code: Code; edits: Edit[] } {
  const nodes = descendantsOf(declaration.entry);
  const bound = new Set([
    ...nodes.flatMap((node) => (node.kind === "for" ? node.names : [])),
    ...(content.kind === "inline" ? (content.templates[0]?.bound ?? []) : []),
  ]);
  const unbound = (name: string): string => (bound.has(name) ? unbound(`${name}_`) : name);
  const references = nodes.filter((node) => node.kind === "reference");
  const [open, close] = text.isMultiline ? ["\n", "\n"] : ["", ""];
  const collection = unwrap(repetition.value);
  if (repetition.name === "count") {
    const index = unbound("i");
    return {
      code: code`[${open}for ${index} in range(${collection}) : ${text.code}${close}]`,
      edits: references.flatMap((node) => (isReferenceTo(node, "count.index") ? [rewrite(node, index)] : [])),
    };
  }
  const each = references.flatMap(({ file, start, steps: [root, part] }): [Span, string][] =>
    root?.text === "each" && part ? [[span(file, start, part.end), unbound(part.text)]] : [],
  );
  const key = unbound("key");
  return {
    code: code`{${open || " "}for ${key}, ${unbound("value")} in ${collection} : ${key} => ${text.code}${close || " "}}`,
    edits: each.map(([target, name]) => replace(target, name)),
  };
}

function readOfLocal(read: Read, local: string, isRepeated: boolean): Code {
  const { attribute, instance, node } = read;
  if (attribute === "count") return isRepeated ? code`length(${local})` : code`1`;
  if (!isRepeated)
    return instance === "*" ? code`[${withAttribute(read, code`${local}`)}]` : withAttribute(read, code`${local}`);
  if (instance !== "*") return withAttribute(read, code`${local}[${instance ?? 0}]`);
  const isCounted = callAround(node)?.call.name.text === "length";
  return attribute === "id" && !isCounted ? code`[for text in ${local} : sha256(text)]` : code`${local}`;
}

function withAttribute({ attribute }: Read, rendered: Code): Code {
  return attribute === "id" ? code`sha256(${rendered})` : rendered;
}

/** Gives the entries that it removes. */
function retireProvider(module: Module, { analysis, target, change, note }: Context): EntryNode[] {
  const blocks = module.definitions("provider.template");
  const requirements = requirementBlocks(module).flatMap(({ body, entry }) => {
    const requirement = entryNamed(body, "template");
    const isLast =
      requirement && body.entries.length === 1 && missingRequirements(module, analysis, target).length === 0;
    return isLast ? entry : (requirement ?? []);
  });
  const entries = [...blocks.map(({ entry }) => entry), ...requirements];
  if (entries.length === 0) return [];
  if (templateProviderGoes(module, analysis)) {
    const own = entries.filter(({ file }) => analysis.workspace.modulesOf(file).length === 1);
    change(
      entries[0] as EntryNode,
      own.map((entry) => removeEntry(entry)),
    );
    return own.filter((entry) => !commentLines(entry));
  }
  if (blocks[0] && lastTemplateGoes(module, analysis)) {
    note(headerOf(blocks[0]), {
      message:
        "Nothing in this module uses the template provider any more, but its block stays: an existing state or another module may still refer to it.",
      remedy: "Remove it once the `state rm` commands from `tflift steps` have run and no other module needs it.",
    });
  }
  return [];
}
