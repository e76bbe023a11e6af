import type { StateStep } from "../support/migration.ts";

export function describeStateStep({ when, args }: StateStep): string {
  return `${when === "before" ? "with 0.11, on the old code" : "on the new code"}: ${args.join(" ")}`;
}
