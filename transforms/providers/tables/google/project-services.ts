/** One resource held all of a project's services. Each is now a resource, with the service as its key. */

import { type Edit, insert, type ReferenceNode, replace, span } from "../../../../src/edit/index.ts";
import { custom, expression, type Place, type Rule, type Value, written } from "../../operations/index.ts";
import { traversalFrom } from "../../reads/traversal.ts";

export const projectServices = (): Rule =>
  custom("google_project_services", { to: "google_project_service", write: oneForEachService });

function oneForEachService(place: Place): void {
  const { body, module, declaration, analysis } = place;
  const [services, count] = [body.argument("services"), body.argument("count")];
  const reads = analysis.references.inModule(module, declaration.address).map((each) => readOfAll(each, !!count));
  const isPerInstance = /\bcount\.index\b/.test(declaration.file.slice(declaration.entry));
  const isOverridden = module.definitionsOf(declaration).length > 1;
  if (!services || body.has("for_each") || isPerInstance || isOverridden || reads.includes(undefined)) return;

  const all = count
    ? expression("isOn ? services : []", { isOn: isPositive(count.value), services: services.value })
    : services.value;
  const forEach = expression("toset(all)", { all });
  const [first = services] = body.items;
  if (count) body.replace(count, { ...count, name: "for_each", value: forEach });
  else body.replace(first, { name: "for_each", value: forEach }, first);
  body.replace(services, { name: "service", value: expression("each.value") });
  place.edit(reads.flatMap((edits) => edits ?? []));
  place.retype("google_project_service", { id: '"${self.project}/${each.value}"', isCreateHarmless: true });
  place.note(undefined, {
    message: "A service that is on but not listed here now stays on.",
    remedy: "Nothing to do.",
  });
}

function isPositive(count: Value): Value {
  const { node } = count;
  const isSwitch =
    node?.kind === "conditional" && written(node.whenTrue).constant === 1 && written(node.whenFalse).constant === 0;
  return isSwitch ? written(node.condition) : expression("count > 0", { count });
}

/** The edits that keep a read's value. Absent for a read that they cannot keep. */
function readOfAll(reference: ReferenceNode, hasCount: boolean): Edit[] | undefined {
  const { node, steps } = traversalFrom(reference, 2);
  const [first] = steps;
  if (!first) return node.parent?.kind === "list" ? [] : undefined;
  const path = steps.map(({ kind, name }) => name ?? kind).join(".");
  const around = (before: string, after: string): Edit[] => [
    insert(node.file, node.start, before),
    replace(span(node.file, first.start, node.end), after),
  ];
  if (hasCount && steps[0]?.index === 0 && /^\w+\.(?:project|id)$/.test(path)) return around("values(", ")[0].project");
  if (hasCount) return /^splat\.(?:project|id)$/.test(path) ? around("distinct(values(", ")[*].project)") : undefined;
  if (path === "services") return around("toset(keys(", "))");
  return /^(?:project|id)$/.test(path) ? around("values(", ")[0].project") : undefined;
}
