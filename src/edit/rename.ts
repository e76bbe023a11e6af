/** Gives a declaration a new name in every place that spells it. */

import { dependentsIn } from "../analysis/names/dependencies.ts";
import { staticText } from "../analysis/names/providers.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { addressWith, renamesIn } from "../decisions/renames.ts";
import type { EntryNode, Expression, ReferenceNode } from "../syntax/nodes.ts";
import { isIdentifier } from "../syntax/tree.ts";
import { type Declaration, declarationAround } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import { type Edit, replace, respell, span } from "./edits.ts";

export function renameEverywhere(declaration: Declaration, name: string, analysis: Analysis): Edit[] {
  const { workspace, references, flow } = analysis;
  const { kind, address, file } = declaration;
  const modules = workspace.modulesOf(file);
  const definitions = new Set(modules.flatMap((module) => module.definitions(address)));
  const assignments = kind === "variable" ? flow.inputsOf(declaration).filter((entry) => isAssignment(entry)) : [];
  const position = kind === "data" ? 2 : 1;
  const readers =
    kind === "output"
      ? modules.flatMap((module) => readsOfOutput(module, declaration, name, analysis))
      : references.to(declaration).map((reference) => renameSteps(reference, position, 1, name));
  return [
    ...[...definitions].map((definition) => renameLabel(definition, name)),
    ...assignments.map((entry) => renameKey(entry, name)),
    ...readers,
    ...modules.flatMap((module) =>
      (dependentsIn(module).get(address) ?? []).flatMap((item) => writeDependency(item, module, analysis)),
    ),
  ];
}

function isAssignment(entry: EntryNode): boolean {
  return declarationAround(entry)?.kind !== "variable";
}

function readsOfOutput(module: Module, output: Declaration, name: string, { workspace, references }: Analysis): Edit[] {
  return workspace.callsTo(module).flatMap(({ caller, declaration: call }) =>
    references
      .inModule(caller, call.address)
      .filter((reference) => reference.text === `${call.address}.${output.name}`)
      .map((reference) => renameSteps(reference, 2, reference.stepCount - 2, name)),
  );
}

export function renameSteps({ file, steps }: ReferenceNode, first: number, count: number, name: string): Edit {
  const renamed = steps.slice(first, first + count);
  return replace(span(file, renamed[0]?.start as number, renamed.at(-1)?.end as number), name);
}

export function renameKey({ key, file }: EntryNode, name: string): Edit {
  return respell(key, file.isJson ? `"${name}"` : name);
}

function renameLabel({ entry, label, file }: Declaration, name: string): Edit {
  if (!label || label.start === entry.key.start) return renameKey(entry, name);
  const isQuoted = file.text[label.start] === '"';
  return isQuoted
    ? replace(span(file, label.start + 1, label.end - 1), name)
    : replace({ file, ...label }, `"${name}"`);
}

/** An item of `depends_on` as later engines want it: bare, with its new name, and naming a whole object. */
export function writeDependency(item: Expression, module: Module, analysis: Analysis): Edit[] {
  const steps = item.kind === "template" ? staticText(item)?.split(".") : undefined;
  if (!steps) return [];
  const rest = steps.splice(steps[0] === "data" ? 3 : 2);
  const declaration = module.find(steps.join("."));
  const name = declaration && renamesIn(module, analysis).get(declaration);
  const address = declaration && name ? addressWith(declaration, name) : steps.join(".");
  if (
    !address
      .replace(/\[\d+\]$/, "")
      .split(".")
      .every(isIdentifier)
  )
    return [];
  const isCounted = declaration && analysis.references.countOf({ module, declaration });
  const [step = ""] = rest;
  const isOutput = steps[0] === "module" && isIdentifier(step);
  const text = address + (isOutput ? `.${step}` : isCounted && /^\d+$/.test(step) ? `[${step}]` : "");
  return item.file.isJson && text === staticText(item) ? [] : [respell(item, item.file.isJson ? `"${text}"` : text)];
}
