/** What a person reads on stderr: findings, withheld changes and the summary. */

import { distinct } from "../support/collections.ts";
import { withoutBom } from "../support/lines.ts";
import type { Change, Finding, Location, Severity, StateStep } from "../support/migration.ts";
import { relativePath } from "../support/paths.ts";
import { type Colors, colorsFor, plural, printable, printableLines } from "../support/text.ts";
import { type Report, totalsOf } from "./report.ts";
import { describeStateStep } from "./state-steps.ts";

/** The gravest come last, next to the prompt. */
const SEVERITIES: readonly Severity[] = ["note", "review", "error"];
const EXCERPT_WIDTH = 120;

export function describeFindings({ migration, cwd, stream }: Report): string {
  const colors = colorsFor(stream);
  return SEVERITIES.flatMap((severity) => migration.findings.filter((finding) => finding.severity === severity))
    .map((finding) => describeFinding(finding, cwd, colors))
    .join("");
}

function describeFinding(finding: Finding, cwd: string, colors: Colors): string {
  const paint = { note: colors.cyan, review: colors.yellow, error: colors.red }[finding.severity];
  const title = `${colors.bold(place(finding, cwd))}: ${paint(finding.severity)}:`;
  const lines = [`${title} ${printableLines(finding.message, "  ")} ${colors.dim(`[${finding.transform}]`)}`];
  if (finding.excerpt.trim() !== "") {
    const [source, marker] = underline(finding);
    const number = String(finding.line);
    lines.push(`  ${colors.dim(`${number} |`)} ${source}`);
    lines.push(`  ${colors.dim(`${" ".repeat(number.length)} |`)} ${paint(marker)}`);
  }
  if (finding.remedy !== "") lines.push(`  ${printableLines(finding.remedy, "  ")}`);
  return `${lines.join("\n")}\n\n`;
}

/** The source line, cut to fit around the finding, and the carets that go beneath it. */
function underline({ excerpt, line, column, endLine, endColumn }: Finding): [string, string] {
  const text = withoutBom(excerpt).trimEnd();
  const from = column > EXCERPT_WIDTH - 20 && text.length > EXCERPT_WIDTH ? Math.max(0, column - 40) : 0;
  const to = Math.min(text.length, from + EXCERPT_WIDTH);
  const lead = (from > 0 ? "..." : "") + printable(text.slice(from, column - 1));
  const marked = printable(text.slice(column - 1, endLine === line ? Math.min(endColumn - 1, to) : to));
  return [
    lead + printable(text.slice(column - 1, to)) + (to < text.length ? "..." : ""),
    lead.replace(/[^\t]/gu, " ") + "^".repeat(Math.max(1, [...marked].length)),
  ];
}

export function describeWithheld({ migration, cwd, stream }: Report): string {
  const colors = colorsFor(stream);
  const describe = (change: Change): string => {
    const files = change.paths.map((path) => printable(relativePath(cwd, path))).join(", ");
    const message = `This change reaches outside the given paths. It edits ${files}.`;
    return `${colors.bold(place(change, cwd))}: withheld: ${message} ${colors.dim(`[${change.transform}]`)}\n`;
  };
  const describeUnfinished = (folder: string): string => {
    const name = printable(relativePath(cwd, folder));
    return `${colors.bold(name)}: withheld: The rest of this module, and its version requirements. Finish with "tflift --write ${name}".\n`;
  };
  return distinct([...migration.withheld.map(describe), ...migration.unfinished.map(describeUnfinished)]).join("");
}

function place({ path, line, column }: Location, cwd: string): string {
  return `${printable(relativePath(cwd, path))}:${line}:${column}`;
}

export function describeTotals({ migration, written }: Report): string {
  const { modules, files, changes, findings } = totalsOf(migration);
  const edits = `${plural(changes, "change")} ${written ? "written" : "to make"} in ${plural(files, "file")}`;
  const counts = SEVERITIES.toReversed()
    .filter((severity) => findings[severity] > 0)
    .map((severity) => plural(findings[severity], severity));
  return `${plural(modules, "module")}: ${files > 0 ? edits : "nothing to change"}; ${counts.join(", ") || "no findings"}.`;
}

/** The counts, then what to do next. */
export function describeSummary(report: Report): string {
  const { migration, cwd, written, stream } = report;
  const { modules, files, withheld, findings } = totalsOf(migration);
  const steps = migration.stateSteps.length;
  const early = migration.stateSteps.some((step) => step.when === "before");
  const advice = [
    modules + files + migration.findings.length === 0 &&
      "No Terraform files were found. Check the path, .gitignore and --exclude.",
    findings.error > 0 && "Fix each error and run again: a module with an error stays as it is.",
    findings.review > 0 && 'Decide each review, or accept it with a comment above it: "# tflift-ignore ID: reason".',
    withheld > 0 && `Run on a folder that holds all their files to get the ${plural(withheld, "withheld change")}.`,
    steps > 0 &&
      (written
        ? `The state needs the ${plural(steps, "command")} above. If you saved the state script, its "after" phase is next.`
        : `The state needs ${plural(steps, "command")}${early ? ", some with 0.11 on the old code" : ""}: ` +
          'before you write, save them as a script with "tflift steps".'),
    files > 0 && !written && "Nothing was written. Run again with --write to change the files.",
    files > 0 &&
      written &&
      `Read the diff, then run a plan: ${findings.review + findings.error > 0 ? "once the findings are settled, " : ""}it should show no changes.`,
  ].filter((line) => line !== false);
  const commands = written ? listStateSteps(migration.stateSteps, cwd) : "";
  return `${commands}${[colorsFor(stream).bold(describeTotals(report)), ...advice].join("\n")}\n`;
}

/** Once the old code is gone, no later run can work them out. Roots that need the same ones share a list. */
function listStateSteps(steps: readonly StateStep[], cwd: string): string {
  const lists = Map.groupBy(
    Map.groupBy(steps, ({ root }) => root),
    ([, own]) => own.map((step) => `  ${printable(describeStateStep(step))}\n`).join(""),
  );
  return [...lists]
    .map(([list, roots]) => {
      const names = roots.map(([root]) => printable(relativePath(cwd, root))).join(", ");
      return `State steps for each workspace of ${names}:\n${list}\n`;
    })
    .join("");
}
