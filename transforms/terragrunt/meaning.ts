/** Settings that later Terragrunt releases read differently, or no longer have. */
import { isAbsolute } from "node:path";
import {
  addEntry,
  blocksNamed,
  bodiesOf,
  type Context,
  childrenOf,
  cleanKey,
  code,
  copiedBy,
  type Edit,
  type EntryNode,
  type Expression,
  entryNamed,
  insert,
  isParent,
  literalText,
  type ObjectNode,
  quote,
  replace,
  respell,
  type Settings,
  span,
  textsOf,
  UNKNOWN_PART,
  type Unit,
  updateS3Settings,
  updateSettings,
} from "../../src/edit/index.ts";
import { OWN_FOLDER, runsInPlace } from "./cache-folder.ts";
import type { FileInFamily } from "./file-in-family.ts";

const REMOVED_FLAG = /^--?(?:get-plugins|verify-plugins|module-depth|check-variables)\b/;
const EXCLUDE = 'exclude {\nif = true\nno_run = true\nactions = ["all"]\n}';

function isOff(entry: EntryNode | undefined): boolean {
  return entry !== undefined && /^"?(?:false|0|)"?$/.test(entry.file.slice(entry.value));
}

/** Those that had no effect, and would have one now or be rejected. */
export function idleSettings({ settings, family, ownUnit }: FileInFamily, { target }: Context): EntryNode[] {
  const overrides = (name: string): boolean => entryNamed(ownUnit?.parent?.body, name) !== undefined;
  return settings.body.entries.filter((entry) => {
    // A child never took its parent's `skip`, and could not switch off the parent's `prevent_destroy` or role.
    if (entry.name === "skip") return isParent(settings, family) || (isOff(entry) && target !== "0.12");
    return (entry.name === "prevent_destroy" || entry.name === "iam_role") && isOff(entry) && overrides(entry.name);
  });
}

export function skipEdits(skip: EntryNode, { target, note }: Context): Edit[] {
  if (target === "0.12") {
    note(skip.key, {
      message: "skip stays, for the Terragrunt releases of 0.12's time. Terragrunt 1.0 rejects it.",
      remedy: 'There, write exclude { if = true, no_run = true, actions = ["all"] }, with each argument on a line.',
      cause: "skip",
    });
    return [];
  }
  const isOn = /^"?(?:true|1)"?$/.test(skip.file.slice(skip.value));
  const [before, after] = EXCLUDE.split(/(?<=if = )true/);
  return [replace(skip, isOn ? EXCLUDE : code`${before as string}${skip.value}${after as string}`)];
}

/** The hooks that run when the source is fetched. They ran among the fetched files, and now run in the unit's folder. */
export function fetchHookEdits({ settings, units }: FileInFamily, context: Context): Edit[] {
  const { target, review, note } = context;
  const [unit] = units;
  const [terraform] = blocksNamed(settings.body, "terraform");
  return ["before_hook", "after_hook"].flatMap((type) =>
    blocksNamed(terraform?.body, type, 1).flatMap(({ entry, body }) => {
      const listed = (name: string): string[] =>
        unit ? textsOf(entryNamed(body, name)?.value, unit.placeIn(settings)) : [];
      const commands = listed("commands");
      if (!commands.includes("init-from-module")) return [];
      if (units.some((each) => runsInPlace(each, context))) {
        const hasState = units.some(
          (each) => !each.source && each.placeIn(each.own).disk.isFile(each.pathOf("terraform.tfstate")),
        );
        (hasState && copiedBy(listed("execute")).length > 0 ? review : note)(entry.key, {
          message: "0.18 ran this hook only where it fetched a source. It now runs for a unit with no source too.",
          remedy: "If such a unit ran without it, move the hook to the units that have a source.",
        });
      }
      if (type === "after_hook" && target !== "0.12")
        return addEntry(body, "working_dir = get_working_dir()", body.entries.at(-1));
      // What lands in the unit's folder is laid over the source afterwards.
      if (listed("execute")[0] === "echo" || copiedBy(listed("execute")).length > 0) return [];
      review(entry.key, {
        message: "This hook ran in the folder that the source is fetched to. It now runs in the unit's own folder.",
        remedy: 'If it works on the fetched files, make it a before_hook with commands = ["init"].',
      });
      return [];
    }),
  );
}

/** Keeps each state at its path or key. */
export function stateEdits({ settings, units }: FileInFamily, context: Context): Edit[] {
  const users = units.filter((unit) => unit.remoteState?.body.file === settings.file);
  const state = users[0]?.remoteState;
  if (state?.backend === "local") return localPathEdits(state.body, users, context);
  const key = state?.backend === "s3" ? state.config.get("key")?.node : undefined;
  return key ? keyEdits(key, users, context) : [];
}

function localPathEdits(block: ObjectNode, users: readonly Unit[], context: Context): Edit[] {
  const isRelative = (unit: Unit): boolean => {
    const text = unit.remoteState?.config.get("path")?.text ?? "";
    return !isAbsolute(text) && !text.startsWith(UNKNOWN_PART);
  };
  const moving = users.filter((unit) => runsInPlace(unit, context) && isRelative(unit));
  if (moving.length === 0) return [];
  const config = entryNamed(block, "config");
  const [settings] = config ? bodiesOf(config.value) : [];
  const path = entryNamed(settings, "path")?.value;
  if (path?.kind === "template" && !path.lone && !users.some(({ source }) => source))
    return [insert(path.file, path.start + 1, OWN_FOLDER)];
  if (!path && settings && !users.some(({ source }) => source))
    return addEntry(settings, `path = "${OWN_FOLDER}terraform.tfstate"`);
  context.review(path ?? block, {
    message:
      "For a unit with no source this state's path started in the unit's folder. It now starts in .terragrunt-cache, where there is no state.",
    remedy: `Give those units a path that starts with ${OWN_FOLDER}.`,
  });
  return [];
}

/** 0.11's client cleaned a key, and a helper may have put `./` or `../` in it. The backend's rewrites clean the rest. */
function keyEdits(key: Expression, users: readonly Unit[], { review }: Context): Edit[] {
  const keyOf = (unit: Unit): string => unit.remoteState?.config.get("key")?.text ?? "";
  const moving = users.filter((unit) => /(?:^|\/)\.\.?\//.test(keyOf(unit)));
  const [unit] = moving;
  if (!unit || !key.file.slice(key).includes("path_relative_")) return [];
  if (users.every((each) => keyOf(each) === keyOf(unit)) && !keyOf(unit).includes(UNKNOWN_PART))
    return [respell(key, quote(cleanKey(keyOf(unit))))];
  const helper = /\$\{\s*path_relative_to_include\(\)\s*\}\//.exec(key.file.slice(key));
  // In the included file's own folder the helper gives ".".
  if (helper && moving.every((each) => keyOf(each).replace(/(?<=^|\/)\.\//, "") === cleanKey(keyOf(each)))) {
    const start = key.start + helper.index;
    return [replace(span(key.file, start, start + helper[0].length), `\${trimprefix("${helper[0]}", "./")}`)];
  }
  review(key, {
    message: "This key holds ./ or ../, which 0.11 cleaned out. Later engines do not, so they would find no state.",
    remedy: "Write the key as it is in the bucket.",
  });
  return [];
}

/** The rewrites that a `backend` block gets. */
export function updateBackend({ body }: Settings, context: Context): void {
  const { scope } = context.analysis;
  const state = blocksNamed(body, "remote_state").at(-1)?.body;
  const type = literalText(entryNamed(state, "backend")?.value);
  const config = entryNamed(state, "config");
  const [settings] = config ? bodiesOf(config.value) : [];
  if (!type || !settings) return;
  // The version that a setting needs is no concern of the modules, which have other callers too.
  const change: Context["change"] = (at, edits, details) =>
    context.change(at, edits, { ...details, needsVersion: undefined });
  if (scope.isEnabled("backend-settings")) updateSettings(type, settings, { ...context, change });
  if (type === "s3" && scope.isEnabled("s3-backend"))
    updateS3Settings(settings, body.isLegacy ? "before 1.6" : "from 1.6", { ...context, change });
}

export function reviewArguments({ settings }: FileInFamily, { target, review }: Context): void {
  const [terraform] = blocksNamed(settings.body, "terraform");
  for (const { body } of target === "0.12" ? [] : blocksNamed(terraform?.body, "extra_arguments", 1)) {
    const words = entryNamed(body, "arguments")?.value;
    for (const word of words ? childrenOf(words) : []) {
      const flag = REMOVED_FLAG.exec(literalText(word) ?? "")?.[0];
      if (flag) review(word, { message: `Later engines reject ${flag}.`, remedy: "Remove it." });
    }
  }
}

export function reviewDependencies({ settings, ownUnit }: FileInFamily, { review }: Context): void {
  const own = entryNamed(settings.body, "dependencies");
  if (!own || !entryNamed(ownUnit?.parent?.body, "dependencies")) return;
  review(own.key, {
    message: "These dependencies replaced those of the included file. They are now added to them.",
    remedy:
      "If that makes a cycle or a wrong order, move the included file's dependencies into the units that need them.",
  });
}
