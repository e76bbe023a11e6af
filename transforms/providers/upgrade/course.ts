/** One module's way from the major that it is on to the one that it is to reach, and what comes of it. */

import {
  type Advice,
  type Analysis,
  type Edit,
  fieldAt,
  type Module,
  memoize,
  type Node,
  type Span,
  type Start,
  type StateStep,
  schemaAt,
} from "../../../src/edit/index.ts";
import type { Table } from "../rule.ts";
import { pathOf, subjectOf } from "../subject.ts";
import { type DatedRule, rulesFor } from "../tables/index.ts";

export const ID = "provider-upgrade";

export interface Step extends DatedRule {
  readonly path: readonly string[];
}

export interface Rewrite {
  readonly at: Span;
  readonly edits: readonly Edit[];
  /** A second run would make it again, so it is made only together with the move of the pin. */
  readonly isOnce: boolean;
  readonly needsVersion?: string;
  readonly stateSteps?: readonly StateStep[];
}

export interface Remark {
  readonly severity: "note" | "review";
  readonly at: Span;
  readonly advice: Advice;
}

export class Course {
  readonly module: Module;
  readonly analysis: Analysis;
  readonly provider: string;
  readonly table: Table;
  readonly start: Start;
  readonly target: number;

  rewrites: Rewrite[] = [];
  readonly remarks: Remark[] = [];
  /** Where a rule applies only if the module starts below the rule's major, which is not known. */
  readonly doubts: { readonly at: Span; readonly step: Step }[] = [];
  /** The addresses that rules have added to the module. */
  readonly added = new Set<string>();

  constructor(module: Module, analysis: Analysis, provider: string, table: Table, start: Start, target: number) {
    this.module = module;
    this.analysis = analysis;
    this.provider = provider;
    this.table = table;
    this.start = start;
    this.target = target;
  }

  /** The rules for a type that may apply on this course. */
  stepsFor(key: string): Step[] {
    return stepsOf(this.table)(key).filter(
      (step) => step.major <= this.target && (this.#mayCross(step) || !this.isOnce(step)),
    );
  }

  #mayCross({ major, shows, isOptional }: Step): boolean {
    // A name that has come back is valid as it is, so it is left alone unless it surely has its old meaning.
    return major > (shows === "nothing" && !isOptional ? this.start.low : this.start.high);
  }

  /** The code cannot tell whether it still needs the rule. */
  isOnce({ shows, at, major, isEvident }: Step): boolean {
    if (shows !== "gone" || major === this.target) return shows === "nothing" && !isEvident;
    const { kind, type, path } = subjectOf(at);
    const isSettableIn = (each: number): boolean => {
      const field = fieldAt(schemaAt(this.provider, each, kind, type), path);
      return field !== undefined && !field.isReadOnly;
    };
    return isSettableIn(this.target) && !isSettableIn(major);
  }

  /** Records that the rule has found work, and says whether that ties the work to the pin. */
  use(step: Step, at: Span): boolean {
    const isOnce = this.isOnce(step);
    if (isOnce && !step.isHarmless && step.major <= this.start.high) this.doubts.push({ at, step });
    return isOnce;
  }

  /** A file that modules share is rewritten once. `done` has the places that other modules have rewritten. */
  dropRepeats(done: Set<string>): void {
    const keyOf = ({ at }: Rewrite): string => `${at.file.path}:${at.start}:${at.end}`;
    this.rewrites = this.rewrites.filter((rewrite) => !done.has(keyOf(rewrite)));
    for (const rewrite of this.rewrites) done.add(keyOf(rewrite));
  }

  isIgnored(node: Node): boolean {
    return this.analysis.scope.isSuppressed(ID, node);
  }

  release(major: number): string {
    return `${this.provider} ${major}`;
  }

  /** With the address of that major's guide. */
  remark(severity: Remark["severity"], at: Span, major: number, advice: Advice): void {
    const remedy = `${advice.remedy} See ${this.table.guide(major)}`;
    this.remarks.push({ severity, at, advice: { ...advice, remedy } });
  }
}

const stepsOf: (table: Table) => (key: string) => readonly Step[] = memoize((table) =>
  memoize((key) => rulesFor(table, key).map((rule) => ({ ...rule, path: pathOf(rule.at) }))),
);
