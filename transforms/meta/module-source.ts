import { isAbsolute } from "node:path";
import {
  type Analysis,
  type Context,
  type Declaration,
  defineTransform,
  describeSource,
  type EntryNode,
  type Expression,
  entryNamed,
  fetchedCalls,
  insert,
  literalText,
  localFolder,
  type Module,
  removeEntry,
} from "../../src/edit/index.ts";

const EXPLICITLY_LOCAL = /^\.\.?[\\/]/;
/** A path, a URL, or one of the short forms for git. */
const OUTSIDE_REGISTRY = /^(?:\.\.?[\\/]|\/|git@|github\.com\/|bitbucket\.org\/|\w+::|\w+:\/\/)/;

export default defineTransform({
  id: "module-source",
  kind: "required",
  summary:
    "Start the source of a local module with ./, drop a version that only a registry could give, and list the pinned remote modules.",
  why: "Later engines take a bare path for a remote address, and reject a version that 0.11 ignored. A remote module that is pinned to a release for 0.11 has to be migrated too.",
  example: {
    before: 'module "parent" {\n  source = ".."\n}\n',
    after: 'module "parent" {\n  source = "../"\n}\n',
  },

  visit: {
    declaration(call, context) {
      if (call.kind !== "module") return;
      const { module, analysis, change } = context;
      dropIgnoredVersion(call, context);
      const source = entryNamed(call.body, "source")?.value;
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

function dropIgnoredVersion(call: Declaration, { module, analysis, change }: Context): void {
  const version = entryNamed(call.body, "version");
  if (!version || mayBeInRegistry(call, module, analysis)) return;
  change(version.key, removeEntry(version), {
    note: {
      message: "Only a registry has versions, so 0.11 ignored this one. Later engines reject it, and it is removed.",
      remedy: "To pin a git source, add ?ref=TAG to it.",
    },
  });
}

/** An override may point the call at a working copy, while its version still holds for everyone else. */
function mayBeInRegistry(call: Declaration, module: Module, { workspace }: Analysis): boolean {
  const sources = module.definitionsOf(call).flatMap(({ body }) => entryNamed(body, "source") ?? []);
  const isOutside = ({ value }: EntryNode): boolean => {
    const text = literalText(value);
    if (text === undefined) return false;
    const isBarePath = value.isLegacy && localFolder(workspace.repository.disk, module.folder, text) !== undefined;
    return isBarePath || OUTSIDE_REGISTRY.test(text);
  };
  return sources.length === 0 || !sources.every(isOutside);
}

/** The calls that were written for 0.11 and ask for certain releases. Those that are fetched need no guess. */
function pinnedSources(module: Module, analysis: Analysis): { readonly name: string; readonly source: Expression }[] {
  const fetched = new Set(fetchedCalls(module, analysis.workspace).map(({ declaration }) => declaration));
  return module.ofKind("module").flatMap((call) => {
    if (fetched.has(call)) return [];
    const source = entryNamed(call.body, "source")?.value;
    const text = literalText(source);
    const stated = literalText(module.argument(call, "version")?.value);
    const version = stated && mayBeInRegistry(call, module, analysis) ? stated : undefined;
    if (!source?.isLegacy || !text || !(version || /[?&](?:ref|rev)=/.test(text))) return [];
    return [{ name: describeSource(text, version), source }];
  });
}
