import {
  type Advice,
  addEntry,
  type Constraint,
  type Context,
  constraintFor,
  correctedSource,
  type Declaration,
  defineTransform,
  type Edit,
  type EntryNode,
  headerOf,
  isAlreadyModern,
  isOwnFile,
  literalText,
  missingRequirements,
  missingVersion,
  newTerraformBlock,
  type ObjectNode,
  quote,
  type Requirement,
  remainingProviders,
  replace,
  requirementBlocks,
  requirementOf,
  requirementPart,
  requirementsBlock,
  requirementValue,
  respell,
  sourceOf,
  span,
  startOf,
  templateProviderGoes,
  terraformBlockOf,
  type UnloadablePin,
  unloadablePins,
} from "../../../src/edit/index.ts";
import { lastKeptIn, mainBlockOf, mergeBlocks } from "./merge.ts";
import { removePins } from "./provider-blocks.ts";

const PINNED_BY_AGE: Advice = {
  message: "Where nothing shows a provider's release, a root is taken to run the last major that was made for 0.11.",
  remedy:
    "Compare that with what the old engine's version command prints. It is pinned there, unless --providers moves it on.",
  cause: "pinned by age",
};

export default defineTransform({
  id: "required-providers",
  kind: "default",
  summary: "Name each provider's source in required_providers, move its version there, and pin it in a root.",
  why: "Since 0.13 a provider with no source is looked up under hashicorp/, in every module separately, and a version in a provider block is deprecated. With no upper bound, init would give a root the newest release.",
  example: {
    before:
      'terraform {\n  required_version = ">= 0.12.26"\n}\n\nprovider "github" {\n  version = "~> 4.0"\n  owner   = "example"\n}\n',
    after:
      'terraform {\n  required_version = ">= 0.12.26"\n\n  required_providers {\n    github = {\n      source  = "integrations/github"\n      version = "~> 4.0"\n    }\n  }\n}\n\nprovider "github" {\n  owner = "example"\n}\n',
  },

  visit: {
    completedModule(module, context) {
      const { analysis, target } = context;
      for (const [name, users] of remainingProviders(module, analysis))
        reviewUnknown(name, users[0] as Declaration, context);
      for (const { body } of requirementBlocks(module)) for (const entry of body.entries) complete(entry, context);
      mergeBlocks(context);

      const requirements = missingRequirements(module, analysis, target);
      const edits = requirements.length > 0 && declare(requirements, context);
      if (!edits) return;
      const at = startOf(module, analysis);
      const moved = requirements.flatMap((each) => each.moved);
      const isGuess = requirements.some(({ pin }) => pin?.release?.evidence === "dialect");
      context.change(at, [...edits, ...removePins(moved, context)], isGuess ? { note: PINNED_BY_AGE } : {});
      for (const { name, source } of isAlreadyModern(module) ? requirements : []) {
        if (!source.startsWith("hashicorp/")) context.note(at, newAddress(`hashicorp/${name}`, source));
      }
    },

    completedRun(modules, { analysis, review }) {
      const pins = [...modules].flatMap((module) =>
        unloadablePins(module).filter(
          ({ provider }) =>
            !analysis.scope.wantedMajors.has(provider) &&
            (provider !== "template" || !templateProviderGoes(module, analysis)),
        ),
      );
      const firstOfEach = [...Map.groupBy(pins, ({ provider }) => provider).values()].flatMap((group) =>
        group.slice(0, 1),
      );
      for (const group of Map.groupBy(firstOfEach, ({ pin }) => pin.file).values()) {
        const listed = group.map(
          ({ provider, pin, first }) => `${provider} before ${first}, which is pinned to "${literalText(pin)}"`,
        );
        review((group[0] as UnloadablePin).pin, {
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
  const body = mainBlockOf(module)?.body;
  if (!body) {
    const terraform = terraformBlockOf(module, analysis);
    if (!terraform) return [newTerraformBlock(context)];
    const gap = terraform.entries.length > 0 || missingVersion(context) ? "\n" : "";
    return addEntry(terraform, gap + requirementsBlock(requirements), terraform.entries.at(-1));
  }
  if (analysis.workspace.modulesOf(body.file).length > 1) {
    for (const { name, source } of requirements.filter((each) => !each.source.startsWith("hashicorp/"))) {
      context.review(body, {
        message: `Several modules share this block, and one of them uses the provider ${name}, which later engines do not find without a source.`,
        remedy: `Add ${name} = { source = "${source}" } here.`,
        cause: `${body.file.path}\0${name}`,
      });
    }
    return undefined;
  }
  const { isJson } = body.file;
  const added = requirements
    .filter(({ existing }) => !existing)
    .map((each) => `${isJson ? `"${each.name}":` : `${each.name} =`} ${requirementValue(each, isJson)}`);
  return [
    ...requirements.flatMap((requirement) =>
      requirement.existing ? addSource(requirement.existing, requirement) : [],
    ),
    ...(added.length > 0 ? addEntry(body, added.join(isJson ? ", " : "\n"), lastKeptIn(body)) : []),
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

function setVersion(body: ObjectNode, { version }: Constraint): Edit[] {
  const stated = requirementPart(body.parent as EntryNode, "version");
  if (!version || version === literalText(stated)) return [];
  return stated ? [respell(stated, quote(version))] : addPart(body, "version", version, body.entries.at(-1));
}

/** An entry that has a source may have the wrong one, or lack the version that a provider block still holds. */
function complete(entry: EntryNode, context: Context): void {
  const { module, analysis, target, change } = context;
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
  if (name === "template" && templateProviderGoes(module, analysis)) return;
  const constraint = constraintFor(module, name, analysis, target);
  change(entry, [...setVersion(entry.value, constraint), ...removePins(constraint.moved, context)]);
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
