import { execFileSync } from "node:child_process";

/** Runs git with none of this machine's settings. */
export function git(cwd, args, { env, input } = {}) {
  return execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args], {
    cwd,
    encoding: "utf8",
    input,
    stdio: "pipe",
    env: { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", ...env },
  });
}

/** Commits everything in the folder, which becomes a repository if it is none. */
export function commitAll(cwd, env = {}) {
  git(cwd, ["init", "--quiet"]);
  git(cwd, ["add", "--all"]);
  git(cwd, ["commit", "--quiet", "--message", "Save"], { env });
}
