import { isAbsolute } from "node:path";
import {
  type Analysis,
  defineTransform,
  describeSource,
  type Expression,
  entryNamed,
  fetchedCalls,
  insert,
  literalText,
  localFolder,
  type Module,
} from "../../src/edit/index.ts";

const EXPLICITLY_LOCAL = /^\.\.?[\\/]/;

export default defineTransform({
  id: "module-source",
  kind: "required",
  summary: "Start the source of a local module with ./, and list the pinned remote modules.",
  why: "Later engines take a bare path for a remote address. A remote module that is pinned to a release for 0.11 has to be migrated too.",
  example: {
    before: 'module "parent" {\n  source = ".."\n}\n',
    after: 'module "parent" {\n  source = "../"\n}\n',
  },

  visit: {
    declaration(call, { module, analysis, change }) {
      const source = call.kind === "module" ? entryNamed(call.body, "source")?.value : undefined;
      const text = literalText(source);
      if (!source || !text || EXPLICITLY_LOCAL.test(text) || isAbsolute(text)) return;
      if (text === "." || text === "..") change(source, insert(call.file, source.end - 1, "/"));
      else if (source.isLegacy && localFolder(analysis.workspace.repository.disk, module.folder, text))
        change(source, insert(call.file, source.start + 1, "./"));
    },

    completedRun(modules, { analysis, note }) {
      const pins = [...modules].flatMap((module) => pinnedSources(module, analysis));
      const [first] = pins;
      if (!first) return;
      const names = [...new Set(pins.map(({ name }) => name))].sort();
      note(first.source, {
        message: `These remote modules are pinned, and are not migrated with this code: ${names.join(", ")}.`,
        remedy:
          "Check that each pin is a release for 0.12 or later, or run tflift on that module too. After init, tflift can tell.",
      });
    },
  },
});

/** The calls that were written for 0.11 and ask for certain releases. Those that are fetched need no guess. */
function pinnedSources(
  module: Module,
  { workspace }: Analysis,
): { readonly name: string; readonly source: Expression }[] {
  const fetched = new Set(fetchedCalls(module, workspace).map(({ declaration }) => declaration));
  return module.ofKind("module").flatMap((call) => {
    if (fetched.has(call)) return [];
    const source = entryNamed(call.body, "source")?.value;
    const text = literalText(source);
    const version = literalText(module.argument(call, "version")?.value);
    if (!source?.isLegacy || !text || !(version || /[?&](?:ref|rev)=/.test(text))) return [];
    return [{ name: describeSource(text, version), source }];
  });
}
