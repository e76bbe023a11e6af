/** `npm run docs` writes docs/transforms.md from the transforms themselves. A test keeps the page current. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Transform } from "../src/edit/transform.ts";
import { type Group, groups, providerChanges } from "../src/index.ts";

export const PAGE: string = join(import.meta.dirname, "..", "docs", "transforms.md");

const INTRODUCTION = `# Transforms

<!-- Written by \`npm run docs\`. Edit the transform, not this page. -->

They run in this order. \`tflift explain ID\` prints the same text. A **required** transform keeps syntax or meaning, so every
write includes it. A **default** one can be left out with \`--skip\`, and an **opt-in** one is added with \`--with\`.
The examples leave out the version and provider requirements that every module gets. There is an
[index by resource type](#by-resource-type).`;

const BY_TYPE = `## By resource type

These types have rules under \`--providers\`, for the majors in brackets. \`tflift explain TYPE\` lists each change and whether
it is rewritten or gets a review, also for a type that is not named here.`;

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
  return [`### ${id}`, `${summary} (${kindOf(transform)})`, why, ...blocks].join("\n\n");
}

function overview({ name, summary, transforms }: Group): string {
  const rows = transforms.map(
    (each) => `| [${each.id}](#${each.id}) | ${kindOf(each)} | ${each.summary.replaceAll("|", "\\|")} |`,
  );
  return [`**${name}.** ${summary}\n`, "| ID | Kind | What it does |", "|---|---|---|", ...rows].join("\n");
}

function typeIndex(): string[] {
  const changes = providerChanges().filter(({ type }) => type !== "provider");
  return [...Map.groupBy(changes, ({ provider }) => provider)].map(([provider, own]) => {
    const entries = [...Map.groupBy(own, ({ type }) => type)].map(
      ([type, same]) => `\`${type}\` (${[...new Set(same.map(({ major }) => major))].join(", ")})`,
    );
    return `**${provider}:**\n${entries.sort().join(",\n")}`;
  });
}

export function transformsPage(): string {
  const details = groups.flatMap(({ name, transforms }) => [`## Group: ${name}`, ...transforms.map(section)]);
  return `${[INTRODUCTION, ...groups.map(overview), ...details, BY_TYPE, ...typeIndex()].join("\n\n")}\n`;
}

if (import.meta.main) writeFileSync(PAGE, transformsPage());
