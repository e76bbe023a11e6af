/** Real headless Neovim, with the set-ups taken from docs/editors.md. */

import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../../src/support/package.ts";
import { COMMAND, OUTPUT, OUTPUT_MIGRATED, TEMPLATE } from "../cli/support.ts";
import { folderWith, readTree, repositoryWith } from "../support/scratch.ts";
import { programPath } from "./support/index.ts";

const test = suite("Neovim");

function setUp(heading) {
  const page = readFileSync(join(packageRoot, "docs/editors.md"), "utf8");
  return page.split(`### ${heading}\n`)[1].match(/```\w+\n(.*?)```/s)[1];
}

/** Runs a Lua script in `root`, and gives what the script returns. */
function neovim(root, script) {
  const command = [process.execPath, ...COMMAND].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const home = folderWith({
    tflift: `#!/bin/sh\nexec ${command} "$@"\n`,
    "init.lua": setUp("Neovim"),
    "filter.vim": setUp("Vim"),
    "script.lua": `io.stdout:write(vim.json.encode((function() ${script} end)()))`,
  });
  chmodSync(join(home, "tflift"), 0o755);
  const args = ["--headless", "-n", "-i", "NONE", "-u", join(home, "init.lua"), "-l", join(home, "script.lua")];
  const env = { HOME: home, PATH: home + delimiter + process.env.PATH };
  const { status, stdout, stderr } = spawnSync(programPath("nvim"), args, {
    cwd: root,
    env,
    encoding: "utf8",
    timeout: 90_000,
  });
  assert.is(status, 0, stderr);
  return JSON.parse(stdout);
}

const HELPERS = `
  local function wait(what, condition) assert(vim.wait(30000, condition, 20), "timed out: " .. what) end
  local function codes(line) return vim.tbl_map(function(d) return d.code end, vim.diagnostic.get(0, { lnum = line })) end
  local function fix(line, title)
    local tick = vim.b.changedtick
    vim.api.nvim_win_set_cursor(0, { line + 1, 0 })
    vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title, 1, true) end })
    wait(title, function() return vim.b.changedtick ~= tick end)
  end
`;

test("diagnostics appear, a template conversion edits two files, and a quick fix applies", () => {
  const root = repositoryWith(TEMPLATE);
  const seen = neovim(
    root,
    `${HELPERS}
    vim.cmd.edit("main.tf")
    wait("diagnostics", function() return #codes(9) > 0 end)
    local seen = { codes = codes(9) }
    local summary = vim.diagnostic.get(0, { lnum = 9 })[1].message:match("^[^.]+")
    fix(0, "2 files")
    wait("fresh diagnostics", function() return #codes(9) == 0 and #codes(1) > 0 end)
    fix(1, summary)
    wait("no diagnostics", function() return #codes(1) == 0 end)
    vim.cmd("silent wall")
    return seen`,
  );
  assert.equal(seen, { codes: ["interpolation"] });
  const files = readTree(root, "utf8");
  assert.is(files["main.tf"], 'output "module" {\n  value = terraform.workspace\n}\n');
  assert.match(files["outputs.tf"], 'templatefile("${path.module}/greeting.tpl"');
});

test("a file with a lone carriage return is migrated whole, after typing below it", () => {
  const root = repositoryWith({ "main.tf": OUTPUT.replace(" {\n", " {\r \n"), "other.tf": TEMPLATE["main.tf"] });
  neovim(
    root,
    `${HELPERS}
    vim.cmd.edit("main.tf")
    wait("diagnostics", function() return #codes(5) > 0 end)
    vim.api.nvim_buf_set_lines(0, 3, 3, true, { "", "# typed" })
    wait("fresh diagnostics", function() return #codes(7) > 0 end)
    fix(0, "Migrate this file")
    vim.cmd("silent write")
    return {}`,
  );
  assert.is(readTree(root, "utf8")["main.tf"], OUTPUT_MIGRATED.replace("}\n", "}\n\n# typed\n"));
});

test("the filter migrates a buffer, and leaves one that cannot be read", () => {
  const root = repositoryWith({ "my name.tf": OUTPUT.replaceAll("\n", "\r\n"), "other.tf": TEMPLATE["main.tf"] });
  const broken = neovim(
    root,
    `vim.lsp.enable("tflift", false)
    vim.cmd.source(vim.env.HOME .. "/filter.vim")
    vim.cmd.edit(vim.fn.fnameescape("my name.tf"))
    vim.cmd("Tflift")
    vim.cmd("silent write")
    vim.api.nvim_buf_set_lines(0, 0, -1, true, { 'output "a" {' })
    vim.cmd("Tflift")
    return vim.fn.getline(1, "$")`,
  );
  assert.is(readTree(root, "utf8")["my name.tf"], OUTPUT_MIGRATED.replaceAll("\n", "\r\n"));
  assert.equal(broken, ['output "a" {']);
});

test.run();
