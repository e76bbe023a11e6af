/**
 * `npm run plans [-- FIXTURE...]` shows that an upgraded fixture keeps its objects, where no mock of the cloud exists. What
 * the old release plans to create becomes a state, with made-up ids. The new release must then plan, for the upgraded code,
 * to create, replace and change nothing that had a value.
 */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { releaseOf } from "../../src/analysis/schema/majors.ts";
import type { Files } from "../schemas/release.ts";
import { installProgram } from "../toolchain/toolchain.ts";
import { ACCOUNT, type Json, type Plan, planWith, type ResourceChange } from "./offline.ts";

const FIXTURES = join(import.meta.dirname, "..", "..", "fixtures", "providers", "provider-upgrade");
/** These have no import block and no data source, which only a cloud could answer. */
const PLANNED = ["azurerm-defaults", "google-cluster", "google-defaults", "helm-release", "kubernetes-workloads"];

/** Where Azure keeps each type. Its provider refuses an id of any other form. */
const AZURE_PATHS: Readonly<Record<string, string>> = {
  azurerm_availability_set: "Microsoft.Compute/availabilitySets",
  azurerm_key_vault: "Microsoft.KeyVault/vaults",
  azurerm_kubernetes_cluster: "Microsoft.ContainerService/managedClusters",
  azurerm_lb: "Microsoft.Network/loadBalancers",
  azurerm_public_ip: "Microsoft.Network/publicIPAddresses",
  azurerm_redis_cache: "Microsoft.Cache/Redis",
  azurerm_storage_account: "Microsoft.Storage/storageAccounts",
};

export function filesOf(fixture: string, side: "input" | "expected"): Files {
  const folder = join(FIXTURES, fixture, side);
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/** What the new release would do to the old code's objects. Each side names its provider and major in versions.tf. */
export function changesBetween(before: Files, after: Files): string[] {
  const state = stateOf(plan(before));
  const changes = plan({ ...after, "terraform.tfstate": state }).resource_changes ?? [];
  return changes.flatMap(({ address, change }) =>
    change.actions.some((action) => action === "create" || action === "delete")
      ? `${address}: ${change.actions.join(" and ")} ${change.replace_paths?.map((path) => path.join(".")) ?? ""}`
      : lostValues(change.before, change.after, change.after_unknown, address),
  );
}

/** Outputs are left out, since the made-up state has nothing for them to read. */
function plan(files: Files): Plan {
  const [, provider = "", major] = /"hashicorp\/(\w+)"\s+version = "~> (\d+)/.exec(files["versions.tf"] ?? "") ?? [];
  const code = files["main.tf"]?.replaceAll(/^output .*?^\}/gms, "") ?? "";
  return planWith(provider, releaseOf(provider, Number(major)) as string, { ...files, "main.tf": code });
}

function stateOf({ resource_changes: changes = [], planned_values: planned }: Plan): string {
  const resources = changes.map((each) => ({
    mode: "managed",
    type: each.type,
    name: each.name,
    provider: `provider["${each.provider_name}"]`,
    instances: [
      {
        schema_version: planned.root_module.resources?.find(({ address }) => address === each.address)?.schema_version,
        attributes: { ...(each.change.after as object), id: idOf(each) },
      },
    ],
  }));
  return JSON.stringify({ version: 4, serial: 1, lineage: "made-up", resources });
}

function idOf({ type, name }: ResourceChange): string {
  const path = AZURE_PATHS[type];
  return path ? `/subscriptions/${ACCOUNT}/resourceGroups/shop/providers/${path}/${name}` : `default/${name}`;
}

/** A value that the state lacks is only a new default to store. But `false` is a value. */
function lostValues(
  before: Json | undefined,
  after: Json | undefined,
  unknown: Json | undefined,
  path: string,
): string[] {
  if (unknown === true || before === null || before === undefined || before === "" || isDeepStrictEqual(before, after))
    return [];
  if (typeof before !== "object")
    return after === null && !before ? [] : [`${path}: ${before} becomes ${JSON.stringify(after)}`];
  const inner = (value: Json | undefined, key: string): Json | undefined =>
    (value as Record<string, Json> | null)?.[key];
  return Object.keys(before).flatMap((key) =>
    lostValues(inner(before, key), inner(after, key), inner(unknown, key), `${path}.${key}`),
  );
}

if (import.meta.main) {
  installProgram("tofu");
  for (const fixture of process.argv.length > 2 ? process.argv.slice(2) : PLANNED) {
    const changes = changesBetween(filesOf(fixture, "input"), filesOf(fixture, "expected"));
    console.log([`${fixture}: ${changes.length} changes`, ...changes].join("\n  "));
    if (changes.length > 0) process.exitCode = 1;
  }
}
