import {
  type Analysis,
  bodiesOf,
  callAround,
  code,
  defineTransform,
  type Expression,
  entryNamed,
  ITEM,
  isCall,
  isInstanceStep,
  isOnly,
  member,
  type Resolution,
  rewrite,
  Type,
  Use,
} from "../../src/edit/index.ts";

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
    reference(reference, { change, review, analysis }) {
      if (reference.stepCount < 3 && reference.root !== "self") return;
      const resolution = reference.isLegacy ? analysis.references.resolve(reference) : undefined;
      if (!resolution?.declaration.type) return;
      const { parent } = reference;
      const isSplat = resolution.rest[0]?.text === "*";
      const node = isSplat && parent?.kind === "index" && parent.target === reference ? parent : reference;
      const isNested = isSplat && node === reference;
      const isRemote = resolution.declaration.type === "terraform_remote_state";
      if (isRemote && !(analysis.uses.of(node) & Use.needsList)) return;
      const value = isNested ? member(analysis.declared.of(node)) : analysis.declared.of(node);
      if (!(isRemote ? value.types & Type.set : isOnly(value, Type.set))) return;
      const uses = isNested ? usesOfEach(node, analysis) : analysis.uses.of(node);
      const asList = isNested ? code`[for each in ${node} : tolist(each)]` : code`tolist(${node})`;
      if (uses & Use.needsList) change(node, rewrite(node, asList));
      // The order is the producer's, and is asked about there.
      if (isRemote || value.schema?.isSingle || !(uses & (Use.order | Use.output))) return;

      const sink = analysis.flow.describeSink(reference);
      if (!sink || hasOneMember(resolution, analysis)) return;
      review(reference, {
        message: `0.11 listed this set in the order of the provider's hashes, and later engines sort it. If it has several members, their order changes in ${sink}.`,
        remedy: "Check the plan. To keep the old order, list the members by hand.",
        cause: `${resolution.module.folder}\0${reference.text}`,
      });
    },
  },
});

/** How each of a splat's sets is observed. `flatten` hands their order on to its result. */
function usesOfEach(splat: Expression, { uses }: Analysis): number {
  const call = callAround(splat)?.call;
  return isCall(call, "flatten") ? uses.of(call) & ~Use.needsList : uses.of(splat, [ITEM]);
}

function hasOneMember({ module, declaration, rest }: Resolution, { shapes }: Analysis): boolean {
  const [name, ...deeper] = rest.filter((step) => !isInstanceStep(step));
  const written = deeper.reduce(
    (outer, { text }) => outer && entryNamed(bodiesOf(outer)[0], text)?.value,
    module.argument(declaration, name?.text ?? "")?.value,
  );
  const [only, ...others] = written?.kind === "list" ? written.items : [];
  return only !== undefined && others.length === 0 && shapes.of(only) === "string";
}
