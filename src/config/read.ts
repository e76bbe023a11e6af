/** `.tflift.json`: the options that the command line, the editor and CI share. */

import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { transforms } from "../../transforms/index.ts";
import { wantedMajors } from "../decisions/provider-majors.ts";
import { withoutBom } from "../support/lines.ts";
import { DIALECTS, type MigrateOptions, TARGETS, UsageError } from "../support/migration.ts";
import { isGitRoot, relativePath } from "../support/paths.ts";
import { messageOf } from "../support/text.ts";
import { ancestorsOf } from "../workspace/repository.ts";

const KEYS = ["to", "from", "providers", "only", "skip", "with", "schemas", "exclude"] as const;

export type Config = Pick<MigrateOptions, (typeof KEYS)[number] | "root" | "isFromDefault">;

/** Paths in the file count from its folder. In the result they are as `migrate` takes them. */
export function readConfig(path: string): Config {
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw new UsageError(`${path} cannot be read: ${messageOf(error)}`);
  }
  const config = parseConfig(withoutBom(text), path);
  const folder = dirname(path);
  const root = ancestorsOf(folder).find(isGitRoot) ?? folder;
  return {
    ...config,
    root,
    isFromDefault: true,
    schemas: config.schemas?.map((schema) => resolve(folder, schema.replaceAll("\\", "/"))),
    exclude: config.exclude?.map((pattern) => rebase(pattern, relativePath(root, folder))),
  };
}

function parseConfig(text: string, path: string): Config {
  function fail(offset: number, message: string): never {
    const lines = text.slice(0, offset).split("\n");
    throw new UsageError(`${path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}: ${message}`);
  }

  function word<Word extends string>(node: Node, what: string, allowed?: readonly Word[]): Word {
    // The number 0.12 can only mean the word.
    const value = node.type === "number" && allowed !== undefined ? String(node.value) : node.value;
    if (typeof value !== "string") fail(node.offset, `Expected ${what} in quotes.`);
    if (allowed?.includes(value as Word) === false) {
      fail(node.offset, `Unknown ${what} "${value}". Use one of: ${allowed.join(", ")}.`);
    }
    return value as Word;
  }

  function words(node: Node, what: string, allowed?: readonly string[]): string[] {
    if (node.type !== "array") fail(node.offset, 'Expected a list, such as ["a", "b"].');
    return (node.children ?? []).map((item) => word(item, what, allowed));
  }

  function providers(node: Node): string[] {
    const what = '"latest" or a NAME@MAJOR';
    const choices = node.type === "array" ? words(node, what) : [word(node, what)];
    try {
      wantedMajors({ providers: choices, to: "opentofu" });
    } catch (error) {
      fail(node.offset, messageOf(error));
    }
    return choices;
  }

  if (text.includes("\0")) fail(0, "The file is not UTF-8. Save it as UTF-8.");
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { offset, error } of errors) {
    const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
    fail(offset, `Not valid JSON: ${cause.toLowerCase()}.`);
  }
  if (tree !== undefined && tree.type !== "object")
    fail(tree.offset, 'Expected an object, such as { "to": "opentofu" }.');

  const ids = transforms.map(({ id }) => id);
  const config: { -readonly [Key in keyof Config]: Config[Key] } = {};
  for (const property of tree?.children ?? []) {
    const [name, value] = property.children as [Node, Node];
    const key = word(name, "key", KEYS);
    if (key in config) fail(name.offset, `The key "${key}" is given twice.`);
    if (key === "to") config.to = word(value, "target", TARGETS);
    else if (key === "from") config.from = word(value, "dialect", DIALECTS);
    else if (key === "providers") config.providers = providers(value);
    else if (key === "schemas" || key === "exclude") config[key] = words(value, "a path");
    else config[key] = words(value, "transform", ids);
  }
  return config;
}

/** Makes a .gitignore pattern that was written in a subfolder mean the same at the root. */
function rebase(pattern: string, folder: string): string {
  if (folder === "." || pattern.trim() === "") return pattern;
  if (pattern.startsWith("!")) return `!${rebase(pattern.slice(1), folder)}`;
  const isAnchored = pattern.trimEnd().slice(0, -1).includes("/");
  return `/${folder.replace(/[\\*?[\]]/g, "\\$&")}/${isAnchored ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
}
