import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entriesNamed, entryNamed } from "../syntax/tree.ts";
import { type Declaration, type DeclarationKind, declarationsIn } from "./declarations.ts";
import type { DialectVerdict } from "./dialect.ts";
import { isOverrideFile } from "./file-names.ts";

/** Why a file could not be read. The file holds whatever text there was, and no entries. */
export interface ReadFailure {
  readonly file: SourceFile;
  readonly offset: number;
  readonly message: string;
}

/** One folder's configuration files. */
export class Module {
  readonly folder: string;
  readonly files: readonly SourceFile[];
  readonly failures: readonly ReadFailure[];
  readonly dialect: DialectVerdict;
  /** In file order, with those of override files last. */
  readonly declarations: readonly Declaration[];
  readonly #byKind: ReadonlyMap<DeclarationKind, readonly Declaration[]>;
  readonly #firsts = new Map<string, Declaration>();
  /** The few addresses that are declared more than once. */
  readonly #repeated = new Map<string, Declaration[]>();
  #variables: ReadonlyMap<string | undefined, Declaration> | undefined;

  constructor(folder: string, files: readonly SourceFile[], failures: readonly ReadFailure[], dialect: DialectVerdict) {
    this.folder = folder;
    this.files = files;
    this.failures = failures;
    this.dialect = dialect;
    const overridesLast = files.toSorted((a, b) => Number(isOverrideFile(a.path)) - Number(isOverrideFile(b.path)));
    this.declarations = overridesLast.flatMap(declarationsIn);
    this.#byKind = Map.groupBy(this.declarations, ({ kind }) => kind);
    for (const declaration of this.declarations) {
      const { address } = declaration;
      const first = this.#firsts.get(address);
      if (!first) this.#firsts.set(address, declaration);
      else if (this.#repeated.has(address)) this.#repeated.get(address)?.push(declaration);
      else this.#repeated.set(address, [first, declaration]);
    }
  }

  find(address: string): Declaration | undefined {
    return this.#firsts.get(address);
  }

  /** One of the module's own declarations is not an override of another. */
  isFirst(declaration: Declaration): boolean {
    return (this.#repeated.get(declaration.address)?.[0] ?? declaration) === declaration;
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
    return this.#repeated.get(declaration.address) ?? [declaration];
  }

  ofKind(kind: DeclarationKind): readonly Declaration[] {
    return this.#byKind.get(kind) ?? [];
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
