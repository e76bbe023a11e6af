/** What a file, or the folder around it, shows of the engine that runs it. `Dialects` weighs these signs. */
import { basename, join } from "node:path";
import { memoizeWeakly } from "../support/memoize.ts";
import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { bodiesOf, entryNamed, isCall, literalText, loneInterpolation } from "../syntax/tree.ts";
import { blocksNamed, type Declaration, declarationsIn } from "./declarations.ts";
import type { Disk } from "./disk.ts";
import type { Repository } from "./repository.ts";
import { parseVersion, type Version } from "./version-constraint.ts";

/** Forms that 0.12 still accepts, but that nobody needs to write there: `"${x}"` as a value, and a quoted type. */
export const hasLegacyStyle: (file: SourceFile) => boolean = memoizeWeakly((file: SourceFile) => {
  const isQuotedValue = (entry: EntryNode): boolean => entry.isLegacy && loneInterpolation(entry.value) !== undefined;
  return !file.isJson && (file.nodes.some((node) => node.kind === "entry" && isQuotedValue(node)) || quotesType(file));
});

/** Forms that Terraform 0.15 stopped accepting. */
export function failsFrom015(file: SourceFile): boolean {
  return (!file.isJson && quotesType(file)) || file.nodes.some((node) => isCall(node, "list", "map"));
}

function quotesType(file: SourceFile): boolean {
  return declarationsIn(file).some(
    ({ kind, body }) => kind === "variable" && entryNamed(body, "type")?.value.kind === "template",
  );
}

const LATER_BLOCKS = ["moved", "import", "check", "removed", "ephemeral", "action"];
const LATER_ARGUMENTS: Partial<Record<Declaration["kind"], readonly string[]>> = {
  variable: ["sensitive", "nullable", "validation", "ephemeral", "deprecated"],
  output: ["precondition", "ephemeral", "deprecated"],
  resource: ["for_each"],
  data: ["for_each"],
  terraform: ["cloud", "experiments", "provider_meta", "encryption"],
};
const LATER_LIFECYCLE = ["precondition", "postcondition", "replace_triggered_by", "enabled"];

/** Something that 0.11 does not have at all, even if it can parse it. Code that is merely half converted has none. */
export const laterFeatureIn: (file: SourceFile) => string | undefined = memoizeWeakly((file: SourceFile) => {
  const block = file.body.entries.find(({ name }) => LATER_BLOCKS.includes(name ?? ""))?.name;
  return block ?? declarationsIn(file).values().map(laterFeatureOf).find(Boolean);
});

function laterFeatureOf({ kind, type, body }: Declaration): string | undefined {
  if (type === "terraform_data") return type;
  const argument = LATER_ARGUMENTS[kind]?.find((name) => entryNamed(body, name));
  if (argument) return argument;
  // To 0.11 it is a variable of the module, and its value is in quotes.
  if (kind === "module") return entryNamed(body, "for_each")?.isLegacy === false ? "for_each" : undefined;
  if (kind === "terraform") {
    const requirements = blocksNamed(body, "required_providers").flatMap((block) => block.body.entries);
    const hasSource = requirements.some(({ value }) => entryNamed(bodiesOf(value)[0], "source"));
    return hasSource ? "a provider's source" : undefined;
  }
  const [lifecycle] = blocksNamed(body, "lifecycle");
  return lifecycle && LATER_LIFECYCLE.find((name) => entryNamed(lifecycle.body, name));
}

export function requiredVersions(declarations: readonly Declaration[]): EntryNode[] {
  const blocks = declarations.filter(({ kind }) => kind === "terraform");
  return blocks.flatMap(({ body }) => entryNamed(body, "required_version") ?? []);
}

export function requiredVersionTexts(files: readonly SourceFile[]): string[] {
  return requiredVersions(files.flatMap(declarationsIn)).flatMap(({ value }) => literalText(value) ?? []);
}

const LATER_FILE = /^\.terraform\.lock\.hcl$|\.tofu(?:\.json)?$|\.(?:tf|tofu)test\.(?:hcl|json)$/;
/** 0.12 brought format 4, and every engine writes the format first. */
const LATER_STATE = /^\s*\{\s*"version"\s*:\s*[4-9]/;

/** The name of a file in the folder that only a later engine reads or writes. */
export function laterFileIn(folder: string, disk: Disk): string | undefined {
  const { files, folders } = disk.list(folder);
  const named = files.find((name) => LATER_FILE.test(name));
  if (named) return named;
  if (folders.includes(".terraform") && disk.isFolder(join(folder, ".terraform", "providers"))) return ".terraform";
  const workspaces = folders.includes("terraform.tfstate.d")
    ? disk.list(join(folder, "terraform.tfstate.d")).folders
    : [];
  const states = [
    ...files.filter((name) => name === "terraform.tfstate"),
    ...workspaces.map((name) => `terraform.tfstate.d/${name}/terraform.tfstate`),
  ];
  const isLater = (name: string): boolean => LATER_STATE.test(disk.readIfPossible(join(folder, name)) ?? "");
  return states.length > 0 && states.every(isLater) ? states[0] : undefined;
}

export interface VersionFile {
  readonly name: string;
  readonly version: Version;
  /** It lies in the module's own folder. */
  readonly isOwn: boolean;
}

const RELEASE = /(\d+)\\?\.(\d+)/;
const VERSION_FILES: ReadonlyMap<string, RegExp> = new Map([
  [".terraform-version", RELEASE],
  [".opentofu-version", RELEASE],
  [".tfswitchrc", RELEASE],
  [".tool-versions", /^(?:terraform|opentofu)[ \t]+(\d+)\.(\d+)/m],
]);

/** The nearest file that tells a version manager which engine to start in the folder. */
export function versionFileOf(folder: string, repository: Repository): VersionFile | undefined {
  const found = VERSION_FILES.entries().flatMap(([name, pattern]) => {
    const path = repository.findUpwards(folder, name);
    const release = path && pattern.exec(repository.disk.readIfPossible(path) ?? "")?.slice(1);
    // OpenTofu began at 1.6, so its file tells enough even if it says "latest".
    const version = release ? parseVersion(release.join(".")) : name === ".opentofu-version" && [1, 6];
    return path && version ? [{ path, version, depth: path.length - name.length }] : [];
  });
  const [nearest] = found.toArray().sort((a, b) => b.depth - a.depth);
  if (!nearest) return undefined;
  const name = basename(nearest.path);
  return { name, version: nearest.version, isOwn: nearest.path === join(folder, name) };
}
