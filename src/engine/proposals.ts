/** Runs the transforms over a module, and collects what they propose. */
import type { Analysis } from "../analysis/analysis.ts";
import { type Severity, type Target, UsageError } from "../migration.ts";
import type { Node } from "../syntax/nodes.ts";
import { SourceFile } from "../syntax/source-file.ts";
import type { Advice, ChangeDetails, Context, Transform, Visitors } from "../transform.ts";
import { type Declaration, declarationsIn } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import { type Edit, type Span, span } from "./edits.ts";

export interface Proposal extends ChangeDetails {
  readonly transform: Transform;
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

const NO_DETAILS: ChangeDetails = {};

type Subject = keyof Visitors;

interface Call {
  readonly transform: Transform;
  readonly visit: (subject: never, context: Context) => void;
  readonly context: Context;
}

export class Proposer {
  /** The first fault in each module, by folder. */
  readonly faults = new Map<string, Fault>();
  readonly #calls = new Map<Subject, Call[]>();
  readonly #visited = new Set<SourceFile>();
  #module!: Module;
  #proposals: Proposal[] = [];

  constructor(transforms: readonly Transform[], analysis: Analysis, target: Target, report: Report) {
    const currentModule = (): Module => this.#module;
    for (const transform of transforms) {
      const context: Context = {
        analysis,
        target,
        get module(): Module {
          return currentModule();
        },
        change: (at, edits, details) => {
          const all = Array.isArray(edits) ? edits : [edits];
          if (all.length === 0) return;
          const { meaning, note, review, isRepeatable } = details ?? NO_DETAILS;
          this.#proposals.push({
            transform,
            module: this.#module,
            at,
            edits: all,
            meaning,
            note,
            review,
            isRepeatable,
          });
        },
        note: (at, advice) => report("note", transform, at, advice),
        review: (at, advice) => report("review", transform, at, advice),
      };
      for (const [subject, visit] of Object.entries(transform.visit)) {
        const call = { transform, visit, context };
        for (const each of subject === "expression" ? EXPRESSION_KINDS : [subject as Subject]) {
          this.#calls.set(each, [...(this.#calls.get(each) ?? []), call]);
        }
      }
    }
  }

  /** The files are the module's own and its variable files. */
  visit(module: Module, files: readonly SourceFile[]): Proposal[] {
    return this.#collect(module, () => {
      for (const file of files) {
        if (this.#visited.has(file)) continue;
        this.#visited.add(file);
        for (const node of file.nodes) this.#call(node.kind, node);
        for (const declaration of declarationsIn(file)) this.#call("declaration", declaration);
        this.#call("file", file);
      }
      if (module.files.length > 0) this.#call("module", module);
    });
  }

  visitSelection(modules: readonly Module[]): Proposal[] {
    const [first] = modules;
    return first ? this.#collect(first, () => this.#call("run", modules)) : [];
  }

  visitCompleted(module: Module): Proposal[] {
    return this.#collect(module, () => this.#call("completedModule", module));
  }

  visitRun(completed: ReadonlySet<Module>): Proposal[] {
    const [first] = completed;
    return first ? this.#collect(first, () => this.#call("completedRun", completed)) : [];
  }

  #collect(module: Module, run: () => void): Proposal[] {
    this.#module = module;
    this.#proposals = [];
    run();
    return this.#proposals;
  }

  #noteFault({ id }: Transform, subject: unknown, error: unknown): void {
    if (error instanceof UsageError) throw error;
    const { folder, files } = this.#module;
    const place = (subject as Partial<Declaration>).entry ?? (subject as Node);
    const file = subject instanceof SourceFile ? subject : (files[0] ?? new SourceFile(folder, "plain", "0.11", ""));
    const at = place.file instanceof SourceFile ? place : span(file, 0, 0);
    if (!this.faults.has(folder)) this.faults.set(folder, { at, message: `${id} failed here: ${error}` });
  }

  #call(subject: Subject, argument: unknown): void {
    const calls = this.#calls.get(subject);
    if (!calls) return;
    for (const { transform, visit, context } of calls) {
      try {
        visit(argument as never, context);
      } catch (error) {
        this.#noteFault(transform, argument, error);
      }
    }
  }
}

const EXPRESSION_KINDS: readonly Node["kind"][] = [
  "number",
  "bool",
  "null",
  "template",
  "reference",
  "attribute",
  "index",
  "call",
  "unary",
  "binary",
  "conditional",
  "parentheses",
  "list",
  "object",
  "for",
];
