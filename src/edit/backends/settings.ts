/**
 * What every later engine needs of a backend's settings. They may stand in any body: a `backend` block, a remote state's
 * `config`, a `-backend-config` file or Terragrunt's `remote_state`.
 */

import { cleanKey } from "../../analysis/states/backends.ts";
import type { EntryNode, ObjectNode } from "../../syntax/nodes.ts";
import { quote } from "../../syntax/quoting.ts";
import { entryNamed, literalText } from "../../syntax/tree.ts";
import { respell } from "../edits.ts";
import { addEntry, removeEntry } from "../entries.ts";
import { renameSetting, setting } from "../settings.ts";
import type { Context } from "../transform.ts";

export type SettingsContext = Pick<Context, "analysis" | "target" | "change" | "review">;

const AZURE = Object.fromEntries(
  ["client_id", "client_secret", "subscription_id", "tenant_id"].map((name) => [`arm_${name}`, name]),
);

/** Each setting that later engines reject, with its successor. An empty name means that it has none. */
export const SUCCESSORS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  s3: { lock_table: "dynamodb_table", skip_get_ec2_platforms: "", use_legacy_workflow: "" },
  azure: AZURE,
  azurerm: AZURE,
  gcs: { project: "", region: "" },
};

const SWITCH = /^(?:encrypt|force_path_style|gzip|lock|use_msi|skip_\w+)$/;

export function updateSettings(type: string, settings: ObjectNode, context: SettingsContext): void {
  const { change, review, target } = context;
  for (const entry of settings.entries) {
    const successor = successorOf(type, entry, settings);
    if (successor === undefined) spellSwitch(entry, context);
    else change(entry, successor ? renameSetting(entry, successor) : removeEntry(entry));
  }
  if (type === "s3") cleanPrefix(settings, context);
  const path = type === "gcs" && entryNamed(settings, "path");
  if (path) {
    review(path, {
      message:
        "Later engines reject path. Its successor, prefix, names a folder in which the state is WORKSPACE.tfstate.",
      remedy: "With 0.11, replace path by prefix and let init copy the state there. Then migrate.",
    });
  }
  if (type === "remote" && target === "opentofu" && !entryNamed(settings, "hostname"))
    change(settings, addEntry(settings, setting(settings.file, "hostname", '"app.terraform.io"')));
}

/** Absent where the setting stays, and empty where it goes. */
export function successorOf(type: string, { name = "", value }: EntryNode, settings: ObjectNode): string | undefined {
  if (type === "s3" && name === "kms_key_id" && literalText(value) === "") return "";
  const successors = Object.hasOwn(SUCCESSORS, type) ? SUCCESSORS[type] : undefined;
  const successor = successors && Object.hasOwn(successors, name) ? successors[name] : undefined;
  // Where both were set, 0.11 used the successor.
  return successor && entryNamed(settings, successor) ? "" : successor;
}

/** 0.11 also took 1, 0, "True" and "t". */
function spellSwitch({ name = "", value }: EntryNode, { change }: SettingsContext): void {
  if (!SWITCH.test(name)) return;
  if (value.kind === "number") change(value, respell(value, String(value.value !== 0)));
  const text = literalText(value) ?? "";
  if (/^(?:t|T|TRUE|True|f|F|FALSE|False)$/.test(text)) change(value, respell(value, String(/^t/i.test(text))));
}

/** 0.11's AWS client dropped the spare slash on the way, so the workspaces are where the clean prefix looks. */
function cleanPrefix(settings: ObjectNode, { change }: SettingsContext): void {
  const prefix = entryNamed(settings, "workspace_key_prefix")?.value;
  const text = literalText(prefix) ?? "";
  if (prefix && /^\/|\/$/.test(text)) change(prefix, respell(prefix, quote(cleanKey(text).replace(/^\/|\/$/g, ""))));
}
