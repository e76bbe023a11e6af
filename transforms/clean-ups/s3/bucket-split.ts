import {
  type Advice,
  type Analysis,
  code,
  commentLines,
  type Declaration,
  defineTransform,
  descendantsOf,
  type Edit,
  type EntryNode,
  escapeQuoted,
  isCall,
  isWithin,
  type Module,
  memoizeWeakly,
  type ObjectNode,
  Precedence,
  type ReferenceNode,
  renameSteps,
  replace,
  rewrite,
  type Span,
  span,
  unwrap,
  withComments,
} from "../../../src/edit/index.ts";
import { type Block, Body, bodyOf, type Item } from "../../providers/draft/body.ts";
import { expression, isNeverEmpty } from "../../providers/draft/expression.ts";
import { editsOf } from "../../providers/draft/print.ts";
import { bound, itemsOf, literal, truthOf, type Value, written } from "../../providers/draft/value.ts";
import { type Read, readsOf } from "../../providers/reads/find-reads.ts";
import { obstacleTo } from "../obstacles.ts";
import { blockAfter, carryOut, draftOf, type Import, type Plan, type Repetition, reasonToWait } from "./instances.ts";
import { SETTINGS, type Setting } from "./settings.ts";
import { referencesIn, respelled } from "./substitute.ts";

const ID = "s3-bucket-split";

export default defineTransform({
  id: ID,
  kind: "opt-in",
  targets: ["terraform", "opentofu"],
  summary: "Move an aws_s3_bucket's inline settings into resources of their own, with import blocks.",
  why: "Since aws 4 the inline settings are deprecated. The imports attach what exists, so the plan changes nothing.",
  example: {
    before: `terraform {\n  required_version = ">= 1.7"\n}\n\nresource "aws_s3_bucket" "logs" {\n  bucket = "logs"\n\n  versioning {\n    enabled = true\n  }\n}\n`,
    after: `terraform {\n  required_version = ">= 1.7"\n}\n\nresource "aws_s3_bucket" "logs" {\n  bucket = "logs"\n}\n\nresource "aws_s3_bucket_versioning" "logs" {\n  bucket = aws_s3_bucket.logs.id\n\n  versioning_configuration {\n    status = "Enabled"\n  }\n}\n\nimport {\n  to = aws_s3_bucket_versioning.logs\n  id = aws_s3_bucket.logs.id\n}\n`,
  },

  visit: { module: (_, context) => carryOut(ID, plansOf, context) },
});

const plansOf = memoizeWeakly((module: Module, analysis: Analysis): Plan[] =>
  module
    .ofKind("resource")
    .filter((each) => each.type === "aws_s3_bucket" && module.isFirst(each))
    .map((bucket) => split(bucket, module, analysis)),
);

function split(declaration: Declaration, module: Module, analysis: Analysis): Plan {
  const bucket = draftOf(declaration, analysis);
  const names = Object.keys(SETTINGS).filter((name) => bucket.has(name));
  const stays = (what: string, reason: string): Advice => ({
    message: `${what} of ${declaration.address} stays inline, because ${reason}.`,
    remedy: "It works as it is, with a warning.",
  });
  const obstacle =
    names.length > 0 && (obstacleTo(ID, declaration, [], { module, analysis }) ?? reasonToWait(module, analysis));
  if (obstacle) return { declaration, edits: [], imports: [], notes: [stays("Each setting", obstacle)] };

  const reads = names.length > 0 ? readsOf(declaration, module, analysis).attributes : [];
  const ignored = bucket.bodiesAt(["lifecycle"]).map((body) => body.value("ignore_changes")?.node);
  const ignoredText = ignored.map((node) => node?.file.slice(node) ?? "").join();
  const plan = { declaration, edits: [] as Edit[], imports: [] as Import[], notes: [] as Advice[] };
  const taken = new Set<string>();
  for (const name of names) {
    const setting = SETTINGS[name] as Setting;
    const type = `aws_s3_bucket_${setting.type}`;
    const address = `${type}.${declaration.name}`;
    const own = reads.filter(
      ({ path }) => path.length === 1 && [name, ...(setting.attributes ?? [])].includes(path[0] as string),
    );
    const part = new RegExp(`\\b(?:${name}|all)\\b`).test(ignoredText)
      ? "ignore_changes names it"
      : module.find(address)
        ? `${address} exists already`
        : partFor(setting, bucket.named(name));
    const redirects =
      typeof part === "string" ? [] : own.map((read) => redirect(read, part, type, declaration, module, analysis));
    if (typeof part === "string" || redirects.includes(undefined)) {
      plan.notes.push(stays(name, typeof part === "string" ? part : "other code reads it from the bucket"));
      continue;
    }
    const inline = bucket.take(name);
    const [first] = inline;
    // Another value here would replace the bucket, and null leaves it as it is.
    if (first?.body?.value("object_lock_enabled")?.constant === "Enabled" && !bucket.has("object_lock_enabled"))
      bucket.set("object_lock_enabled", expression("when ? true : null", { when: part.when ?? literal(true) }));
    if (part.when && truthOf(part.when) === false) continue;
    taken.add(name);

    const { repetition, key, isRekeyed } = repeat(bucket, part.when);
    const self = expression(declaration.address + key);
    // S3 refuses these two for a bucket that is not versioned yet.
    const followsVersioning = /^(?:replication|object_lock)_/.test(name) && taken.has("versioning");
    const content = [
      ...bodyOf({ ...repetition, provider: bucket.value("provider"), bucket: expression("self.id", { self }) }).items,
      ...part.items,
      ...bodyOf({
        depends_on: followsVersioning ? expression(`[aws_s3_bucket_versioning.${declaration.name}]`) : undefined,
      }).items,
    ];
    plan.edits.push(
      ...part.edits,
      ...redirects.flatMap((edit) => edit ?? []),
      ...(isRekeyed
        ? part.references.filter(({ text }) => text === "count.index").map((index) => rewrite(index, "each.value"))
        : []),
      ...blockAfter(
        declaration,
        `${commentsLeftIn(inline, new Body(content))}resource "${type}" "${declaration.name}"`,
        new Body(content),
      ),
    );
    // Only a root can read the bucket itself. One that calls the module has to work out its name.
    const isCalled = analysis.workspace.callsTo(module).length > 0;
    const instance = expression(
      declaration.address + key.replace("count.index", repetition.count?.constant === 1 ? "0" : "each.key"),
    );
    const named = isCalled ? bucket.value("bucket") : expression("self.id", { self: instance });
    const id = name === "acl" ? [named, literal(","), first?.body ? undefined : first?.value] : [named];
    plan.imports.push({ address, repetition, id, index: isRekeyed ? "each.value" : undefined });
  }
  return { ...plan, edits: [...editsOf(bucket), ...plan.edits] };
}

/** What goes into one resource. */
interface Part {
  readonly items: readonly Item[];
  /** Whether the bucket has the setting, where that is not always so. */
  readonly when: Value | undefined;
  /** To the expressions in the items. */
  readonly edits: readonly Edit[];
  readonly references: readonly ReferenceNode[];
}

function partFor(setting: Setting, inline: readonly Item[]): Part | string {
  const [first] = inline as [Item];
  if (inline.length > 1 && !setting.isRepeated) return "it is written more than once";
  const converted = inline.map(setting.convert);
  const reason = converted.find((each) => typeof each === "string");
  if (reason) return reason;
  const references = inline
    .flatMap(({ origin }) => (origin ? descendantsOf(origin) : []))
    .filter((node) => node.kind === "reference");
  const part = { items: converted.flat() as Item[], when: undefined, edits: [], references };
  if (!first.body) {
    if (isSet(first.value)) return part;
    if (first.value.constant === "") return { ...part, when: literal(false) };
    // A policy is often made from resources, and then a first plan cannot tell whether it is empty.
    if (first.name === "policy") return "it may be empty, and a count cannot depend on that";
    // Whatever the values in sight are, another caller may give either.
    return {
      ...part,
      when: expression('value != null && value != ""', { value: { ...first.value, sources: undefined } }),
    };
  }
  const repeats = inline.map((item) => (item as Block).repeat);
  if (repeats.includes(undefined)) return part;
  const shapes = repeats.map((each) => shapeOf(each?.forEach as Value));
  const when = shapes.map(({ when }) => when).reduce((a, b) => expression("a || b", { a, b }));
  if (setting.isRepeated) return { ...part, when };

  // The one block's content moves up into the resource, where there is no iterator.
  const { element } = shapes[0] as Shape;
  const uses = references.filter(
    (reference) => reference.root === repeats[0]?.iterator && isWithin(reference, first.body.origin as ObjectNode),
  );
  if (uses.some(({ steps }) => steps[1]?.text !== "value")) return "its dynamic block reads the iterator's key";
  const edits = uses.map((use) => inPlaceOf(use, element));
  return { ...part, when, edits, references: [...references, ...referencesIn(element)] };
}

/** Writes the element for the iterator's value. */
function inPlaceOf(use: ReferenceNode, element: Value): Edit {
  const { parent, file, steps } = use;
  const part =
    parent?.kind === "template" &&
    !parent.heredoc &&
    parent.parts.find((each) => each.kind === "interpolation" && each.expression === use);
  if (part && typeof element.constant === "string")
    return replace(span(file, part.start, part.end), escapeQuoted(element.constant, true));
  const rest = steps.slice(2).map(({ text }) => `.${text}`);
  return rewrite(use, code`${bound(element, Precedence.primary)}${rest.join("")}`);
}

/** Those that no item of the new body takes along, each on a line. */
function commentsLeftIn(inline: readonly Item[], body: Body): string {
  const carried = body.snapshot().flatMap(({ origin, body: inner }): Span[] => {
    if (!origin) return [];
    const whole = withComments(origin);
    return inner && !inner.origin
      ? [
          { ...whole, end: origin.start },
          { ...whole, start: origin.end },
        ]
      : [whole];
  });
  return inline.map(({ origin }) => commentLines(withComments(origin as EntryNode), carried)).join("");
}

function isSet(value: Value): boolean {
  const node = value.node && unwrap(value.node);
  return isNeverEmpty(value) || isCall(node, "jsonencode", "file", "templatefile");
}

interface Shape {
  /** The collection is not empty. */
  readonly when: Value;
  /** Its first element. */
  readonly element: Value;
}

function shapeOf(all: Value): Shape {
  const node = all.node && unwrap(all.node);
  if (node?.kind === "conditional") {
    const [yes, no] = [node.whenTrue, node.whenFalse].map((branch) => itemsOf(written(branch)));
    const test = written(node.condition);
    if (yes?.[0] && no?.length === 0) return { when: test, element: yes[0] };
    if (no?.[0] && yes?.length === 0) return { when: negated(test), element: no[0] };
  }
  return { when: expression("length(all) > 0", { all }), element: expression("[for item in all : item][0]", { all }) };
}

function negated(test: Value): Value {
  const node = test.node && unwrap(test.node);
  if (node?.kind !== "binary" || !/^[=!]=$/.test(node.operator)) return expression("!test", { test });
  return expression(node.operator === "==" ? "a != b" : "a == b", { a: written(node.left), b: written(node.right) });
}

/** The bucket's own instances, less those without the setting. `key` picks the bucket's instance. */
function repeat(bucket: Body, when: Value | undefined): { repetition: Repetition; key: string; isRekeyed?: boolean } {
  const [count, all] = [bucket.value("count"), bucket.value("for_each")];
  if (all) {
    const test = when && respelled(when, { "each.key": "key", "each.value": "value" });
    const for_each = test ? expression("{ for key, value in all : key => value if test }", { all, test }) : all;
    return { repetition: { for_each }, key: "[each.key]" };
  }
  const key = count ? "[count.index]" : "";
  if (!when) return { repetition: { count }, key };
  if (!referencesIn(when).some(({ text }) => text === "count.index"))
    return { repetition: { count: countIf(when, count) }, key };
  // A count cannot skip an index.
  const test = respelled(when, { "count.index": "index" });
  const for_each = expression("{ for index in range(count) : index => index if test }", { count, test });
  return { repetition: { for_each }, key: "[each.value]", isRekeyed: true };
}

function countIf(when: Value, count: Value | undefined): Value {
  const node = count?.node && unwrap(count.node);
  const isSwitch =
    node?.kind === "conditional" && written(node.whenTrue).constant === 1 && written(node.whenFalse).constant === 0;
  return isSwitch
    ? expression("test && when ? 1 : 0", { test: written(node.condition), when })
    : expression("when ? count : 0", { when, count: count ?? literal(1) });
}

/** The bucket learns its website's address only at the refresh after the website is made, so a read has to move. */
function redirect(
  { name, traversal, mixedAt }: Read,
  { when }: Part,
  type: string,
  bucket: Declaration,
  module: Module,
  analysis: Analysis,
): Edit | undefined {
  const base = descendantsOf(traversal.node).find((node) => node.kind === "reference");
  const isDirect = base && analysis.references.inModule(module, bucket.address).includes(base);
  const mayMove =
    isDirect &&
    !when &&
    !mixedAt &&
    name.startsWith("website_") &&
    !obstacleTo(ID, bucket, [base], { module, analysis });
  return mayMove ? renameSteps(base, 0, 1, type) : undefined;
}
