import type { Command } from "commander";
import {
  type Group,
  groups,
  type ProviderChange,
  providerChanges,
  providerChangesTo,
  ruleFor,
  transforms,
  UsageError,
} from "../../index.ts";
import { type Colors, colorsFor, printable } from "../../support/text.ts";
import { print } from "../io.ts";

type Transform = (typeof transforms)[number];

const LEGEND = `A required transform keeps syntax or meaning, so every write includes it. Leave a default one out with --skip,
and add an opt-in one with --with.
Run "tflift explain ID" for the reason and an example, or "tflift explain aws_instance" for what happens to a type.
`;
const MAX_SUGGESTIONS = 12;

export function addExplain(program: Command): void {
  program
    .command("explain")
    .description("list the transforms, show one with an example, or show what happens to a resource type")
    .argument("[name]", "a transform, as findings name it; a group; a resource type; or a provider")
    .action((name: string | undefined) => {
      const colors = colorsFor(process.stdout);
      return print([
        name === undefined ? [...groups.map((group) => list(group, colors)), LEGEND].join("\n") : explain(name, colors),
      ]);
    });
}

function explain(name: string, colors: Colors): string {
  const transform = transforms.find(({ id }) => id === name);
  if (transform) return describeTransform(transform, colors);
  const { summary } = ruleFor(name);
  const group = groups.find((each) => each.name === name);
  const type = name.replace(/^data\./, "").replace(/\..*/s, "");
  const parts = [
    summary !== name && `${colors.bold(name)} (not a transform)\n${summary}\n`,
    group && list(group, colors),
    ...describeType(type, colors),
  ].filter(Boolean);
  if (parts.length === 0) throw new UsageError(nothingFor(name));
  return parts.join("\n");
}

function list({ name, summary, transforms: own }: Group, colors: Colors): string {
  const width = Math.max(...transforms.map(({ id }) => id.length));
  const row = (transform: Transform): string =>
    `  ${colors.cyan(transform.id.padEnd(width))}  ${colors.dim(transform.kind.padEnd(8))}  ${transform.summary}${scope(transform)}\n`;
  return `${colors.bold(`${name}: ${summary}`)}\n${own.map(row).join("")}`;
}

function describeTransform(transform: Transform, colors: Colors): string {
  const indented = (code: string): string => code.trimEnd().replace(/^(?=.)/gm, "  ");
  return [
    `${colors.bold(transform.id)} (${transform.kind})\n${transform.summary}${scope(transform)}`,
    transform.why,
    `Before:\n${colors.red(indented(transform.example.before))}`,
    `After:\n${colors.green(indented(transform.example.after))}\n`,
  ].join("\n\n");
}

function scope({ targets }: Transform): string {
  return targets === undefined ? "" : ` (--to ${targets.join(" or ")})`;
}

/** The transforms that speak of the type, and what each major of its provider does to it. */
function describeType(type: string, colors: Colors): string[] {
  const mention = new RegExp(`\\b${RegExp.escape(type)}\\b`);
  const related = type.includes("_") ? transforms.filter(({ summary, why }) => mention.test(`${summary} ${why}`)) : [];
  const changes = providerChangesTo(type);
  const width = Math.max(...changes.map(({ path }) => path.length), "the type".length);
  const row = ({ provider, major, path, isRewritten, description }: ProviderChange): string =>
    `  ${provider} ${major}  ${colors.cyan((path || "the type").padEnd(width))}  ${isRewritten ? "rewritten" : colors.yellow("review   ")}  ${description}\n`;
  return [
    ...(related.length > 0
      ? [list({ name: printable(type), summary: "its transforms", transforms: related }, colors)]
      : []),
    ...[...Map.groupBy(changes, (change) => change.type)].map(
      ([name, own]) => `${colors.bold(`${name}: with --providers`)}\n${own.map(row).join("")}`,
    ),
  ];
}

function nothingFor(name: string): string {
  const types = providerChanges().map(({ type }) => type.replace(/^data\./, ""));
  const similar = [...new Set([...transforms.map(({ id }) => id), ...types])].filter((each) => each.includes(name));
  const hint =
    similar.length > 0
      ? `Did you mean ${similar.slice(0, MAX_SUGGESTIONS).join(", ")}${similar.length > MAX_SUGGESTIONS ? ", ..." : ""}?`
      : 'Run "tflift explain" for the list.';
  return `There is no transform "${name}", and no rule for a type of that name. ${hint}`;
}
