/** What `file()` reads, where that differs between the engines. */
import { isAscii } from "../../support/letters.ts";
import type { Expression } from "../../syntax/nodes.ts";
import type { Module } from "../../workspace/module.ts";
import type { Facts } from "../facts.ts";
import { filesNamedBy } from "./file-paths.ts";

/** For a function of `file(path)`, the function of `path` that reads the bytes as they are. */
export const BYTE_READERS: ReadonlyMap<string, string> = new Map([
  ...["md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512"].map((name) => [name, `file${name}`] as const),
  ["base64encode", "filebase64"],
]);

/** For a file that a build makes, and that is therefore not there to look at. */
const BINARY_NAME = /\.(?:zip|gz|tgz|tar|bz2|xz|jar|war|png|jpe?g|gif|ico|pdf|p12|pfx|der|jks|bin|exe)"$/i;

/** Later engines compose a letter and its combining accent into one character. */
export function hasCombiningAccents(text: string): boolean {
  return !isAscii(text) && text.normalize() !== text;
}

export function contentHazardOf(path: Expression, module: Module, facts: Facts): "binary" | "accents" | undefined {
  const texts = (filesNamedBy(path, module, facts) ?? []).map((file) =>
    facts.workspace.repository.disk.readIfPossible(file),
  );
  if (texts.includes(undefined) || (texts.length === 0 && BINARY_NAME.test(path.file.slice(path)))) return "binary";
  return texts.some((text) => hasCombiningAccents(text ?? "")) ? "accents" : undefined;
}
