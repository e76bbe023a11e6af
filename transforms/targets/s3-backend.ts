import { type BackendUse, backendsIn } from "../../src/analysis/states/backend-uses.ts";
import { has, Trait } from "../../src/analysis/values/value.ts";
import { type Code, code, type Edit, type Fragment, onOneLine, operand } from "../../src/edit/edits.ts";
import { addEntry, removeEntry } from "../../src/edit/entries.ts";
import { Precedence } from "../../src/edit/precedence.ts";
import { joinSettings, objectOf, renameSetting, setting } from "../../src/edit/settings.ts";
import { type Context, defineTransform } from "../../src/edit/transform.ts";
import type { EntryNode, ObjectNode } from "../../src/syntax/nodes.ts";
import { quote } from "../../src/syntax/quoting.ts";
import { entryNamed, literalText } from "../../src/syntax/tree.ts";

type Members = Readonly<Record<string, string>>;

const ENDPOINTS: Members = { endpoint: "s3", dynamodb_endpoint: "dynamodb", iam_endpoint: "iam", sts_endpoint: "sts" };

const ROLE: Members = {
  role_arn: "role_arn",
  session_name: "session_name",
  external_id: "external_id",
  assume_role_policy: "policy",
  assume_role_policy_arns: "policy_arns",
  assume_role_tags: "tags",
  assume_role_transitive_tag_keys: "transitive_tag_keys",
  assume_role_duration_seconds: "duration",
};

/** Later engines ask STS for the account and send a checksum with each upload, which other stores may refuse. */
const FOR_OTHER_STORES = ["skip_requesting_account_id", "skip_s3_checksum"];
const AWS_HOST = /\.(?:amazonaws\.com(?:\.cn)?|api\.aws)(?:[:/]|$)/;

export default defineTransform({
  id: "s3-backend",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Write the s3 backend's role and endpoints as 1.6 and later take them, with what other stores need.",
  why: "Terraform has removed role_arn, and both engines deprecate the flat endpoints. Their newer AWS client needs a scheme in an endpoint, and makes calls that an S3-compatible store may refuse.",
  example: {
    before:
      'terraform {\n  backend "s3" {\n    bucket   = "states"\n    key      = "app"\n    endpoint = "storage.yandexcloud.net"\n  }\n}\n',
    after:
      'terraform {\n  backend "s3" {\n    bucket = "states"\n    key    = "app"\n    endpoints = {\n      s3 = "https://storage.yandexcloud.net"\n    }\n\n    skip_requesting_account_id = true\n    skip_s3_checksum           = true\n  }\n}\n',
  },

  visit: {
    declaration(declaration, context) {
      for (const use of backendsIn(declaration)) {
        if (use.type !== "s3" || !use.settings) continue;
        groupEndpoints(use.settings, context);
        groupRole(use.settings, context);
        renameSingles(use.settings, context);
        reviewPartialSettings(use, use.settings, context);
      }
    },
  },
});

function membersIn(settings: ObjectNode, members: Members): EntryNode[] {
  return settings.entries.filter(({ name = "" }) => Object.hasOwn(members, name));
}

function asObject(entries: readonly EntryNode[], members: Members, valueFor: (entry: EntryNode) => Fragment): Code {
  const { file, parent } = entries[0] as EntryNode;
  const inForce = entries.filter((entry) => entryNamed(parent as ObjectNode, entry.name ?? "") === entry);
  return objectOf(
    file,
    inForce.map((entry) => setting(file, members[entry.name ?? ""] as string, valueFor(entry))),
  );
}

/** The group takes the place of its first member. */
function gather([first, ...others]: readonly EntryNode[], name: string, value: Fragment): Edit[] {
  return [renameSetting(first as EntryNode, name, value), ...others.map((entry) => removeEntry(entry, [entry.value]))];
}

function groupEndpoints(settings: ObjectNode, { analysis, change }: Context): void {
  const entries = membersIn(settings, ENDPOINTS);
  if (!entries[0] || entryNamed(settings, "endpoints")) return;
  const hostsOf = (entry: EntryNode | undefined): string[] =>
    entry ? analysis.before.of(entry.value).texts.filter(Boolean) : [];
  const lacksScheme = (host: string): boolean => !host.includes("://");
  const withScheme = ({ value }: EntryNode): Fragment => {
    const host = literalText(value);
    return host && lacksScheme(host) ? quote(`https://${host}`) : onOneLine(value);
  };
  const edits = gather(entries, "endpoints", asObject(entries, ENDPOINTS, withScheme));

  const { file } = settings;
  const isOtherStore = hostsOf(entryNamed(settings, "endpoint")).some((host) => !AWS_HOST.test(host));
  const missing = FOR_OTHER_STORES.filter((name) => isOtherStore && !entryNamed(settings, name));
  if (missing.length > 0) {
    const lines = joinSettings(
      file,
      missing.map((name) => setting(file, name, "true")),
    );
    const last = settings.entries.findLast((entry) => !entries.includes(entry, 1) && !mayBeRemoved(entry));
    edits.push(...addEntry(settings, file.isJson ? lines : code`\n${lines}`, last));
  }

  const bare = entries.find((entry) => literalText(entry.value) === undefined && hostsOf(entry).some(lacksScheme));
  change(entries[0], edits, {
    review: bare && {
      message: `Later engines need a whole URL in ${bare.name}, and it can be "${hostsOf(bare).find(lacksScheme)}".`,
      remedy: 'Put "https://" before that value, where it is set.',
    },
  });
}

/** New lines cannot be hung on a line that goes. */
function mayBeRemoved({ name = "" }: EntryNode): boolean {
  return Object.hasOwn(ROLE, name) || /^(?:lock_table|skip_get_ec2_platforms|use_legacy_workflow)$/.test(name);
}

function groupRole(settings: ObjectNode, { analysis, change, review }: Context): void {
  const entries = membersIn(settings, ROLE);
  const role = entryNamed(settings, "role_arn");
  if (!entries[0] || entryNamed(settings, "assume_role")) return;
  if (!role) {
    review(entries[0], {
      message: "This setting has moved into assume_role, which needs the role_arn that is given elsewhere.",
      remedy: "Set all of them in one assume_role = { … }, here or in a -backend-config file.",
    });
  } else if (literalText(role.value) === "") {
    const removals = entries.map((entry) => removeEntry(entry));
    change(role, removals);
  } else {
    const given = entries.filter(({ value }) => literalText(value) !== "");
    const object = asObject(given, ROLE, roleValue);
    // An empty role meant no role. It is an error now.
    const mayBeEmpty = !settings.file.isJson && has(analysis.before.of(role.value), Trait.empty);
    const value = mayBeEmpty ? code`${operand(role.value, Precedence.comparison)} == "" ? null : ${object}` : object;
    change(role, gather(entries, "assume_role", value));
  }
}

function roleValue({ name, value }: EntryNode): Fragment {
  if (name !== "assume_role_duration_seconds") return onOneLine(value);
  const seconds = value.kind === "number" ? value.value : literalText(value);
  return seconds === undefined ? code`format("%ds", ${value})` : quote(`${seconds}s`);
}

function renameSingles(settings: ObjectNode, { change }: Context): void {
  const style = entryNamed(settings, "force_path_style");
  if (style && !entryNamed(settings, "use_path_style")) change(style, renameSetting(style, "use_path_style"));
  const credentials = entryNamed(settings, "shared_credentials_file");
  if (credentials && !entryNamed(settings, "shared_credentials_files")) {
    const list = code`[${credentials.value}]`;
    const isUnset = literalText(credentials.value) === "";
    change(
      credentials,
      isUnset ? removeEntry(credentials) : renameSetting(credentials, "shared_credentials_files", list),
    );
  }
}

function reviewPartialSettings({ isOwnState, label }: BackendUse, settings: ObjectNode, context: Context): void {
  if (!isOwnState || entryNamed(settings, "key")) return;
  const home = context.analysis.remoteStates.homes().find(({ folder }) => folder === context.module.folder);
  const isFlat = !home?.settings.has("s3") && !entryNamed(settings, "endpoint");
  const old = ["lock_table", ...(isFlat ? ["endpoint"] : [])].filter(
    (name) => home?.settings.has(name) && !entryNamed(settings, name),
  );
  if (old.length === 0) return;
  context.review(label, {
    message: `A -backend-config file of this module sets ${old.join(" and ")}, and tflift does not edit such files.`,
    remedy: 'There, write dynamodb_table for lock_table, and endpoints = { s3 = "https://…" } for endpoint.',
  });
}
