/** The HTML report in a real browser. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrateWithGraph } from "../../src/inventory/graph.ts";
import { render } from "../../src/output/formats/html.ts";
import { packageRoot } from "../../src/support/package.ts";
import { OUTPUT } from "../cli/support.ts";
import { withFiles } from "../support/scratch.ts";
import { launchBrowser } from "./support/browser.ts";
import { inScratchFolder } from "./support/index.ts";

const test = suite("the HTML report in Chromium");
const ESTATE = join(packageRoot, "fixtures/estate");
let browser: Browser;

test.before(async () => {
  browser = await launchBrowser();
});
test.after(() => browser?.close());

/** Opens the report offline, and fails if the page logs an error or asks for anything. */
function withReport(files, { findings, ...options }, check) {
  const [html] = withFiles(files, (cwd) => {
    const migration = { ...migrateWithGraph({ cwd, ...options }), ...(findings && { findings: findings(cwd) }) };
    return render({ migration, cwd, written: false, stream: {} });
  });
  return inScratchFolder(async (folder) => {
    const url = pathToFileURL(join(folder, "report.html"));
    writeFileSync(url, html);
    const page = await browser.newPage({ offline: true });
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("request", (request) => request.url() === url.href || trouble.push(request.url()));
    await page.goto(url.href);
    await check(page);
    await page.close();
    assert.equal(trouble, []);
  });
}

const shownFiles = (page) => page.locator("#diffs summary b").allTextContents();

test("it has findings first, the order, side-by-side diffs with filters, and the state steps", () =>
  withReport(ESTATE, { to: "opentofu", with: ["rename-resources"] }, async (page) => {
    assert.equal(await page.locator("h2").allTextContents(), ["Findings", "Order", "Changes", "State steps"]);
    const layers = await page.locator("#graph .root").allTextContents();
    assert.equal(
      layers.map((text) => text.split(" ")[0]),
      ["layers/network", "layers/compute", "layers/apps"],
    );
    assert.is(await page.locator("#graph path.reads").count(), 3);
    assert.match(await page.locator("#state").innerText(), "state mv random_string.2fa_seed");

    await page.getByLabel("Module").selectOption("layers/apps");
    assert.ok((await shownFiles(page)).every((path) => path.startsWith("layers/apps/")));
    const rows = page.locator("#diffs tr");
    const all = await rows.count();
    await page.getByLabel("Transform").selectOption("ternary-count");
    assert.ok((await rows.count()) < all);
    const [, before, , after] = await rows.filter({ hasText: "var.create_alias ==" }).locator("td").allTextContents();
    assert.is(before, '  count = "${var.create_alias == "true" ? 1 : 0}"');
    assert.is(after, "  count = var.create_alias ? 1 : 0");
  }));

test("the keyboard reaches a module, and then its changes", () =>
  withReport(ESTATE, { with: ["rename-resources"] }, async (page) => {
    const isInGraph = () => page.evaluate(() => document.activeElement.matches("#graph button"));
    for (let presses = 0; presses < 50 && !(await isInGraph()); presses++) await page.keyboard.press("Tab");
    for (const key of ["ArrowUp", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    assert.match(await page.locator("#neighbours").innerText(), "Its state is read by: layers/compute, layers/apps");
    await page.keyboard.press("Tab");
    assert.is(await page.locator(":focus").innerText(), "Changes in layers/network");
    assert.ok((await shownFiles(page)).includes("layers/network/main.tf"));
  }));

test("it follows dark mode, and fits a phone", () =>
  withReport(ESTATE, {}, async (page) => {
    const brightness = (name) =>
      page.evaluate((property) => Number(/\d+/.exec(getComputedStyle(document.body)[property])[0]), name);
    assert.ok((await brightness("backgroundColor")) > (await brightness("color")));
    await page.emulateMedia({ colorScheme: "dark" });
    assert.ok((await brightness("backgroundColor")) < (await brightness("color")));
    await page.setViewportSize({ width: 390, height: 800 });
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 390, undefined, { timeout: 3000 });
  }));

test("markup in code and in names shows as text", () => {
  const markup = "<i>&amp;</i></script><!--";
  const files = {
    '<i title="x">/main.tf': `# ${markup}\u202E\n${OUTPUT}`,
    "bad/main.tf": `variable ${markup}\n`,
  };
  return withReport(files, {}, async (page) => {
    assert.is(await page.locator("i").count(), 0);
    assert.ok((await shownFiles(page)).includes('<i title="x">/main.tf'));
    assert.match(await page.locator("#diffs").innerText(), `# ${markup}\\u202e`);
    assert.is(await page.locator("#findings .error pre").innerText(), `variable ${markup}`);
  });
});

test("a finding that repeats is shown once with its places, its backticks as code, and no text of an ignored file", () => {
  const finding = {
    severity: "review",
    transform: "dialect",
    message: "Use `a<b`.",
    remedy: "",
    column: 1,
    endColumn: 2,
  };
  const places = ["one.tf", "two.tf", "secret.tfvars"].map((name, line) => ({
    name,
    line,
    excerpt: line < 2 ? "x = 1" : "",
  }));
  const findings = (cwd) => places.map(({ name, ...rest }) => ({ ...finding, ...rest, path: join(cwd, name) }));
  return withReport({}, { findings }, async (page) => {
    assert.equal(await page.locator("#findings li p code").allTextContents(), ["a<b"]);
    assert.equal(await page.locator("#findings .place").allTextContents(), [
      "one.tf:0x = 1",
      "two.tf:1x = 1",
      "secret.tfvars:2",
    ]);
    assert.is(await page.locator("#findings pre").count(), 2);
  });
});

test("among 35 modules and a cycle, no line touches a label, and no two labels overlap", () => {
  const callsOf = (index) => [index >> 1, index % 5, index % 7].filter((other) => other < index);
  const module = (calls) =>
    OUTPUT + [...new Set(calls)].map((other) => `module "m${other}" {\n  source = "../m${other}"\n}\n`).join("");
  const files = Object.fromEntries([...Array(35).keys()].map((index) => [`m${index}/main.tf`, module(callsOf(index))]));
  const cycle = { "mA/main.tf": module([9, "B"]), "mB/main.tf": module(["A"]), "mC/main.tf": module(["B"]) };
  return withReport({ ...files, ...cycle }, {}, async (page) => {
    const { boxes, points } = await page.evaluate(() => {
      const along = (path) =>
        Array.from({ length: 200 }, (_, step) => path.getPointAtLength((path.getTotalLength() * step) / 199));
      return {
        boxes: [...document.querySelectorAll("#graph svg button")].map((box) => box.getBoundingClientRect().toJSON()),
        points: [...document.querySelectorAll("#graph path")].flatMap((path) =>
          along(path).map((point) => DOMPoint.fromPoint(point).matrixTransform(path.getScreenCTM()).toJSON()),
        ),
      };
    });
    const covers = (box, { x, y }) => x > box.left + 1 && x < box.right - 1 && y > box.top && y < box.bottom;
    assert.is(boxes.length, 38);
    assert.ok(points.length > 20 * 200);
    assert.not(points.some((point) => boxes.some((box) => covers(box, point))));
    assert.not(boxes.some(({ x, y }) => boxes.filter((box) => covers(box, { x: x + 5, y: y + 1 })).length > 1));
  });
});

test("with 500 modules it builds only the diffs that are shown", () => {
  const files = Object.fromEntries([...Array(500).keys()].map((index) => [`m${index}/main.tf`, OUTPUT]));
  return withReport(files, {}, async (page) => {
    assert.is(await page.locator("#graph button").count(), 500);
    assert.is((await shownFiles(page)).length, 20);
    await page.getByText("Show more files").click();
    assert.is((await shownFiles(page)).length, 40);
    await page.getByLabel("Module").selectOption("m499");
    assert.ok((await shownFiles(page)).includes("m499/main.tf"));
  });
});

test.run();
