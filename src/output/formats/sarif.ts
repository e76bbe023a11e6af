/** SARIF 2.1.0. */

import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { textEdits } from "../../support/lines.ts";
import type { FileChange } from "../../support/migration.ts";
import { packageVersion } from "../../support/package.ts";
import { patchBase, relativePath } from "../../support/paths.ts";
import { plural } from "../../support/text.ts";
import { type Annotation, annotationsOf } from "../annotations.ts";
import { independentGroups } from "../groups.ts";
import type { Report } from "../report.ts";
import { ruleFor } from "../rules.ts";

const LEVELS = { error: "error", review: "warning", change: "note", note: "note" } as const;
/** GitHub keeps this many results, the gravest by level, and rejects a report with five times as many. */
const MAX_RESULTS = 5000;
const BASE_ID = "%SRCROOT%";

export function* render(report: Report): Iterable<string> {
  const base = patchBase(report.migration, report.cwd);
  const all = annotationsOf(report);
  const fixes = report.written ? new Map<Annotation, object>() : fixesFor(all, report, base);
  const annotations = withinLimit(all, fixes);
  const omitted = all.length - annotations.length;
  const ids = [...new Set(annotations.map(({ transform }) => transform))].sort();
  const run = {
    tool: { driver: { name: "tflift", version: packageVersion(), rules: ids.map(rule) } },
    originalUriBaseIds: { [BASE_ID]: { uri: pathToFileURL(base + sep).href } },
    invocations: omitted > 0 ? [invocationWithout(omitted)] : undefined,
    columnKind: "utf16CodeUnits",
    results: annotations.map((annotation) => {
      const { kind, transform, message, name, line, column, endLine, endColumn, fingerprint } = annotation;
      const region = { startLine: line, startColumn: column, endLine, endColumn };
      return {
        ruleId: transform,
        ruleIndex: ids.indexOf(transform),
        level: LEVELS[kind],
        message: { text: plain(message) },
        locations: [{ physicalLocation: { artifactLocation: artifact(name), region } }],
        partialFingerprints: { "tflift/v1": fingerprint },
        fixes: fixes.has(annotation) ? [fixes.get(annotation)] : undefined,
      };
    }),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  yield `${JSON.stringify(log)}\n`;
}

/** Where there are too many, a file's first change by each transform stands for the rest, or else only those with a fix. */
function withinLimit(all: readonly Annotation[], fixes: ReadonlyMap<Annotation, object>): readonly Annotation[] {
  if (all.length <= MAX_RESULTS) return all;
  const groups = Map.groupBy(all, (each) => (each.kind === "change" ? `${each.transform} ${each.path}` : each));
  const firsts = [...groups.values()].map(([first]) => first as Annotation);
  return firsts.length <= MAX_RESULTS ? firsts : firsts.filter((each) => each.kind !== "change" || fixes.has(each));
}

function invocationWithout(omitted: number): object {
  const text = `To stay within ${MAX_RESULTS} results, ${plural(omitted, "change")} got none of their own. The fixes make them all.`;
  return { executionSuccessful: true, toolExecutionNotifications: [{ level: "note", message: { text } }] };
}

function rule(id: string): object {
  const { summary, why = summary } = ruleFor(id);
  return {
    id,
    shortDescription: { text: plain(summary) },
    fullDescription: { text: plain(why) },
    help: { text: `${plain(why)}\nRun "tflift explain ${id}" for more.` },
  };
}

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` a link. */
function plain(text: string): string {
  return text.replace(/\{\d+\}/g, "{$&}").replace(/\[([^[\]]*)\]\(/g, "\\[$1\\](");
}

function artifact(name: string): object {
  return { uri: name.split("/").map(encodeURIComponent).join("/"), uriBaseId: BASE_ID };
}

/**
 * One change alone could leave a file half translated, so a fix migrates a whole group of files. It hangs on the
 * group's first change. Fixes never overlap, and together they give what `--write` gives.
 */
function fixesFor(annotations: readonly Annotation[], { migration }: Report, base: string): Map<Annotation, object> {
  const firstChanges = new Map<string, Annotation>();
  for (const annotation of annotations) {
    if (annotation.kind === "change" && !firstChanges.has(annotation.path))
      firstChanges.set(annotation.path, annotation);
  }
  const fixes = new Map<Annotation, object>();
  for (const files of independentGroups(migration)) {
    const owner = files.map((file) => firstChanges.get(file.renamedFrom ?? file.path)).find(Boolean);
    if (owner === undefined) continue;
    fixes.set(owner, {
      description: { text: `Migrate this module (${plural(files.length, "file")}).` },
      artifactChanges: files
        .flatMap(asTextChanges)
        .map((file) => ({
          artifactLocation: artifact(relativePath(base, file.path)),
          replacements: replacements(file),
        }))
        .filter((change) => change.replacements.length > 0),
    });
  }
  return fixes;
}

/** SARIF cannot rename or delete a file: it empties the old one, and fills the new. */
function asTextChanges(file: FileChange): FileChange[] {
  if (file.renamedFrom === undefined) return [file];
  return [
    { ...file, path: file.renamedFrom, after: "", windows: [] },
    { ...file, before: "", windows: [] },
  ];
}

function replacements(file: FileChange): object[] {
  return textEdits(file).map(({ range: { start, end }, newText }) => ({
    deletedRegion: {
      startLine: start.line + 1,
      startColumn: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
    },
    insertedContent: { text: newText },
  }));
}
