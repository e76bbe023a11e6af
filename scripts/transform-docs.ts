/** `npm run docs` writes docs/transforms.md from the transforms themselves. A test keeps the page current. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Transform } from "../src/edit/transform.ts";
import { transforms } from "../transforms/index.ts";

export const PAGE: string = join(import.meta.dirname, "..", "docs", "transforms.md");

const INTRODUCTION = `# Transforms

<!-- Written by \`npm run docs\`. Edit the transform, not this page. -->

They run in this order. \`tflift explain ID\` prints the same text. A **required** transform keeps syntax or meaning, so every
write includes it. A **default** one can be left out with \`--skip\`, and an **opt-in** one is added with \`--with\`.
The examples leave out the version and provider requirements that every module gets.`;

function kindOf({ kind, targets }: Transform): string {
  return targets ? `${kind}, \`--to ${targets.join("` or `")}\`` : kind;
}

function section(transform: Transform): string {
  const { id, summary, why, example } = transform;
  const fenced = (label: string, text: string): string => `${label}\n\n\`\`\`hcl\n${text.trimEnd()}\n\`\`\``;
  const blocks =
    example.before === example.after
      ? [fenced("For example:", example.before)]
      : [fenced("Before:", example.before), fenced("After:", example.after)];
  return [`## ${id}`, `${summary} (${kindOf(transform)})`, why, ...blocks].join("\n\n");
}

export function transformsPage(): string {
  const rows = transforms.map(
    (each) => `| [${each.id}](#${each.id}) | ${kindOf(each)} | ${each.summary.replaceAll("|", "\\|")} |`,
  );
  const table = ["| ID | Kind | What it does |", "|---|---|---|", ...rows].join("\n");
  return `${[INTRODUCTION, table, ...transforms.map(section)].join("\n\n")}\n`;
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, transformsPage());
