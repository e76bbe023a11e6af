/** Code actions. Listing them is cheap; the engine runs again only for the edit of the one that is chosen. */

import { existsSync } from "node:fs";
import { dirname } from "node:path";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Diagnostic,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type Change, type Finding, type Migration, ruleFor, UsageError } from "../index.ts";
import { changeDiagnostic, changesIn, findingDiagnostic } from "./diagnostics.ts";
import { type Client, ignoreEdit, workspaceEdit } from "./edits.ts";
import type { Project } from "./project.ts";
import { rangeOf, touching } from "./ranges.ts";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.tflift`;
const MIGRATE_MODULE = `${CodeActionKind.Source}.migrateModule.tflift`;
export const ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL, MIGRATE_MODULE];

/** A menu with more is of no use, and for a selection there is the fix of the whole file. */
const MOST_QUICK_FIXES = 10;

/** Travels to the editor and back. */
interface Request {
  readonly path: string;
  readonly version: number;
  readonly scope: "file" | "module" | Change;
}

export function listActions(
  project: Project,
  document: TextDocument,
  path: string,
  asked: CodeActionParams,
): CodeAction[] {
  const migration = project.analyse(path);
  const request = (scope: Request["scope"]): Request => ({ path, version: document.version, scope });
  // A cursor anywhere on a line gets that line's fixes, and those right under it come first.
  const { start, end } = asked.range;
  const lines = { start: { ...start, character: 0 }, end: { ...end, character: Number.MAX_SAFE_INTEGER } };
  const near = <Item extends Change | Finding>(items: readonly Item[]): Item[] => {
    const under = touching(items, path, asked.range);
    return [...new Set([...under, ...touching(items, path, lines).reverse()])].slice(0, MOST_QUICK_FIXES);
  };
  const changes = near(changesIn(migration, path));
  const findings = near(migration.findings.filter(({ severity }) => severity === "review"));

  const actions: CodeAction[] = changes.map((change, index) => ({
    title: fixTitle(change, changes),
    kind: CodeActionKind.QuickFix,
    diagnostics: [changeDiagnostic(change)],
    isPreferred: index === 0,
    // The requirements of a module stand in another file, and are only written with all the rest.
    data: request(migration.withheld.includes(change) && !change.paths.includes(path) ? "module" : change),
  }));
  const ignorable = new Map<string, Diagnostic>();
  for (const finding of findings.toReversed()) ignorable.set(finding.transform, findingDiagnostic(finding));
  for (const change of changes.toReversed()) ignorable.set(change.transform, changeDiagnostic(change));
  for (const [transform, diagnostic] of ignorable) {
    const edit = ignoreEdit(document, path, diagnostic.range.start, transform);
    if (edit === undefined) continue;
    actions.push({
      title: `Ignore ${transform} here`,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnostic],
      edit: { changes: { [document.uri]: [edit] } },
    });
  }
  const { only, triggerKind } = asked.context;
  // Many run every `source.fixAll` on save, for their linters. That is no request to migrate.
  const isUnasked = triggerKind === CodeActionTriggerKind.Automatic && !only?.includes(FIX_ALL);
  if (migration.files.length > 0 && !isUnasked)
    actions.push({ title: "Migrate this file", kind: FIX_ALL, data: request("file") });
  if (migration.files.length + migration.withheld.length + migration.unfinished.length > 0) {
    actions.push({ title: "Migrate this module", kind: MIGRATE_MODULE, data: request("module") });
  }
  return actions.filter(({ kind }) => only?.some((wanted) => `${kind}.`.startsWith(`${wanted}.`)) ?? true);
}

function fixTitle(change: Change, others: readonly Change[]): string {
  const hasTwin = others.some((other) => other !== change && other.transform === change.transform);
  const details = [
    ...(hasTwin ? [`line ${change.line}, column ${change.column}`] : []),
    ...(change.paths.length > 1 ? [`${change.paths.length} files`] : []),
  ];
  const summary = ruleFor(change.transform).summary.replace(/\.$/, "");
  return details.length > 0 ? `${summary} (${details.join("; ")})` : summary;
}

export function resolveAction(project: Project, action: CodeAction, client: Client): CodeAction {
  if (action.data === undefined) return action;
  const { path, version, scope } = action.data as Request;
  const documents = project.documents();
  if (documents.get(path)?.version !== version) throw new UsageError("The file has changed. Ask for the action again.");
  // The disk may have changed unannounced, so an edit never comes from an earlier analysis.
  const { files } =
    scope === "file"
      ? project.migrateFile(path)
      : scope === "module"
        ? project.migrateModule(path)
        : applyChange(project, scope);
  return { ...action, edit: workspaceEdit(files, documents, client) };
}

/** The engine adds whatever else keeps the meaning of the files that the change edits. */
function applyChange(project: Project, wanted: Change): Migration {
  const select = (change: Change): boolean =>
    change.transform === wanted.transform &&
    change.path === wanted.path &&
    JSON.stringify(rangeOf(change)) === JSON.stringify(rangeOf(wanted));
  // A file that the change creates can only be named by its folder.
  const paths = wanted.paths.map((path) => (existsSync(path) || path === wanted.path ? path : dirname(path)));
  const migration = project.run(wanted.path, { paths: [wanted.path, ...paths], select });
  if (migration.changes.some(select)) return migration;
  throw new UsageError("This change cannot be made by itself. Migrate the whole module instead.");
}
