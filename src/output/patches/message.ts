/** A patch as a commit: its subject, its message, and the envelope that `git am` reads. */

import { relativePath } from "../../support/paths.ts";
import { printable } from "../../support/text.ts";
import { diffFile } from "../diff.ts";
import { describeStateStep } from "../state-steps.ts";
import type { Patch } from "./series.ts";

export interface Envelope {
  /** The folder that paths start from. */
  readonly base: string;
  readonly number: number;
  readonly total: number;
  /** Some line of the series ends in CR, which `git am` drops from a mailbox but keeps in Stacked Git's layout. */
  readonly keepsCarriageReturns: boolean;
}

const AUTHOR = "From: tflift <tflift@localhost>";

export function subjectOf({ modules, files }: Patch, base: string): string {
  const [first, second, ...rest] = (modules.length > 0 ? modules : files).map(({ path }) => relativePath(base, path));
  const name = first === "." ? "the top folder" : first;
  return printable(
    `Migrate ${name}${rest.length > 0 ? ` and ${rest.length + 1} more` : second ? ` and ${second}` : ""}`,
  );
}

/** The text before and after the line that ends the commit message. */
export function renderPatch(patch: Patch, { base, number, total, keepsCarriageReturns }: Envelope): [string, string] {
  const subject = subjectOf(patch, base);
  const header = keepsCarriageReturns
    ? [subject, "", AUTHOR]
    : [
        `From ${"0".repeat(40)} Mon Sep 17 00:00:00 2001`,
        AUTHOR,
        `Subject: [PATCH ${number}/${total}] ${subject}`,
        "Content-Type: text/plain; charset=UTF-8",
      ];
  return [`${header.join("\n")}\n${messageOf(patch, base)}`, patch.files.map((file) => diffFile(file, base)).join("")];
}

/** The user's text is indented and kept to its line, so that git never takes it for the start of a diff. */
function messageOf({ modules, changes, findings, stateSteps }: Patch, base: string): string {
  const local = (path: string): string => relativePath(base, path);
  const section = (heading: string, lines: readonly string[]): string =>
    lines.length === 0 ? "" : `\n${heading}\n${lines.map((line) => `  ${printable(line)}\n`).join("")}`;
  return [
    section("These modules must change together:", modules.length > 1 ? modules.map(({ path }) => local(path)) : []),
    section(
      "Transforms:",
      [...Map.groupBy(changes, ({ transform }) => transform)].map(([id, { length }]) => `${id} (${length})`),
    ),
    section(
      "Findings:",
      findings.flatMap(({ severity, transform, path, line, message, remedy }) => [
        `${severity}: ${local(path)}:${line} [${transform}]`,
        ...`${message}\n${remedy}`.split("\n").map((text) => `  ${text}`),
      ]),
    ),
    ...[...Map.groupBy(stateSteps, ({ root }) => root)].map(([root, steps]) =>
      section(
        `State steps in ${printable(local(root))} ("tflift steps" prints them as a script):`,
        steps.map(describeStateStep),
      ),
    ),
  ].join("");
}
