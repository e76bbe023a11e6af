/** `node scripts/screenshots.ts` renews the manual's pictures. It needs Chromium and micromamba, as the engine tests do. */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { migrateWithGraph, renderReport } from "../src/index.ts";
import { packageRoot } from "../src/support/package.ts";
import { launchBrowser } from "../test/engines/support/browser.ts";
import { startCodeServer } from "../test/engines/support/code-server.ts";
import { folderWith } from "../test/support/scratch.ts";

function copyOf(fixture: string): string {
  const folder = join(folderWith(), fixture);
  cpSync(join(packageRoot, "fixtures", fixture), folder, { recursive: true });
  return folder;
}

async function shootReport(path: string): Promise<void> {
  const estate = copyOf("estate");
  const migration = migrateWithGraph({ cwd: estate, to: "opentofu" });
  const html = await renderReport("html", { migration, cwd: estate, written: false, stream: {} });
  await using browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.setContent([...html].join(""));
  await page.getByLabel("Transform").selectOption("integer-division");
  await page.evaluate("scrollTo(0, 0)");
  const top = (await page.locator("#diffs").boundingBox())?.y ?? 0;
  await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width: 1200, height: top + 330 } });
}

async function shootEditor(path: string): Promise<void> {
  const editor = await startCodeServer({
    "security.workspace.trust.enabled": false,
    "diffEditor.renderSideBySideInlineBreakpoint": 0,
  });
  const { page } = editor;
  await page.setViewportSize({ width: 1400, height: 1010 });
  await editor.openFolder(copyOf("demo"));
  await editor.openFile("main.tf");
  await page.locator(".squiggly-info").first().waitFor();
  await editor.run("View: Toggle Primary Side Bar Visibility");
  await editor.run("tflift: Preview This File");
  await page.locator(".monaco-diff-editor .char-insert").first().waitFor();
  await page
    .locator(".monaco-diff-editor .original .view-line", { hasText: "/ 2 + 1" })
    .hover({ position: { x: 250, y: 8 } });
  await page.locator(".monaco-hover", { hasText: "tflift: " }).waitFor();
  await page.screenshot({ path });
  await editor.stop();
}

await shootReport(join(packageRoot, "docs/report.png"));
await shootEditor(join(packageRoot, "docs/vscode.png"));
