/** The template provider has no newer release to move to. */

import { type Context, headerOf, type Module } from "../../../src/edit/index.ts";

const SUCCESSORS: ReadonlyMap<string, string> = new Map([
  ["template_file", "Call templatefile(), or write the template as a string, where its result is read."],
  ["template_dir", "Write a local_file with for_each = fileset(…), whose content is templatefile(…)."],
  ["template_cloudinit_config", "Use the cloudinit provider's cloudinit_config."],
]);

/** One review for each type in a module, at its first use. */
export function reviewTemplates(module: Module, { review }: Context): void {
  const users = [...module.ofKind("data"), ...module.ofKind("resource")];
  for (const [type, remedy] of SUCCESSORS) {
    const [first, ...others] = users.filter((each) => each.type === type);
    const more = others.length > 0 ? ` and ${others.length} more in this module` : "";
    if (first)
      review(headerOf(first), {
        message: `The template provider is archived, and has no release for newer machines. It is still needed by this ${type}${more}.`,
        remedy,
      });
  }
}
