import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../src/support/package.ts";

const proseOf = (path) => readFileSync(path, "utf8").replace(/^ *```.*?^ *```/gms, "");
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");
const anchorsIn = (path) => [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));

test("every link between the pages leads to a file, and to a heading in it", () => {
  const links = globSync("{*,docs/*}.md", { cwd: packageRoot }).flatMap((page) => {
    const path = join(packageRoot, page);
    return [...proseOf(path).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)/g)].map(([link, file, anchor]) => {
      const target = file ? join(path, "..", file) : path;
      return { name: `${page}: ${link}`, works: existsSync(target) && (!anchor || anchorsIn(target).includes(anchor)) };
    });
  });
  assert.ok(links.length > 100);
  assert.equal(
    links.filter(({ works }) => !works).map(({ name }) => name),
    [],
  );
});

test.run();
