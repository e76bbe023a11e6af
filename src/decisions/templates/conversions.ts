/** Decides, once, which `template_file` blocks become expressions, and why the others stay. */

import { dependentsIn } from "../../analysis/names/dependencies.ts";
import { staticText } from "../../analysis/names/providers.ts";
import { has, Trait } from "../../analysis/values/value.ts";
import { distinct } from "../../support/collections.ts";
import { memoizeWeakly } from "../../support/memoize.ts";
import type { EntryNode, Expression, Node } from "../../syntax/nodes.ts";
import {
  bodiesOf,
  descendantsOf,
  entriesNamed,
  entryAround,
  entryNamed,
  isCall,
  isIdentifier,
  isWithin,
} from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import type { Analysis } from "../analysis.ts";
import { becomesCloudinit } from "../cloudinit.ts";
import { destroyTimeFateOf } from "../destroy-time.ts";
import { type Content, contentOf } from "./content.ts";
import { nameOf, Obstacle } from "./language.ts";
import { type Read, readAt } from "./reads.ts";

export interface Conversion {
  readonly declaration: Declaration;
  readonly content: Content;
  /** The maps that make up `vars`. Later ones win. */
  readonly vars: readonly Expression[];
  /** Its `count` or `for_each`. */
  readonly repetition: EntryNode | undefined;
  readonly reads: readonly Read[];
  /** The `depends_on` arguments that name it. They only repeat what their blocks read, so they can go. */
  readonly waits: readonly EntryNode[];
}

const ID = "template-file";
const ARGUMENTS: ReadonlySet<string | undefined> = new Set([
  "template",
  "filename",
  "vars",
  "count",
  "for_each",
  "provider",
  "depends_on",
]);
/** The most elements that `range()` gives. */
const MAX_RANGE = 1024;
const BY_HAND = "Keep it, or call templatefile() by hand.";

/** Every `template_file` of the module, whether or not this run may edit it. */
export const templatesIn: (module: Module, analysis: Analysis) => ReadonlyMap<Declaration, Conversion | Obstacle> =
  memoizeWeakly((module, analysis) => {
    const verdictOn = (declaration: Declaration): Conversion | Obstacle => {
      try {
        return plan(declaration, module, analysis);
      } catch (error) {
        if (error instanceof Obstacle) return error;
        throw error;
      }
    };
    const templates = [...module.ofKind("data"), ...module.ofKind("resource")].filter(
      ({ type }) => type === "template_file",
    );
    return new Map(templates.map((declaration) => [declaration, verdictOn(declaration)]));
  });

export function isConvertedTemplate(declaration: Declaration, analysis: Analysis): boolean {
  const { scope, workspace } = analysis;
  if (declaration.type !== "template_file" || !scope.mayChange(ID, declaration.entry)) return false;
  const [module] = workspace.modulesOf(declaration.file);
  const verdict = module && templatesIn(module, analysis).get(declaration);
  return verdict !== undefined && "reads" in verdict && verdict.reads.every(({ node }) => scope.mayChange(ID, node));
}

export function leavesProvider(user: Declaration, analysis: Analysis): boolean {
  return isConvertedTemplate(user, analysis) || becomesCloudinit(user, analysis);
}

/** It gives another result each time that it is evaluated. */
export function isImpure(node: Node): boolean {
  return descendantsOf(node).some((each) => isCall(each, "uuid", "timestamp", "bcrypt"));
}

function plan(declaration: Declaration, module: Module, analysis: Analysis): Conversion {
  checkBlock(declaration, module, analysis);
  const reads = readsOf(declaration, module, analysis);
  const content = contentOf(declaration, module, analysis);
  const vars = entriesNamed(declaration.body, "vars").flatMap(({ value }) =>
    value.kind === "list" ? value.items : [value],
  );
  checkVars(vars, content, analysis);

  const repetition = module.argument(declaration, "count") ?? module.argument(declaration, "for_each");
  if (repetition && analysis.before.of(repetition.value).texts.some((text) => Number(text) > MAX_RANGE))
    throw new Obstacle(`its count is above ${MAX_RANGE}, the most that range() gives`, BY_HAND);
  return { declaration, content, vars, repetition, reads, waits: waitsFor(declaration, module) };
}

function checkBlock(declaration: Declaration, module: Module, { workspace, scope }: Analysis): void {
  const { kind, address, body, entry, file } = declaration;
  if (kind === "resource" && scope.target === "0.12") {
    throw new Obstacle(
      "it is a managed resource, and removing it would plan a destroy",
      "With --to terraform or --to opentofu it is converted, and the state steps take it out of the state.",
    );
  }
  const dependsOn = entryNamed(body, "depends_on");
  if (dependsOn && !repeatsReads(dependsOn)) {
    throw new Obstacle(
      "it has depends_on, and an expression cannot wait for anything that it does not read",
      "If the order does not matter, remove depends_on and run again.",
    );
  }
  if (!waitsFor(declaration, module).every((wait) => repeatsReads(wait) && scope.mayChange(ID, wait))) {
    throw new Obstacle(
      "a depends_on names it, and so waits for all that its vars read",
      "If the order does not matter, remove it from that depends_on and run again.",
    );
  }
  const other = body?.entries.find((each) => !ARGUMENTS.has(each.name) && !onlyOrdersReplacement(each));
  if (other) throw new Obstacle(`templatefile() has nothing like its ${other.name}`, BY_HAND);
  if (file.isJson) throw new Obstacle("it is written in JSON, which a program usually generates", BY_HAND);
  if (module.definitions(address).length > 1) throw new Obstacle("another block overrides it", BY_HAND);
  if (workspace.modulesOf(file).length > 1) throw new Obstacle("several modules share its file through links", BY_HAND);
  if (workspace.isDoubtful(file)) throw new Obstacle("its file's dialect is in doubt", "Run again with --from.");
  if (entry.value !== body || entry.parent !== file.body)
    throw new Obstacle("its block is nested in another", "Run again once this migration is written.");
}

function waitsFor({ address }: Declaration, module: Module): EntryNode[] {
  return distinct((dependentsIn(module).get(address) ?? []).map((item) => entryAround(item) as EntryNode));
}

/** The block reads all that this `depends_on` names, and so waits for it anyway. */
function repeatsReads({ value, parent }: EntryNode): boolean {
  const read = descendantsOf(parent as Node).flatMap((node) =>
    node.kind === "reference" && !isWithin(node, value) ? [`${node.text}.`] : [],
  );
  const isRead = (address: string | undefined): boolean =>
    !address?.startsWith("module.") && read.some((text) => text.startsWith(`${address}.`));
  return value.kind === "list" && value.items.map(staticText).every(isRead);
}

/** An expression is never replaced, so `create_before_destroy` means nothing to it. */
function onlyOrdersReplacement({ name, value }: EntryNode): boolean {
  const rules = bodiesOf(value).flatMap(({ entries }) => entries);
  return name === "lifecycle" && rules.every((rule) => rule.name === "create_before_destroy");
}

function readsOf(declaration: Declaration, module: Module, analysis: Analysis): Read[] {
  const { references, workspace } = analysis;
  return references.inModule(module, declaration.address).flatMap((reference) => {
    const read = readAt(reference);
    if (!read) throw new Obstacle("code reads more of it than rendered and id", BY_HAND);
    if (isWithin(reference, declaration.entry)) throw new Obstacle("it refers to itself", BY_HAND);
    if (workspace.modulesOf(reference.file).length > 1)
      throw new Obstacle("a file that several modules share through links reads it", BY_HAND);
    const fate = destroyTimeFateOf(reference, module, analysis);
    if (fate === "left")
      throw new Obstacle("a destroy-time provisioner reads it, which may not read a local value either", BY_HAND);
    return fate === "replaced" ? [] : [read];
  });
}

function checkVars(
  vars: readonly Expression[],
  { kind, templates, calls, isPieced }: Content,
  { before }: Analysis,
): void {
  const maps = vars.map(before.of);
  const isGiven = (name: string): boolean => maps.some((map) => map.fields?.has(name) || has(map, Trait.otherKeys));
  for (const { variables, bound } of templates) {
    const missing = variables.map(nameOf).find((name) => !bound.has(name) && !isGiven(name));
    if (missing !== undefined) {
      throw new Obstacle(
        `its template reads ${missing}, which vars lacks, and templatefile() would fail on that even where nothing renders it`,
        "Add the variable or escape the marker, and run again.",
      );
    }
  }
  const computed = vars.filter((map) => map.kind !== "object");
  const badKey = computed
    .flatMap((map) => [...(before.of(map).fields?.keys() ?? [])])
    .find((key) => !isIdentifier(key));
  if ((kind === "files" || kind === "computed") && badKey !== undefined)
    throw new Obstacle(`its vars hold the key "${badKey}", which OpenTofu does not take for a name`, BY_HAND);

  if (isPieced && calls.length > 1 && vars.some(isImpure))
    throw new Obstacle("its vars differ at each evaluation, and several files would each get their own", BY_HAND);

  const [inline] = kind === "inline" ? templates : [];
  const entries = vars.flatMap((map) => (map.kind === "object" ? map.entries : []));
  const isUnfit = ({ name, value }: EntryNode): boolean =>
    name === undefined || inline?.bound.has(name) || isImpure(value) || descendantsOf(value).some(isHeredoc);
  if (inline && (entries.some(isUnfit) || (computed.length > 0 && vars.length > 1)))
    throw new Obstacle(
      "its vars cannot be written into its inline template",
      "Move the template to a file, and run again.",
    );
}

export function isHeredoc(node: Node): boolean {
  return node.kind === "template" && node.heredoc !== undefined;
}
