/** `node scripts/screenshots.ts` renews the manual's pictures. It needs Chromium and micromamba, as the engine tests do. */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { migrateWithGraph, renderReport } from "../src/index.ts";
import { packageRoot } from "../src/support/package.ts";
import { launchBrowser } from "../test/engines/support/browser.ts";
import { startCodeServer } from "../test/engines/support/code-server.ts";
import { folderWith } from "../test/support/scratch.ts";

const estate = join(folderWith(), "estate");
cpSync(join(packageRoot, "fixtures/estate"), estate, { recursive: true });

async function shootReport(path: string): Promise<void> {
  const migration = migrateWithGraph({ cwd: estate, to: "opentofu" });
  const html = await renderReport("html", { migration, cwd: estate, written: false, stream: {} });
  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.setContent([...html].join(""));
  const top = (await page.locator("#diffs").boundingBox())?.y ?? 0;
  await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: 1200, height: top + 330 } });
}

async function shootEditor(path: string): Promise<void> {
  const editor = await startCodeServer({
    "security.workspace.trust.enabled": false,
    "diffEditor.renderSideBySideInlineBreakpoint": 0,
  });
  const { page } = editor;
  await editor.openFolder(estate);
  await editor.openFile("modules/segment/main.tf");
  await page.locator(".squiggly-info").first().waitFor();
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.run("tflift: Preview This File");
  await page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await editor.run("View: Toggle Problems");
  await page.locator(".markers-panel .marker-message").first().waitFor();
  await page.screenshot({ path });
  await editor.stop();
}

await shootReport(join(packageRoot, "docs/report.png"));
await shootEditor(join(packageRoot, "docs/vscode.png"));
