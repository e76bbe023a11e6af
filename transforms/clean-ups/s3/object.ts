import {
  type Analysis,
  type Declaration,
  defineTransform,
  dependentsIn,
  type Module,
  memoizeWeakly,
  type Name,
  renameSteps,
  replace,
  span,
} from "../../../src/edit/index.ts";
import { bodyOf } from "../../providers/draft/body.ts";
import { expression } from "../../providers/draft/expression.ts";
import { literal } from "../../providers/draft/value.ts";
import { obstacleTo } from "../obstacles.ts";
import { blockAfter, carryOut, draftOf, type Plan, reasonToWait } from "./instances.ts";

const ID = "s3-object";
const [OLD, NEW] = ["aws_s3_bucket_object", "aws_s3_object"];
/** The first OpenTofu whose `removed` takes a `lifecycle`, without which Terraform would destroy the object. */
const REMOVED_SINCE = "1.10";

const example = (type: string): string =>
  `terraform {\n  required_version = ">= 1.10"\n}\n\nresource "${type}" "motd" {\n  bucket  = "site"\n  key     = "motd"\n  content = "Hello"\n}\n`;

export default defineTransform({
  id: ID,
  kind: "opt-in",
  targets: ["terraform", "opentofu"],
  summary: "Replace aws_s3_bucket_object with aws_s3_object, and keep the objects.",
  why: "The old type is deprecated since aws 4. The provider refuses a moved block between the two, so the old address is forgotten and the new one imported. The first apply uploads each object again, in place.",
  example: {
    before: example(OLD),
    after: `${example(NEW)}\nremoved {\n  from = ${OLD}.motd\n\n  lifecycle {\n    destroy = false\n  }\n}\n\nimport {\n  to = ${NEW}.motd\n  id = "site/motd"\n}\n`,
  },

  visit: { module: (_, context) => carryOut(ID, plansOf, context) },
});

const plansOf = memoizeWeakly((module: Module, analysis: Analysis): Plan[] =>
  module.declarations
    .filter((each) => each.type === OLD && module.isFirst(each))
    .map((each) => retype(each, module, analysis)),
);

function retype(declaration: Declaration, module: Module, analysis: Analysis): Plan {
  const { address: old, entry, file, kind } = declaration;
  const address = old.replace(OLD, NEW);
  const references = analysis.references.inModule(module, old);
  const isNamedInQuotes = dependentsIn(module)
    .get(old)
    ?.some((item) => item.kind === "template");
  const obstacle =
    obstacleTo(ID, declaration, references, { module, analysis }) ??
    reasonToWait(module, analysis) ??
    (module.find(address)
      ? `${address} exists already`
      : isNamedInQuotes
        ? "a depends_on names it in quotes"
        : undefined);
  if (obstacle) {
    const advice = {
      message: `${old} keeps its type, because ${obstacle}.`,
      remedy: "It works as it is, with a warning.",
    };
    return { declaration, edits: [], imports: [], notes: [advice] };
  }
  const { start, end } = entry.labels[0] as Name;
  const renames = [
    replace(span(file, start, end), `"${NEW}"`),
    ...references.map((reference) => renameSteps(reference, kind === "data" ? 1 : 0, 1, NEW)),
  ];
  if (kind === "data") return { declaration, edits: renames, imports: [], notes: [] };

  const body = draftOf(declaration, analysis);
  const removed = bodyOf({ from: expression(old), lifecycle: bodyOf({ destroy: literal(false) }) });
  const repetition = { count: body.value("count"), for_each: body.value("for_each") };
  return {
    declaration,
    edits: [...renames, ...blockAfter(declaration, "removed", removed)],
    imports: [{ address, repetition, id: [body.value("bucket"), literal("/"), body.value("key")] }],
    needsVersion: REMOVED_SINCE,
    notes: [],
  };
}
