import type { Span } from "../edit/edits.ts";
import { partition, type SourceFile } from "../syntax/source-file.ts";

/** Tells in logarithmic time whether a span lies within one of many. */
export class SpanSet {
  /** In order, and without those that lie within another. */
  readonly #outermost = new Map<SourceFile, Span[]>();

  constructor(spans: readonly Span[]) {
    for (const [file, group] of Map.groupBy(spans, (span) => span.file)) {
      const kept: Span[] = [];
      for (const span of group.sort((a, b) => a.start - b.start)) {
        if (span.end > (kept.at(-1)?.end ?? -1)) kept.push(span);
      }
      this.#outermost.set(file, kept);
    }
  }

  covers({ file, start, end }: Span): boolean {
    const spans = this.#outermost.get(file);
    return spans !== undefined && end <= (spans[partition(spans, (span) => span.start <= start) - 1]?.end ?? -1);
  }
}
