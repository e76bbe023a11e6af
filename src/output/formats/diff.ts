import { patchBase } from "../../support/paths.ts";
import { type Colors, colorsFor, printable } from "../../support/text.ts";
import { diffFile } from "../diff.ts";
import type { Report } from "../report.ts";

export function* render({ migration, cwd, stream }: Report): Iterable<string> {
  const base = patchBase(migration, cwd);
  for (const file of migration.files) {
    const patch = diffFile(file, base);
    yield stream.isTTY ? forTerminal(patch, colorsFor(stream)) : patch;
  }
}

function forTerminal(patch: string, colors: Colors): string {
  const paints: Record<string, (line: string) => string> = { "@": colors.cyan, "+": colors.green, "-": colors.red };
  let inHeader = true;
  let text = "";
  for (const line of patch.split(/\r?\n/).slice(0, -1)) {
    inHeader &&= !line.startsWith("@@");
    const paint = inHeader ? colors.bold : (paints[line.charAt(0)] ?? String);
    text += `${paint(printable(line))}\n`;
  }
  return text;
}
