/** Cuts a private copy off from the backend and from cloud accounts. */

import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { LOCK_FILE } from "../../analysis/states/engines.ts";
import { code, type Edit, isTextEdit, replace } from "../../edit/edits.ts";
import { objectOf, setting } from "../../edit/settings.ts";
import { finishFile } from "../../engine/finish-file.ts";
import { Renderer } from "../../engine/render.ts";
import { type Dialect, UsageError } from "../../support/migration.ts";
import { isInside } from "../../support/paths.ts";
import { entryNamed } from "../../syntax/tree.ts";
import { blocksNamed } from "../../workspace/declarations.ts";
import { isOverrideFile } from "../../workspace/file-names.ts";
import type { Module } from "../../workspace/module.ts";
import { Repository } from "../../workspace/repository.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { PrivateCopy } from "./private-copy.ts";

/** Credentials that pass a provider's own checks, and open nothing. */
export const PLACEHOLDER_ACCOUNTS: NodeJS.ProcessEnv = {
  AWS_ACCESS_KEY_ID: "verify",
  AWS_SECRET_ACCESS_KEY: "verify",
  AWS_SESSION_TOKEN: undefined,
  AWS_PROFILE: undefined,
  AWS_EC2_METADATA_DISABLED: "true",
  GOOGLE_OAUTH_ACCESS_TOKEN: "verify",
};

const AWS_KEPT = ["alias", "version", "for_each", "region", "default_tags", "ignore_tags"];
const AWS_CHECKS = ["credentials_validation", "requesting_account_id", "metadata_api_check"];

/** Adds an override file that sorts after the module's own, and so has the last word. */
export function addOverride(copy: PrivateCopy, folder: string, text: string): void {
  const last = ["~tflift", ...readdirSync(folder).filter(isOverrideFile)].sort().at(-1);
  copy.write(join(folder, `${last}_override.tf`), text);
}

export function useLocalBackend(copy: PrivateCopy, root: string, workspace: string): string {
  const path = join(copy.folder, "tflift-state", workspace, "terraform.tfstate");
  // With a path of its own, 0.11 would keep every workspace in that one file. Here there is only one.
  const settings = `path = ${JSON.stringify(path)}\nworkspace_dir = ${JSON.stringify(join(copy.folder, "tflift-state"))}`;
  useBackend(copy, root, settings);
  return path;
}

/** A local backend with these settings takes the place of the root's own. */
export function useBackend(copy: PrivateCopy, root: string, settings: string): void {
  addOverride(copy, root, `terraform {\nbackend "local" {\n${settings}\n}\n}\n`);
}

/** A data source in a `check` block takes no `count`, so the block goes. It could only have warned. Returns the names. */
export function removeReadingChecks(copy: PrivateCopy, modules: readonly Module[]): string[] {
  return modules
    .flatMap(({ files }) => files)
    .flatMap((file) => {
      const checks = blocksNamed(file.body, "check", 1).filter(({ body }) => entryNamed(body, "data"));
      const names = checks.map(({ labels }) => `check.${labels[0]?.text}`);
      if (checks.length === 0) return [];
      if (file.isJson) copy.write(file.path, JSON.stringify({ ...JSON.parse(file.original.trim()), check: undefined }));
      else
        applyEdits(
          copy,
          checks.map(({ entry }) => replace(entry, "")),
        );
      return names;
    });
}

/** The root and every module that `init` has put in place for it. */
export function installedModules(copy: PrivateCopy, root: string, from: Dialect): Module[] {
  const workspace = new Workspace(new Repository({ cwd: root }), from);
  const { disk } = workspace.repository;
  const manifest = disk.readIfPossible(join(root, ".terraform", "modules", "modules.json"));
  const listed: { Dir: string; Root?: string }[] = JSON.parse(manifest ?? "{}").Modules ?? [];
  const folders = new Set([root, ...listed.map(({ Dir, Root }) => disk.realPath(resolve(root, Dir, Root ?? "")))]);
  const outside = [...folders].find((folder) => !isInside(folder, copy.folder));
  if (outside) throw new UsageError(`The module in ${outside} is called by an absolute path, so it cannot be copied.`);
  return [...folders].map(workspace.moduleAt);
}

/** The providers that `init` chose, by name. */
export function lockedProviders(root: string): Map<string, { readonly source: string; readonly version: string }> {
  const lock = readdirSync(root).includes(LOCK_FILE) ? readFileSync(join(root, LOCK_FILE), "utf8") : "";
  const entries = lock.matchAll(/^provider "(.*\/([^"/]+))" \{\s+version\s*= "(.*)"/gm);
  return new Map([...entries].map(([, source = "", name = "", version = ""]) => [name, { source, version }]));
}

/** The aws provider signs in before it plans anything, unless it is told not to. */
export function keepAwsOffline(copy: PrivateCopy, modules: readonly Module[], majorVersion: number): Edit[] {
  const checks = [...AWS_CHECKS, ...(majorVersion < 5 ? ["get_ec2_platforms"] : [])].map((name) => `skip_${name}`);
  const root = modules[0] as Module;
  if (root.definitions("provider.aws").every(({ body }) => entryNamed(body, "alias"))) {
    const region = process.env.AWS_REGION ?? process.env.AWS_DEFAULT_REGION ?? "us-east-1";
    const lines = [`region = ${JSON.stringify(region)}`, ...checks.map((name) => `${name} = true`)];
    copy.write(join(root.folder, "tflift-aws.tf"), `provider "aws" {\n${lines.join("\n")}\n}\n`);
  }
  return modules.flatMap((module) =>
    module.definitions("provider.aws").flatMap(({ body, file }) => {
      const isProxy = module !== root && body?.entries.every(({ name }) => name === "alias" || name === "version");
      if (!body || isProxy) return [];
      const kept = body.entries.filter(({ name = "" }) => AWS_KEPT.includes(name));
      const lines = [...kept.map((entry) => code`${entry}`), ...checks.map((name) => setting(file, name, "true"))];
      return [replace(body, objectOf(file, lines))];
    }),
  );
}

export function applyEdits(copy: PrivateCopy, edits: readonly Edit[]): void {
  const byFile = Map.groupBy(edits.filter(isTextEdit), ({ span }) => span.file);
  const renderer = new Renderer((file) => byFile.get(file) ?? []);
  for (const file of byFile.keys()) copy.write(file.path, finishFile(file, renderer.replacementsIn(file)).text);
}
