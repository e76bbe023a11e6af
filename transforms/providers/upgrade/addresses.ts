/** Gives a declaration another type, or a new resource beside it, and keeps what exists attached to the code. */

import {
  code,
  type Declaration,
  dependentsIn,
  descendantsOf,
  type Edit,
  type EntryNode,
  entriesNamed,
  entryAround,
  headerOf,
  insert,
  isSurelyRoot,
  type ObjectNode,
  renameKey,
  renameSteps,
  replace,
  schemaAt,
  span,
  staticText,
  withComments,
} from "../../../src/edit/index.ts";
import { Body, bodyOf } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { printBody } from "../draft/print.ts";
import { printJson } from "../draft/print-json.ts";
import { literal, mentions, truthOf, type Value } from "../draft/value.ts";
import type { Adoption, Place } from "../rule.ts";
import type { Step } from "./course.ts";
import type { Draft } from "./declaration.ts";

/** The first releases with `for_each` in an `import` block and `removed` blocks, and with moves between types. */
const IMPORTS = "1.7";
const MOVES_BETWEEN_TYPES = "1.10";

/** The argument in force, to be written into the declaration's file. So it is never one from a git-ignored override. */
function metaOf({ bodies, course }: Draft, name: string): Value | undefined {
  const { repository } = course.analysis.workspace;
  const isShared = ({ origin }: Body, index: number): boolean =>
    index === 0 || !repository.isPrivate(origin?.file.path ?? "");
  return bodies.findLast((body, index) => body.has(name) && isShared(body, index))?.value(name);
}

/** The instance at that address that goes with the declaration's own. */
export function instanceOf(address: string, draft: Draft): Value {
  return expression(
    address + (metaOf(draft, "count") ? "[count.index]" : metaOf(draft, "for_each") ? "[each.key]" : ""),
  );
}

export function adopt(draft: Draft, step: Step, adoption: Adoption): Value {
  const { type, body, when: given, isCreateHarmless } = adoption;
  const { course, declaration } = draft;
  let name = declaration.name;
  for (let suffix = 2; course.module.find(`${type}.${name}`) || course.added.has(`${type}.${name}`); suffix++)
    name = `${declaration.name}_${suffix}`;
  const address = `${type}.${name}`;
  course.added.add(address);

  const isPerInstance = given !== undefined && readsInstance(given);
  const when = isPerInstance || (given && truthOf(given)) ? undefined : given;
  const [count, forEach] = [metaOf(draft, "count"), metaOf(draft, "for_each")];
  const repeats = forEach
    ? {
        for_each: when
          ? expression("{ for key, value in all : key => value if when }", { all: forEach, when })
          : forEach,
      }
    : { count: when ? expression("when ? count : 0", { when, count: count ?? literal(1) }) : count };
  const meta = bodyOf({ ...repeats, provider: metaOf(draft, "provider") });
  draft.edits.push(...addBlock(declaration, ["resource", type, name], new Body([...meta.items, ...body.items])));
  if (!when && !draft.adopted.has(type)) draft.adopted.set(type, address);

  const release = course.release(step.major);
  const moved = `In ${release}, ${step.path.join(".") || draft.type} is a resource of its own, so it is now ${address}.`;
  const at = headerOf(declaration);
  if (isPerInstance)
    course.remark("review", at, step.major, {
      message: `${moved} Only some instances need one.`,
      remedy: `Narrow the ${forEach ? "for_each" : "count"} of ${address} to those, and import each.`,
    });
  else if (isCreateHarmless && !isImportable(adoption, draft))
    course.remark("note", at, step.major, {
      message: `${moved} The first plan creates it, which only sets what is set already.`,
      remedy: "Nothing to do.",
    });
  else importInto(address, { ...adoption, when }, moved, draft, step);
  return when
    ? expression(`${address}[${forEach ? "each.key" : count ? "count.index" : "0"}]`)
    : instanceOf(address, draft);
}

/** What an override file says of the setting now overrides the resource that has taken it. */
export function adoptInOverride(draft: Draft, step: Step, { type, body }: Adoption, override: Declaration): Value {
  const { course, declaration } = draft;
  const address = draft.adopted.get(type) ?? `${type}.${declaration.name}`;
  draft.edits.push(...addBlock(override, ["resource", ...address.split(".")], body));
  if (!draft.adopted.has(type))
    course.remark("review", headerOf(override), step.major, {
      message: `In ${course.release(step.major)}, ${step.path.join(".")} is a resource of its own, so it is now ${address}. An override file cannot add a resource.`,
      remedy: `Move ${address} to another file, and import it.`,
    });
  return instanceOf(address, draft);
}

/** Gives its address. */
export function dataSource(draft: Draft, type: string): string {
  const { course, declaration } = draft;
  const provider = metaOf(draft, "provider");
  const chosen = provider?.node && staticText(provider.node);
  const base = ["provider", ...(chosen?.split(".") ?? [])].join("_").replaceAll("-", "_");
  const isTaken = (name: string): boolean =>
    (course.module.find(`data.${type}.${name}`)?.body?.entries.length ?? 0) > (chosen ? 1 : 0);
  let name = base;
  for (let suffix = 2; isTaken(name); suffix++) name = `${base}_${suffix}`;
  const address = `data.${type}.${name}`;
  if (!course.module.find(address) && !course.added.has(address))
    draft.edits.push(...addBlock(declaration, ["data", type, name], bodyOf({ provider })));
  course.added.add(address);
  return address;
}

function readsInstance(value: Value): boolean {
  return mentions(value, /\b(?:count\.index|each\.(?:key|value))\b/);
}

type Import = Pick<Adoption, "id" | "idNames" | "when">;

/** Only a root may hold an `import` block, and from there an id within a called module cannot be read. */
function isImportable({ id, idNames = {} }: Import, { course }: Draft): boolean {
  return (
    id !== undefined && !Object.values(idNames).some(readsInstance) && isSurelyRoot(course.module, course.analysis)
  );
}

function importInto(address: string, how: Import, reason: string, draft: Draft, step: Step): void {
  const { course, declaration } = draft;
  const { id = "", idNames, when } = how;
  const source = declaration.address;
  const at = headerOf(declaration);
  if (!isImportable(how, draft)) {
    const form = id ? `, where ID is ${id.replaceAll(/\bself\b/g, source)}` : "";
    course.remark("review", at, step.major, {
      message: `${reason} It exists already, and a plan would create it again.`,
      remedy: `Before the first apply, run in each root that has it, for each instance: import MODULE_PATH.${address} ID${form}.`,
    });
    return;
  }
  const isRepeated = metaOf(draft, "count") ?? metaOf(draft, "for_each");
  const instances = `{ for key, value in ${isRepeated ? source : `[${source}]`} : key => value if when }`;
  const key = metaOf(draft, "for_each") || !when ? "each.key" : "tonumber(each.key)";
  const hasKeys = isRepeated || when;
  const block = bodyOf({
    for_each: hasKeys && expression(when ? instances : source, { when }),
    to: addressIn(declaration, hasKeys ? `${address}[${key}]` : address),
    id: expression(id, { ...idNames, self: expression(hasKeys ? "each.value" : source) }),
  });
  draft.edits.push(...addBlock(declaration, ["import"], block));
  draft.needsVersion ??= IMPORTS;
  course.remark("note", at, step.major, {
    message: `${reason} An import block takes over the one that exists.`,
    remedy: "Remove the import block once every workspace has applied it: a new, empty one has nothing to import.",
  });
}

/** JSON writes an address as a plain string. */
function addressIn({ file }: Declaration, address: string): Value {
  return file.isJson ? literal(address) : expression(address);
}

export function retype(draft: Draft, step: Step, type: string, keptBy: Parameters<Place["retype"]>[1]): void {
  const { course, declaration } = draft;
  const { module, analysis } = course;
  const isData = declaration.kind === "data";
  let name = declaration.name;
  const addressOf = (): string => `${isData ? "data." : ""}${type}.${name}`;
  for (let suffix = 2; module.find(addressOf()) || course.added.has(addressOf()); suffix++)
    name = `${declaration.name}_${suffix}`;
  const address = addressOf();
  const headers = module.definitionsOf(declaration).map((definition) => renameHeader(definition, type, name));
  if (headers.includes(undefined)) return;
  course.added.add(address);
  draft.type = type;
  const dependents = (dependentsIn(module).get(declaration.address) ?? []).filter(({ kind }) => kind === "template");
  draft.edits.push(
    ...headers.flatMap((edits) => edits ?? []),
    ...analysis.references
      .inModule(module, declaration.address)
      .map((each) => renameSteps(each, isData ? 1 : 0, 2, `${type}.${name}`)),
    ...dependents.map((item) => replace(item, `"${address}"`)),
  );
  if (isData) return;

  const from = addressIn(declaration, declaration.address);
  if (keptBy === "moved") {
    draft.edits.push(...addBlock(declaration, ["moved"], bodyOf({ from, to: addressIn(declaration, address) })));
    draft.needsVersion = MOVES_BETWEEN_TYPES;
    return;
  }
  const reason = `In ${course.release(step.major)}, ${declaration.type} has become ${type}.`;
  if (schemaAt(course.provider, course.target, "resource", declaration.type)) {
    draft.edits.push(
      ...addBlock(declaration, ["removed"], bodyOf({ from, lifecycle: bodyOf({ destroy: literal(false) }) })),
    );
    draft.needsVersion = MOVES_BETWEEN_TYPES;
  } else forgetByHand(reason, draft, step);
  const id = keptBy && idFromArguments(keptBy.id, draft);
  const [count, forEach] = [metaOf(draft, "count"), metaOf(draft, "for_each")];
  if (!id || !isSurelyRoot(module, analysis) || (count && readsInstance(id))) {
    if (!keptBy?.isCreateHarmless) importInto(address, {}, reason, draft, step);
    return;
  }
  draft.needsVersion ??= IMPORTS;
  const keys = forEach ?? (count && expression("[for index in range(count) : index]", { count }));
  const to = addressIn(declaration, keys ? `${address}[each.key]` : address);
  draft.edits.push(...addBlock(declaration, ["import"], bodyOf({ for_each: keys, to, id })));
}

/** A `removed` block needs the old type's schema, which the provider no longer has. */
function forgetByHand(reason: string, draft: Draft, step: Step): void {
  const { course, declaration } = draft;
  const isRoot = isSurelyRoot(course.module, course.analysis);
  if (isRoot)
    draft.stateSteps.push({ root: course.module.folder, when: "after", args: ["state", "rm", declaration.address] });
  course.remark(isRoot ? "note" : "review", headerOf(declaration), step.major, {
    message: `${reason} No plan can be made while the old one is in the state.`,
    remedy: isRoot
      ? `The state script takes it out, with state rm ${declaration.address}.`
      : `Run in each root that has it: state rm MODULE_PATH.${declaration.address}.`,
  });
}

/** The old resource is gone from the code, so `self.x` has to stand for what the argument `x` is set to. */
function idFromArguments(id: string, draft: Draft): Value | undefined {
  const names = Array.from(
    id.matchAll(/\bself\.(\w+)/g),
    ([, name = ""]) => [`self_${name}`, metaOf(draft, name)] as const,
  );
  return names.every(([, value]) => value)
    ? expression(id.replaceAll("self.", "self_"), Object.fromEntries(names))
    : undefined;
}

/** Absent in JSON where other declarations share the type's key. */
function renameHeader({ entry, file }: Declaration, type: string, name: string): Edit[] | undefined {
  const [first, second] = entry.labels;
  if (first && second) return [replace(span(file, first.start, second.end), `"${type}" "${name}"`)];
  const holder = entryAround(entry) as EntryNode;
  const isAlone = descendantsOf(holder).every((node) => node.parent !== entry.parent || node === entry);
  return isAlone ? [renameKey(holder, type), renameKey(entry, name)] : undefined;
}

/** After the declaration. JSON lets a key repeat, so there the block gets a top-level key of its own. */
export function addBlock(
  { entry, file, body: like }: Declaration,
  [keyword, ...labels]: readonly string[],
  body: Body,
): Edit[] {
  if (file.isJson) {
    const nested = labels.reduceRight((inner, label) => bodyOf({ [label]: inner }), body);
    const [sibling] = entriesNamed(file.body, "resource");
    const text = printJson(nested, (sibling?.value ?? like) as ObjectNode);
    const last = file.body.entries.at(-1) as EntryNode;
    const gap = /\s*$/.exec(file.text.slice(0, last.start))?.[0] ?? "";
    return [insert(file, last.end, code`,${gap}"${keyword ?? ""}": ${text}`)];
  }
  const { text, edits } = printBody(body);
  const header = [keyword, ...labels.map((label) => `"${label}"`)].join(" ");
  return [insert(file, withComments(entry).end, code`\n\n${header} ${text}`), ...edits];
}
