import {
  type Advice,
  type Context,
  type Conversion,
  commentLines,
  constantFailuresIn,
  type Declaration,
  declarationAround,
  defineTransform,
  distinct,
  type Edit,
  type EntryNode,
  type Expression,
  entryAround,
  entryNamed,
  headerOf,
  isConvertedTemplate,
  isFullyKnown,
  isImpure,
  isReferenceTo,
  lastTemplateGoes,
  type Module,
  missingRequirements,
  Obstacle,
  outermost,
  type Read,
  removeEntry,
  removeTrailingGaps,
  requirementBlocks,
  respell,
  standsAlone,
  type Target,
  templateProviderGoes,
  templatesIn,
  unwrap,
  withPick,
} from "../../../src/edit/index.ts";
import { asLocal, claimName, commentAbove, isRightAbove, type Local, localsBlock, withAttribute } from "./locals.ts";
import { askAboutParentFolders } from "./parent-folders.ts";
import { type TemplateText, templateText } from "./template-text.ts";

const LEFT_IN_STATE: Advice = {
  message:
    "The converted data sources stay in each state until its next apply, and init asks for the template provider until then.",
  remedy: "`tflift steps` prints the `state rm` commands that make the provider unnecessary at once.",
  cause: "state",
};

const MANAGED: Advice = {
  message:
    "This template_file was a managed resource. Until it is out of the state, a plan shows it being destroyed, which touches no infrastructure.",
  remedy: "`tflift steps` prints the `state rm` commands. A caller outside this repository needs them too.",
  cause: "managed",
};

const ASSUMED: Advice = {
  message:
    "The provider rendered this value as part of the template. It is taken to hold no ${ or %{, which would now stay as text.",
  remedy: "If it does hold one, move the template to a file.",
  cause: "assumed",
};

const FIRST_WITH_TEMPLATESTRING: Partial<Record<Target, string>> = { terraform: "1.9", opentofu: "1.7" };

export default defineTransform({
  id: "template-file",
  kind: "default",
  summary:
    "Replace template_file with templatefile(), templatestring() for the later targets, or a string of Terraform's own.",
  why: "The template provider is archived, and has no build for Apple silicon. It made every variable a string, so a value gets tostring() where its template could tell.",
  example: {
    before:
      'data "template_file" "url" {\n  template = "https://$${host}/"\n\n  vars {\n    host = "${var.host}"\n  }\n}\n\noutput "url" {\n  value = "${data.template_file.url.rendered}"\n}\n',
    after: 'output "url" {\n  value = "https://${var.host}/"\n}\n',
  },

  visit: {
    module(module, context) {
      const { analysis, change, note } = context;
      const removed: EntryNode[] = [];
      const locals: [Conversion, Local][] = [];
      const taken = new Set(module.ofKind("local").map(({ name }) => name));
      const claim = (name: string): string => claimName(name, taken);
      for (const [declaration, verdict] of templatesIn(module, analysis)) {
        if (verdict instanceof Obstacle) {
          const message = `${declaration.address} stays, because ${verdict.message}.`;
          note(headerOf(declaration), { message, remedy: verdict.remedy });
          continue;
        }
        const text = templateText(verdict, claim, analysis);
        const read = readToInline(verdict, text, context);
        if (read) {
          const inlined = respell(read.node, withAttribute(read, text.code));
          propose([verdict], [removeEntry(declaration.entry, text.moved), inlined, ...text.edits], context);
          if (isConvertedTemplate(declaration, analysis)) removed.push(declaration.entry);
        } else locals.push([verdict, asLocal(verdict, text, claim(declaration.name), context)]);
      }
      // One that this run may not convert is proposed alone, so that it does not hold back the others.
      const blockOf = ([{ declaration }]: [Conversion, Local]): unknown =>
        isConvertedTemplate(declaration, analysis) ? declaration.file : declaration;
      for (const group of Map.groupBy(locals, blockOf).values()) {
        const block = group.map(([, local]) => local).sort((a, b) => a.entry.start - b.entry.start);
        propose(
          group.map(([conversion]) => conversion),
          localsBlock(block),
          context,
        );
        removed.push(...block.slice(1).map(({ entry }) => entry));
      }
      removed.push(...retireProvider(module, context));
      const moved = new Set(locals.map(([, { entry }]) => entry));
      const startOf = (entry: EntryNode): number => ((moved.has(entry) && commentAbove(entry)) || entry).start;
      for (const gap of removeTrailingGaps(removed, startOf)) change(removed[0] as EntryNode, gap);
    },
  },
});

function propose(conversions: readonly Conversion[], edits: readonly Edit[], context: Context): void {
  const { module, analysis, target, change, note } = context;
  const declarations = conversions.map(({ declaration }) => declaration);
  const isComputed = conversions.some(({ content }) => content.kind === "computed");
  const waits = conversions
    .flatMap(({ waits }) => waits)
    .filter((wait) => !isConvertedTemplate(declarationAround(wait) as Declaration, analysis));
  change(
    headerOf(declarations[0] as Declaration),
    [...edits, ...distinct(waits).map((wait) => removeEntry(wait)), ...removeTrailingGaps(waits)],
    {
      note: declarations.some(({ kind }) => kind === "resource") ? MANAGED : LEFT_IN_STATE,
      needsVersion: isComputed ? FIRST_WITH_TEMPLATESTRING[target] : undefined,
    },
  );
  for (const { content } of conversions) {
    if (content.assumed) note(content.assumed, ASSUMED);
    askAboutParentFolders(content, module, context);
  }
}

/** The one read, if the expression means the same there and leaves no comment stranded. */
function readToInline(conversion: Conversion, text: TemplateText, context: Context): Read | undefined {
  const { declaration, reads, repetition } = conversion;
  const { entry, file } = declaration;
  const [only] = reads;
  if (!only || reads.length > 1 || only.attribute === "count") return undefined;
  const read = repetition ? withPick(only) : only;
  const { node } = read;
  const holder = declarationAround(node);
  if (!holder || holder.type === "template_file" || entryAround(node)?.name === "count") return undefined;
  if (node.file.isJson || node.file.lineEnd !== file.lineEnd || node.file.commentsIn(node).length > 0) return undefined;
  if (commentLines(entry, text.moved) || hasCommentBeside(entry) || isImpure(entry)) return undefined;
  if (text.before || (text.isMultiline && !standsAlone(node))) return undefined;
  // In a loop, a template that fails is evaluated only if it has an instance. In a block, always.
  if (repetition && constantFailuresIn(entry, context.module, context.analysis).length > 0) return undefined;
  // Nobody would write one string inside another.
  if (conversion.content.value.kind === "template" && outermost(node).parent?.kind === "template") return undefined;
  // A heredoc has to end its line, and an operation over several lines needs the brackets that a local gives it.
  if (text.isHeredoc && (read.attribute === "id" || !endsLine(outermost(node)))) return undefined;
  if (text.isMultiline && !text.isHeredoc && !text.isCall) return undefined;
  if (!repetition) return read.instance === "*" ? undefined : read;
  return readsOwnInstance(read, repetition, holder, context) ? read : undefined;
}

function hasCommentBeside({ file, start, end }: EntryNode): boolean {
  const [above] = file.commentsBefore(start);
  const isAbove = above && isRightAbove({ file, ...above }, start);
  const lineEnd = file.text.indexOf("\n", end);
  return (
    Boolean(isAbove) || file.commentsIn({ start: end, end: lineEnd === -1 ? file.text.length : lineEnd }).length > 0
  );
}

function endsLine({ file, end, parent }: Expression): boolean {
  return parent?.kind === "entry" && /^[ \t]*\n/.test(file.text.slice(end, end + 200));
}

/** The reader has the same count, and each of its instances reads the template with its own index. */
function readsOwnInstance(
  { instance }: Read,
  count: EntryNode,
  holder: Declaration,
  { module, analysis }: Context,
): boolean {
  const own = analysis.references.countOf({ module, declaration: holder });
  const spelling = ({ file, value }: EntryNode): string => file.slice(unwrap(value));
  if (count.name !== "count" || !own || spelling(own) !== spelling(count)) return false;
  if (typeof instance === "object" && isReferenceTo(unwrap(instance), "count.index")) return true;
  const counts = analysis.before.of(count.value);
  const isSwitch = isFullyKnown(counts) && counts.texts.every((text) => text === "0" || text === "1");
  const key = typeof instance === "object" ? instance.file.slice(instance) : (instance ?? "0");
  return isSwitch && key === "0";
}

/** Gives the entries that it removes. */
function retireProvider(module: Module, { analysis, target, change, note }: Context): EntryNode[] {
  const blocks = module.definitions("provider.template");
  const requirements = requirementBlocks(module).flatMap(({ body, entry }) => {
    const requirement = entryNamed(body, "template");
    const isLast =
      requirement && body.entries.length === 1 && missingRequirements(module, analysis, target).length === 0;
    return isLast ? entry : (requirement ?? []);
  });
  const entries = [...blocks.map(({ entry }) => entry), ...requirements];
  if (entries.length === 0) return [];
  if (templateProviderGoes(module, analysis)) {
    const own = entries.filter(({ file }) => analysis.workspace.modulesOf(file).length === 1);
    change(
      entries[0] as EntryNode,
      own.map((entry) => removeEntry(entry)),
    );
    return own.filter((entry) => !commentLines(entry));
  }
  if (blocks[0] && lastTemplateGoes(module, analysis)) {
    note(headerOf(blocks[0]), {
      message:
        "Nothing in this module uses the template provider any more, but its block stays: an existing state or another module may still refer to it.",
      remedy: "Remove it once the `state rm` commands from `tflift steps` have run and no other module needs it.",
    });
  }
  return [];
}
