import { resolve } from "node:path";
import {
  type Content,
  type Context,
  filesNamedBy,
  literalText,
  type Module,
  referencesBehind,
} from "../../../src/edit/index.ts";

/**
 * On 0.11 `path.module` was a link or a copy under `.terraform`, and the operating system followed `..` from there.
 * Later engines drop `..` with the step before it, from the module's source as it is written.
 */
export function askAboutParentFolders({ kind, calls, value }: Content, module: Module, context: Context): void {
  const { analysis, review } = context;
  if (kind !== "files") return;
  const isCalledThroughLink = (): boolean =>
    analysis.workspace.callsTo(module).some(({ caller, declaration }) => {
      const source = literalText(caller.argument(declaration, "source")?.value) ?? "";
      return resolve(caller.folder, source, "..") !== resolve(module.folder, "..");
    });
  for (const path of calls.length > 0 ? calls.flatMap(({ args }) => args) : [value]) {
    if (
      !path.file.slice(path).includes("/../") ||
      !referencesBehind(path, analysis).some((text) => text === "path.module")
    )
      continue;
    if (filesNamedBy(path, module, analysis)?.length !== 0 && !isCalledThroughLink()) continue;
    review(path, {
      message:
        "This path leaves the module's folder. Later engines count it from the module's source as it is written, and no template lies there.",
      remedy: "Move the template into the module, or pass its path in as a variable.",
    });
  }
}
