import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of each package that went into a bundle, from esbuild's `metafile`. */
export function bundledLicenses({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
    })
    .join("\n\n");
}
