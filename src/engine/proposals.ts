/** Runs the transforms over a module, and collects what they propose. */

import type { Analysis } from "../decisions/analysis.ts";
import { type Edit, type Span, span } from "../edit/edits.ts";
import type { Advice, ChangeDetails, Context, Transform, Visitors } from "../edit/transform.ts";
import { addToGroup, compact } from "../support/collections.ts";
import { watchMemory } from "../support/memory.ts";
import { type Severity, type Target, UsageError } from "../support/migration.ts";
import type { Node } from "../syntax/nodes.ts";
import { SourceFile } from "../syntax/source-file.ts";
import { type Declaration, declarationsIn } from "../workspace/declarations.ts";
import { isOverrideFile } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";

export interface Proposal extends ChangeDetails {
  readonly transform: Transform;
  /** The transform's place in the order. */
  readonly rank: number;
  readonly module: Module;
  readonly at: Span;
  readonly edits: readonly Edit[];
}

export type Report = (severity: Severity, transform: Transform, at: Span, advice: Advice) => void;

/** A transform threw. */
export interface Fault {
  readonly at: Span;
  readonly message: string;
}

interface Call {
  readonly transform: Transform;
  readonly rank: number;
  readonly visit: (subject: never, context: Context) => void;
  readonly context: Context;
}

const TYPED_KINDS: readonly Node["kind"][] = [
  "number",
  "bool",
  "call",
  "unary",
  "binary",
  "conditional",
  "parentheses",
];

export class Proposer {
  /** The first fault in each module, by folder. */
  readonly faults = new Map<string, Fault>();
  readonly #calls = new Map<string, Call[]>();
  readonly #callsByName = new Map<string | undefined, Call[]>();
  readonly #contexts: (Context & { module: Module; neededVersions: readonly string[] })[] = [];
  readonly #visited = new Set<SourceFile>();
  readonly #visitedLocally = new Set<SourceFile>();
  readonly #analysis: Analysis;
  #module!: Module;
  /** While a local visitor runs, the file that it visits. */
  #localFile: SourceFile | undefined;
  #proposals: Proposal[] = [];

  constructor(transforms: readonly Transform[], analysis: Analysis, target: Target, report: Report) {
    this.#analysis = analysis;
    for (const [rank, transform] of transforms.entries()) {
      const context: Context = {
        analysis,
        target,
        neededVersions: [],
        module: this.#module,
        change: (at, given, details) => {
          const edits: readonly Edit[] = Array.isArray(given) ? compact(given) : [given];
          if (edits.length === 0) return;
          watchMemory();
          this.#refuseStrays(edits);
          this.#proposals.push({ transform, rank, module: this.#module, at, edits, ...details });
        },
        note: (at, advice) => report("note", transform, at, advice),
        review: (at, advice) => report("review", transform, at, advice),
      };
      this.#contexts.push(context);
      const { named = {}, ...visitors } = transform.visit;
      for (const [name, visit] of Object.entries(named))
        addToGroup(this.#callsByName, name, { transform, rank, visit, context });
      for (const [subject, visit] of Object.entries(visitors)) {
        for (const each of subject === "typed" ? TYPED_KINDS : [subject])
          addToGroup(this.#calls, each, { transform, rank, visit, context });
      }
    }
  }

  /** The files are the module's own and its variable files. Those that are `outside` are left to `visitLocally`. */
  visit(module: Module, files: readonly SourceFile[], outside: ReadonlySet<SourceFile>): Proposal[] {
    return this.#collect(module, () => {
      for (const file of files) {
        if (!outside.has(file) && !this.#visitedLocally.has(file)) {
          this.#visitedLocally.add(file);
          this.#dispatch(file, this.#runLocally);
        }
        if (this.#visited.has(file)) continue;
        this.#visited.add(file);
        for (const declaration of declarationsIn(file)) this.#call("declaration", declaration);
        this.#call("file", file);
      }
      if (module.files.length > 0) this.#call("module", module);
    });
  }

  /** The required local changes, a visitor at a time. The first transforms ask the least of the analysis. */
  *visitLocally(module: Module, files: readonly SourceFile[]): Generator<Proposal[]> {
    const subjects = new Map<readonly Call[], (Node | Declaration)[]>();
    for (const file of files) this.#dispatch(file, (calls, subject) => addToGroup(subjects, calls, subject));
    const work = [...subjects].flatMap(([calls, all]) => calls.map((call) => ({ call, all })));
    for (const { call, all } of work.sort((a, b) => a.call.rank - b.call.rank)) {
      if (call.transform.kind !== "required") continue;
      const proposals = this.#collect(module, () => {
        for (const subject of all) this.#runLocally([call], subject);
      });
      yield proposals;
    }
  }

  /** Pairs the file's nodes and declarations with their local visitors. */
  #dispatch(file: SourceFile, take: (calls: readonly Call[], subject: Node | Declaration) => void): void {
    for (const node of file.nodes) {
      const calls = this.#calls.get(node.kind);
      if (calls) take(calls, node);
      const named = node.kind === "entry" && this.#callsByName.get(node.name);
      if (named) take(named, node);
    }
    for (const declaration of declarationsIn(file)) {
      const calls = declaration.kind !== "module" && this.#calls.get(declaration.kind);
      if (calls) take(calls, declaration);
    }
  }

  visitSelection(modules: readonly Module[]): Proposal[] {
    // A repository of Terragrunt units may hold no module.
    const { workspace } = this.#analysis;
    return this.#collect(modules[0] ?? workspace.moduleAt(workspace.repository.root), () => this.#call("run", modules));
  }

  visitCompleted(module: Module, neededVersions: readonly string[]): Proposal[] {
    for (const context of this.#contexts) context.neededVersions = neededVersions;
    return this.#collect(module, () => this.#call("completedModule", module));
  }

  visitRun(completed: ReadonlySet<Module>): Proposal[] {
    const [first] = completed;
    return first ? this.#collect(first, () => this.#call("completedRun", completed)) : [];
  }

  #collect(module: Module, run: () => void): Proposal[] {
    this.#module = module;
    for (const context of this.#contexts) context.module = module;
    this.#proposals = [];
    run();
    return this.#proposals;
  }

  readonly #runLocally = (calls: readonly Call[], subject: Node | Declaration): void => {
    this.#localFile = subject.file;
    this.#run(calls, subject);
    this.#localFile = undefined;
  };

  #refuseStrays(edits: readonly Edit[]): void {
    const own = this.#localFile;
    if (!own || edits.every((edit) => edit.kind !== "create" && edit.span.file === own)) return;
    if (this.#module.files.some(({ path }) => isOverrideFile(path))) return;
    throw new Error("This visitor may edit only the file that it visits. Use `declaration`, `file` or `module`.");
  }

  #noteFault({ id }: Transform, subject: unknown, error: unknown): void {
    if (error instanceof UsageError) throw error;
    const { folder, files } = this.#module;
    const place = (subject as Partial<Declaration>).entry ?? (subject as Node);
    const file = subject instanceof SourceFile ? subject : (files[0] ?? new SourceFile(folder, "plain", "0.11", ""));
    const at = place.file instanceof SourceFile ? place : span(file, 0, 0);
    if (!this.faults.has(folder)) this.faults.set(folder, { at, message: `${id} failed here: ${error}` });
  }

  #call(subject: keyof Visitors, argument: unknown): void {
    this.#run(this.#calls.get(subject), argument);
  }

  readonly #run = (calls: readonly Call[] | undefined, argument: unknown): void => {
    watchMemory();
    for (let index = 0; calls && index < calls.length; index++) {
      const { transform, visit, context } = calls[index] as Call;
      try {
        visit(argument as never, context);
      } catch (error) {
        this.#noteFault(transform, argument, error);
      }
    }
  };
}
