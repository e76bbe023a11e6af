import { entryNamed } from "../syntax/tree.ts";
import { blocksNamed, type Declaration } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";

/** This run hands the data source from the template provider to the cloudinit provider. */
export function becomesCloudinit(
  declaration: Declaration,
  { workspace, scope, references, before }: Analysis,
): boolean {
  const { kind, type, name, address, entry, file } = declaration;
  if (kind !== "data" || type !== "template_cloudinit_config") return false;
  const isPlain = workspace
    .modulesOf(file)
    .every(
      (module) =>
        module.definitions(address).length === 1 &&
        !module.argument(declaration, "provider") &&
        !module.find(`data.cloudinit_config.${name}`) &&
        !module.files.some((each) => each.text.includes(`"${address}"`)),
    );
  // The successor rejects an empty type, where the old one wrote text/plain.
  const types = blocksNamed(declaration.body, "part").flatMap(({ body }) => entryNamed(body, "content_type") ?? []);
  return (
    isPlain &&
    !types.some(({ value }) => before.of(value).texts.includes("")) &&
    entry.labels.length === 2 &&
    [entry, ...references.to(declaration)].every((node) => scope.mayChange("cloudinit-config", node))
  );
}
