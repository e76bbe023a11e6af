import { relative } from "node:path";
import {
  addEntry,
  admits,
  admitsAnyBetween,
  type Clause,
  type Context,
  compareVersions,
  defineTransform,
  type EntryNode,
  floorOf,
  isAlreadyModern,
  literalText,
  missingVersion,
  newTerraformBlock,
  parseConstraint,
  parseVersion,
  pinsBelow,
  quote,
  RELEASES,
  raisedFloor,
  requiredVersions,
  respell,
  startOf,
  terraformBlockOf,
  type Version,
} from "../../src/edit/index.ts";

/** Stands for the last patch release of the newest OpenTofu that compares the constraint with its own version. */
const LATEST_OPENTOFU: Version = [1, 11, 99];

export default defineTransform({
  id: "required-version",
  kind: "required",
  marksDialect: true,
  summary: "Widen or add required_version, so that it admits the later engines and keeps 0.11 out.",
  why: "An old constraint stops later engines at init. The new one also marks the module as migrated, so that it is never read as 0.11 again.",
  example: {
    before: 'terraform {\n  required_version = "~> 0.11.0"\n}\n',
    after: 'terraform {\n  required_version = ">= 0.12.26"\n}\n',
  },

  visit: {
    completedModule(module, context) {
      const { analysis, change } = context;
      reviewVersionFile(context);
      for (const entry of requiredVersions(module.ofKind("terraform"))) widen(entry, context);

      const version = missingVersion(context);
      if (!version) return;
      const body = terraformBlockOf(module, analysis);
      if (!body) return change(startOf(module, analysis), newTerraformBlock(context));
      change(body, addEntry(body, `required_version = ${quote(version)}${body.entries.length > 0 ? "\n" : ""}`));
    },
  },
});

function widen(entry: EntryNode, context: Context): void {
  const { module, analysis, target } = context;
  const constraint = literalText(entry.value);
  // 0.11 took an empty one for none.
  const clauses = constraint === "" ? [] : parseConstraint(constraint ?? "");
  if (!clauses) return;
  const sharers = analysis.workspace.modulesOf(entry.file);
  // Every module that shares the file has to arrive at the same text.
  const floors = sharers.filter((each) => !isAlreadyModern(each)).map((each) => parseVersion(floorOf(each, target)));
  const raised = raisedFloor(context);
  if (raised && (sharers.length === 1 || !admitsAnyBetween(clauses, raised))) floors.push(raised);
  const isTooLow = floors.some((floor) => admitsAnyBetween(clauses, [0], floor));
  if (!isTooLow && !shutsTargetOut(clauses, context)) return;

  const others = sharers.filter((sharer) => sharer !== module).flatMap(({ files }) => files);
  if (others.some((file) => file.reading === "0.11" && !analysis.scope.mayChange("required-version", file.body))) {
    context.review(entry, {
      message: "Modules that this run does not migrate share this constraint, so it stays as it is.",
      remedy: "Run tflift on all the modules that link to this file.",
      cause: entry,
    });
    return;
  }

  const stated = clauses.filter(({ operator }) => !/[<!]/.test(operator)).map(({ version }) => version);
  const usable = stated.map((version) =>
    target === "opentofu" && compareVersions(version, [1, 12]) >= 0 ? [1, 11] : version,
  );
  const floor = [...floors, ...usable].sort(compareVersions).at(-1) ?? parseVersion(floorOf(module, target));
  const exclusions = clauses.filter(
    ({ operator, version }) => operator === "!=" && compareVersions(version, floor) > 0,
  );
  // Where modern code only needs a higher floor, its owner's upper bounds stay.
  const keepsBounds = isAlreadyModern(module) && !shutsTargetOut(clauses, context) && admits(clauses, floor);
  const bounds = keepsBounds ? clauses.flatMap(upperBoundOf) : [];
  const widened = [`>= ${floor.join(".")}`, ...bounds, ...exclusions.map(({ text }) => text)].join(", ");
  context.change(entry, respell(entry.value, quote(widened)));
}

function upperBoundOf({ operator, version, text }: Clause): string[] {
  if (operator.startsWith("<")) return [text];
  if (operator !== "~>" || version.length < 2) return [];
  return [`< ${[...version.slice(0, -2), (version.at(-2) as number) + 1, 0].join(".")}`];
}

/** `version-files` raises a pin that is too old for the target. Any other is a choice, which other modules may depend on. */
function reviewVersionFile(context: Context): void {
  const { module, analysis, target } = context;
  const needed = isAlreadyModern(module) && raisedFloor(context)?.join(".");
  if (!needed) return;
  const { repository } = analysis.workspace;
  const path = repository.findUpwards(
    module.folder,
    target === "opentofu" ? ".opentofu-version" : ".terraform-version",
  );
  const pin = path && repository.disk.readIfPossible(path)?.trim();
  if (!path || !pin || !pinsBelow(pin, needed) || pinsBelow(pin, floorOf(module, target))) return;
  context.review(startOf(module, analysis), {
    message: `The changed code needs release ${needed} of the engine, and ${relative(repository.root, path)} selects an older one.`,
    remedy: `Write ${RELEASES[target]} there.`,
    cause: path,
  });
}

/** A pin to some 1.x release is the owner's choice, unless the code is moving from Terraform to OpenTofu. */
function shutsTargetOut(clauses: readonly Clause[], { module, analysis, target }: Context): boolean {
  const isOnOpenTofu = (): boolean =>
    module.files.some(({ path }) => /\.tofu(?:\.json)?$/.test(path)) ||
    analysis.workspace.repository.findUpwards(module.folder, ".opentofu-version") !== undefined;
  if (target !== "opentofu") return !admitsAnyBetween(clauses, [1]);
  return isOnOpenTofu() ? !admitsAnyBetween(clauses, [1, 6]) : !admits(clauses, LATEST_OPENTOFU);
}
