/** Requests beyond the protocol's own, for an editor's commands. Each names a file or a folder by its address. */

import { basename } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver";
import {
  describeFindings,
  describeSummary,
  describeTotals,
  describeWithheld,
  type Migration,
  migrate,
  migrateWithGraph,
  renderReport,
  roleOf,
  UsageError,
  writeFiles,
} from "../index.ts";
import { plural } from "../support/text.ts";
import { type Client, workspaceEdit } from "./edits.ts";
import { type Project, pathOf } from "./project.ts";

export interface Outcome {
  /** A sentence or two. */
  readonly summary: string;
  /** What the command line prints. */
  readonly log: string;
  readonly hasChanges: boolean;
  /** There is a review, an error, a withheld change or a state step. */
  readonly needsAttention: boolean;
}

export interface Requests {
  /** The open file's text once it is migrated. */
  "tflift/preview": string;
  "tflift/migrateFile": Outcome & { readonly edit: WorkspaceEdit };
  "tflift/migrateModule": Outcome & { readonly edit: WorkspaceEdit };
  /** What a write of the folder would do. */
  "tflift/check": Outcome;
  /** Changes the folder on disk, as `--write` does. */
  "tflift/write": Outcome;
  /** The folder's HTML report. */
  "tflift/report": string;
}

type Handlers = { readonly [Method in keyof Requests]: (uri: string) => Promise<Requests[Method]> };

export function requestHandlers(project: Project, client: () => Client): Handlers {
  const withEdit = (migration: Migration): Requests["tflift/migrateFile"] => ({
    ...outcomeOf(migration, true),
    edit: workspaceEdit(migration.files, project.documents(), client()),
  });
  return {
    async "tflift/preview"(uri) {
      const path = fileAt(uri);
      const { files, findings } = project.analyse(path);
      const error = findings.find(({ severity }) => severity === "error");
      if (error) throw new UsageError(`${basename(error.path)}:${error.line}: ${error.message}`);
      const file = files.find((each) => (each.renamedFrom ?? each.path) === path);
      return file?.after ?? project.documents().get(path)?.getText() ?? "";
    },
    "tflift/migrateFile": async (uri) => withEdit(project.migrateFile(fileAt(uri))),
    "tflift/migrateModule": async (uri) => withEdit(project.migrateModule(fileAt(uri))),
    "tflift/check": async (uri) => outcomeOf(project.migrateSaved(localPath(uri), migrate), false),
    async "tflift/write"(uri) {
      const migration = project.migrateSaved(localPath(uri), migrate);
      // The state steps are worked out when first read, and from the old code.
      const outcome = outcomeOf(migration, true);
      await writeFiles(migration.files);
      return outcome;
    },
    async "tflift/report"(uri) {
      const cwd = localPath(uri);
      const migration = project.migrateSaved(cwd, migrateWithGraph);
      return [...(await renderReport("html", { migration, cwd, written: false, stream: {} }))].join("");
    },
  };
}

function localPath(uri: string): string {
  const path = pathOf(uri);
  if (path === undefined) throw new UsageError(`${uri} is not on this machine's disk.`);
  return path;
}

function fileAt(uri: string): string {
  const path = localPath(uri);
  if (!roleOf(basename(path))) throw new UsageError(`${basename(path)} is not a Terraform file.`);
  return path;
}

function outcomeOf(migration: Migration, written: boolean): Outcome {
  const report = { migration, cwd: migration.root, written, stream: {} };
  const { files, findings, withheld, unfinished, stateSteps } = migration;
  const remarks = [
    withheld.length + unfinished.length > 0 && "Migrate the module to finish it.",
    stateSteps.length > 0 &&
      `The state needs ${plural(stateSteps.length, "command")}${written ? "" : ': save them first with "tflift steps"'}.`,
  ].filter((remark) => remark !== false);
  return {
    summary: [describeTotals(report), ...remarks].join(" "),
    log: describeFindings(report) + describeWithheld(report) + describeSummary(report),
    hasChanges: files.length > 0,
    needsAttention: remarks.length > 0 || findings.some(({ severity }) => severity !== "note"),
  };
}
