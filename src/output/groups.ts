import { dirname } from "node:path";
import type { Change, FileChange } from "../support/migration.ts";

/** Splits the changed files into groups that can be applied apart: whole folders, joined where a change spans them. */
export function independentGroups({
  files,
  changes,
}: {
  readonly files: readonly FileChange[];
  readonly changes: readonly Pick<Change, "path" | "paths">[];
}): FileChange[][] {
  const leaders = new Map<string, string>();

  function leaderOf(path: string): string {
    const chain: string[] = [];
    let folder = dirname(path);
    for (let next = leaders.get(folder); next !== undefined; next = leaders.get(folder)) {
      chain.push(folder);
      folder = next;
    }
    for (const member of chain) leaders.set(member, folder);
    return folder;
  }

  for (const change of changes) {
    const leader = leaderOf(change.path);
    for (const other of change.paths.map(leaderOf)) if (other !== leader) leaders.set(other, leader);
  }
  const groups = new Map<string, FileChange[]>();
  for (const file of files) {
    const leader = leaderOf(file.path);
    if (!groups.has(leader)) groups.set(leader, []);
    groups.get(leader)?.push(file);
  }
  return [...groups.values()];
}
