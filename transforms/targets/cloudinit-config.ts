import { becomesCloudinit, defineTransform, type Label, type Name, replace, span } from "../../src/edit/index.ts";

const TYPE = "cloudinit_config";

const example = (type: string): string =>
  `data "${type}" "boot" {\n  part {\n    content = "#cloud-config"\n  }\n}\n\noutput "boot" {\n  value = data.${type}.boot.rendered\n}\n`;

export default defineTransform({
  id: "cloudinit-config",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Replace template_cloudinit_config with the cloudinit provider's cloudinit_config.",
  why: "The template provider is archived, and has no build for newer platforms. Its successor renders the same text from the same arguments.",
  example: { before: example("template_cloudinit_config"), after: example(TYPE) },

  visit: {
    declaration(declaration, { analysis, change }) {
      if (!becomesCloudinit(declaration, analysis)) return;
      const { entry, file } = declaration;
      const { start, end, isQuoted } = entry.labels[0] as Label;
      const references = analysis.references.to(declaration).map((reference) => {
        const step = reference.steps[1] as Name;
        return replace(span(reference.file, step.start, step.end), TYPE);
      });
      change(entry, [replace(span(file, start, end), isQuoted ? `"${TYPE}"` : TYPE), ...references]);
    },
  },
});
