import { relative } from "node:path";
import {
  type Analysis,
  addEntry,
  type Context,
  constantText,
  defineTransform,
  type EntryNode,
  type Expression,
  isIdentifier,
  quote,
} from "../../../src/edit/index.ts";
import { mapsMergedUnder } from "./merged-maps.ts";

export default defineTransform({
  id: "map-variable-merge",
  kind: "required",
  summary: "Write the merged map into each variable file.",
  why: "0.11 merged a map in a variable file with the default, and with earlier files of its kind: automatic, or named by `-var-file`. Now the last one replaces the others.",
  example: {
    before:
      '# main.tf\nvariable "size" {\n  default = { web = "2", db = "1" }\n}\n\n# terraform.tfvars\nsize = {\n  db = "3"\n}\n',
    after:
      '# main.tf\nvariable "size" {\n  type    = map(string)\n  default = { web = "2", db = "1" }\n}\n\n# terraform.tfvars\nsize = {\n  web = "2"\n  db  = "3"\n}\n',
  },

  visit: {
    file(file, context) {
      if (file.role === "variables") for (const entry of file.body.entries) addInheritedKeys(entry, context);
    },

    module(module, context) {
      const { derived } = context.analysis.workspace.variableFilesOf(module);
      for (const entry of derived.flatMap(({ body }) => body.entries)) addInheritedKeys(entry, context);
    },
  },
});

function addInheritedKeys(entry: EntryNode, { change, review, analysis }: Context): void {
  const { file, value } = entry;
  if (!entry.isLegacy || value.kind !== "object") return;
  const own = new Set(membersOf(entry).map(({ name }) => name));
  const { repository } = analysis.workspace;
  const isSecret = ({ value }: Member): boolean => value.file !== file && repository.isPrivate(value.file.path);
  const inherited = mapsMergedUnder(entry, analysis).map((earlier) => {
    const members = earlier.flatMap(membersOf).filter(({ name }) => !own.has(name));
    return [...new Map(members.map((each) => [each.name, each])).values()];
  });
  const [lines = [], ...others] = inherited.map((members) =>
    members.filter((each) => !isSecret(each)).map((each) => printEntry(each, file.isJson, analysis)),
  );

  const secret = inherited.flat().find(isSecret);
  if (secret) {
    const name = relative(repository.root, secret.value.file.path);
    review(entry.key, {
      message: `0.11 merged this map with ${entry.name} in ${name}. Later engines use only the keys written here. git ignores that file, so its keys are not copied.`,
      remedy: `Give the keys in ${name} a variable of their own, and merge() the two in the module.`,
    });
  }
  if (others.some((other) => other.join() !== lines.join())) {
    review(entry.key, {
      message: `0.11 merged this map with the default of ${entry.name} and with earlier variable files, which differ among the modules or units that this file feeds. Later engines use only the keys written here.`,
      remedy: "Give each a last variable file with its whole map, or give each map a variable and merge() them.",
    });
  } else if (lines.length > 0 && (entry.labels.length > 0 || file.isDerived)) {
    review(entry.key, {
      message: `0.11 merged this map with the default of ${entry.name} and with earlier variable files. Later engines use only the keys written here.`,
      remedy: `Add these to it: ${lines.join(", ")}.`,
    });
  } else if (lines.length > 0) {
    change(entry.key, addEntry(value, lines.join(file.isJson ? ", " : "\n")), {
      meaning: "0.11 merged this map with the variable's default and with earlier variable files.",
      note: {
        message: `0.11 merged this map with the default and with earlier variable files, so the keys that it took from them are now written here.`,
        remedy: "Do the same for a map that you pass with -var, with TF_VAR_, or in two -var-file options at once.",
      },
    });
  }
}

type Member = Pick<EntryNode, "name" | "labels" | "value">;

/** In `name "key" { }` the first label is the map's only key. */
function membersOf({ labels: [label, ...labels], value }: EntryNode): readonly Member[] {
  if (label) return [{ name: label.text, labels, value }];
  return value.kind === "object" ? value.entries : [];
}

/** Prints a literal from its value, since it moves between files that may differ in format and dialect. */
function printEntry({ name = "", labels, value }: Member, isJson: boolean, analysis: Analysis): string {
  const pair = (key: string, text: string): string =>
    isJson ? `${JSON.stringify(key)}: ${text}` : `${isIdentifier(key) && key !== "for" ? key : quote(key)} = ${text}`;
  const print = (node: Expression): string => {
    if (node.kind === "list") return `[${node.items.map(print).join(", ")}]`;
    if (node.kind === "object")
      return node.entries.length === 0
        ? "{}"
        : `{ ${node.entries.map((inner) => printEntry(inner, isJson, analysis)).join(", ")} }`;
    const text = constantText(node) ?? "";
    const isString =
      node.kind === "template" ||
      analysis.spelling.isRespelledFlag(node) ||
      analysis.spelling.isStringifiedElement(node);
    if (isString) return isJson ? JSON.stringify(text) : quote(text);
    return node.kind === "number" ? text : node.file.slice(node);
  };
  return pair(
    name,
    labels.reduceRight((inner, label) => `{ ${pair(label.text, inner)} }`, print(value)),
  );
}
