import type { Report } from "../report.ts";

export interface Format {
  /** The text for stdout, in pieces. */
  render(report: Report): Iterable<string>;
}

/** Every value of `--format`. Each loads only when it is asked for. */
export const formats = {
  diff: () => import("./diff.ts"),
  json: () => import("./json.ts"),
  sarif: () => import("./sarif.ts"),
  github: () => import("./github.ts"),
  gitlab: () => import("./gitlab.ts"),
  html: () => import("./html.ts"),
} satisfies Record<string, () => Promise<Format>>;

export type FormatName = keyof typeof formats;
