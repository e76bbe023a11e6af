import { firstLoadableRelease, namespaceOf } from "../../src/analysis/names/provider-registry.ts";
import {
  correctedSource,
  knownSource,
  pinsOf,
  requirementBlocks,
  requirementOf,
  requirementPart,
  sourceOf,
} from "../../src/analysis/names/providers.ts";
import type { Analysis } from "../../src/decisions/analysis.ts";
import { proxyBlocks } from "../../src/decisions/proxy-providers.ts";
import {
  isAlreadyModern,
  isOwnFile,
  joinConstraints,
  missingRequirements,
  missingVersion,
  movablePins,
  type Requirement,
  remainingProviders,
} from "../../src/decisions/requirements.ts";
import { type Edit, replace, respell, span } from "../../src/edit/edits.ts";
import { addEntry, removeEntry } from "../../src/edit/entries.ts";
import { removeTrailingGaps } from "../../src/edit/gaps.ts";
import {
  newTerraformBlock,
  requirementsBlock,
  requirementValue,
  startOf,
  terraformBlockOf,
} from "../../src/edit/terraform-block.ts";
import { type Advice, type Context, defineTransform } from "../../src/edit/transform.ts";
import type { EntryNode, Expression, ObjectNode } from "../../src/syntax/nodes.ts";
import { quote } from "../../src/syntax/quoting.ts";
import { literalText } from "../../src/syntax/tree.ts";
import { blocksNamed, type Declaration, declarationAround, headerOf } from "../../src/workspace/declarations.ts";
import { isOverrideFile } from "../../src/workspace/file-names.ts";
import type { Module } from "../../src/workspace/module.ts";
import { admitsAnyBetween, parseConstraint, parseVersion } from "../../src/workspace/version-constraint.ts";

/** A constraint that admits no release from `first` on. */
interface OldPin {
  readonly name: string;
  readonly pin: Expression;
  readonly first: string;
}

export default defineTransform({
  id: "required-providers",
  kind: "default",
  summary: "Name each provider's source in required_providers, and move its version constraint there.",
  why: "Since 0.13 a provider with no source is looked up under hashicorp/, in every module separately, and a version in a provider block is deprecated.",
  example: {
    before:
      'terraform {\n  required_version = ">= 0.12.26"\n}\n\nprovider "github" {\n  version = "~> 4.0"\n  owner   = "example"\n}\n',
    after:
      'terraform {\n  required_version = ">= 0.12.26"\n\n  required_providers {\n    github = {\n      source  = "integrations/github"\n      version = "~> 4.0"\n    }\n  }\n}\n\nprovider "github" {\n  owner = "example"\n}\n',
  },

  visit: {
    completedModule(module, context) {
      const { analysis } = context;
      for (const [name, users] of remainingProviders(module, analysis))
        reviewUnknown(name, users[0] as Declaration, context);
      for (const { body } of requirementBlocks(module)) for (const entry of body.entries) complete(entry, context);

      const requirements = missingRequirements(module, analysis);
      if (requirements.length === 0) return;
      const edits = declare(requirements, context);
      if (!edits) return;
      const removals = requirements.flatMap(({ moved }) => moved.flatMap((pin) => removePin(pin, context)));
      const at = startOf(module, analysis);
      context.change(at, [...edits, ...removals]);
      for (const { name, source } of isAlreadyModern(module) ? requirements : []) {
        if (namespaceOf(name) !== "hashicorp") context.note(at, newAddress(`hashicorp/${name}`, source));
      }
    },

    completedRun(modules, { analysis, review }) {
      const pins = [...modules].flatMap((module) => oldPinsIn(module, analysis));
      const firstOfEach = [...Map.groupBy(pins, ({ name }) => name).values()].flatMap((group) => group.slice(0, 1));
      for (const group of Map.groupBy(firstOfEach, ({ pin }) => pin.file).values()) {
        const listed = group.map(
          ({ name, pin, first }) => `${name} before ${first}, which is pinned to "${literalText(pin)}"`,
        );
        review((group[0] as OldPin).pin, {
          message: `0.12 and later cannot load a release of the provider ${listed.join("; nor of ")}.`,
          remedy:
            "Raise each such pin, in other modules too, and apply that with 0.11 first, so that a provider's own changes show on their own.",
        });
      }
    },
  },
});

function declare(requirements: readonly Requirement[], context: Context): Edit[] | undefined {
  const { module, analysis } = context;
  const blocks = requirementBlocks(module).map(({ body }) => body);
  if (blocks.length === 0) {
    const body = terraformBlockOf(module, analysis);
    if (!body) return [newTerraformBlock(context)];
    const gap = body.entries.length > 0 || missingVersion(context) ? "\n" : "";
    return addEntry(body, gap + requirementsBlock(requirements), body.entries.at(-1));
  }

  // A module may have only one such block, apart from overrides.
  const body = blocks.find(({ file }) => !isOverrideFile(file.path)) ?? (blocks[0] as ObjectNode);
  if (analysis.workspace.modulesOf(body.file).length > 1) {
    for (const { name, source } of requirements.filter((each) => namespaceOf(each.name) !== "hashicorp")) {
      context.review(body, {
        message: `Several modules share this block, and one of them uses the provider ${name}, which later engines do not find without a source.`,
        remedy: `Add ${name} = { source = "${source}" } here.`,
        cause: `${body.file.path}\0${name}`,
      });
    }
    return undefined;
  }
  const { isJson } = body.file;
  // The template provider's entry may be on its way out, and would take the new lines with it.
  const lastKept = body.entries.findLast(({ name }) => name !== "template");
  const added = requirements
    .filter(({ existing }) => !existing)
    .map((each) => `${isJson ? `"${each.name}":` : `${each.name} =`} ${requirementValue(each, isJson)}`);
  return [
    ...requirements.flatMap((requirement) =>
      requirement.existing ? addSource(requirement.existing, requirement) : [],
    ),
    ...(added.length > 0 ? addEntry(body, added.join(isJson ? ", " : "\n"), lastKept) : []),
  ];
}

function addSource({ value, file }: EntryNode, requirement: Requirement): Edit[] {
  if (value.kind !== "object") return [respell(value, requirementValue(requirement, file.isJson))];
  const { source, aliases } = requirement;
  return [
    ...addPart(value, "source", source),
    ...setVersion(value, requirement),
    ...(aliases && !file.isJson ? addEntry(value, `configuration_aliases = ${aliases}`, value.entries.at(-1)) : []),
  ];
}

function addPart(body: ObjectNode, key: string, text: string, previous?: EntryNode): Edit[] {
  return addEntry(body, body.file.isJson ? `"${key}": ${JSON.stringify(text)}` : `${key} = ${quote(text)}`, previous);
}

function setVersion(body: ObjectNode, { version, moved }: Pick<Requirement, "version" | "moved">): Edit[] {
  if (!version || moved.length === 0) return [];
  const stated = requirementPart(body.parent as EntryNode, "version");
  return stated ? [respell(stated, quote(version))] : addPart(body, "version", version, body.entries.at(-1));
}

/** An entry that has a source may have the wrong one, or lack the version that a provider block still holds. */
function complete(entry: EntryNode, context: Context): void {
  const { module, analysis, change } = context;
  const source = requirementPart(entry, "source");
  const stated = literalText(source);
  if (!source || stated === undefined || entry.value.kind !== "object") return;
  const corrected = correctedSource(stated);
  const offset = source.file.slice(source).indexOf("hashicorp/");
  if (corrected !== stated && offset !== -1) {
    const address = corrected.split("/").slice(-2).join("/");
    const edit = source.file.isJson
      ? respell(source, quote(corrected))
      : replace(span(source.file, source.start + offset, source.end - 1), address);
    change(source, edit, { note: newAddress(stated, corrected) });
  }

  const name = entry.name ?? "";
  if (requirementOf(module, name) !== entry || !isOwnFile(entry.file, analysis)) return;
  const moved = remainingProviders(module, analysis).has(name) ? movablePins(module, name, analysis) : [];
  const version = joinConstraints(
    [requirementPart(entry, "version"), ...moved.map(({ value }) => value)].map(literalText),
  );
  change(entry, [...setVersion(entry.value, { version, moved }), ...moved.flatMap((pin) => removePin(pin, context))]);
}

/** In a module that is called, even an empty block keeps the caller's configuration from being inherited. */
function removePin(pin: EntryNode, { module, analysis }: Context): Edit[] {
  const block = declarationAround(pin) as Declaration;
  if (proxyBlocks(module, block.name, analysis).some(({ declaration }) => declaration === block)) return [];
  const body = pin.parent as ObjectNode;
  if (body.entries.length > 1 || pin.file.commentsIn(body).length > 0)
    return [removeEntry(pin), ...removeTrailingGaps([pin])];
  const isRoot = module.ofKind("terraform").some((each) => blocksNamed(each.body, "backend").length > 0);
  const { entry } = block;
  const isRemovable = isRoot && !pin.file.isJson && entry.parent === pin.file.body;
  return isRemovable ? [removeEntry(entry), ...removeTrailingGaps([entry])] : [replace(body, "{}")];
}

function newAddress(old: string, source: string): Advice {
  return {
    message: `This provider is published as ${source}, not as ${old}.`,
    remedy: `If a state already names the old address, run: state replace-provider ${old} ${source}`,
    cause: source,
  };
}

function reviewUnknown(name: string, user: Declaration, { module, review }: Context): void {
  if (sourceOf(module, name) !== undefined) return;
  review(headerOf(user), {
    message: `The source of the provider ${name} is not known. Terraform 0.13 and later look for hashicorp/${name}, and init fails if there is none.`,
    remedy: `In every module that uses it, add ${name} = { source = "NAMESPACE/${name}" } to required_providers.`,
    cause: `unknown ${name}`,
  });
}

function oldPinsIn(module: Module, analysis: Analysis): OldPin[] {
  return [...remainingProviders(module, analysis).keys()].flatMap((name) => {
    const first = firstLoadableRelease(name);
    if (!first || sourceOf(module, name) !== knownSource(name)) return [];
    return pinsOf(module, name).flatMap((pin) => {
      const clauses = parseConstraint(literalText(pin) ?? "");
      return clauses && !admitsAnyBetween(clauses, parseVersion(first)) ? [{ name, pin, first }] : [];
    });
  });
}
