/** The expression that gives what one instance of a `template_file` rendered. */

import {
  type Analysis,
  accessor,
  type Code,
  type Content,
  type Conversion,
  code,
  constantText,
  type Edit,
  type EntryNode,
  type Expression,
  entryNamed,
  escapeMarkers,
  escapeQuoted,
  type Fragment,
  HOLE,
  hasLineBreak,
  isHeredoc,
  isIdentifier,
  joinCode,
  loneInterpolation,
  member,
  NOT_A_STRING,
  nameOf,
  onOneLine,
  operand,
  precedenceAt,
  quote,
  type Range,
  type ReferenceNode,
  removeEntry,
  respell,
  rewrite,
  type Span,
  type Template,
  Type,
  typesThatShow,
  UNKNOWN,
  unwrap,
} from "../../../src/edit/index.ts";

export interface TemplateText {
  readonly code: Code;
  /** Edits within the text that it embeds. */
  readonly edits: readonly Edit[];
  /** The text that it embeds, comments included. */
  readonly moved: readonly Span[];
  readonly isMultiline: boolean;
  readonly isHeredoc: boolean;
  /** It is one call, so a line break in it ends nothing. */
  readonly isCall?: boolean;
  /** A line for a local value that it reads. */
  readonly before?: Code;
}

/** Literal text, or a whole `${…}` or `%{…}`. */
type Piece = string | Code;

/** `claim` gives a free name for a local value. */
export function templateText(
  conversion: Conversion,
  claim: (name: string) => string,
  analysis: Analysis,
): TemplateText {
  const { content, vars } = conversion;
  const { value } = content;
  if (content.kind === "inline") return inlineText(conversion, analysis);
  if (content.kind === "plain") {
    const isString = analysis.after.of(value).types === Type.string;
    const text = isString ? code`${value}` : code`tostring(${value})`;
    return { code: text, edits: [], moved: [value], isMultiline: spansLines(value), isHeredoc: isHeredoc(value) };
  }

  // A heredoc's marker has to end its line.
  const argument = isHeredoc(value) ? code`${value}\n` : code`${value}`;
  if (content.kind === "escaped") {
    const undo = content.isOldLanguage ? '"$$", "$"' : String.raw`"/\\$(\\$\\{)|%(%\\{)/", "$1$2"`;
    const text = code`replace(${argument}, ${undo})`;
    return { code: text, edits: [], moved: [value], isMultiline: spansLines(value), isHeredoc: false, isCall: true };
  }

  const maps = vars.map((map) => stringMap(map, content, analysis));
  const given =
    maps.length > 1
      ? code`merge(${joinCode(
          maps.map((map) => map.code),
          ", ",
        )})`
      : (maps[0]?.code ?? "{}");
  const rest = { moved: [value, ...vars], isMultiline: [value, ...vars].some(spansLines) };
  if (content.isPieced) {
    const rendered = content.calls.map((file) =>
      rewrite(file, code`templatefile(${file.args[0] as Expression}, ${given})`),
    );
    const edits = [...rendered, ...maps.flatMap((map) => map.edits)];
    return { ...rest, code: code`${onOneLine(value)}`, edits, isHeredoc: isHeredoc(value) };
  }
  const { call, before } =
    content.kind === "computed"
      ? renderString(conversion, argument, given, claim)
      : { call: code`templatefile(${value}, ${given})`, before: undefined };
  // A file that is one interpolation and nothing else gives that value, whatever its type.
  const mayNotBeString = content.templates.some(
    ({ root }) => (loneInterpolation(root)?.kind ?? "reference") !== "reference",
  );
  return {
    code: mayNotBeString ? code`tostring(${call})` : call,
    edits: [
      ...content.calls.map((file) => rewrite(file, file.args[0] as Expression)),
      ...maps.flatMap((map) => map.edits),
    ],
    ...rest,
    isHeredoc: false,
    isCall: true,
    before,
  };
}

/** Terraform lets `templatestring` take only a reference. */
function renderString(
  { declaration, repetition, content: { value } }: Conversion,
  argument: Code,
  vars: Fragment,
  claim: (name: string) => string,
): { call: Code; before: Code | undefined } {
  const render = (template: Fragment): Code => code`templatestring(${template}, ${vars})`;
  const isName = value.kind === "reference" && value.stepCount === (value.root === "module" ? 3 : 2);
  if (isName && ["var", "local", "module"].includes(value.root)) return { call: render(value), before: undefined };
  // A local of its own would be evaluated even where there is no instance.
  if (repetition) return { call: code`[for template in [${argument}] : ${render("template")}][0]`, before: undefined };
  const name = claim(`${declaration.name}_template`);
  return { call: render(`local.${name}`), before: code`${name} = ${onOneLine(value)}\n` };
}

function spansLines({ file, start, end }: Span): boolean {
  return hasLineBreak(file, start, end);
}

/** The provider made every value a string. That is kept only where a template can tell. */
function stringMap(
  map: Expression,
  { templates, isOpen }: Content,
  { after }: Analysis,
): { code: Code; edits: Edit[] } {
  const showing = new Map<string | undefined, number>();
  for (const variable of templates.flatMap(({ variables }) => variables)) {
    const name = nameOf(variable);
    showing.set(name, (showing.get(name) ?? 0) | typesThatShow(variable));
  }
  if (map.kind !== "object" || map.entries.some(({ name }) => name === undefined)) {
    const shown = isOpen ? [[undefined, NOT_A_STRING] as const] : [...showing];
    const shows = shown.some(([name, types]) => (member(after.of(map), name).types || UNKNOWN.types) & types);
    return { code: shows ? code`{ for name, value in ${map} : name => tostring(value) }` : code`${map}`, edits: [] };
  }
  const edits = map.entries.flatMap((entry): Edit[] => {
    // No template can read such a key, and OpenTofu rejects it.
    if (!isIdentifier(entry.name ?? "")) return [removeEntry(entry)];
    const value = unwrap(entry.value);
    if (!(after.of(entry.value).types & (isOpen ? NOT_A_STRING : (showing.get(entry.name) ?? 0)))) return [];
    return [constantText(value) === undefined ? rewrite(value, asString(value)) : respell(value, asString(value))];
  });
  return { code: code`${map}`, edits };
}

function asString(value: Expression): Code {
  const text = constantText(value);
  return text === undefined ? code`tostring(${value})` : code`${quote(text)}`;
}

/** Writes the template as a string of Terraform's own, with the values of `vars` in place of their names. */
function inlineText({ content, vars }: Conversion, { after }: Analysis): TemplateText {
  const { root, variables, bound } = content.templates[0] as Template;
  const moved: Span[] = [];
  const keep = <Moved extends Span>(node: Moved): Moved => {
    moved.push(node);
    return node;
  };
  const entryFor = (variable: ReferenceNode): EntryNode | undefined =>
    vars.flatMap((map) => (map.kind === "object" && entryNamed(map, nameOf(variable))) || []).at(-1);

  const valueFor = (variable: ReferenceNode): Fragment => {
    const value = entryFor(variable)?.value;
    if (!value) {
      const map = keep(vars[0] as Expression);
      const picked = code`${operand(map)}${accessor(nameOf(variable))}`;
      const { types } = member(after.of(map), nameOf(variable));
      return types & typesThatShow(variable) ? code`tostring(${picked})` : picked;
    }
    const inner = keep(unwrap(value));
    return after.of(value).types & typesThatShow(variable) ? asString(inner) : operand(inner, precedenceAt(variable));
  };

  const filled = ({ start, end }: Range): Code => {
    const within = variables.filter((each) => start <= each.start && each.end <= end && !bound.has(nameOf(each)));
    let position = start;
    const fragments = within.flatMap((variable) => {
      const text = root.file.text.slice(position, variable.start);
      position = variable.start + nameOf(variable).length;
      return [text, valueFor(variable)];
    });
    return joinCode([...fragments, root.file.text.slice(position, end)]);
  };

  const spliced = (expression: Expression): Piece[] => {
    const node = unwrap(expression);
    const text = constantText(node);
    if (text !== undefined) return [text];
    if (node.kind !== "template" || node.parts.some(({ kind }) => kind === "directive"))
      return [code`\${${keep(node)}}`];
    return node.parts.flatMap((part) => (part.kind === "text" ? [part.value] : spliced(part.expression as Expression)));
  };

  const result = (text: Code, isHeredoc = false): TemplateText => {
    return { code: text, edits: [], moved, isHeredoc, isMultiline: isHeredoc || moved.some(spansLines) };
  };
  const lone = loneInterpolation(root);
  if (lone) return result(lone.kind === "reference" ? filled(lone) : code`tostring(${filled(lone)})`);

  const holes = [...content.holes];
  const pieces = root.parts.flatMap((part): Piece[] => {
    if (part.kind === "text")
      return part.value
        .split(HOLE)
        .flatMap((text, index) => [...(index > 0 ? spliced(holes.shift() as Expression) : []), text]);
    const variable =
      part.kind === "interpolation" && part.expression?.kind === "reference" ? part.expression : undefined;
    const entry = variable && entryFor(variable);
    return entry ? spliced(entry.value) : [filled(part)];
  });
  const heredoc = asHeredoc(mergeTexts(pieces), content.value);
  return heredoc ? result(heredoc, true) : result(code`"${escaped(mergeTexts(pieces), escapeQuoted)}"`);
}

function mergeTexts(pieces: readonly Piece[]): Piece[] {
  const merged: Piece[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (typeof piece === "string" && typeof last === "string") merged[merged.length - 1] = last + piece;
    else merged.push(piece);
  }
  return merged;
}

function escaped(pieces: readonly Piece[], escapeText: typeof escapeQuoted): Code {
  return joinCode(
    pieces.map((piece, index) => (typeof piece === "string" ? escapeText(piece, index < pieces.length - 1) : piece)),
  );
}

/** In the form of the original heredoc, where that gives the same text. A heredoc takes over its file's line ends. */
function asHeredoc(pieces: readonly Piece[], original: Expression): Code | undefined {
  if (original.kind !== "template" || !original.heredoc || original.file.lineEnd !== "\n") return undefined;
  const { marker, isIndented, body } = original.heredoc;
  const lines = pieces
    .map((piece) => (typeof piece === "string" ? piece : HOLE))
    .join("")
    .split("\n");
  if (lines.at(-1) !== "" || !isIdentifier(marker) || lines.some((line) => line.trim() === marker)) return undefined;

  const closingIndent = /[ \t]*$/.exec(original.file.slice(body).split("\n").at(-1) ?? "")?.[0] ?? "";
  const indent = isIndented && lines.some((line) => /^\S/.test(line)) ? closingIndent : "";
  // Later engines leave blank lines as they are, so those get no indent.
  const withIndent = mergeTexts(["\n", ...pieces]).map((piece) =>
    typeof piece === "string" ? piece.replace(/\n(?![ \t]*\n)/g, `\n${indent}`) : piece,
  );
  return code`<<${indent ? "-" : ""}${marker}${escaped(withIndent, escapeMarkers)}${marker}`;
}
