import type { Report } from "../report.ts";

interface Format {
  /** The text for stdout, in pieces. */
  render(report: Report): Iterable<string>;
}

/** Every value of `--format`. Each loads only when it is asked for. */
const formats = {
  diff: () => import("./diff.ts"),
  json: () => import("./json.ts"),
  sarif: () => import("./sarif.ts"),
  github: () => import("./github.ts"),
  gitlab: () => import("./gitlab.ts"),
  html: () => import("./html.ts"),
} satisfies Record<string, () => Promise<Format>>;

export type FormatName = keyof typeof formats;

export const FORMATS = Object.keys(formats) as readonly FormatName[];

/** The report's text, in pieces. `html` needs the migration that `migrateWithGraph` gives. */
export async function renderReport(format: FormatName, report: Report): Promise<Iterable<string>> {
  return (await formats[format]()).render(report);
}
