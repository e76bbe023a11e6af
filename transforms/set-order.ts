import { Use } from "../src/analysis/uses.ts";
import { isOnly, Type } from "../src/analysis/value.ts";
import { code, rewrite } from "../src/engine/edits.ts";
import { defineTransform } from "../src/transform.ts";
import { declarationAround } from "../src/workspace/declarations.ts";

export default defineTransform({
  id: "set-order",
  kind: "required",
  summary: "Turn a set into a list where one is needed, and ask where its order shows.",
  why: "0.11 read a set attribute as a list in the order of the provider's hashes. Later engines sort it, and `element` rejects it.",
  example: {
    before: 'data "aws_subnet_ids" "all" {}\n\nlocals {\n  first = "${element(data.aws_subnet_ids.all.ids, 0)}"\n}\n',
    after: 'data "aws_subnet_ids" "all" {}\n\nlocals {\n  first = element(tolist(data.aws_subnet_ids.all.ids), 0)\n}\n',
  },

  visit: {
    reference(reference, { change, review, note, analysis }) {
      if (reference.steps.length < 3 && reference.steps[0]?.text !== "self") return;
      const resolution = reference.isLegacy ? analysis.references.resolve(reference) : undefined;
      if (!resolution?.declaration.type) return;
      const isRemote = resolution.declaration.type === "terraform_remote_state";
      if (isRemote && !(analysis.uses.of(reference) & Use.needsList)) return;
      const value = analysis.outline.of(reference);
      if (!(isRemote ? value.types & Type.set : isOnly(value, Type.set))) return;
      const uses = analysis.uses.of(reference);
      if (uses & Use.needsList) change(reference, rewrite(reference, code`tolist(${reference})`));
      // The order is the producer's, and is asked about there.
      if (isRemote) return;

      const written = resolution.module.argument(resolution.declaration, reference.steps.at(-1)?.text ?? "")?.value;
      const hasOneMember =
        written?.kind === "list" &&
        written.items.length === 1 &&
        analysis.shapes.of(written.items[0] ?? written) === "string";
      if (value.schema?.isSingle || hasOneMember || !(uses & (Use.order | Use.output))) return;
      const sinks = [...analysis.flow.sinksOf(reference)];
      const message = `0.11 listed this set in the order of the provider's hashes, and later engines sort it. If it has several members, their order changes in ${analysis.flow.describeSink(reference)}.`;
      const remedy = "Check the plan. To keep the old order, list the members by hand.";
      if (uses & Use.order && sinks.length > 0) review(reference, { message, remedy });
      else if (sinks.some((sink) => declarationAround(sink)?.kind === "output")) note(reference, { message, remedy });
    },
  },
});
