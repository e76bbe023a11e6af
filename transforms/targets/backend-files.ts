/** The files that `init -backend-config` is given. Nothing in a module names them, so they are known by what they set. */

import { basename, dirname, join, relative } from "node:path";
import {
  type Analysis,
  addToGroup,
  ancestorsOf,
  backendOfRoot,
  type Context,
  type Era,
  entryNamed,
  eraOf,
  isAutoLoaded,
  kindOfBackend,
  type Module,
  memoizeWeakly,
  type ObjectNode,
  Readings,
  readFile,
  roleOf,
  type SettingsContext,
  type SourceFile,
  SUCCESSORS,
} from "../../src/edit/index.ts";
import { leftBehind, pathsAround } from "../surroundings/files.ts";

export interface BackendFile {
  readonly type: string;
  readonly settings: ObjectNode;
  /** The modules whose backend it may complete, and their blocks. */
  readonly roots: readonly Module[];
  readonly blocks: readonly ObjectNode[];
  readonly era: Era;
  /** Turns a change into a review where the file also gives that name to a variable. */
  guard(context: Context): SettingsContext;
}

/** An engine rejects a file that sets anything else. */
const SETTINGS: Readonly<Record<string, RegExp>> = {
  s3: /^(?:bucket|key|region|encrypt|acl|profile|token|max_retries|(?:access|secret|sse_customer)_key|kms_key_id|(?:lock|dynamodb)_table|(?:\w+_)?endpoints?|role_arn|session_name|external_id|assume_role\w*|shared_c\w+|workspace_key_prefix|force_path_style|(?:skip|use)_\w+)$/,
  azurerm:
    /^(?:key|environment|endpoint|(?:storage_account|container|resource_group)_name|access_key|sas_token|(?:arm_)?(?:client_\w+|subscription_id|tenant_id)|use_\w+|msi_endpoint)$/,
  gcs: /^(?:bucket|prefix|path|credentials|access_token|encryption_key|project|region)$/,
};
const CANDIDATE = /(?:backend[^/]*(?:\/[^/.]+)?|\.(?:hcl|conf|config|tfvars))$/i;
const NOT_SETTINGS = /\.(?:json|tf|tofu|sh|md|ya?ml)$|^terragrunt|^\.terraform/;
const TELLING_PATH = /backend|remote.?state|tfstate/i;
/** Only a file that holds one of these can need a change. */
const OLD_TEXT =
  /\b(?:lock_table|\w*endpoint|role_arn|session_name|external_id|force_path_style|shared_credentials_file|kms_key_id|encrypt|profile|project|workspace_key_prefix|(?:arm|skip|assume_role|use)_\w+|region)\b|\.\/|\/[/"]/;

export const backendFiles: (completed: ReadonlySet<Module>, analysis: Analysis) => readonly BackendFile[] =
  memoizeWeakly((completed: ReadonlySet<Module>, analysis: Analysis) => {
    const { repository } = analysis.workspace;
    const roots = [...completed].filter((module) => Object.hasOwn(SETTINGS, typeOf(module)));
    if (roots.length === 0) return [];
    const rootsUnder = new Map<string, Module[]>();
    for (const root of roots) for (const folder of ancestorsOf(root.folder)) addToGroup(rootsUnder, folder, root);
    return pathsAround(completed, analysis, CANDIDATE).flatMap((path) => {
      if (NOT_SETTINGS.test(basename(path)) || isAutoLoaded(path)) return [];
      if (!OLD_TEXT.test(repository.disk.readIfPossible(path) ?? "")) return [];
      // It serves the roots in the nearest folder that has any.
      const home = ancestorsOf(dirname(path)).find((each) => rootsUnder.has(each)) ?? "";
      const served = rootsUnder.get(home) ?? roots;
      const own = served.filter(({ folder }) => folder === home);
      if (own.length === 0 && leftBehind(home, completed, analysis).some(backendOfRoot)) return [];
      const file = parsed(path, served, analysis);
      return (file && asBackendFile(file, own.length > 0 ? own : served, analysis)) || [];
    });
  });

function typeOf(module: Module): string {
  return kindOfBackend(backendOfRoot(module)?.type ?? "");
}

/** A `.tfvars` file has been parsed already, and other transforms may have edits in it. */
function parsed(path: string, served: readonly Module[], { workspace }: Analysis): SourceFile | undefined {
  if (roleOf(basename(path)) === "variables") {
    const readers = [workspace.moduleAt(dirname(path)), ...served];
    return readers.flatMap((module) => workspace.variableFilesOf(module).files).find((file) => file.path === path);
  }
  const readings = readFile(workspace.repository.disk, path, "variables");
  return readings instanceof Readings && /^(?:shared|modern)$/.test(readings.syntax) ? readings.as("0.12") : undefined;
}

function asBackendFile(file: SourceFile, served: readonly Module[], { workspace }: Analysis): BackendFile | undefined {
  const { repository } = workspace;
  const names = file.body.entries.map(({ name = "" }) => name);
  const type = served.map(typeOf).find((each) => names.every((name) => SETTINGS[each]?.test(name)));
  if (!type) return undefined;
  const roots = served.filter((module) => typeOf(module) === type);
  const blocks = roots.flatMap((module) => backendOfRoot(module)?.settings ?? []);
  const readers = roleOf(basename(file.path)) ? [...roots, ...workspace.modulesOf(file)] : [];
  const variables = new Set(names.filter((name) => readers.some((module) => module.variableNamed(name))));
  const completesBlock = ["bucket", "key"].some(
    (name) => names.includes(name) && blocks.some((block) => !entryNamed(block, name)),
  );
  if (!TELLING_PATH.test(relative(repository.root, file.path)) && (!completesBlock || variables.size > 0))
    return undefined;

  const eras = new Set(roots.map((module) => eraOf(module, repository)));
  const guard = (context: Context): SettingsContext => ({
    ...context,
    change(at, edits, details) {
      const spans = [edits].flat().flatMap((edit) => (edit.kind === "create" ? [] : edit.span));
      const shared = file.body.entries.find(
        (entry) =>
          variables.has(entry.name ?? "") && spans.some(({ start, end }) => start < entry.end && entry.start < end),
      );
      if (!shared) return context.change(at, edits, details);
      context.review(shared.key, {
        message: `As a backend's setting, ${shared.name} has to change. It stays, because the file also sets a variable of that name.`,
        remedy: "Give -backend-config a copy of this file, named backend.hcl, and run tflift again.",
      });
    },
  });
  return { type, settings: file.body, roots, blocks, era: eras.size === 1 ? ([...eras][0] as Era) : "unknown", guard };
}

/** Such a file often holds keys, so git ignores it, and tflift leaves it alone. */
export function reviewClosedFiles(completed: ReadonlySet<Module>, { analysis, review }: Context): void {
  const { repository } = analysis.workspace;
  for (const module of completed) {
    const backend = backendOfRoot(module);
    const successors = backend && Object.hasOwn(SUCCESSORS, backend.type) && SUCCESSORS[backend.type];
    if (!successors) continue;
    const renamed = Object.keys(successors).filter((name) => successors[name]);
    for (const name of repository.disk.list(module.folder).files.filter((each) => TELLING_PATH.test(each))) {
      const path = join(module.folder, name);
      if (!CANDIDATE.test(name) || NOT_SETTINGS.test(name) || !repository.isPrivate(path)) continue;
      const pattern = new RegExp(`^\\s*(?:${[...renamed, "role_arn"].join("|")})\\s*=`, "m");
      if (repository.isEditable(path) || !pattern.test(repository.disk.readIfPossible(path) ?? "")) continue;
      review(backend.label, {
        message: `${name} gives this backend settings that later engines reject. git ignores it, so it stays as it is.`,
        remedy: "There, write dynamodb_table for lock_table, drop arm_, and put role_arn in assume_role = { … }.",
      });
    }
  }
}
