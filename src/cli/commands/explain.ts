import type { Command } from "commander";
import { ruleFor, transforms, UsageError } from "../../index.ts";
import { type Colors, colorsFor } from "../../support/text.ts";
import { print } from "../io.ts";

type Transform = (typeof transforms)[number];

const KINDS: Readonly<Record<Transform["kind"], string>> = {
  required: "Required: these keep syntax and meaning, and every write includes them",
  default: "On by default: leave one out with --skip",
  "opt-in": "Opt-in: add one with --with",
};

export function addExplain(program: Command): void {
  program
    .command("explain")
    .description("list the transforms, or show one with its reason and an example")
    .argument("[id]", "a transform, as findings name it")
    .action((id: string | undefined) => {
      const colors = colorsFor(process.stdout);
      return print([id === undefined ? list(colors) : explain(id, colors)]);
    });
}

function list(colors: Colors): string {
  const width = Math.max(...transforms.map(({ id }) => id.length));
  const sections = Object.entries(KINDS).map(([kind, heading]) => {
    const rows = transforms
      .filter((transform) => transform.kind === kind)
      .map((transform) => `  ${colors.cyan(transform.id.padEnd(width))}  ${transform.summary}${scope(transform)}\n`);
    return rows.length === 0 ? "" : `${colors.bold(heading)}\n${rows.join("")}\n`;
  });
  return `${sections.join("")}Run "tflift explain ID" for the reason and an example.\n`;
}

function explain(id: string, colors: Colors): string {
  const transform = transforms.find((candidate) => candidate.id === id);
  if (transform === undefined) {
    const { summary } = ruleFor(id);
    if (summary !== id) return `${colors.bold(id)} (not a transform)\n${summary}\n`;
    throw new UsageError(`There is no transform "${id}". Run "tflift explain" for the list.`);
  }
  const indented = (code: string): string => code.trimEnd().replace(/^(?=.)/gm, "  ");
  return [
    `${colors.bold(id)} (${transform.kind})\n${transform.summary}${scope(transform)}`,
    transform.why,
    `Before:\n${colors.red(indented(transform.example.before))}`,
    `After:\n${colors.green(indented(transform.example.after))}\n`,
  ].join("\n\n");
}

function scope({ targets }: Transform): string {
  return targets === undefined ? "" : ` (--to ${targets.join(" or ")})`;
}
