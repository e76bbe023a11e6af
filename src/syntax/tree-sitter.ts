/** The one place that runs tree-sitter: masked text in, its shape out. */
import { createRequire } from "node:module";
import { MAX_TREE_DEPTH } from "./limits.ts";

/** A node of the grammar, with wrappers removed. Tokens are counted from the start of the masked text. */
export interface Shape {
  readonly type: string;
  readonly firstToken: number;
  readonly lastToken: number;
  readonly children: readonly Shape[];
}

/** The grammar rejects the masked text at this token. */
export class ShapeError extends Error {
  readonly token: number;

  constructor(token: number, message: string) {
    super(message);
    this.token = token;
  }
}

interface Cursor {
  readonly nodeType: string;
  readonly nodeIsMissing: boolean;
  gotoFirstChild(): boolean;
  gotoNextSibling(): boolean;
  gotoParent(): boolean;
  delete?(): void;
}

interface Parser {
  parse(text: string): { readonly rootNode: { readonly hasError: boolean }; walk(): Cursor; delete?(): void } | null;
}

const GRAMMAR = "@tree-sitter-grammars/tree-sitter-hcl";

let parser: Parser;

/** The native binding is optional, because installing it can need a C++ compiler. */
async function loadParser(): Promise<void> {
  const require = createRequire(import.meta.url);
  try {
    const native = new (require("tree-sitter"))();
    // Given the grammar's node types too, the binding compiles a class for each, which a cursor never uses.
    native.setLanguage({ language: require(GRAMMAR).language });
    parser = native;
  } catch {
    const wasm = await import("web-tree-sitter");
    await wasm.Parser.init();
    const language = await wasm.Language.load(require.resolve(`${GRAMMAR}/tree-sitter-hcl.wasm`));
    parser = new wasm.Parser().setLanguage(language);
  }
}

/** Each entry point waits for this. Waiting here would keep the command from being bundled as one script. */
export const parserReady: Promise<void> = loadParser();

/** Masking leaves few distinct texts: most arguments differ only in their names and strings. */
const shapes = new Map<string, Shape>();
const MAX_CACHED_SHAPES = 20_000;
const MAX_CACHED_LENGTH = 4000;

/** Their children read better as their parent's own. */
const INLINED: ReadonlySet<string> = new Set([
  "function_arguments",
  "full_splat",
  "attr_splat",
  "splat",
  "for_intro",
  "for_cond",
]);
const NO_CHILDREN: readonly Shape[] = [];

/** The shape of one masked attribute, `a = …`. */
export function parseMasked(masked: string): Shape {
  let shape = shapes.get(masked);
  if (shape === undefined) {
    shape = parseUncached(masked);
    if (shapes.size >= MAX_CACHED_SHAPES) shapes.clear();
    if (masked.length <= MAX_CACHED_LENGTH) shapes.set(masked, shape);
  }
  return shape;
}

function parseUncached(masked: string): Shape {
  const tree = parser.parse(masked);
  if (!tree) throw new ShapeError(0, "The parser gave up on this block.");
  const hasError = tree.rootNode.hasError;
  const cursor = tree.walk();
  let tokenCount = 0;

  const read = (siblings: Shape[], depth: number): void => {
    if (depth > MAX_TREE_DEPTH * 2) {
      throw new ShapeError(
        tokenCount,
        `This expression is more than ${MAX_TREE_DEPTH} levels deep, which is the limit.`,
      );
    }
    const type = cursor.nodeType;
    if (hasError && (type === "ERROR" || cursor.nodeIsMissing))
      throw new ShapeError(tokenCount, "This is not a valid expression.");
    const firstToken = tokenCount;
    if (type === "variable_expr" || !cursor.gotoFirstChild()) {
      siblings.push({ type, firstToken, lastToken: tokenCount++, children: NO_CHILDREN });
      return;
    }
    const children = INLINED.has(type) ? siblings : [];
    do read(children, depth + 1);
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
    if (children === siblings) return;
    siblings.push(
      children.length === 1 ? (children[0] as Shape) : { type, firstToken, lastToken: tokenCount - 1, children },
    );
  };

  try {
    const roots: Shape[] = [];
    read(roots, 0);
    if (hasError || roots[0]?.type !== "attribute") throw new ShapeError(0, "This is not a valid argument or block.");
    return roots[0];
  } finally {
    cursor.delete?.();
    tree.delete?.();
  }
}
