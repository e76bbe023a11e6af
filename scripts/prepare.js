/**
 * Builds the package when npm installs a checkout or a git URL, or packs a tarball.
 *
 * To prepare a git URL, npm runs `npm install` in a temporary clone. Under `-g` that inner install is global too. It
 * leaves out the build tools, and it swaps the folder that the outer install is filling for a link to the clone.
 */

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { npm_execpath: npm, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isGitClone } = process.env;

if (isGitClone) undoSwap(join(prefix, process.platform === "win32" ? "" : "lib", "node_modules"));
if (!existsSync("node_modules/esbuild")) {
  const local = ["--global=false", "--location=project", "--prefix=."];
  execFileSync(process.execPath, [npm, "ci", ...local, "--include=dev", "--ignore-scripts"], { stdio: "inherit" });
}
await import("./build.js");

function undoSwap(globalPackages) {
  const destination = join(globalPackages, "tflift");
  if (!existsSync(destination) || realpathSync(destination) !== realpathSync(".")) return;
  unlinkSync(destination);
  const setAside = readdirSync(globalPackages).find((name) => /^\.tflift-\w{8}$/.test(name));
  if (setAside) renameSync(join(globalPackages, setAside), destination);
  else mkdirSync(destination);
  // Dependencies that the outer install unpacked through the link in the meantime.
  if (existsSync("node_modules")) cpSync("node_modules", join(destination, "node_modules"), { recursive: true });
}
