/**
 * `npm run plans [-- FIXTURE...]` shows that an upgraded fixture keeps its objects, where no mock of the cloud exists. What
 * the old release plans to create becomes a state, with made-up ids. The new release must then plan, for the upgraded code,
 * to create nothing, and to change no value that the old one had planned. What only a refresh would fill in goes unchecked.
 */

import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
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

/** What a provider learns from the cloud on an apply or a refresh, by the start of the address. */
const LEARNED: Readonly<Record<string, Readonly<Record<string, Json>>>> = {
  azurerm_public_ip: { allocation_method: "Static", sku_tier: "Regional" },
  helm_release: {
    metadata: [
      { name: "ingress", namespace: "default", chart: "ingress", revision: 1, values: "{}", version: "1.0.0" },
    ],
  },
  google_: { project: "shop" },
  google_container_: { location: "europe-west1-b" },
};

export function filesOf(fixture: string, side: "input" | "expected"): Files {
  const folder = join(FIXTURES, fixture, side);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => extname(name) !== "");
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

/** What the new release would do to the old code's objects. Each side names its provider and major in versions.tf. */
export function changesBetween(before: Files, after: Files): string[] {
  const created = plan(before);
  const changes = plan({ ...before, ...after, "terraform.tfstate": stateOf(created) }).resource_changes ?? [];
  return changes.flatMap(({ address, change }) => {
    const old = created.resource_changes?.find((each) => each.address === address)?.change.after;
    if (!old || !change.after) return `${address}: ${change.actions.join(" and ")}`;
    return lostValues(old, change.after, address);
  });
}

/** A set of named blocks may have become a list, so both are read in the order of the names. */
function inner(value: Json | undefined, key: string): Json | undefined {
  const nameOf = (each: Json): string => String(inner(each, "name"));
  const ordered = Array.isArray(value) ? value.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b))) : value;
  return (ordered as Record<string, Json> | null | undefined)?.[key];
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
        attributes: Object.assign({}, each.change.after, ...learnedFor(each), { id: idOf(each) }),
      },
    ],
  }));
  return JSON.stringify({ version: 4, serial: 1, lineage: "made-up", resources });
}

function learnedFor({ address }: ResourceChange): object[] {
  return Object.entries(LEARNED).flatMap(([start, values]) => (address.startsWith(start) ? values : []));
}

function idOf({ type, name }: ResourceChange): string {
  const path = AZURE_PATHS[type];
  return path ? `/subscriptions/${ACCOUNT}/resourceGroups/shop/providers/${path}/${name}` : `default/${name}`;
}

/** A plan leaves out what it does not know, and what its release does not have. Neither can be compared. */
function lostValues(before: Json | undefined, after: Json | undefined, path: string): string[] {
  if (before === undefined || after === undefined) return [];
  // A single block may have become an object.
  if (Array.isArray(before) && after && typeof after === "object" && !Array.isArray(after))
    return lostValues(before[0], after, path);
  if (before && typeof before === "object")
    return Object.keys(before).flatMap((key) =>
      lostValues(inner(before, key), after && inner(after, key), `${path}.${key}`),
    );
  const [old, now] = [before, after].map((value) => {
    const text = /^(?:null|false|0|""|\[\]|\{\})$/.test(JSON.stringify(value)) ? "" : String(value);
    // Azure answers a refresh with its own capitals.
    return path.startsWith("azurerm_") ? text.toLowerCase() : text;
  });
  return old === now ? [] : [`${path}: ${JSON.stringify(before)} becomes ${JSON.stringify(after)}`];
}

if (import.meta.main) {
  installProgram("tofu");
  for (const fixture of process.argv.length > 2 ? process.argv.slice(2) : PLANNED) {
    const changes = changesBetween(filesOf(fixture, "input"), filesOf(fixture, "expected"));
    console.log([`${fixture}: ${changes.length} changes`, ...changes].join("\n  "));
    if (changes.length > 0) process.exitCode = 1;
  }
}
