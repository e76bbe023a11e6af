/** GitLab's Code Quality report. */

import { annotationsOf } from "../annotations.ts";
import type { Report } from "../report.ts";

const SEVERITIES = { error: "critical", review: "major", change: "minor", note: "info" } as const;

export function* render(report: Report): Iterable<string> {
  const issues = annotationsOf(report).map(({ kind, transform, message, name, line, endLine, fingerprint }) => ({
    type: "issue",
    check_name: `tflift/${transform}`,
    description: message.replaceAll("\n", " "),
    categories: ["Compatibility"],
    severity: SEVERITIES[kind],
    fingerprint,
    location: { path: name, lines: { begin: line, end: endLine } },
  }));
  yield `${JSON.stringify(issues, undefined, 2)}\n`;
}
