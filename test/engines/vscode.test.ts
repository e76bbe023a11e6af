/** The VS Code extension, packed and installed in a real editor. The tests share one window, and run in order. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { OUTPUT, OUTPUT_MIGRATED, TEMPLATE } from "../cli/support.ts";
import { folderWith, migrateInPlace, readTree, repositoryWith, writeTree } from "../support/scratch.ts";
import { startCodeServer } from "./support/code-server.ts";

const test = suite("VS Code");

const HALF = 'output "half" {\n  value = "${7 / 2}"\n}\n\noutput "space" {\n  value = "${terraform.workspace}"\n}\n';
const FILES = {
  "a/half.tf": HALF,
  "a/name.tf": OUTPUT,
  "a/rest.tf": 'output "rest" {\n  value = "${path.cwd}"\n}\n',
  ...Object.fromEntries(Object.entries(TEMPLATE).map(([name, text]) => [`b/${name}`, text])),
  "c/last.tf": OUTPUT,
};
let root: string;
let batch: Record<string, string>;
let editor: Awaited<ReturnType<typeof startCodeServer>>;
let page: (typeof editor)["page"];

test.before(async () => {
  root = repositoryWith(FILES);
  const copy = folderWith(FILES);
  migrateInPlace(copy);
  batch = readTree(copy, "utf8");
  editor = await startCodeServer({
    "editor.codeActionsOnSave": { "source.fixAll": "explicit" },
    // As if another extension had given these a language.
    "files.associations": { "**/b/*.tf": "ini" },
  });
  page = editor.page;
});
test.after(() => editor?.stop());

const shown = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const onDisk = (name) => readTree(root, "utf8")[name];

async function saved(name, expected) {
  for (let tries = 0; tries < 300 && onDisk(name) !== expected; tries++) await setTimeout(100);
  assert.fixture(onDisk(name), expected);
}

test("it does nothing until the workspace is trusted, and then marks what to change", async () => {
  await editor.openFolder(root);
  await editor.openFile("a/half.tf");
  await editor.run("Workspaces: Manage Workspace Trust");
  await shown(".workspace-trust-editor", "You are in Restricted Mode");
  assert.is(readFileSync(editor.runs, "utf8"), "");
  await page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await shown(".workspace-trust-editor", "You trust this folder");
  await page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  await page.locator(".squiggly-info").first().waitFor();
  assert.is(readFileSync(editor.runs, "utf8"), "--version\nlsp\n");
});

test("hover tells what 0.11 gave, a quick fix makes one change, and saving makes no more", async () => {
  await page.locator(".view-line", { hasText: "7 / 2" }).hover({ position: { x: 120, y: 8 } });
  await shown(".monaco-hover", "tflift: ");
  await page.locator(".view-line", { hasText: "terraform.workspace" }).click({ position: { x: 20, y: 8 } });
  await shown(".statusbar", "Ln 6");
  await page.locator(".lightBulbWidget").click();
  await shown(".action-widget", "Ignore interpolation here");
  await page.keyboard.press("Enter");
  await shown(".view-line", "value = terraform.workspace");
  await page.keyboard.press("Control+s");
  await saved(
    "a/half.tf",
    HALF.replace("7 / 2", "floor(7 / 2)").replace('"${terraform.workspace}"', "terraform.workspace"),
  );
});

test("the preview is the editor's diff view and follows edits, and the file can be migrated from it", async () => {
  await editor.openFile("a/name.tf");
  await editor.run("tflift: Preview This File");
  await shown(".monaco-diff-editor .modified .view-line", "value = var.name");
  await page.locator(".monaco-diff-editor .original .view-line").last().click();
  await page.keyboard.insertText("#typed");
  await shown(".monaco-diff-editor .modified .view-line", "#typed");
  await page.keyboard.press("Control+z");
  await page.locator(".view-line", { hasText: "#typed" }).last().waitFor({ state: "detached" });
  assert.is(onDisk("a/name.tf"), OUTPUT);
  await editor.run("tflift: Migrate This File");
  await shown(".notification-toast", "written in 1 file");
  await editor.run("File: Save All");
  await saved("a/name.tf", OUTPUT_MIGRATED);
});

test("migrating a module edits, creates and saves its files", async () => {
  await editor.openFile("b/outputs.tf");
  await editor.run("tflift: Migrate This Module");
  for (const name of ["b/main.tf", "b/outputs.tf", "b/versions.tf"]) await saved(name, batch[name]);
  assert.is(onDisk("c/last.tf"), OUTPUT);
});

test("the report opens, and its script runs", async () => {
  await editor.run("tflift: Open the Report");
  const report = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await report.locator("#diffs summary", { hasText: "c/last.tf" }).waitFor();
});

test("migrating the workspace asks first, and ends where --write does", async () => {
  await editor.run("View: Close All Editors");
  await editor.run("tflift: Migrate the Workspace");
  await shown(".monaco-dialog-box", "changes to make");
  assert.is(onDisk("c/last.tf"), OUTPUT);
  await page.getByRole("button", { name: "Migrate", exact: true }).click();
  await shown(".notification-toast", "3 modules");
  assert.equal(readTree(root, "utf8"), batch);
});

test("a program that the setting names and that is missing gets the way to install it", async () => {
  await editor.openFile("c/last.tf");
  writeTree(root, { ".vscode/settings.json": '{ "tflift.path": "tools/tflift" }' });
  await shown(".notification-toast", `${join(root, "tools/tflift")} was not found. With Node 26`);
});

test.run();
