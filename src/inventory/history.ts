/** Who last changed each module, from one pass over git's log. */
import { join } from "node:path";
import { isGitRoot } from "../support/paths.ts";

export interface LastChange {
  /** When it was committed, in ISO 8601. */
  readonly date: string;
  readonly author: string;
}

/** The newest commit to each path that git has ever held. Empty without git, a repository or a commit. */
export function lastChanges(root: string): Map<string, LastChange> {
  const changes = new Map<string, LastChange>();
  if (!isGitRoot(root)) return changes;
  // Every run loads this file, and few need the module.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  // No path starts with a slash, so one marks a commit.
  const log = spawnSync(
    "git",
    ["log", "-z", "--name-only", "--no-renames", "--root", "--no-show-signature", "--format=/%cI %aN"],
    { cwd: root, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY, stdio: ["ignore", "pipe", "ignore"] },
  );
  let commit: LastChange = { date: "", author: "" };
  for (const field of log.status === 0 ? log.stdout.split(/\0\n?/) : []) {
    const space = field.indexOf(" ");
    if (field.startsWith("/")) commit = { date: field.slice(1, space), author: field.slice(space + 1) };
    else if (field !== "" && !changes.has(field)) changes.set(field, commit);
  }
  return new Map([...changes].map(([path, change]) => [join(root, path), change]));
}
