import { spawnSync } from "node:child_process";
import { join, relative, sep } from "node:path";
import type { Repository } from "./repository.ts";

/** Each file's text in git's last commit. Nothing for a file that it lacks, and none at all without git. */
export function committedTexts({ root, disk }: Repository, paths: readonly string[]): (string | undefined)[] {
  if (!disk.exists(join(root, ".git")) || paths.some((path) => path.includes("\n"))) return [];
  const input = paths.map((path) => `HEAD:${relative(root, path).replaceAll(sep, "/")}\n`).join("");
  const { status, stdout } = spawnSync("git", ["cat-file", "--batch"], {
    cwd: root,
    input,
    // A partial clone would fetch a file that it lacks. Git before 2.39.4 knows only the second setting.
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" },
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  let position = 0;
  return (status === 0 ? paths : []).map(() => {
    const start = stdout.indexOf("\n", position) + 1;
    const size = /^\w+ blob (\d+)\n$/.exec(stdout.toString("utf8", position, start))?.[1];
    position = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : stdout.toString("utf8", start, position - 1);
  });
}
