/** A verification, for a person. */
import { relativePath } from "../../support/paths.ts";
import { alignColumns, type Colors, plural, printable, printableLines } from "../../support/text.ts";
import type { Difference, Outcome, RootResult, SourceLine, Subject, Verdict, Verification } from "./verdicts.ts";

/** The gravest come last, next to the prompt. */
const VERDICTS: readonly Verdict[] = ["same", "retyped", "unchecked", "drift", "differs"];
const VALUE_WIDTH = 100;

export function describeVerification({ engine, roots }: Verification, cwd: string, colors: Colors): string {
  const [only] = roots;
  if (roots.length === 1 && only && !("error" in only)) return describeOutcome(only, engine, cwd, colors, VERDICTS);
  // Among many roots, what stays the same is only counted.
  const sections = roots.map((root) => {
    const body =
      "error" in root
        ? `${printableLines(root.error)}\n`
        : describeOutcome(root, engine, cwd, colors, VERDICTS.slice(2));
    return `${colors.bold(`== ${printable(relativePath(cwd, root.path))}`)}\n${body}\n`;
  });
  return `${sections.join("")}${table(roots, cwd, colors)}`;
}

function table(roots: readonly RootResult[], cwd: string, colors: Colors): string {
  const rows = roots.map((root) => [
    printable(relativePath(cwd, root.path)),
    printable(root.workspace),
    resultOf(root),
  ]);
  const [heading = "", ...lines] = alignColumns([["ROOT", "WORKSPACE", "RESULT"], ...rows]);
  return `${[colors.bold(heading), ...lines].join("\n")}\n`;
}

function resultOf(root: RootResult): string {
  if ("error" in root) return "NO PLAN";
  const differs = root.subjects.some(({ verdict }) => verdict === "differs");
  const result = differs ? "DIFFERS" : root.hasState ? "no difference" : "no state, so little is proved";
  return `${result}: ${countsOf(root)}`;
}

function countsOf({ subjects }: Outcome): string {
  const groups = Map.groupBy(subjects, ({ verdict }) => verdict);
  const counts = VERDICTS.filter((verdict) => groups.has(verdict)).map(
    (verdict) => `${groups.get(verdict)?.length} ${verdict}`,
  );
  return counts.join(", ") || "no resource or output";
}

function describeOutcome(
  outcome: RootResult & Outcome,
  engine: string,
  cwd: string,
  colors: Colors,
  listed: readonly Verdict[],
): string {
  const { subjects, notChecked, oldEngine, migratedFiles, workspace } = outcome;
  const paints = {
    same: colors.green,
    retyped: colors.cyan,
    unchecked: colors.yellow,
    drift: colors.yellow,
    differs: colors.red,
  };
  const place = (source: SourceLine | undefined): string =>
    source ? colors.dim(`  ${printable(relativePath(cwd, source.path))}:${source.line}`) : "";
  const describe = ({ address, verdict, detail, differences, source }: Subject): string[] => [
    `${paints[verdict](verdict.padEnd(9))} ${printable(address)}${detail ? `: ${detail}` : ""}${verdict === "same" ? "" : place(source)}`,
    ...differences.map((each) => `${" ".repeat(12)}${printable(contrast(each))}${place(each.source)}`),
  ];
  const ofVerdict = (verdict: Verdict): Subject[] => subjects.filter((subject) => subject.verdict === verdict);
  const migrated =
    migratedFiles > 0
      ? `Migrated ${plural(migratedFiles, "file")} in a copy, and planned`
      : "Planned the code as it is";
  const lines = [
    ...listed.flatMap(ofVerdict).flatMap(describe),
    ...(notChecked.length > 0
      ? ["", "Not checked:", ...notChecked.map((limit) => `  ${printableLines(limit, "    ")}`)]
      : []),
    "",
    `${migrated}${workspace === "default" ? "" : ` in the workspace ${printable(workspace)}`} with ${engine}${oldEngine ? `, beside ${oldEngine}` : ""}: ${countsOf(outcome)}.`,
    colors.bold(conclusion(outcome, ofVerdict("differs").length, ofVerdict("unchecked").length)),
  ];
  return `${lines.join("\n")}\n`;
}

function conclusion({ coverage }: Outcome, differing: number, unchecked: number): string {
  const found =
    differing > 0
      ? `${plural(differing, "difference")}.`
      : `No difference${unchecked > 0 ? " in what could be checked" : ""}.`;
  if (!coverage) return found;
  return `${found} With no state this proves little: ${coverage.compared} of ${plural(coverage.total, "planned value")} and no output could be compared. Give --state.`;
}

/** With one root, its result also stands at the top. */
export function verificationJson(verification: Verification, cwd: string): string {
  const { roots } = verification;
  const local = (key: string, value: unknown): unknown => (key === "path" ? relativePath(cwd, value as string) : value);
  return `${JSON.stringify({ ...(roots.length === 1 ? roots[0] : {}), ...verification }, local, 2)}\n`;
}

/** Long values are cut to the part where they begin to differ. */
function contrast({ attribute, old, new: planned }: Difference): string {
  let shared = 0;
  while (shared < old.length && old[shared] === planned[shared]) shared++;
  const from = Math.max(old.length, planned.length) > VALUE_WIDTH ? Math.max(0, shared - VALUE_WIDTH / 4) : 0;
  const cut = (text: string): string =>
    (from > 0 ? "..." : "") + text.slice(from, from + VALUE_WIDTH) + (text.length > from + VALUE_WIDTH ? "..." : "");
  return `${attribute ? `${attribute}: ` : ""}${cut(old)} -> ${cut(planned)}`;
}
