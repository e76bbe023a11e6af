import type { Transform } from "../edit/transform.ts";
import { type MigrateOptions, type Target, UsageError } from "../support/migration.ts";

/** The transforms that a run applies, in their order. */
export function selectTransforms(all: readonly Transform[], options: MigrateOptions, target: Target): Transform[] {
  const { only = [], skip = [], with: added = [], narrow } = options;
  const fitsTarget = (transform: Transform): boolean => transform.targets?.includes(target) ?? true;
  for (const id of [...only, ...skip, ...added]) {
    const transform = all.find((each) => each.id === id);
    if (!transform) throw new UsageError(`There is no transform named "${id}". \`tflift explain\` lists them.`);
    if (!skip.includes(id) && !fitsTarget(transform))
      throw new UsageError(`${id} needs --to ${transform.targets?.join(" or ")}.`);
    if (skip.includes(id) && transform.kind === "required" && !narrow) {
      throw new UsageError(
        `${id} keeps the code valid and its meaning the same, so only a preview can skip it. To leave one place alone, write "# tflift-ignore ${id}: reason" above it.`,
      );
    }
  }
  return all.filter((transform) => {
    const { id, kind } = transform;
    if (!fitsTarget(transform) || skip.includes(id)) return false;
    if (only.includes(id) || added.includes(id)) return true;
    return kind === "required" ? only.length === 0 || !narrow : kind === "default" && only.length === 0;
  });
}
