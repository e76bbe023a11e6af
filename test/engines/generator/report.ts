import type { Call } from "./callers.ts";
import { type Comparison, isUnflaggedDifference } from "./differential.ts";
import { type Files, textsOf, withUses } from "./program.ts";

export function describeDifference({ seed, output, original, migrated, oldValue, differences }: Comparison): string {
  const lines = [`${output.name} (module ${seed})`];
  for (const { name } of withUses([output]).reverse()) {
    const [before, after] = [compact(original, name), compact(migrated, name)];
    if (before === after) lines.push(`    ${before}`);
    else lines.push(`  - ${before}`, ...(after ? [`  + ${after}`] : []));
  }
  lines.push(`  0.11: ${JSON.stringify(oldValue)}`);
  for (const outcome of new Set(differences.values())) {
    const engines = [...differences.keys()].filter((engine) => differences.get(engine) === outcome);
    lines.push(`  ${engines.join(", ")}: ${outcome}`);
  }
  return `${lines.join("\n")}\n`;
}

export function summarize(comparisons: readonly Comparison[]): string {
  const same = comparisons.filter(({ differences }) => differences.size === 0);
  const unflagged = comparisons.filter(isUnflaggedDifference).length;
  return [
    `${comparisons.length} expressions: ${same.length} same (${same.filter(({ isFlagged }) => isFlagged).length} with a review)`,
    `${comparisons.length - same.length - unflagged} flagged differences`,
    `${unflagged} unflagged differences`,
  ].join(", ");
}

export function describeCall({ seed, original, migrated, value, verdict, outcomes }: Call): string {
  const [before, after] = [original, migrated].map((text) => text.trim().replace(/\s*\n\s*/g, " "));
  return `${verdict}: in = ${value ?? "its default"} (run ${seed})\n  - ${before}\n  + ${after}\n  ${outcomes}\n`;
}

export function summarizeCalls(calls: readonly Call[]): string {
  const counts = [...Map.groupBy(calls, ({ verdict }) => verdict)].map(([verdict, all]) => `${all.length} ${verdict}`);
  return `${calls.length} calls: ${counts.join(", ")}`;
}

/** A declaration on one line. A heredoc keeps its spaces, which are part of its value. */
function compact(files: Files, name: string): string {
  return textsOf(files, name)
    .map(([file, text]) => {
      const body = text.trim().replace(/^(?:output "o\d+"|locals) \{\s*([\s\S]*?)\s*\}$/, "$1");
      const line = body.includes("<<") ? body.replaceAll("\n", "⏎") : body.replace(/\s*\n\s*/g, " ");
      return /tfvars|\//.test(file) ? `${file}: ${line}` : line;
    })
    .join("  ");
}
