/** The s3 backend's settings as Terraform 1.6 and OpenTofu take them, in any body of settings. */

import type { Era } from "../../analysis/states/engines.ts";
import { has, Trait } from "../../analysis/values/value.ts";
import type { Analysis } from "../../decisions/analysis.ts";
import type { EntryNode, ObjectNode } from "../../syntax/nodes.ts";
import { quote } from "../../syntax/quoting.ts";
import { entryNamed, literalText } from "../../syntax/tree.ts";
import { type Code, code, type Edit, type Fragment, onOneLine, operand } from "../edits.ts";
import { addEntry, removeEntry } from "../entries.ts";
import { Precedence } from "../precedence.ts";
import { joinSettings, objectOf, renameSetting, setting } from "../settings.ts";
import { updateKey } from "./s3-key.ts";
import { type SettingsContext, successorOf } from "./settings.ts";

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

/**
 * `others` are the bodies whose settings these are laid over, as a `-backend-config` file's are over a `backend` block's.
 * A group such as `endpoints` replaces theirs whole, where each flat setting replaced only its namesake.
 */
export function updateS3Settings(
  settings: ObjectNode,
  era: Era,
  context: SettingsContext,
  others: readonly ObjectNode[] = [],
): void {
  const hides = (members: Members, group: string): boolean =>
    others.some(
      (other) =>
        entryNamed(other, group) || membersIn(other, members).some(({ name = "" }) => !entryNamed(settings, name)),
    );
  const reviewGroup = (members: Members, group: string): void => {
    const [first] = membersIn(settings, members);
    if (!first) return;
    context.review(first.key, {
      message: `This setting has moved into ${group}, which the backend block sets in part. One here would replace that one whole.`,
      remedy: `Write one ${group} = { … } here, with the block's settings in it too.`,
    });
  };
  const in16: SettingsContext = {
    ...context,
    change: (at, edits, details) => context.change(at, edits, { ...details, needsVersion: "1.6" }),
  };
  if (hides(ENDPOINTS, "endpoints")) reviewGroup(ENDPOINTS, "endpoints");
  else groupEndpoints(settings, in16);
  if (hides(ROLE, "assume_role")) reviewGroup(ROLE, "assume_role");
  else groupRole(settings, in16);
  renameSingles(settings, in16);
  updateKey(settings, era, context);
  if (era === "before 1.6") reviewProfile(settings, context);
}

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

/** The values in sight. Only a module's own files have any that are not written out. */
function textsOf({ value, file }: EntryNode, analysis: Analysis): readonly string[] {
  const literal = literalText(value);
  return literal !== undefined ? [literal] : file.role === "configuration" ? analysis.before.of(value).texts : [];
}

function groupEndpoints(settings: ObjectNode, { analysis, change }: SettingsContext): void {
  const entries = membersIn(settings, ENDPOINTS);
  if (!entries[0] || entryNamed(settings, "endpoints")) return;
  const hostsOf = (entry: EntryNode | undefined): string[] => (entry ? textsOf(entry, analysis).filter(Boolean) : []);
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
function mayBeRemoved(entry: EntryNode): boolean {
  const { name = "", parent } = entry;
  return (
    Object.hasOwn(ROLE, name) ||
    name === "shared_credentials_file" ||
    successorOf("s3", entry, parent as ObjectNode) === ""
  );
}

function groupRole(settings: ObjectNode, { analysis, change, review }: SettingsContext): void {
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
    const { isJson, role: fileRole } = settings.file;
    const mayBeEmpty = !isJson && fileRole === "configuration" && has(analysis.before.of(role.value), Trait.empty);
    const value = mayBeEmpty ? code`${operand(role.value, Precedence.comparison)} == "" ? null : ${object}` : object;
    change(role, gather(entries, "assume_role", value));
  }
}

function roleValue({ name, value }: EntryNode): Fragment {
  if (name !== "assume_role_duration_seconds") return onOneLine(value);
  const seconds = value.kind === "number" ? value.value : literalText(value);
  return seconds === undefined ? code`format("%ds", ${value})` : quote(`${seconds}s`);
}

function renameSingles(settings: ObjectNode, { change }: SettingsContext): void {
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

function reviewProfile(settings: ObjectNode, { review }: SettingsContext): void {
  const profile = entryNamed(settings, "profile");
  if (!profile || literalText(profile.value) === "" || entryNamed(settings, "access_key")) return;
  review(profile.key, {
    message:
      "In an s3 backend, here and in any other, profile now outranks AWS_ACCESS_KEY_ID. A job that has its keys in the environment fails, or signs in to another account.",
    remedy: "If any job does, drop profile from each backend and remote state, and set AWS_PROFILE where it is needed.",
    cause: "profile",
  });
}
