import {
  type Analysis,
  accessor,
  type Context,
  code,
  defineTransform,
  type Edit,
  type Expression,
  entryNamed,
  type Field,
  isCall,
  isIdentifier,
  isInstanceStep,
  literalText,
  type Name,
  type ReferenceNode,
  type Resolution,
  replace,
  rewrite,
  span,
  stepWithDot,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "attribute-paths",
  kind: "required",
  summary: "Write an attribute's indexes and odd keys in brackets.",
  why: "0.11 looked a dotted path up as one flat key, so `tags.a.b` was the key `a.b`, and `tags.2fa` was a name.",
  example: {
    before: 'resource "null_resource" "web" {}\n\nlocals {\n  owner = "${null_resource.web.triggers.team.owner}"\n}\n',
    after: 'resource "null_resource" "web" {}\n\nlocals {\n  owner = null_resource.web.triggers["team.owner"]\n}\n',
  },

  visit: {
    reference(reference, context) {
      if (reference.stepCount < 3 || !reference.isLegacy) return;
      const { references, slots, remoteStates } = context.analysis;
      const resolution = references.resolve(reference);
      if (!resolution?.declaration.type) return;
      const { declaration, rest } = resolution;
      const attributes = isInstanceStep(rest[0]) ? rest.slice(1) : rest;
      if (declaration.type === "terraform_remote_state")
        walk(reference, resolution, remoteStates.outputSteps(resolution, attributes).slice(1), undefined, context);
      else if (attributes.length > 1) walk(reference, resolution, attributes, slots.schemaOf(declaration), context);
    },
  },
});

function walk(
  reference: ReferenceNode,
  resolution: Resolution,
  steps: readonly Name[],
  schema: Field | undefined,
  context: Context,
): void {
  const { file } = reference;
  const isSplat = resolution.rest[0]?.text === "*";
  const edits: Edit[] = [];
  const sets: number[] = [];
  let field = schema;
  for (const [index, step] of steps.entries()) {
    if (field?.type === "map" && !field.element?.element && !field.element?.fields) {
      const key = steps
        .slice(index)
        .map(({ text }) => text)
        .join(".");
      if (!isIdentifier(key)) edits.push(replace(stepWithDot(file, step, steps.at(-1)), accessor(key)));
      if (isSplat) askIfKeyIsOptional(reference, resolution, steps[0] as Name, key, context);
      break;
    }
    const isIndex = /^\d+$/.test(step.text);
    if (isIndex && field?.type === "set") {
      if (!isSplat && step.text === "0") sets.push(step.start - 1);
      if (!field.isSingle || isSplat || step.text !== "0") askAboutSetMember(reference, context);
    }
    if (isIndex) edits.push(replace(stepWithDot(file, step), field?.type === "object" ? "" : `[${step.text}]`));
    else if (step.text !== "*" && !isIdentifier(step.text))
      edits.push(replace(stepWithDot(file, step), accessor(step.text)));
    field = isIndex
      ? (field?.element ?? field)
      : (field?.fields?.get(step.text) ?? (field?.type === "map" ? field.element : undefined));
  }
  if (sets.length > 0) {
    const pieces = sets.reduce(
      (inner, end, index) => code`tolist(${inner})${span(file, end, sets[index + 1] ?? reference.end)}`,
      code`${span(file, reference.start, sets[0] as number)}`,
    );
    edits.push(rewrite(reference, pieces));
  }
  context.change(reference, edits);
}

function askAboutSetMember(reference: ReferenceNode, { review, analysis }: Context): void {
  review(reference, {
    message: `0.11 picked this member of a set by the provider's hash of it. Later engines sort a set, so another member may reach ${analysis.flow.describeSink(reference) ?? "what reads this"}.`,
    remedy: "If the set has several members, select the one you mean with a `for` expression.",
  });
}

/** 0.11's splat passed over the instances that lack the key. */
function askIfKeyIsOptional(
  reference: ReferenceNode,
  { module, declaration }: Resolution,
  map: Name,
  key: string,
  { review, analysis }: Context,
): void {
  const name = declaration.type === "null_data_source" ? "inputs" : map.text;
  const written = module.definitions(declaration.address).flatMap(({ body }) => body?.entries ?? []);
  const maps = written.filter((entry) => entry.name === name);
  if (maps.length === 0 || maps.some(({ value }) => alwaysHas(value, key, analysis))) return;
  review(reference, {
    message: `0.11 left out the instances whose ${map.text} has no key "${key}". Later engines stop with an error at the first such instance.`,
    remedy: `If some lack it, write [for each in ${declaration.address} : each.${map.text}["${key}"] if contains(keys(each.${map.text}), "${key}")].`,
  });
}

function alwaysHas(map: Expression, key: string, { references }: Analysis): boolean {
  // The map and all that is merged into it. The loop also visits what it adds.
  const parts = new Set([unwrap(map)]);
  for (const part of parts) {
    if (isCall(part, "merge")) for (const argument of part.args) parts.add(unwrap(argument));
    const resolution = references.resolve(part);
    if (resolution?.declaration.kind === "local" && resolution.rest.length === 0)
      parts.add(unwrap(resolution.declaration.entry.value));
  }
  return [...parts].some((part) =>
    isCall(part, "map")
      ? part.args.some((argument, index) => index % 2 === 0 && literalText(argument) === key)
      : part.kind === "object" && entryNamed(part, key) !== undefined,
  );
}
