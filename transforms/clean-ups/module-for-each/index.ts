import {
  type Context,
  code,
  type Declaration,
  defineTransform,
  type Edit,
  type EntryNode,
  entryNamed,
  fingerprint,
  headerOf,
  isIdentifier,
  literalText,
  type Module,
  type Name,
  quote,
  removeWithComments,
  replace,
  span,
  withComments,
} from "../../../src/edit/index.ts";
import { MOVED_SINCE, movedBlocks } from "../moving.ts";
import { obstacleTo } from "../obstacles.ts";
import { countedBelow, indexEdits, whyNotRepeatable } from "./called-modules.ts";
import { Dependencies } from "./dependencies.ts";
import { argumentNames, defaultOf, isSameInAll, joinedCall, LEADING_META, TRAILING_META } from "./joined-call.ts";

const POOL = '# pool/main.tf\nvariable "env" {\n  type = string\n}\n\nvariable "size" {\n  type = number\n}\n';

export default defineTransform({
  id: "module-for-each",
  kind: "opt-in",
  targets: ["terraform", "opentofu"],
  summary: "Join repeated calls of one module into one call with for_each, with moved blocks.",
  why: "What the calls share is then written once. The module must configure no provider of its own, and no call may need another.",
  example: {
    before: `# main.tf
module "web" {
  source = "./pool"
  env    = terraform.workspace
  size   = 3
}

module "db" {
  source = "./pool"
  env    = terraform.workspace
  size   = 1
}

${POOL}`,
    after: `# main.tf
module "pool" {
  source = "./pool"

  for_each = {
    web = {
      size = 3
    }
    db = {
      size = 1
    }
  }

  env  = terraform.workspace
  size = each.value.size
}

moved {
  from = module.web
  to   = module.pool["web"]
}

moved {
  from = module.db
  to   = module.pool["db"]
}

${POOL}`,
  },

  visit: {
    module(module, context) {
      const { analysis, change, note } = context;
      const single = module
        .ofKind("module")
        .filter(({ body }) => !entryNamed(body, "count") && !entryNamed(body, "for_each"));
      const sourceOf = ({ body }: Declaration): string =>
        LEADING_META.flatMap((name) => entryNamed(body, name) ?? [])
          .map((entry) => fingerprint(entry))
          .join();
      const dependencies = new Dependencies(module, analysis);
      const taken = new Set(module.ofKind("module").map(({ name }) => name));
      const wanted = single.filter(({ entry }) => !analysis.scope.isSuppressed("module-for-each", entry));
      const joins: { calls: Declaration[]; edits: Edit[] }[] = [];

      for (const calls of Map.groupBy(wanted, sourceOf).values()) {
        const [first, second] = calls;
        if (!first || !second || first.address === second.address) continue;
        const child = analysis.workspace.childOf({ caller: module, declaration: first });
        const reason = whyNot(calls, child, dependencies, context);
        if (reason || !child) {
          note(headerOf(first), {
            message: `The calls ${calls.map(({ name }) => name).join(", ")} stay apart, because ${reason}.`,
            remedy: "They work as they are. A call under `# tflift-ignore module-for-each` is left out of the join.",
          });
          continue;
        }
        const name = freeName(first, taken);
        taken.add(name);
        dependencies.join(calls);
        joins.push({ calls, edits: [...joinEdits(name, calls, child, context), ...indexEdits(child, context)] });
        if (countedBelow(child, context).length > 0 && indexEdits(child, context).length === 0) {
          note(headerOf(first), {
            message: `The calls are joined as module.${name}. In a state that 0.11 wrote last, a counted resource with one instance would not follow the move, and would be replaced.`,
            remedy: "If this code has only just left 0.11, apply it once before this clean-up.",
          });
        }
      }

      // The gaps between removed blocks belong to no one join.
      const removals = removeWithComments(joins.flatMap(({ calls }) => calls.slice(1).map(({ entry }) => entry)));
      const first = joins[0]?.calls[0];
      if (first)
        change(headerOf(first), [...joins.flatMap(({ edits }) => edits), ...removals], { needsVersion: MOVED_SINCE });
    },
  },
});

function whyNot(
  calls: readonly Declaration[],
  child: Module | undefined,
  dependencies: Dependencies,
  context: Context,
): string | undefined {
  const { references, workspace } = context.analysis;
  const [obstacle] = calls.flatMap((call) => obstacleTo("module-for-each", call, references.to(call), context) ?? []);
  if (obstacle) return obstacle;
  const meta = TRAILING_META.find((name) => !isSameInAll(calls, name));
  if (meta) return `their ${meta} differ`;
  const refusal = whyNotRepeatable(child, context);
  if (refusal || !child) return refusal;
  const needed = dependencies.neededAmong(calls);
  if (needed) return `one of them depends on ${needed.address}, and a block cannot depend on itself`;
  const canCopy = (entry: EntryNode | undefined): boolean =>
    entry !== undefined && !entry.file.isJson && !workspace.repository.isPrivate(entry.file.path);
  const missing = argumentNames(calls).find(
    (name) => calls.some(({ body }) => !entryNamed(body, name)) && !canCopy(defaultOf(child, name)),
  );
  return missing && `only some of them set ${missing}, and its default cannot be copied`;
}

/** After the last part of the source, less the provider that ends a registry address. */
function freeName({ body }: Declaration, taken: ReadonlySet<string>): string {
  const source = literalText(entryNamed(body, "source")?.value) ?? "";
  const steps = source.replace(/(?:\.git)?\/*(?:\?.*)?$/, "").split("/");
  const isRegistry = entryNamed(body, "version") !== undefined && !source.includes("//");
  const last = steps.at(isRegistry ? -2 : -1)?.replaceAll("-", "_") ?? "";
  let name = isIdentifier(last) ? last : "this";
  while (taken.has(name)) name += "_all";
  return name;
}

function joinEdits(name: string, calls: readonly Declaration[], child: Module, { analysis }: Context): Edit[] {
  const instanceOf = (call: Declaration): string => `module.${name}[${quote(call.name)}]`;
  const moved = movedBlocks(calls.map((call) => [call.address, instanceOf(call)]));
  return [
    replace(withComments((calls[0] as Declaration).entry), code`${joinedCall(name, calls, child)}${moved}`),
    ...calls.flatMap((call) =>
      analysis.references
        .to(call)
        .map(({ file, start, steps }) => replace(span(file, start, (steps[1] as Name).end), instanceOf(call))),
    ),
  ];
}
