import {
  type Analysis,
  code,
  defineTransform,
  type Expression,
  isCall,
  rewrite,
  Use,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "formatlist-length",
  kind: "required",
  targets: ["0.12"],
  summary: "Keep 0.12 from taking a `formatlist` for a list of one.",
  why: "While it validates, 0.12 takes an argument whose type it does not know yet for a single value, and then rejects an index, a `slice` or a `zipmap` of the result. `try` makes it wait for the real values.",
  example: {
    before:
      'variable "hosts" {\n  default = ["a"]\n}\n\nlocals {\n  urls   = "${formatlist("https://%s", concat(var.hosts, list("b")))}"\n  second = "${local.urls[1]}"\n}\n',
    after:
      'variable "hosts" {\n  type    = list(string)\n  default = ["a"]\n}\n\nlocals {\n  urls   = try(formatlist("https://%s", concat(var.hosts, ["b"])))\n  second = local.urls[1]\n}\n',
  },

  visit: {
    call(call, { change, analysis }) {
      if (!call.isLegacy || call.name.text !== "formatlist" || !(analysis.uses.of(call) & Use.size)) return;
      const lists = call.args.filter((argument) => analysis.shapes.of(argument) !== "string");
      if (!lists.every((list) => hasListType(list, analysis))) change(call, rewrite(call, code`try(${call})`));
    },
  },
});

/** Even before its value is known. */
function hasListType(expression: Expression, { references, variables }: Analysis): boolean {
  const node = unwrap(expression);
  const declaration = references.resolve(node)?.declaration;
  if (declaration?.kind === "variable") return variables.typeOf(declaration).type === "list";
  return isCall(node, "split", "compact", "sort", "list");
}
