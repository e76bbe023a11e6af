/** The inventory for a person: a table of the modules in migration order, then whatever needs attention. */
import { alignColumns, type Colors, colorsFor, plural, printable } from "../support/text.ts";
import type { CopiedModule } from "./copies.ts";
import type { DuplicateLocals } from "./duplicate-locals.ts";
import type { Inventory, ModuleSummary } from "./inventory.ts";
import { withRelativePaths } from "./json.ts";
import type { ProviderMajor } from "./providers.ts";

/** Longer lists end in a count. JSON has them whole. */
const MAX_LISTED = 8;
const MAX_EXPRESSION = 80;

const COLUMNS: Readonly<Record<string, (module: ModuleSummary) => string>> = {
  Wave: ({ wave }) => String(wave),
  Module: ({ path }) => path,
  Dialect: ({ dialect }) => dialect,
  Role: ({ role, dependencies }) => (dependencies ? "unit" : role),
  Status: ({ status }) => status,
  Callers: ({ callers, pinnedCallers }) => String(callers.length + pinnedCallers.length || ""),
  Backend: ({ backend }) => backend ?? "",
  Change: ({ change, isHeld }) => (isHeld ? "blocked" : change.files > 0 ? `+${change.added} -${change.removed}` : ""),
  Reviews: ({ reviews }) => String(reviews || ""),
  Errors: ({ errors }) => String(errors || ""),
  "Last change": ({ lastChange }) => (lastChange ? `${lastChange.date.slice(0, 10)} ${lastChange.author}` : ""),
  Upgrade: ({ upgrade }) =>
    upgrade && upgrade.changes + upgrade.reviews > 0
      ? plural(upgrade.changes, "change") + (upgrade.reviews > 0 ? `, ${plural(upgrade.reviews, "review")}` : "")
      : "",
  Providers: ({ providers, providerMajors }) => (providerMajors?.map(withMajor) ?? providers).join(" "),
};

export function render(absolute: Inventory, cwd: string, stream: { readonly isTTY?: boolean }): string[] {
  const inventory = withRelativePaths(absolute, cwd);
  const { modules, cycles, sharedModules, copies, duplicateLocals } = inventory;
  if (modules.length === 0) return ["No Terraform files were found. Check the path, .gitignore and --exclude.\n"];
  const colors = colorsFor(stream);
  const section = (heading: string, lines: readonly string[]): string =>
    lines.length === 0 ? "" : `\n${colors.bold(heading)}\n${lines.map((line) => `  ${printable(line)}\n`).join("")}`;
  const pathsWhere = (test: (module: ModuleSummary) => boolean): string[] =>
    modules.filter(test).map(({ path }) => path);
  return [
    table(modules, colors),
    section("Evidence for the dialect", evidence(modules)),
    section(
      "Already migrated",
      pathsWhere(({ dialect }) => dialect === "0.12"),
    ),
    section(
      "Blocked: untouched until an error is fixed or a review decided; a preview says which",
      pathsWhere(({ isHeld }) => isHeld),
    ),
    section(
      "Orphaned: nothing here calls them",
      pathsWhere(({ status }) => status === "orphaned"),
    ),
    section(
      "Cycles: each depends on the others, so they share a wave",
      cycles.map((cycle) => cycle.join(", ")),
    ),
    section(
      "Shared modules with callers on 0.11",
      sharedModules.map(({ path, legacyCallers }) => `${path}: ${abridged(legacyCallers, 3)}`),
    ),
    section("Providers that --providers can move", behind(modules)),
    section(
      "Terragrunt units with a remote source, whose code is not counted here",
      modules
        .filter(({ source, calls }) => source && calls.length === 0)
        .map(({ path, source }) => `${path}: ${source}`),
    ),
    section(...remoteStates(inventory)),
    section("Copied modules", copies.flatMap(describeCopy)),
    section("Duplicate locals", duplicateLocals.flatMap(describeLocals)),
    `\n${colors.bold(totals(inventory))}\n`,
  ];
}

function table(modules: readonly ModuleSummary[], colors: Colors): string {
  const columns = Object.entries(COLUMNS)
    .map(([heading, cell]) => [heading, ...modules.map((module) => printable(cell(module)))])
    .filter((cells) => cells.slice(1).some((cell) => cell !== ""));
  const rows = Array.from({ length: modules.length + 1 }, (_, row) => columns.map((cells) => cells[row] as string));
  const [heading = "", ...lines] = alignColumns(rows);
  return `${[colors.bold(heading), ...lines].join("\n")}\n`;
}

function evidence(modules: readonly ModuleSummary[]): string[] {
  const groups = Map.groupBy(
    modules.filter(({ dialect }) => dialect !== "unreadable"),
    (module) => `${module.dialect}, by ${module.evidence.replace("none", "default")}`,
  );
  return [...groups].map(
    ([reason, group]) =>
      `${reason}: ${abridged(
        group.map(({ path }) => path),
        3,
      )}`,
  );
}

function withMajor({ name, low, high, wanted = 0 }: ProviderMajor): string {
  if (low === undefined) return name;
  return `${name}@${low}${high === low ? "" : `-${high}`}${wanted > low ? `→${wanted}` : ""}`;
}

function behind(modules: readonly ModuleSummary[]): string[] {
  const uses = modules.flatMap(({ path, providerMajors = [] }) =>
    providerMajors
      .filter(({ low = 0, newest = 0 }) => low < newest)
      .map((major) => ({ path, heading: `${withMajor({ ...major, wanted: 0 })}, up to ${major.newest}` })),
  );
  return [...Map.groupBy(uses, ({ heading }) => heading)]
    .map(
      ([heading, group]) =>
        `${heading}: ${abridged(
          group.map(({ path }) => path),
          3,
        )}`,
    )
    .sort();
}

function remoteStates({ remoteStates: all }: Inventory): [string, string[]] {
  const linked = all.filter(({ linkedBy }) => linkedBy);
  const byProducer = Map.groupBy(linked, ({ producers, linkedBy }) => {
    const basis = linkedBy === "settings" ? "" : ` (linked by its ${linkedBy})`;
    return `${producers.join(" or ")}${basis}`;
  });
  return [
    `Remote states: ${linked.length} of ${all.length} linked`,
    [
      ...[...byProducer].map(
        ([producer, states]) =>
          `${producer} is read by ${abridged([...new Set(states.map(({ reader }) => reader))], 3)}`,
      ),
      ...all
        .filter(({ reason }) => reason)
        .map(({ path, line, name, backend, keys, reason }) => {
          const state = [backend, ...keys].join(" ").trim();
          return `not linked: ${path}:${line} ${name}${state && ` (${state})`}: ${reason}`;
        }),
    ],
  ];
}

function describeCopy({ path, original, similarity, drift }: CopiedModule): string[] {
  const kinds = [...Map.groupBy(drift, ({ kind }) => kind)].map(([kind, group]) => {
    const names = group.map(
      (each) => each.address + (each.arguments.length > 0 ? ` (${abridged(each.arguments, 3)})` : ""),
    );
    return `  ${kind}: ${abridged(names, 4)}`;
  });
  const share = similarity < 1 ? `, ${Math.round(similarity * 100)}% alike` : "";
  return [
    `${path} is a copy of ${original}${share}, ${drift.length > 0 ? "and has drifted" : "with no drift"}`,
    ...kinds,
  ];
}

function describeLocals({ locals }: DuplicateLocals): string[] {
  const expression = locals[0]?.expression.replace(/\s+/g, " ") ?? "";
  const places = locals.map(
    ({ name, path, line, likeness }) =>
      `  ${name} in ${path}:${line}${likeness === "identical" ? "" : ` (${likeness})`}`,
  );
  return [
    expression.length > MAX_EXPRESSION ? `${expression.slice(0, MAX_EXPRESSION)}...` : expression,
    ...places.slice(0, MAX_LISTED),
    ...(places.length > MAX_LISTED ? [`  and ${places.length - MAX_LISTED} more`] : []),
  ];
}

function totals({ modules, waves }: Inventory): string {
  const statuses = [...Map.groupBy(modules, ({ status }) => status)].map(
    ([status, group]) => `${group.length} ${status}`,
  );
  const changing = modules.filter(({ change, isHeld }) => change.files > 0 || isHeld).length;
  const waiting = modules.filter(({ reviews }) => reviews > 0).length;
  return (
    `${plural(modules.length, "module")} in ${plural(waves.length, "wave")}: ${statuses.join(", ")}. ` +
    `${changing} to change, ${waiting} with open reviews.`
  );
}

function abridged(names: readonly string[], limit: number): string {
  const listed = names.slice(0, limit).join(", ");
  return names.length > limit ? `${listed} and ${names.length - limit} more` : listed;
}
