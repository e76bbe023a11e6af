/** Composes edits into text. Outer edits win, and an inner one survives wherever its text is embedded. */

import { asCode, type Code, type Embed, type Span, type TextEdit } from "../edit/edits.ts";
import { breaksLine, Precedence, precedenceAt, precedenceOf } from "../edit/precedence.ts";
import { memoize } from "../support/memoize.ts";
import { watchMemory } from "../support/memory.ts";
import type { Expression, Node, Range } from "../syntax/nodes.ts";
import { partition, type SourceFile } from "../syntax/source-file.ts";

/** Two transforms claim the same text. That is a fault in tflift, not in the user's code. */
export class ConflictError extends Error {
  readonly edits: readonly TextEdit[];

  constructor(...edits: TextEdit[]) {
    super("Two edits claim the same text.");
    this.edits = edits;
  }
}

/** An edited range. A node's rewrites are its layers, innermost first. */
interface Site extends Range {
  readonly node: Node | undefined;
  edits: readonly TextEdit[];
}

interface Rendered {
  readonly text: string;
  readonly precedence: number;
}

export interface Replacement extends Range {
  readonly text: string;
}

type Substitutions = ReadonlyMap<Node, Code> | undefined;

const NO_LAYERS: readonly TextEdit[] = [];

export class Renderer {
  readonly #editsIn: (file: SourceFile) => readonly TextEdit[];
  readonly #nodeSites = new Map<Node, Site>();
  #lineEnd = "\n";

  /** Edits come in the order of their transforms. */
  constructor(editsIn: (file: SourceFile) => readonly TextEdit[]) {
    this.#editsIn = editsIn;
  }

  /** The outermost edits of the file, with their final text. Throws a `ConflictError`. */
  replacementsIn(file: SourceFile): Replacement[] {
    this.#lineEnd = file.lineEnd;
    const whole = { file, start: 0, end: file.original.length };
    return this.#outermost(whole, undefined, true)
      .map((site) => ({ start: site.start, end: site.end, text: this.#renderSite(site, undefined) }))
      .filter((replacement) => replacement.text !== file.slice(replacement));
  }

  /** The text of a new file that embeds parts of others. */
  textOf(code: Code, lineEnd = "\n"): string {
    this.#lineEnd = lineEnd;
    return this.#renderCode(code, undefined).text;
  }

  readonly #sitesOf: (file: SourceFile) => readonly Site[] = memoize((file) => {
    const sites: Site[] = [];
    const siteOf = (node: Node): Site => {
      let site = this.#nodeSites.get(node);
      if (!site) {
        site = { start: node.start, end: node.end, node, edits: NO_LAYERS };
        this.#nodeSites.set(node, site);
        sites.push(site);
      }
      return site;
    };
    const edits = this.#editsIn(file);
    for (const edit of edits) {
      if (edit.kind === "replace")
        sites.push({ start: edit.span.start, end: edit.span.end, node: undefined, edits: [edit] });
      else {
        const site = siteOf(edit.span);
        site.edits = withLayer(site.edits, edit);
        if (edit.span.parent?.kind === "parentheses") siteOf(edit.span.parent);
      }
    }
    for (const { span } of file.isJson ? edits : []) {
      const jsonTemplate = file.jsonTemplateAt(span.start);
      if (jsonTemplate) siteOf(jsonTemplate.encoded as Node);
    }
    // At one offset: insertions first, and of those a bare line break last; then the widest edit, and a node before text.
    const width = (site: Site): number =>
      site.start === site.end ? Number.MAX_SAFE_INTEGER - Number(isLineBreak(site)) : site.end - site.start;
    sites.sort((a, b) => a.start - b.start || width(b) - width(a) || Number(!a.node) - Number(!b.node));
    return withoutRepeats(sites);
  });

  /** An insertion at the edge of an embedded range stays behind, unless the range is a whole file. */
  #outermost(span: Span, own: Node | undefined, includesEdges = false): Site[] {
    const sites = this.#sitesOf(span.file);
    const found: Site[] = [];
    let position = span.start;
    for (let index = partition(sites, (site) => site.start < span.start); index < sites.length; index++) {
      const site = sites[index] as Site;
      if (site.start > span.end) break;
      const isAtEdge = site.start === site.end && (site.start === span.start || site.end === span.end);
      if (site.start < position || site.end > span.end || (own && site.node === own) || (isAtEdge && !includesEdges))
        continue;
      found.push(site);
      position = site.end;
    }
    return found;
  }

  #renderSite(site: Site, substitutions: Substitutions): string {
    watchMemory();
    const { node, edits } = site;
    if (!node) return this.#renderCode(codeOf(edits[0] as TextEdit), substitutions).text;
    const endsAtLine = node.parent?.kind === "entry" && node.parent.value === node;
    return this.#renderEmbed({ span: node, precedence: precedenceAt(node), endsAtLine }, substitutions).text;
  }

  #renderSpan(span: Span, substitutions: Substitutions, own?: Node, includesEdges?: boolean): string {
    let sites = this.#outermost(span, own, includesEdges);
    if (substitutions) sites = withSubstituted(sites, span, substitutions, own);
    let text = "";
    let position = span.start;
    for (const site of sites) {
      text += span.file.text.slice(position, site.start) + this.#renderSite(site, substitutions);
      position = site.end;
    }
    return text + span.file.text.slice(position, span.end);
  }

  #renderNode(node: Node, substitutions: Substitutions): Rendered {
    const substitute = substitutions?.get(node);
    if (substitute) return this.#renderCode(substitute, undefined);
    this.#sitesOf(node.file);
    const layers = this.#nodeSites.get(node)?.edits ?? NO_LAYERS;
    return this.#renderLayers(node, layers, layers.length, substitutions);
  }

  /** The node with only its first `count` rewrites. */
  #renderLayers(node: Node, layers: readonly TextEdit[], count: number, substitutions: Substitutions): Rendered {
    if (count === 0) return this.#renderOriginal(node, substitutions);
    return this.#renderCode(codeOf(layers[count - 1] as TextEdit), substitutions, { node, layers, count: count - 1 });
  }

  #renderOriginal(node: Node, substitutions: Substitutions): Rendered {
    const { file } = node;
    const jsonTemplate = file.isJson && file.jsonTemplateOf(node);
    if (jsonTemplate) {
      const text = this.#renderSpan({ file, ...jsonTemplate.decoded }, substitutions, undefined, true);
      return { text: JSON.stringify(text), precedence: Precedence.primary };
    }
    // Parentheses go once the operation in them has become a name or a call.
    if (
      node.kind === "parentheses" &&
      this.#nodeSites.has(node.inner) &&
      node.parent?.kind !== "entry" &&
      file.commentsIn(node).length === 0
    ) {
      const inner = this.#renderNode(node.inner, substitutions);
      if (
        inner.precedence >= Precedence.unary &&
        precedenceOf(node.inner) < Precedence.unary &&
        !breaksLine(node.inner)
      )
        return inner;
      return {
        text: file.text.slice(node.start, node.inner.start) + inner.text + file.text.slice(node.inner.end, node.end),
        precedence: Precedence.primary,
      };
    }
    return { text: this.#renderSpan(node, substitutions, node), precedence: precedenceOf(node) };
  }

  #renderCode(
    { pieces, precedence, isJsonString }: Code,
    substitutions: Substitutions,
    below?: { node: Node; layers: readonly TextEdit[]; count: number },
  ): Rendered {
    let text = "";
    let lastPrecedence: number = Precedence.primary;
    for (const piece of pieces) {
      if (typeof piece === "string") text += this.#lineEnd === "\n" ? piece : piece.replace(/\r?\n/g, this.#lineEnd);
      else {
        const rendered = this.#renderEmbed(
          piece,
          substitutions,
          piece.span === below?.node
            ? this.#renderLayers(below.node, below.layers, below.count, substitutions)
            : undefined,
        );
        text += rendered.text;
        lastPrecedence = rendered.precedence;
      }
    }
    if (isJsonString) text = JSON.stringify(text);
    return { text, precedence: precedence ?? (pieces.length === 1 ? lastPrecedence : Precedence.primary) };
  }

  #renderEmbed(embed: Embed, outer: Substitutions, ready?: Rendered): Rendered {
    const substitutions =
      outer && embed.substitutions ? new Map([...outer, ...embed.substitutions]) : (embed.substitutions ?? outer);
    if (!("kind" in embed.span))
      return { text: this.#renderSpan(embed.span, substitutions), precedence: Precedence.primary };
    const node = embed.span as Expression;
    const rendered = ready ?? this.#renderNode(node, substitutions);
    const isCut =
      embed.endsAtLine &&
      rendered.text.includes("\n") &&
      (rendered.precedence < Precedence.primary || node.kind === "index") &&
      breaksLine(node);
    return rendered.precedence < embed.precedence || isCut
      ? { text: `(${rendered.text})`, precedence: Precedence.primary }
      : rendered;
  }
}

function codeOf({ fragment }: TextEdit): Code {
  return asCode(fragment);
}

function withLayer(layers: readonly TextEdit[], edit: TextEdit & { kind: "rewrite" }): readonly TextEdit[] {
  if (layers.length === 0) return [edit];
  const wraps = (layer: TextEdit): boolean =>
    codeOf(layer).pieces.some((piece) => typeof piece !== "string" && piece.span === layer.span);
  const innermost = layers[0] as TextEdit;
  if (wraps(edit)) return [...layers, edit];
  if (wraps(innermost)) return [edit, ...layers];
  if (edit.isFinal) return layers.with(0, edit);
  if (isSameText(innermost, edit)) return layers;
  throw new ConflictError(innermost, edit);
}

function isSameText(a: TextEdit, b: TextEdit): boolean {
  if (a.fragment === b.fragment) return true;
  const [first, second] = [codeOf(a).pieces, codeOf(b).pieces];
  return first.length === second.length && first.every((piece, index) => piece === second[index]);
}

function isLineBreak({ edits }: Site): boolean {
  const pieces = edits[0] && codeOf(edits[0]).pieces;
  return pieces?.length === 1 && pieces[0] === "\n";
}

/** Drops an edit that repeats another, and refuses those that overlap without nesting. */
function withoutRepeats(sorted: readonly Site[]): Site[] {
  const open: Site[] = [];
  return sorted.filter((site, index) => {
    if (site.start === site.end) {
      const next = sorted[index + 1];
      return !(isLineBreak(site) && next?.end === site.end && isLineBreak(next));
    }
    while (open.length > 0 && (open.at(-1) as Site).end <= site.start) open.pop();
    const outer = open.at(-1);
    const isTwin = outer?.start === site.start && outer.end === site.end && !outer.node && !site.node;
    if (isTwin && isSameText(outer.edits[0] as TextEdit, site.edits[0] as TextEdit)) return false;
    if (outer && (isTwin || outer.end < site.end)) throw new ConflictError(...outer.edits, ...site.edits);
    open.push(site);
    return true;
  });
}

/** Adds a site for each substituted node that no edited range covers. */
function withSubstituted(
  sites: readonly Site[],
  span: Span,
  substitutions: NonNullable<Substitutions>,
  own: Node | undefined,
): Site[] {
  const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;
  const nodes = [...substitutions.keys()].filter(
    (node) => node !== own && node.file === span.file && contains(span, node),
  );
  const added = nodes
    .filter((node) => !sites.some((site) => contains(site, node)))
    .map((node) => ({ start: node.start, end: node.end, node, edits: [] }));
  return [...sites.filter((site) => !added.some((other) => contains(other, site))), ...added].sort(
    (a, b) => a.start - b.start,
  );
}
