/** Makes every read of a declaration's attributes give what it gave before. */

import {
  binding,
  code,
  declarationAround,
  type Edit,
  type Expression,
  entryAround,
  joinCode,
  Precedence,
  replace,
  rewrite,
  span,
} from "../../../src/edit/index.ts";
import type { Body } from "../draft/body.ts";
import { expression, parseExpression } from "../draft/expression.ts";
import { bound, type Value, written } from "../draft/value.ts";
import { dataSource } from "../upgrade/addresses.ts";
import type { Step } from "../upgrade/course.ts";
import type { Draft } from "../upgrade/declaration.ts";
import { checkPath, fieldIn } from "../upgrade/schema-check.ts";
import { stepsForRead } from "./collections.ts";
import { type Read, readsOf, type Whole } from "./find-reads.ts";
import type { Step as TraversalStep } from "./traversal.ts";

/** What the rules of all majors make of one attribute. */
interface Successor {
  /** In terms of `self`, the object that held the attribute. */
  readonly text: string;
  readonly steps: readonly Step[];
  /** Where it is in the target's schema. Absent where a rule has dealt with it in another way. */
  readonly path: readonly string[] | undefined;
}

/** Only names and indexes follow `self`. */
const PLAIN = /^self((?:\.\w+|\[\d+\])+)$/;

export function rewriteReads(draft: Draft): void {
  const { course, declaration } = draft;
  const { attributes, passedOn } = readsOf(declaration, course.module, course.analysis);
  const wholes = new Map(passedOn.map((whole) => [whole.node, { whole, isPassedOn: true, names: new Set<string>() }]));
  for (const read of attributes) {
    const { node } = read.traversal;
    if (course.isIgnored(node)) continue;
    let { text, steps, path } = successorOf(read.path, draft, read);
    if (path) checkPath(draft, path, node);
    // The engine takes only a reference there, and looks only at whether the value changes.
    const isTrigger = entryAround(node)?.name === "replace_triggered_by" && !PLAIN.test(text);
    if (isTrigger && path && path.length === read.path.length) text = `self.${path.at(-1)}`;
    if (steps.length === 0) continue;
    const { mixedAt } = read;
    const edits = mixedAt ? undefined : editsOf(read, text, steps, draft);
    const isOnce = edits !== undefined && steps.filter((step) => course.use(step, node)).length > 0;
    // Once the declaration has moved, a later run could no longer tell what this read meant.
    const goesWithIt = draft.type !== declaration.type || steps.some(({ readFrom }) => readFrom);
    if (edits && goesWithIt && !isOnce) draft.edits.push(...edits);
    else if (edits) course.rewrites.push({ at: node, edits, isOnce });
    else if (mixedAt && read.path.length === 1 && !steps.some(({ readFrom }) => readFrom))
      wholes.getOrInsert(mixedAt.node, { whole: mixedAt, isPassedOn: false, names: new Set() }).names.add(read.name);
    else
      course.remark("review", node, (steps[0] as Step).major, {
        message: `${course.release((steps[0] as Step).major)} has changed ${(steps[0] as Step).at}, which is read here in a way that tflift cannot rewrite.`,
        remedy: `Read ${text.replaceAll(/\bself\b/g, draft.adopted.get(steps.at(-1)?.readFrom ?? "") ?? "OBJECT")} instead.`,
      });
  }
  for (const { whole, isPassedOn, names } of wholes.values())
    if (!course.isIgnored(whole.node)) keepAttributes(whole, isPassedOn, names, draft);
}

function successorOf(original: readonly string[], draft: Draft, read?: Read): Successor {
  const { course } = draft;
  let path = original;
  let text = `self.${original.at(-1)}`;
  /** How many of the path's names lead to `self`. */
  let depth = original.length - 1;
  const steps: Step[] = [];
  for (const step of read ? stepsForRead(original, draft) : draft.steps) {
    const subject = step.path.length === 0 && step.read ? path.slice(0, 1) : step.path;
    if (subject.length === 0 || !subject.every((name, index) => name === path[index])) continue;
    const to = step.path.length > 0 ? step.to?.split(".") : undefined;
    const moved = to ? [...to, ...path.slice(subject.length)] : path;
    if (subject.length <= depth) {
      if (step.read && !to && step.shows === "gone") return { text, steps, path: undefined };
      if (step.read) [path, depth] = [moved, depth + moved.length - path.length];
      continue;
    }
    const name = subject.at(-1) as string;
    const isFromBefore = course.start.high < step.major;
    const reading = read && {
      ...read,
      name,
      top: draft.bodies[0] as Body,
      analysis: course.analysis,
      isFromBefore,
      dataSource: (type: string) => dataSource(draft, type),
    };
    if ((reading && step.spares?.(reading)) || (step.readFrom && !draft.adopted.has(step.readFrom))) continue;
    const result = typeof step.read === "function" ? reading && step.read(reading) : step.read;
    const cause = `${course.module.folder}\0${draft.declaration.address}\0${step.at}`;
    if (typeof result === "object" && read)
      course.remark("review", read.traversal.node, step.major, { cause, ...result });
    if (typeof result === "object") return { text, steps, path: undefined };
    if (result === undefined) continue;
    text = composed(text, name, result);
    steps.push(step);
    if (step.readFrom || (!to && step.shows === "gone")) return { text, steps, path: undefined };
    path = moved;
  }
  return { text, steps, path };
}

/** `earlier` with its read of `name` replaced by `later`. */
function composed(earlier: string, name: string, later: string): string {
  return earlier.replaceAll(new RegExp(`\\b(self[\\w.\\[\\]]*?)\\.${name}\\b`, "g"), (whole, holder: string) => {
    const text = later.replaceAll(/\bself\b/g, holder);
    return whole === earlier || expression(later).precedence === Precedence.primary ? text : `(${text})`;
  });
}

function editsOf(
  { traversal, position }: Read,
  text: string,
  rules: readonly Step[],
  draft: Draft,
): Edit[] | undefined {
  const { node, steps } = traversal;
  const { file } = node;
  const step = steps[position] as TraversalStep;
  const before = steps.slice(0, position);
  const edits: Edit[] = [];
  const heir = draft.adopted.get(rules.at(-1)?.readFrom ?? "");
  if (heir) {
    const { address } = draft.declaration;
    if (!file.text.startsWith(address, node.start)) return undefined;
    edits.push(replace(span(file, node.start, node.start + address.length), heir));
  }

  const splat = before.findLast(
    (each, index) => each.kind === "splat" && !(each.isLegacy && before.slice(index).some(isBracket)),
  );
  // The only element of a list is now there by itself.
  const next = steps[position + 1];
  if (text === `[self.${step.name}]` && next?.index === 0)
    return [...edits, replace(span(file, next.start, next.end), "")];
  const [, names] = PLAIN.exec(text) ?? [];
  if (names !== undefined) {
    const spelled = splat?.isLegacy ? names.replaceAll(/\[(\d+)\]/g, ".$1") : names;
    const own = span(file, step.start, step.end);
    return file.slice(own) === spelled ? edits : [...edits, replace(own, spelled)];
  }

  const primary = (start: number, end: number, lead = ""): Value => ({
    code: code`${lead}${span(file, start, end)}`,
    precedence: Precedence.primary,
  });
  if (!splat) {
    const value = expression(text, { self: primary(node.start, step.start) });
    if (step.end < node.end)
      return [...edits, replace(span(file, node.start, step.end), bound(value, Precedence.primary))];
    return [...edits, intoString(node, text, value) ?? rewrite(node, binding(value.precedence, value.code))];
  }
  if (before.some((each) => each.kind === "splat" && each !== splat)) return undefined;
  const end = (splat.isLegacy ? steps.slice(position + 1).find(isBracket)?.start : undefined) ?? node.end;
  const suffix = /^"\$\{self(\.\w+)\}([^"$%\\]*)"$/.exec(text);
  const element = expression(text, { self: primary(splat.end, step.start, "item") });
  const isList = position === 1 && draft.bodies.some((body) => body.has("count"));
  const list =
    suffix && step.end === end
      ? code`formatlist("%s${suffix[2] ?? ""}", ${span(file, node.start, step.start)}${suffix[1] ?? ""})`
      : code`[for item in ${span(file, node.start, splat.start)}${isList ? "" : "[*]"} : ${bound(element, step.end < end ? Precedence.primary : 0)}${span(file, step.end, end)}]`;
  return [...edits, rewrite(node, code`${list}${span(file, end, node.end)}`)];
}

function isBracket({ kind }: TraversalStep): boolean {
  return kind === "bracket";
}

/** Within a string, a string adds its text to the one around it. */
function intoString(node: Expression, text: string, value: Value): Edit | undefined {
  const { parent, file } = node;
  if (parent?.kind !== "template" || parent.lone || parseExpression(text).kind !== "template") return undefined;
  const part = parent.parts.find((each) => each.kind === "interpolation" && each.expression === node);
  if (!part || /^\$\{~|~\}$/.test(file.slice(part))) return undefined;
  const last = value.code.pieces.length - 1;
  const unquoted = value.code.pieces.map((piece, index) =>
    typeof piece === "string" ? piece.slice(index === 0 ? 1 : 0, index === last ? -1 : undefined) : piece,
  );
  return replace(span(file, part.start, part.end), joinCode(unquoted));
}

/**
 * An object that goes where it cannot be followed keeps the attributes whose values changed, and those that are gone
 * but which some code in sight reads. Any other read of one that is gone fails loudly, so a note is enough.
 */
function keepAttributes({ node, layers }: Whole, isPassedOn: boolean, read: ReadonlySet<string>, draft: Draft): void {
  const { course } = draft;
  const crossed = draft.steps.filter((step) => step.major > course.start.low && step.path.length > 0);
  const names = new Set([...read, ...(isPassedOn ? crossed.map(({ path }) => path[0] as string) : [])]);
  const kept: string[] = [];
  const lost: Step[] = [];
  for (const name of names) {
    const { text, steps } = successorOf([name], draft);
    const isNeeded = read.has(name) || steps.some(({ shows }) => shows === "nothing") || isReadNear(node, name, draft);
    if (isNeeded && steps.some((step) => crossed.includes(step)) && !steps.some(({ readFrom }) => readFrom)) {
      for (const step of steps) course.use(step, node);
      kept.push(`${name} = ${text}`);
    } else if (!fieldIn(draft, course.target, [name]))
      lost.push(...crossed.filter(({ shows, path }) => shows === "gone" && path.join(".") === name).slice(0, 1));
  }
  const [first] = lost;
  if (first && declarationAround(node)?.kind === "output")
    course.remark("note", node, first.major, {
      message: `This passes the whole object on, and in ${course.release(course.target)} that no longer has ${lost.map(({ path }) => path[0]).join(", ")}.`,
      remedy: "Tell those who read the output.",
    });
  if (kept.length === 0) return;
  const wrapped = (value: Value, [layer, ...inner]: readonly string[]): Value => {
    if (!layer) return expression(`merge(self, { ${kept.join(", ")} })`, { self: value });
    const element = wrapped(expression("item"), inner);
    const loop = layer === "list" ? "[for item in all : element]" : "{ for key, item in all : key => element }";
    return expression(loop, { all: value, element });
  };
  const isNullable = layers.length === 0 && node.kind !== "reference" && node.kind !== "index";
  const self = written(node);
  const value = isNullable
    ? expression("self == null ? null : kept", { self, kept: wrapped(self, []) })
    : wrapped(self, layers);
  course.rewrites.push({ at: node, edits: [rewrite(node, binding(value.precedence, value.code))], isOnce: true });
}

/** By the text of the modules that the object can reach in one step. */
function isReadNear(node: Expression, name: string, { course: { module, analysis } }: Draft): boolean {
  const { workspace } = analysis;
  const declaration = declarationAround(node);
  const child = declaration?.kind === "module" && workspace.childOf({ caller: module, declaration });
  const near =
    declaration?.kind === "output" ? workspace.callsTo(module).map(({ caller }) => caller) : [child || module];
  const pattern = new RegExp(`\\.${name}\\b|"${name}"${child ? `|\\b${name}\\s*=` : ""}`);
  return near.some(({ files }) => files.some(({ text }) => pattern.test(text)));
}
