import { shellQuote } from "../state/script.ts";
import type { StateStep } from "../support/migration.ts";

export function describeStateStep({ when, args }: StateStep): string {
  return `${when === "before" ? "with 0.11, on the old code" : "on the new code"}: ${args.map(quoted).join(" ")}`;
}

/** So that it can be pasted into a shell: an address may hold brackets and quotes. */
function quoted(word: string): string {
  return /^[\w./:=@+-]+$/.test(word) ? word : shellQuote(word);
}
