/** A verification, for a person. */
import { relativePath } from "../../support/paths.ts";
import { type Colors, plural, printable, printableLines } from "../../support/text.ts";
import type { Difference, SourceLine, Subject, Verdict, Verification } from "./verdicts.ts";

/** The gravest come last, next to the prompt. */
const VERDICTS: readonly Verdict[] = ["same", "retyped", "unchecked", "drift", "differs"];
const VALUE_WIDTH = 100;

export function describeVerification(verification: Verification, cwd: string, colors: Colors): string {
  const { subjects, notChecked, engine, oldEngine, migratedFiles } = verification;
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
  const counts = VERDICTS.filter((verdict) => ofVerdict(verdict).length > 0).map(
    (verdict) => `${ofVerdict(verdict).length} ${verdict}`,
  );
  const migrated =
    migratedFiles > 0
      ? `Migrated ${plural(migratedFiles, "file")} in a copy, and planned`
      : "Planned the code as it is";
  const lines = [
    ...VERDICTS.flatMap(ofVerdict).flatMap(describe),
    ...(notChecked.length > 0
      ? ["", "Not checked:", ...notChecked.map((limit) => `  ${printableLines(limit, "    ")}`)]
      : []),
    "",
    `${migrated} with ${engine}${oldEngine ? `, beside ${oldEngine}` : ""}: ${counts.join(", ") || "no resource or output"}.`,
    colors.bold(conclusion(verification, ofVerdict("differs").length, ofVerdict("unchecked").length)),
  ];
  return `${lines.join("\n")}\n`;
}

function conclusion({ coverage }: Verification, differing: number, unchecked: number): string {
  const found =
    differing > 0
      ? `${plural(differing, "difference")}.`
      : `No difference${unchecked > 0 ? " in what could be checked" : ""}.`;
  if (!coverage) return found;
  return `${found} With no state this proves little: ${coverage.compared} of ${plural(coverage.total, "planned value")} and no output could be compared. Give --state.`;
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
