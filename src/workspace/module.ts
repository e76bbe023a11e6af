import { memoize } from "../support/memoize.ts";
import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entriesNamed, entryNamed } from "../syntax/tree.ts";
import { type Declaration, type DeclarationKind, declarationsIn, mayDeclare } from "./declarations.ts";
import type { DialectVerdict } from "./dialect.ts";
import { isOverrideFile } from "./file-names.ts";

/** Why a file could not be read. The file holds whatever text there was, and no entries. */
export interface ReadFailure {
  readonly file: SourceFile;
  readonly offset: number;
  readonly message: string;
}

export interface LoadedFiles {
  readonly files: readonly SourceFile[];
  readonly failures: readonly ReadFailure[];
}

/** Parses a module's files: all of them, or those whose text passes the test. */
export type Loader = (test?: (text: string) => boolean) => LoadedFiles;

interface Whole extends LoadedFiles {
  readonly declarations: readonly Declaration[];
  readonly byKind: ReadonlyMap<DeclarationKind, readonly Declaration[]>;
  readonly firsts: ReadonlyMap<string, Declaration>;
  /** The few addresses that are declared more than once. */
  readonly repeated: ReadonlyMap<string, readonly Declaration[]>;
}

/** Each search goes through the module's text, so past this many it is quicker to parse it all. */
const MAX_SEARCHES = 50;

/**
 * One folder's configuration files. Until more is asked of it than a few addresses, as of a module whose state another
 * reads, only the files that may declare those are parsed.
 */
export class Module {
  readonly folder: string;
  readonly dialect: DialectVerdict;
  readonly #load: Loader;
  #whole: Whole | undefined;
  #searches = 0;
  #variables: ReadonlyMap<string | undefined, Declaration> | undefined;

  constructor(folder: string, load: Loader, dialect: DialectVerdict) {
    this.folder = folder;
    this.#load = load;
    this.dialect = dialect;
  }

  /** Parses all its files. */
  read(): Whole {
    this.#whole ??= indexed(this.#load());
    return this.#whole;
  }

  get files(): readonly SourceFile[] {
    return this.read().files;
  }

  get failures(): readonly ReadFailure[] {
    return this.read().failures;
  }

  /** In file order, with those of override files last. */
  get declarations(): readonly Declaration[] {
    return this.read().declarations;
  }

  find(address: string): Declaration | undefined {
    return this.#whole ? this.#whole.firsts.get(address) : this.#search(address)[0];
  }

  /** One of the module's own declarations is not an override of another. */
  isFirst(declaration: Declaration): boolean {
    return this.definitionsOf(declaration)[0] === declaration;
  }

  variableNamed(name: string | undefined): Declaration | undefined {
    this.#variables ??= new Map(
      this.ofKind("variable")
        .toReversed()
        .map((each) => [each.name, each]),
    );
    return this.#variables.get(name);
  }

  /** The declaration and its overrides. */
  definitions(address: string): readonly Declaration[] {
    const first = this.find(address);
    return first ? this.definitionsOf(first) : [];
  }

  /** The same for one of the module's own declarations. */
  definitionsOf(declaration: Declaration): readonly Declaration[] {
    const { address } = declaration;
    const found = this.#whole ? this.#whole.repeated.get(address) : this.#search(address);
    return found && found.length > 1 ? found : [declaration];
  }

  readonly #search: (address: string) => readonly Declaration[] = memoize((address) => {
    const { files } = ++this.#searches > MAX_SEARCHES ? this.read() : this.#load(mayDeclare(address));
    return declarationsOf(files).filter((declaration) => declaration.address === address);
  });

  ofKind(kind: DeclarationKind): readonly Declaration[] {
    return this.read().byKind.get(kind) ?? [];
  }

  /** The argument in force, which an override file may have set. */
  argument(declaration: Declaration, name: string): EntryNode | undefined {
    const isUnique = declaration.kind !== "provider" && declaration.kind !== "terraform";
    const definitions = isUnique ? this.definitionsOf(declaration) : [declaration];
    for (let index = definitions.length - 1; index >= 0; index--) {
      const { body } = definitions[index] as Declaration;
      const found = entryNamed(body, name);
      // Of two counts 0.11 keeps the first, unlike any other argument.
      if (found) return name === "count" ? entriesNamed(body, name)[0] : found;
    }
    return undefined;
  }
}

function declarationsOf(files: readonly SourceFile[]): Declaration[] {
  const overridesLast = files.toSorted((a, b) => Number(isOverrideFile(a.path)) - Number(isOverrideFile(b.path)));
  return overridesLast.flatMap(declarationsIn);
}

function indexed({ files, failures }: LoadedFiles): Whole {
  const declarations = declarationsOf(files);
  const firsts = new Map<string, Declaration>();
  const repeated = new Map<string, Declaration[]>();
  for (const declaration of declarations) {
    const first = firsts.getOrInsert(declaration.address, declaration);
    if (first !== declaration) repeated.getOrInsert(declaration.address, [first]).push(declaration);
  }
  return { files, failures, declarations, byKind: Map.groupBy(declarations, ({ kind }) => kind), firsts, repeated };
}
