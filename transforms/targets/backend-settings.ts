import { type BackendUse, backendsIn } from "../../src/analysis/states/backend-uses.ts";
import { replace } from "../../src/edit/edits.ts";
import { addEntry, removeEntry } from "../../src/edit/entries.ts";
import { renameSetting, setting } from "../../src/edit/settings.ts";
import { type Context, defineTransform } from "../../src/edit/transform.ts";
import type { ObjectNode } from "../../src/syntax/nodes.ts";
import { entryNamed, literalText } from "../../src/syntax/tree.ts";

const AZURE = Object.fromEntries(
  ["client_id", "client_secret", "subscription_id", "tenant_id"].map((name) => [`arm_${name}`, name]),
);

/** Each setting that later engines reject, with its successor. An empty name means that it has none. */
const SUCCESSORS: ReadonlyMap<string, Readonly<Record<string, string>>> = new Map(
  Object.entries<Record<string, string>>({
    s3: { lock_table: "dynamodb_table", skip_get_ec2_platforms: "", use_legacy_workflow: "" },
    azure: AZURE,
    azurerm: AZURE,
    gcs: { project: "", region: "" },
  }),
);

export default defineTransform({
  id: "backend-settings",
  kind: "default",
  summary: "Rename or drop the s3, azurerm and gcs settings that later engines reject, and give remote a hostname.",
  why: "A setting that a backend no longer has stops init, and in a remote state's config it stops the plan. OpenTofu has no default host for the remote backend.",
  example: {
    before:
      'terraform {\n  backend "s3" {\n    bucket     = "states"\n    key        = "app"\n    lock_table = "locks"\n  }\n}\n',
    after:
      'terraform {\n  backend "s3" {\n    bucket         = "states"\n    key            = "app"\n    dynamodb_table = "locks"\n  }\n}\n',
  },

  visit: {
    declaration(declaration, context) {
      for (const use of backendsIn(declaration)) {
        if (use.type === "azure") context.change(use.label, replace(use.label, '"azurerm"'));
        if (!use.settings) continue;
        renameSettings(use, use.settings, context);
        reviewPlaces(use, use.settings, context);
        if (use.type === "remote") addHostname(use.settings, context);
      }
    },
  },
});

function renameSettings({ type }: BackendUse, settings: ObjectNode, { change }: Context): void {
  for (const [name, successor] of Object.entries(SUCCESSORS.get(type) ?? {})) {
    const entry = entryNamed(settings, name);
    if (!entry) continue;
    // Where both were set, 0.11 used the successor.
    change(entry, successor && !entryNamed(settings, successor) ? renameSetting(entry, successor) : removeEntry(entry));
  }
}

/** Any other value for these names another state, so the engine's refusal is safer than a rewrite. */
function reviewPlaces({ type }: BackendUse, settings: ObjectNode, { review }: Context): void {
  const path = type === "gcs" && entryNamed(settings, "path");
  if (path) {
    review(path, {
      message:
        "Later engines reject path. Its successor, prefix, names a folder in which the state is WORKSPACE.tfstate.",
      remedy: "With 0.11, replace path by prefix and let init copy the state there. Then migrate.",
    });
  }
  const prefix = type === "s3" && entryNamed(settings, "workspace_key_prefix");
  if (prefix && /^\/|\/$/.test(literalText(prefix.value) ?? "")) {
    review(prefix, {
      message:
        "Later engines reject a prefix that starts or ends with a slash, and without it they may look for the workspaces under other keys.",
      remedy:
        "List the bucket, copy each workspace's state to PREFIX/WORKSPACE/KEY with single slashes, and drop the slash here.",
    });
  }
}

function addHostname(settings: ObjectNode, { change, target }: Context): void {
  if (target !== "opentofu" || entryNamed(settings, "hostname")) return;
  change(settings, addEntry(settings, setting(settings.file, "hostname", '"app.terraform.io"')));
}
