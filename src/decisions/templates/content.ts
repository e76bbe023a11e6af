/** What a `template_file` renders: files, a template in its own text, or a value that holds no template at all. */
import { relative } from "node:path";
import { constantText } from "../../analysis/legacy/legacy-types.ts";
import { branchesOf } from "../../analysis/names/counts.ts";
import { pinsOf } from "../../analysis/names/providers.ts";
import { filesNamedBy, withCallers } from "../../analysis/values/file-paths.ts";
import type { CallNode, Expression, TemplateNode } from "../../syntax/nodes.ts";
import { isCall, unwrap } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { admitsAnyBetween, parseConstraint } from "../../workspace/version-constraint.ts";
import type { Analysis } from "../analysis.ts";
import { Obstacle, readTemplate, type Template } from "./language.ts";
import { markerRiskOf } from "./markers.ts";

export interface Content {
  readonly kind: "files" | "inline" | "plain";
  readonly value: Expression;
  readonly templates: readonly Template[];
  /** The `file()` calls, one of which gives the template. */
  readonly calls: readonly CallNode[];
  /** Terraform's own interpolations in an inline template. Each stands in its text as one `HOLE`. */
  readonly holes: readonly Expression[];
  /** A value that is taken to hold no marker, though the repository does not show it. */
  readonly assumed?: Expression;
}

export const HOLE = "\uE000";

const BY_HAND = "If it never holds a template marker, use the value itself; otherwise move the template to a file.";

/** Throws an `Obstacle`. */
export function contentOf(written: Expression, module: Module, analysis: Analysis): Content {
  const value = unwrap(written);
  const isOldProvider = withCallers(module, analysis.workspace)
    .flatMap((each) => pinsOf(each, "template"))
    .some((pin) => !admitsAnyBetween(parseConstraint(constantText(pin) ?? "") ?? [], [2]));

  const calls = branchesOf(value);
  if (calls.every((branch) => isCall(branch, "file") && branch.args.length === 1)) {
    const files = calls as CallNode[];
    const templates = files.flatMap(({ args }) => readFiles(args[0] as Expression, module, analysis, isOldProvider));
    return { kind: "files", value, templates, calls: files, holes: [] };
  }

  const isText = value.kind === "template" && value.parts.every(({ kind }) => kind !== "directive");
  const holes = isText ? value.parts.flatMap((part) => (part.kind !== "text" && part.expression) || []) : [value];
  const text = isText ? textWithHoles(value) : HOLE;
  const assumed = checkHoles(holes, text, analysis);
  if (!/[$%]\{/.test(text) && !(isOldProvider && text.includes("$$")))
    return { kind: "plain", value, templates: [], calls: [], holes, assumed };

  const template = readTemplate("its inline template", text, isOldProvider);
  const marked = template.root.parts
    .filter(({ kind }) => kind !== "text")
    .map((part) => text.slice(part.start, part.end));
  if (marked.some((part) => part.includes(HOLE) || /^.\{~|~\}$/.test(part))) {
    throw new Obstacle(
      "its inline template strips white space, or has Terraform fill in part of an interpolation",
      "Move the template to a file, and run again.",
    );
  }
  return { kind: "inline", value, templates: [template], calls: [], holes, assumed };
}

function textWithHoles({ parts }: TemplateNode): string {
  return parts.map((part) => (part.kind === "text" ? part.value : HOLE)).join("");
}

/** An unknown value within a line is a name or a number. One that has a line to itself may be a piece of template. */
function checkHoles(holes: readonly Expression[], text: string, analysis: Analysis): Expression | undefined {
  const pieces = text.split(HOLE);
  if (pieces.length !== holes.length + 1)
    throw new Obstacle("its text holds the private-use character U+E000", BY_HAND);
  let assumed: Expression | undefined;
  for (const [index, hole] of holes.entries()) {
    const risk = markerRiskOf(hole, analysis);
    const around = `${pieces[index]?.split("\n").at(-1)}${pieces[index + 1]?.split("\n")[0]}`;
    if (risk === "likely" || (risk === "unknown" && around.trim() === ""))
      throw new Obstacle("its template is computed, and may hold markers that only the provider would render", BY_HAND);
    if (risk === "unknown") assumed ??= hole;
  }
  return assumed;
}

function readFiles(path: Expression, module: Module, analysis: Analysis, isOldProvider: boolean): Template[] {
  const { disk, root } = analysis.workspace.repository;
  const files = filesNamedBy(path, module, analysis);
  if (!files) {
    throw new Obstacle(
      "its template's path is not known here, so the template cannot be checked",
      "Call templatefile() by hand, with tostring() around each value that is not a string.",
    );
  }
  if (files.length === 0)
    throw new Obstacle("its template file was not found", "Put the file in place, and run again.");
  return files.map((file) => {
    const name = relative(root, file);
    const text = disk.readIfPossible(file);
    if (text === undefined)
      throw new Obstacle(`${name} cannot be read as UTF-8 text`, "Save it as UTF-8, and run again.");
    return readTemplate(name, text, isOldProvider);
  });
}
