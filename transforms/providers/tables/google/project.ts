import { entryNamed, staticText } from "../../../../src/edit/index.ts";
import type { Value } from "../../draft/value.ts";
import type { Place } from "../../operations/index.ts";
import { expression } from "../../operations/index.ts";

/** What a resource with no project of its own used: the provider's, which a caller or the environment may have set. */
export function providersProject(place: Place): Value {
  const chosen = place.top.value("provider")?.node;
  const [name, alias] = ((chosen && staticText(chosen)) ?? "google").split(".");
  const block = place.module.ofKind("provider").find(({ name: type, body }) => {
    const own = body && entryNamed(body, "alias");
    return type === name && (own && staticText(own.value)) === alias;
  });
  const project = block?.body && entryNamed(block.body, "project")?.value;
  if (project && !project.file.isJson) return expression(project.file.slice(project));
  return expression("self.project_id", { self: place.dataSource("google_project") });
}
