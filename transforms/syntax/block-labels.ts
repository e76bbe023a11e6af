import {
  addEntry,
  code,
  declarationAround,
  defineTransform,
  entryNamed,
  isIdentifier,
  LABEL_COUNTS,
  type Label,
  quote,
  RESERVED_VARIABLES,
  RESOURCE_META,
  remove,
  replace,
  span,
} from "../../src/edit/index.ts";

const META_LABEL_COUNTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ provisioner: 1, connection: 0, lifecycle: 0 }),
);

export default defineTransform({
  id: "block-labels",
  kind: "required",
  summary: "Give each block the header that later engines expect.",
  why: '0.11 passed over a spare label, read `terraform backend` as two blocks, took `Backend` in any case, and read `provider "aws.west"` as an alias.',
  example: {
    before: 'output "zone" "north" {\n  value = "north"\n}\n',
    after: 'output "zone" {\n  value = "north"\n}\n',
  },

  visit: {
    entry(entry, { change, analysis }) {
      if (entry.labels.length === 0 || !entry.isLegacy) return;
      const { form, field } = analysis.slots.of(entry);
      if (form !== "block") return;
      const { file, name = "", labels } = entry;
      const [provider, alias, ...more] =
        name === "provider" && entry.parent === file.body ? (labels[0]?.text.split(".") ?? []) : [];
      if (
        provider &&
        alias &&
        more.length === 0 &&
        entry.value.kind === "object" &&
        !entryNamed(entry.value, "alias")
      ) {
        const header = replace(span(file, labels[0]?.start ?? 0, labels.at(-1)?.end ?? 0), quote(provider));
        change(entry.key, [header, ...addEntry(entry.value, `alias = ${quote(alias)}`)]);
        return;
      }
      if (labels.length === LABEL_COUNTS.get(name) && labels.every(isPlainlyQuoted)) return;
      const { key } = entry;
      if (name !== "backend" && name.toLowerCase() === "backend" && declarationAround(entry)?.kind === "terraform") {
        change(key, replace(key, "backend"));
      }

      if (name === "terraform") {
        const [inner, ...outer] = labels as [Label, ...Label[]];
        const header = [inner.text.toLowerCase(), ...outer.map(({ text }) => quote(text))].join(" ");
        change(key, replace(span(file, key.end, entry.end), code` {\n${header} ${entry.value}\n}`));
        return;
      }

      const metaCount = field === RESOURCE_META.fields?.get(name) ? META_LABEL_COUNTS.get(name) : undefined;
      const kept = labels.slice(0, entry.parent === file.body ? LABEL_COUNTS.get(name) : metaCount);
      if (kept.length < labels.length)
        change(key, remove(span(file, (kept.at(-1) ?? key).end, labels.at(-1)?.end ?? 0)));
      // A label that has to be renamed gets its quotes with its new name.
      const bare = kept.filter(
        (label) => !isPlainlyQuoted(label) && isIdentifier(label.text) && !RESERVED_VARIABLES.has(label.text),
      );
      change(
        key,
        bare.map((label) => replace({ file, ...label }, quote(label.text))),
      );
    },
  },
});

/** An escape is longer than what it stands for. */
function isPlainlyQuoted({ start, end, text, isQuoted }: Label): boolean {
  return isQuoted && end - start === text.length + 2;
}
