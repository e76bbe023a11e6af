import { basename, dirname, join } from "node:path";
import {
  addEntry,
  blocksNamed,
  type Context,
  createFile,
  defineTransform,
  type Edit,
  type EntryNode,
  type Fragment,
  headOf,
  isParent,
  newPathOf,
  quote,
  removeEntry,
  renameFile,
  replace,
  type Span,
  span,
} from "../../src/edit/index.ts";
import { copyArguments, localStateBlock, runsInPlace } from "./cache-folder.ts";
import { expressionEdits } from "./expressions.ts";
import { type FileInFamily, filesIn } from "./file-in-family.ts";
import {
  adviseOnRelease,
  reviewRemoteSources,
  reviewUndeclared,
  reviewWorkspace,
  reviewWrittenFiles,
} from "./findings.ts";
import { reasonToKeepFile, reasonToKeepVariable } from "./inputs.ts";
import { joinParagraphs, layOut } from "./layout.ts";
import {
  fetchHookEdits,
  idleSettings,
  reviewArguments,
  reviewDependencies,
  skipEdits,
  stateEdits,
  updateBackend,
} from "./meaning.ts";
import { newSyntaxOf } from "./syntax.ts";

export default defineTransform({
  id: "terragrunt",
  kind: "default",
  standsInForRequired: true,
  summary: "Convert Terragrunt 0.18's terraform.tfvars to terragrunt.hcl, and an included one to root.hcl.",
  why: "Later engines cannot read Terragrunt's settings in a variable file, and Terragrunt 0.19 moved them out.",
  example: {
    before:
      '# terraform.tfvars\nterragrunt = {\n  terraform {\n    source = "${get_tfvars_dir()}/../modules//app"\n  }\n}\n\nreplicas = 3\n',
    after:
      '# terragrunt.hcl\nterraform {\n  source = "${get_terragrunt_dir()}/../modules//app"\n}\n\ninputs = {\n  replicas = 3\n}\n',
  },

  visit: {
    run(_, context) {
      const { workspace, scope } = context.analysis;
      for (const family of workspace.units.families) {
        const files = filesIn(family);
        const { settings } = files[0] as FileInFamily;
        if (!scope.mayChange("terragrunt", settings.body)) continue;
        const edits = files.flatMap((file) => convert(file, context));
        context.change(headOf(settings), edits, { note: adviseOnRelease(context) });
        reviewRemoteSources(family, context);
        reviewUndeclared(family, context);
        for (const each of family.files) updateBackend(each, context);
      }
      const converted = workspace.units.all.flatMap(({ own, parent }) => (own.isLegacy ? [] : [own, parent ?? own]));
      for (const settings of new Map(converted.map((each) => [each.file, each])).values())
        if (!settings.isLegacy) updateBackend(settings, context);
    },
  },
});

function convert(subject: FileInFamily, context: Context): Edit[] {
  const { settings, family, ownUnit } = subject;
  const { file } = settings;
  const path = newPathOf(settings, family);
  const { edits, dropped } = convertSettings(subject, context);
  const isIncludedUnit = ownUnit !== undefined && isParent(settings, family);
  const cacheFolder = forCacheFolder(subject, isIncludedUnit, context);
  const reasonToKeep = reasonToKeepFile(subject, context);
  const moved = new Set(ownUnit && !reasonToKeep ? movingVariables(subject, context) : []);
  const layout = layOut(settings, { dropped, added: isIncludedUnit ? [] : cacheFolder.blocks, moved });
  edits.push(...cacheFolder.edits);

  if (isIncludedUnit) {
    const include = `include${context.target === "0.12" ? "" : ' "root"'} {\npath = ${quote(basename(path))}\n}`;
    const text = joinParagraphs([include, ...cacheFolder.blocks, ...layout.inputs]);
    edits.push(createFile(join(dirname(path), "terragrunt.hcl"), text, file.lineEnd));
  }
  const converted = isIncludedUnit ? layout.settings : layout.both;
  if (!reasonToKeep && layout.variables.length === 0)
    return [...edits, rewriteFile(subject, converted), renameFile(file, path)];

  if (reasonToKeep) {
    context.note(headOf(settings), {
      message: `The settings move to ${basename(path)}, and this file stays, because ${reasonToKeep}.`,
      remedy: "It works as it is.",
    });
  }
  const left = layout.variables.length > 0 ? layout.variables : [`# This file stays, because ${reasonToKeep}.`];
  return [...edits, rewriteFile(subject, left), createFile(path, joinParagraphs(converted), file.lineEnd)];
}

/** What already starts the file stays in place. */
function rewriteFile({ settings: { file } }: FileInFamily, paragraphs: readonly Fragment[]): Edit {
  const { pieces } = joinParagraphs(paragraphs);
  const [first] = pieces;
  const kept = typeof first === "object" && first.span.start === 0 ? first.span.end : 0;
  return replace(span(file, kept, file.text.length), { pieces: pieces.slice(kept > 0 ? 1 : 0) });
}

function convertSettings(subject: FileInFamily, context: Context): { edits: Edit[]; dropped: EntryNode[] } {
  const { body } = subject.settings;
  const { edits, ignored, unclear } = newSyntaxOf(body, context.target === "0.12" ? undefined : "root");
  for (const { key, name } of ignored) {
    context.note(key, {
      message: `Terragrunt 0.18 passed over ${name} here, and later releases reject it, so it is removed.`,
      remedy: "If it was meant to do something, add it in its new form.",
    });
  }
  for (const { key, name } of unclear) {
    context.review(key, {
      message: `Later Terragrunt releases reject ${name} in this form, or more than once.`,
      remedy: "Write it once. Only extra_arguments and hooks may repeat, each as a block with one label.",
    });
  }
  const idle = new Set([...ignored, ...idleSettings(subject, context)]);
  const dropped = body.entries.filter((entry) => idle.has(entry));
  const isWithin = ({ start }: Span, entries: readonly EntryNode[]): boolean =>
    entries.some((entry) => entry.start <= start && start < entry.end);
  for (const entry of ignored) if (!isWithin(entry, dropped)) edits.push(removeEntry(entry));
  for (const entry of body.entries.filter((each) => !idle.has(each))) {
    edits.push(...expressionEdits(entry, subject, context));
    if (entry.name === "skip") edits.push(...skipEdits(entry, context));
  }
  reviewArguments(subject, context);
  reviewDependencies(subject, context);
  return { edits: [...edits, ...fetchHookEdits(subject, context), ...stateEdits(subject, context)], dropped };
}

/** `isApart`: the unit gets a file of its own beside the included one, so nothing is added to the latter. */
function forCacheFolder(
  { settings, ownUnit }: FileInFamily,
  isApart: boolean,
  context: Context,
): { edits: Edit[]; blocks: string[] } {
  if (!ownUnit || !runsInPlace(ownUnit, context)) return { edits: [], blocks: [] };
  reviewWorkspace(ownUnit, context);
  reviewWrittenFiles(ownUnit, context);
  const state = localStateBlock(ownUnit, context);
  const blocks = state ? [state] : [];
  const lines = copyArguments(ownUnit, context).join("\n\n");
  const [terraform] = isApart ? [] : blocksNamed(settings.body, "terraform");
  if (lines === "") return { edits: [], blocks };
  if (!terraform) return { edits: [], blocks: [`terraform {\n${lines}\n}`, ...blocks] };
  return { edits: addEntry(terraform.body, terraform.body.entries.length > 0 ? `${lines}\n` : lines), blocks };
}

function movingVariables({ settings, ownUnit }: FileInFamily, context: Context): EntryNode[] {
  const byName = Map.groupBy(settings.file.body.entries, ({ name }) => name);
  return [...byName.values()].flatMap((entries) => {
    const reason = entries.map((entry) => ownUnit && reasonToKeepVariable(entry, ownUnit, context)).find(Boolean);
    if (!reason) return entries;
    const { key, name } = entries[0] as EntryNode;
    context.note(key, {
      message: `${name} stays in terraform.tfvars and is not among the inputs, because ${reason}.`,
      remedy: "It works as it is.",
      cause: `${name}\0${reason}`,
    });
    return [];
  });
}
