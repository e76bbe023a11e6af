import {
  type Analysis,
  BYTE_READERS,
  binding,
  type CallNode,
  type Code,
  type Context,
  callAround,
  code,
  contentHazardOf,
  type Declaration,
  declarationAt,
  defineTransform,
  type Edit,
  type EntryNode,
  type Expression,
  filesNamedBy,
  isCall,
  localValueOf,
  type Module,
  memoizeWeakly,
  type Node,
  type ObjectNode,
  operand,
  outermost,
  Precedence,
  removeEntry,
  removeTrailingGaps,
  rewrite,
  span,
  unwrap,
} from "../../src/edit/index.ts";

const ID = "file-hashes";

export default defineTransform({
  id: ID,
  kind: "required",
  summary: "Hash and encode a file's bytes with the `file…` functions.",
  why: "`file()` now rejects bytes that are not UTF-8 and normalises the rest, so a hash of it can fail or change.",
  example: {
    before: 'locals {\n  hash = "${base64sha256(file("lambda.zip"))}"\n}\n',
    after: 'locals {\n  hash = filebase64sha256("lambda.zip")\n}\n',
  },

  visit: {
    call(call, { change, analysis }) {
      const [argument] = call.args;
      if (!call.isLegacy || !BYTE_READERS.has(call.name.text) || !argument) return;
      const { calls, locals } = sourcesOf(argument, analysis);
      if (calls.length > 0 && locals.length === 0) change(call, readBytes(call, analysis));
    },

    module(module, context) {
      const { readers, spare } = readsThroughLocals(module, context.analysis);
      if (readers[0])
        context.change(readers[0], [...readers.map((call) => readBytes(call, context.analysis)), ...removals(spare)]);
    },
  },
});

/** Once this run has been, no string holds the bytes that this `file()` call reads. */
export function isReadAsBytes(call: CallNode, { module, analysis }: Context): boolean {
  let node: Expression = outermost(call);
  while (node.parent?.kind === "conditional" && node.parent.condition !== node) node = outermost(node.parent);
  if (BYTE_READERS.has(callAround(node)?.call.name.text ?? "")) return true;
  const local = node.parent && declarationAt(node.parent);
  return local?.kind === "local" && readsThroughLocals(module, analysis).spare.includes(local);
}

interface Sources {
  /** The `file()` calls that can give the value. */
  readonly calls: readonly CallNode[];
  /** The locals on the way to them. */
  readonly locals: readonly Declaration[];
}

function sourcesOf(start: Expression, analysis: Analysis): Sources {
  const [calls, locals]: [CallNode[], Declaration[]] = [[], []];
  const queue = new Set<Expression>([unwrap(start)]);
  for (const node of queue) {
    const value = localValueOf(node, analysis);
    if (value) locals.push(declarationAt(value.parent as Node) as Declaration);
    if (value) queue.add(unwrap(value));
    else if (node.kind === "conditional") queue.add(unwrap(node.whenTrue)).add(unwrap(node.whenFalse));
    else if (isCall(node, "file")) calls.push(node);
  }
  return { calls, locals };
}

/** The function goes to where the file is read: into each branch of a conditional, and in place of a local. */
function readBytes(call: CallNode, analysis: Analysis): Edit {
  const applied = (expression: Expression, seen: ReadonlySet<Node>): Code => {
    const node = unwrap(expression);
    if (isCall(node, "file"))
      return code`${BYTE_READERS.get(call.name.text) as string}${span(node.file, node.name.end, node.end)}`;
    const value = localValueOf(node, analysis);
    if (seen.has(node) || sourcesOf(node, analysis).calls.length === 0) return code`${call.name.text}(${node})`;
    const inner = new Set(seen).add(node);
    if (node.kind !== "conditional") return applied(value as Expression, inner);
    const [whenTrue, whenFalse] = [applied(node.whenTrue, inner), applied(node.whenFalse, inner)];
    const first = whenTrue.precedence ? code`(${whenTrue})` : whenTrue;
    return binding(Precedence.conditional, code`${operand(node.condition, Precedence.or)} ? ${first} : ${whenFalse}`);
  };
  return rewrite(call, applied(call.args[0] as Expression, new Set()));
}

interface Reads {
  /** The calls that hash or encode a local which may hold a file that is not plain text. */
  readonly readers: readonly CallNode[];
  /** The locals that nothing else reads. They have to go, since later engines evaluate them even so. */
  readonly spare: readonly Declaration[];
}

const readsThroughLocals: (module: Module, analysis: Analysis) => Reads = memoizeWeakly((module, analysis) => {
  const { references, scope, workspace } = analysis;
  const mayBeBinary = ({ args: [path] }: CallNode): boolean =>
    path !== undefined &&
    (contentHazardOf(path, module, analysis) !== undefined || !filesNamedBy(path, module, analysis)?.length);
  const holders = module.ofKind("local").filter(({ entry, file }) => {
    const isOwn =
      entry.isLegacy && !file.isJson && workspace.modulesOf(file).length === 1 && scope.mayChange(ID, entry);
    return isOwn && sourcesOf(entry.value, analysis).calls.some(mayBeBinary);
  });
  const readerAt = (reference: Expression): CallNode | undefined => {
    const call = callAround(reference)?.call;
    const isFit = call && BYTE_READERS.has(call.name.text) && call.isLegacy && scope.mayChange(ID, call);
    return isFit ? call : undefined;
  };
  const isSpare = (local: Declaration, seen: ReadonlySet<Declaration>): boolean =>
    !seen.has(local) &&
    references.to(local).length > 0 &&
    references.to(local).every((reference) => {
      const holder = declarationAt(outermost(reference).parent as Node);
      return readerAt(reference) ?? (holder && holders.includes(holder) && isSpare(holder, new Set(seen).add(local)));
    });
  return {
    readers: holders.flatMap((local) => references.to(local).flatMap((reference) => readerAt(reference) ?? [])),
    spare: holders.filter((local) => isSpare(local, new Set())),
  };
});

/** A `locals` block goes with its last entry. */
function removals(locals: readonly Declaration[]): Edit[] {
  const byBlock = Map.groupBy(locals, ({ entry }) => entry.parent as ObjectNode);
  const entries = [...byBlock].flatMap(([body, gone]): EntryNode[] =>
    gone.length === body.entries.length && body.parent?.kind === "entry"
      ? [body.parent]
      : gone.map(({ entry }) => entry),
  );
  return [...entries.map((entry) => removeEntry(entry)), ...removeTrailingGaps(entries)];
}
