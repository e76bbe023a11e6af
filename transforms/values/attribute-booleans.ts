import { join } from "node:path";
import {
  ANY_KEY,
  type Analysis,
  binding,
  type Code,
  code,
  convert,
  convertLeaves,
  defineTransform,
  descendantsOf,
  type Expression,
  type Fragment,
  ITEM,
  isCall,
  isFullyKnown,
  isInside,
  isInstanceStep,
  isOnly,
  isWord,
  listOf,
  mapOf,
  memberAt,
  operand,
  type Path,
  Precedence,
  type ReferenceNode,
  type Resolution,
  rewrite,
  SCALAR,
  SEQUENCE,
  scalar,
  Trait,
  Type,
  Use,
  union,
  type Value,
} from "../../src/edit/index.ts";

const SHOWS_DIGIT: number = Use.text | Use.number | Use.numberTest | Use.wordTest | Use.output;

const QUOTED_WORD = /["'=](?:true|false)\b/;

/** The argument that an attribute repeats, where it has another name. */
const ARGUMENTS: ReadonlyMap<string, string> = new Map([
  ["null_data_source.outputs", "inputs"],
  ["random_shuffle.result", "input"],
]);

export default defineTransform({
  id: "attribute-booleans",
  kind: "required",
  summary: 'Keep "1" and "0" where they came out of a resource\'s map or list.',
  why: 'When 0.11 read a whole map or list from a resource, it turned each "true" in it into "1" and each "false" into "0".',
  example: {
    before:
      'data "null_data_source" "site" {\n  inputs = { tls = "true" }\n}\n\noutput "url" {\n  value = "/?tls=${data.null_data_source.site.outputs["tls"]}"\n}\n',
    after:
      'data "null_data_source" "site" {\n  inputs = { tls = "true" }\n}\n\noutput "url" {\n  value = "/?tls=${data.null_data_source.site.outputs["tls"] ? "1" : "0"}"\n}\n',
  },

  visit: {
    reference(reference, { change, analysis }) {
      if (!reference.isLegacy || reference.root === "var" || reference.root === "local") return;
      const whole = collectionOf(reference, analysis);
      if (!whole) return;
      const [node, value] = narrowed(reference, whole, analysis);
      // A bool is converted where it is compared or counted, like any other.
      const shows = value.types === Type.bool && value.schema ? Use.text : showsIn(reference, analysis);
      if (!wordPaths(value).some((path) => analysis.uses.of(node, path) & shows)) return;

      const isSwitch = isFullyKnown(value) && value.texts.every(isWord) && !isCall(node, "element", "lookup");
      const digits = isSwitch
        ? binding(Precedence.conditional, code`${operand(node, Precedence.or)} ? "1" : "0"`)
        : convertLeaves(node, value, asDigit);
      if (!digits) return;
      const sink = analysis.flow.describeSink(node) ?? "what reads it";
      change(node, rewrite(node, digits), {
        meaning: 'On 0.11 a "true" or "false" in this was read as "1" or "0".',
        note: {
          message: `0.11 turned "true" and "false" into "1" and "0" when it read this attribute whole, and that is how they reach ${sink}. They are converted so that nothing changes.`,
          remedy: `Drop the conversion when you are ready for ${sink} to change.`,
        },
      });
    },
  },
});

/** What the map or list that the reference reads from a state is known to hold. */
function collectionOf(reference: ReferenceNode, analysis: Analysis): Value | undefined {
  const { references, shapes, before } = analysis;
  const resolution = references.resolve(reference);
  if (!resolution?.declaration.type || shapes.demandedOf(reference) === "string") return undefined;
  const { module, declaration, rest } = resolution;
  const isSplat = rest[0]?.text === "*";
  const read = before.of(reference);
  const one = isSplat ? read.element : read;
  if (!one || !isOnly(one, SEQUENCE | Type.map)) return undefined;
  if (declaration.type === "terraform_remote_state" || one.element?.schema?.fields) return read;

  const [name, ...deeper] = isInstanceStep(rest[0]) ? rest.slice(1) : rest;
  if (declaration.type === "external" && name?.text === "result") {
    const answer = mapOf(scalar(Type.string, ["true", "false"], Trait.computed));
    return isSplat ? listOf(answer) : answer;
  }
  const argument = ARGUMENTS.get(`${declaration.type}.${name?.text}`) ?? name?.text;
  const entries = module.definitions(declaration.address).flatMap(({ body }) => body?.entries ?? []);
  const written = union(entries.filter((entry) => entry.name === argument).map(({ value }) => before.of(value)));
  if (written.types === 0 || deeper.length > 0) return undefined;
  // Whatever was written there, the provider kept it as a string.
  const stored = one.schema?.element?.type === "string" ? convert(written, one.schema) : written;
  return isSplat ? listOf(stored) : stored;
}

/** Most programs answer no booleans. Unless its text has one, only a use as a switch says that this one does. */
function showsIn(reference: ReferenceNode, { references, before, workspace }: Analysis): number {
  const { declaration, module } = references.resolve(reference) as Resolution;
  const program = declaration.type === "external" ? module.argument(declaration, "program") : undefined;
  if (!program) return SHOWS_DIGIT;
  const written = descendantsOf(program.value).flatMap((node) => (node.kind === "template" ? node.parts : []));
  const words = written.flatMap((part) => (part.kind === "text" ? [part.value] : []));
  const { disk, root } = workspace.repository;
  const paths = words.map((word) => join(module.folder, word)).filter((path) => isInside(path, root));
  const scripts = paths.map((path) => disk.readIfPossible(path) ?? "");
  const query = module.argument(declaration, "query");
  const echoed = (query && before.of(query.value).element?.texts) ?? [];
  const mayAnswerWord = echoed.some(isWord) || [...words, ...scripts].some((text) => QUOTED_WORD.test(text));
  return mayAnswerWord ? SHOWS_DIGIT : Use.wordTest | Use.numberTest;
}

/** The outermost expression that only picks from the collection, and its value. */
function narrowed(node: Expression, value: Value, analysis: Analysis): [Expression, Value] {
  const { parent } = node;
  const [target, key] =
    parent?.kind === "index" ? [parent.target, parent.key] : isCall(parent, "lookup", "element") ? parent.args : [];
  if (target !== node || !key) return [node, value];
  return narrowed(parent as Expression, memberAt(value, analysis.before.of(key)), analysis);
}

/** Where in the value the two words can be. Lists and maps of mixed depth cannot be converted, and have none. */
function wordPaths(value: Value): Path[] {
  if (isOnly(value, SCALAR)) return value.texts.some(isWord) ? [[]] : [];
  const { element, fields } = value;
  if (!element || !(isOnly(value, SEQUENCE) || isOnly(value, Type.map)) || wordPaths(element).length === 0) return [];
  const members = fields ?? new Map([[value.types & Type.map ? ANY_KEY : ITEM, element]]);
  return [...members].flatMap(([step, inner]) => wordPaths(inner).map((path) => [step, ...path]));
}

function asDigit(word: Fragment): Code {
  return code`lookup({ "true" = "1", "false" = "0" }, ${word}, ${word})`;
}
