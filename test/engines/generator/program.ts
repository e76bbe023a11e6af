/** A generated module as a set of declarations, from which any output can be removed, before or after a migration. */

import { DATA_FILES } from "./data-files.ts";

export type Files = Readonly<Record<string, string>>;

/** A variable, local, module or output. It is named by its initial and a number, and so is a module's folder. */
export interface Declaration {
  readonly name: string;
  /** What it adds to each file. */
  readonly texts: Files;
  readonly uses: readonly Declaration[];
}

const NAME = /\b[vlmo]\d+\b/;
const ITEM_START = /^(?=(?:variable|locals|module|output|terraform|v\d+) )/m;

/** The outputs and everything that they use, each after what it uses. */
export function withUses(outputs: readonly Declaration[]): Declaration[] {
  return [...new Set(outputs.flatMap((output) => [...withUses(output.uses), output]))];
}

export function render(outputs: readonly Declaration[]): Files {
  const files: Record<string, string> = { ...DATA_FILES };
  for (const { texts } of withUses(outputs)) {
    for (const [file, text] of Object.entries(texts)) files[file] = `${files[file] ?? ""}${text}\n\n`;
  }
  return files;
}

/** Removes from `files`, which may be migrated, each declaration that `outputs` do not need. */
export function keepOnly(files: Files, outputs: readonly Declaration[]): Files {
  const needed = new Set(withUses(outputs).map(({ name }) => name));
  return Object.fromEntries(
    Object.entries(files).map(([file, text]) => {
      const kept = items(file, text).filter(({ name }) => name === undefined || needed.has(name));
      return [file, kept.map((item) => item.text).join("")];
    }),
  );
}

export function declarationAt(files: Files, file: string, line: number): string | undefined {
  let end = 1;
  for (const item of items(file, files[file] ?? "")) {
    end += item.text.split("\n").length - 1;
    if (line < end) return item.name;
  }
  return firstName(file);
}

export function firstName(text: string): string | undefined {
  return NAME.exec(text)?.[0];
}

/** Each piece of the declaration's text, with the file that holds it. */
export function textsOf(files: Files, name: string): [file: string, text: string][] {
  return Object.entries(files).flatMap(([file, text]) =>
    items(file, text)
      .filter((item) => item.name === name && !item.text.startsWith("terraform "))
      .map((item): [string, string] => [file, item.text]),
  );
}

/** Splits by text alone, so that it also works on a result that no engine can parse. */
function items(file: string, text: string): { name: string | undefined; text: string }[] {
  if (file in DATA_FILES) return [{ name: undefined, text }];
  return text.split(ITEM_START).map((item) => ({ name: firstName(file) ?? firstName(item), text: item }));
}
