/** VS Code in a browser: code-server on loopback, with a profile of its own and no other extension than ours. */

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { installPackage } from "../../../scripts/toolchain/conda.ts";
import { packExtension } from "../../../scripts/vsix.ts";
import { COMMAND } from "../../cli/support.ts";
import { folderWith } from "../../support/scratch.ts";
import { launchBrowser } from "./browser.ts";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.scrollBeyondLastLine": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export async function startCodeServer(settings = {}) {
  const prefix = installPackage("code-server", "4.114.0", { withDependencies: true });
  const command = [process.execPath, ...COMMAND].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const home = folderWith({
    "bin/tflift": `#!/bin/sh\necho "$@" >> "$HOME/runs"\nexec ${command} "$@"\n`,
    "data/User/settings.json": JSON.stringify({ ...SETTINGS, ...settings }),
    // The editor takes its PATH from a login shell.
    ".profile": 'PATH="$HOME/bin:$PATH"\n',
    runs: "",
  });
  chmodSync(join(home, "bin/tflift"), 0o755);
  const env = { HOME: home, PATH: "/usr/bin:/bin", SHELL: "/bin/sh", PASSWORD: randomUUID(), EXTENSIONS_GALLERY: "{}" };
  const node = join(prefix, "bin/node");
  const args = [join(prefix, "share/code-server/out/node/entry.js"), "--user-data-dir", join(home, "data")];

  await packExtension(join(home, "tflift.vsix"));
  execFileSync(node, [...args, "--install-extension", join(home, "tflift.vsix")], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const browser = await launchBrowser();
  // In a process group of its own, so that its extension hosts end with it.
  const server = spawn(node, [...args, ...quiet, "--bind-addr", "127.0.0.1:0"], { env, detached: true });
  process.on(
    "exit",
    () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, "SIGKILL"),
  );
  let origin: string | undefined;
  for await (const line of createInterface(server.stdout)) {
    origin = /listening on (http:\S+)/.exec(line)?.[1];
    if (origin) break;
  }
  if (!origin) throw new Error(`code-server did not start: ${await server.stderr.toArray()}`);
  server.stdout.resume();
  server.stderr.resume();

  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(60_000);
  await page.request.post(`${origin}login`, { form: { password: env.PASSWORD } });

  async function pick(text, row) {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text);
    await page.locator(".quick-input-list .label-name").getByText(row, { exact: true }).first().click();
  }

  return {
    page,
    /** A line for each time that the editor ran tflift. */
    runs: join(home, "runs"),
    async openFolder(folder) {
      await page.goto(`${origin}?folder=${encodeURIComponent(folder)}`);
      await page.locator(".explorer-item").first().waitFor();
    },
    async openFile(name) {
      await pick(name, name.split("/").at(-1));
      await page.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
    },
    run: (title) => pick(`>${title}`, title),
    async stop() {
      await browser.close();
      process.kill(-server.pid, "SIGTERM");
      await new Promise((resolve) => server.on("exit", resolve));
    },
  };
}
