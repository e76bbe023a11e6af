/** What a `template_file` renders: files, a template in its own text, or a value that holds no template at all. */
import { relative } from "node:path";
import { constantText } from "../../analysis/legacy/legacy-types.ts";
import { localValueOf, referencesBehind } from "../../analysis/names/constants.ts";
import { branchesOf } from "../../analysis/names/counts.ts";
import { pinsOf } from "../../analysis/names/providers.ts";
import { filesNamedBy, withCallers } from "../../analysis/values/file-paths.ts";
import type { CallNode, Expression, TemplateNode } from "../../syntax/nodes.ts";
import { childrenOf, entriesNamed, isCall, unwrap } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import { admitsAnyBetween, parseConstraint } from "../../workspace/version-constraint.ts";
import type { Analysis } from "../analysis.ts";
import { inNewLanguage, Obstacle, readTemplate, type Template } from "./language.ts";
import { markerRiskOf } from "./markers.ts";

export interface Content {
  /**
   * `computed`: only an engine knows the template, and `templatestring` renders it. `escaped`: the same with no
   * variables to render, so that all the provider did was to undo escapes.
   */
  readonly kind: "files" | "inline" | "plain" | "computed" | "escaped";
  readonly value: Expression;
  readonly templates: readonly Template[];
  /** The `file()` calls in the value, one of which gives the template. Without any, the value is the path. */
  readonly calls: readonly CallNode[];
  /** Terraform's own interpolations in an inline template. Each stands in its text as one `HOLE`. */
  readonly holes: readonly Expression[];
  /** A value that is taken to hold no marker, though the repository does not show it. */
  readonly assumed?: Expression;
  /** The files are only pieces of the value, so each is rendered where it stands. */
  readonly isPieced?: boolean;
  /** It may be another template than those in `templates`. */
  readonly isOpen?: boolean;
  /** The provider is pinned below 2.0, and renders with the language of 0.11. */
  readonly isOldLanguage?: boolean;
}

export const HOLE = "\uE000";

const BY_HAND = "If it never holds a template marker, use the value itself; otherwise move the template to a file.";

/** Throws an `Obstacle`. */
export function contentOf(declaration: Declaration, module: Module, analysis: Analysis): Content {
  // 2.0 removed this argument.
  const filename = module.argument(declaration, "filename");
  const isOldLanguage =
    filename !== undefined ||
    withCallers(module, analysis.workspace)
      .flatMap((each) => pinsOf(each, "template"))
      .some((pin) => !admitsAnyBetween(parseConstraint(constantText(pin) ?? "") ?? [], [2]));
  const inFiles = (value: Expression, calls: readonly CallNode[]): Content => {
    const paths = calls.length > 0 ? calls.map(({ args }) => args[0] as Expression) : [value];
    const found = paths.map((path) => readFiles(path, module, analysis, isOldLanguage));
    const isOpen =
      found.some((templates) => templates.length === 0) || paths.some((path) => isChosenByCaller(path, analysis));
    return { kind: "files", value, templates: found.flat(), calls, holes: [], isOpen };
  };

  const template = module.argument(declaration, "template");
  if (filename && !template) {
    const content = inFiles(unwrap(filename.value), []);
    if (content.templates.length > 0) return content;
    throw new Obstacle("its filename names no file here, and the provider then takes it for the template", BY_HAND);
  }
  if (!template || filename) throw new Obstacle("it needs exactly one of template and filename", BY_HAND);

  const written = unwrap(template.value);
  const held = unwrap(localValueOf(written, analysis) ?? written);
  const calls = branchesOf(written);
  if (calls.every(isFileCall)) return inFiles(written, calls as CallNode[]);
  if (held.kind === "call" && isFileCall(held)) return inFiles(unwrap(held.args[0] as Expression), []);
  const value = held.kind === "template" && /[$%]\{/.test(textWithHoles(held)) ? held : written;
  try {
    return inText(value, isOldLanguage, analysis);
  } catch (error) {
    if (!(error instanceof Computed)) throw error;
    const parts = filesAmong(written, analysis);
    const canRead = ({ args }: CallNode): boolean =>
      !isOldLanguage || Boolean(filesNamedBy(args[0] as Expression, module, analysis)?.length);
    if (parts?.every(canRead) && (parts.length === 1 || (parts.length > 1 && analysis.scope.target === "0.12"))) {
      const content = inFiles(written, parts);
      // A strip marker at the edge of a file would reach into the text beside it.
      if (!content.templates.some(({ root }) => /\{~|~\}/.test(root.file.text))) return { ...content, isPieced: true };
    }
    const content = { value: written, templates: [], calls: [], holes: [], isOpen: true, isOldLanguage };
    if (analysis.scope.target !== "0.12" && !isOldLanguage) return { ...content, kind: "computed" };
    const hasVars = entriesNamed(declaration.body, "vars").some(
      ({ value }) => value.kind !== "object" || value.entries.length > 0,
    );
    const hasMarkers = value.kind === "template" && /[$%]\{/.test(textWithHoles(value).replace(/\$\$\{|%%\{/g, ""));
    if (hasVars || hasMarkers) throw error;
    return { ...content, kind: "escaped" };
  }
}

function isFileCall(node: Expression): boolean {
  return isCall(node, "file") && node.args.length === 1;
}

/** The `file()` calls that the value is joined or chosen from, if all the rest of it is free of markers. */
function filesAmong(expression: Expression, analysis: Analysis): CallNode[] | undefined {
  const node = unwrap(expression);
  if (node.kind === "call" && isFileCall(node)) return [node];
  const isText = node.kind === "template" && !/[$%](?:[{$\uE000]|$)/.test(textWithHoles(node));
  if (node.kind !== "conditional" && !(isText && node.parts.every(({ kind }) => kind !== "directive")))
    return markerRiskOf(node, analysis) === "none" ? [] : undefined;
  const pieces = node.kind === "conditional" ? [node.whenTrue, node.whenFalse] : (childrenOf(node) as Expression[]);
  const found = pieces.map((piece) => filesAmong(piece, analysis));
  return found.includes(undefined) ? undefined : (found as CallNode[][]).flat();
}

/** The template cannot be written as a string of Terraform's own. */
class Computed extends Obstacle {
  constructor(reason: string, isOldLanguage: boolean) {
    super(
      reason,
      isOldLanguage
        ? "Raise the template provider to 2.x, check that 0.11 plans no change, and run again with a later target."
        : "Move the template to a file, or run with --to terraform or --to opentofu, which have templatestring().",
    );
  }
}

function inText(value: Expression, isOldLanguage: boolean, analysis: Analysis): Content {
  const isText = value.kind === "template" && value.parts.every(({ kind }) => kind !== "directive");
  const holes = isText ? value.parts.flatMap((part) => (part.kind !== "text" && part.expression) || []) : [value];
  const written = isText ? textWithHoles(value) : HOLE;
  const assumed = checkHoles(holes, written, isOldLanguage, analysis);
  if (!/[$%]\{/.test(written) && !(isOldLanguage && written.includes("$$")))
    return { kind: "plain", value, templates: [], calls: [], holes, assumed };

  const translated = isOldLanguage ? inNewLanguage(written) : undefined;
  const text = translated ?? written;
  if (/[$%]\{[^}]*\uE000/.test(text.replace(/\$\$\{|%%\{/g, "")))
    throw new Computed("Terraform fills in part of an interpolation in its inline template", isOldLanguage);
  const template = readTemplate("its inline template", text, isOldLanguage && translated === undefined);
  const marked = template.root.parts
    .filter(({ kind }) => kind !== "text")
    .map((part) => text.slice(part.start, part.end));
  if (marked.some((part) => part.includes(HOLE) || /^.\{~|~\}$/.test(part))) {
    const reason = "its inline template strips white space, or has Terraform fill in part of an interpolation";
    throw new Computed(reason, isOldLanguage);
  }
  return { kind: "inline", value, templates: [template], calls: [], holes, assumed };
}

function isChosenByCaller(path: Expression, analysis: Analysis): boolean {
  return referencesBehind(path, analysis).some((text) => text.startsWith("var."));
}

function textWithHoles({ parts }: TemplateNode): string {
  return parts.map((part) => (part.kind === "text" ? part.value : HOLE)).join("");
}

/** An unknown value within a line is a name or a number. One that has a line to itself may be a piece of template. */
function checkHoles(
  holes: readonly Expression[],
  text: string,
  isOldLanguage: boolean,
  analysis: Analysis,
): Expression | undefined {
  const pieces = text.split(HOLE);
  if (pieces.length !== holes.length + 1)
    throw new Obstacle("its text holds the private-use character U+E000", BY_HAND);
  let assumed: Expression | undefined;
  for (const [index, hole] of holes.entries()) {
    const risk = markerRiskOf(hole, analysis);
    const around = `${pieces[index]?.split("\n").at(-1)}${pieces[index + 1]?.split("\n")[0]}`;
    if (risk === "likely" || (risk === "unknown" && around.trim() === ""))
      throw new Computed("its template is computed, and 0.12 has no function that renders one", isOldLanguage);
    if (risk === "unknown") assumed ??= hole;
  }
  return assumed;
}

function readFiles(path: Expression, module: Module, analysis: Analysis, isOldLanguage: boolean): Template[] {
  const { disk, root } = analysis.workspace.repository;
  const files = filesNamedBy(path, module, analysis);
  if (!files?.length) {
    if (!isOldLanguage) return [];
    throw new Obstacle(
      "its template is not in sight, and the template provider is pinned below 2.0, whose language is older",
      "Raise the provider to 2.x, check that 0.11 plans no change, and run again.",
    );
  }
  return files.map((file) => {
    const name = relative(root, file);
    const text = disk.readIfPossible(file);
    if (text === undefined)
      throw new Obstacle(`${name} cannot be read as UTF-8 text`, "Save it as UTF-8, and run again.");
    return readTemplate(name, text, isOldLanguage);
  });
}
