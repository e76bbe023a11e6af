/** A later engine's plan, as `show -json` prints it. */
import { flatten, type Scalar } from "./flatmap.ts";
import type { Action } from "./old-plan.ts";
import type { Json } from "./stored-state.ts";

export interface PlannedChange {
  readonly actions: readonly string[];
  readonly before?: Json;
  readonly after?: Json;
  readonly after_unknown?: Json;
  readonly before_sensitive?: Json;
  readonly after_sensitive?: Json;
  readonly replace_paths?: readonly (readonly (string | number)[])[];
}

export interface Plan {
  readonly resource_changes?: readonly {
    readonly address: string;
    readonly mode: string;
    readonly change: PlannedChange;
  }[];
  readonly output_changes?: Readonly<Record<string, PlannedChange>>;
}

export const UNKNOWN: unique symbol = Symbol("known after apply");
export type Planned = Scalar | typeof UNKNOWN | undefined;

/** One resource's or output's change, by flat attribute. */
export class FlatChange {
  readonly action: Action | undefined;
  readonly before: ReadonlyMap<string, Scalar>;
  readonly after: ReadonlyMap<string, Scalar>;
  readonly sizesBefore = new Map<string, number>();
  readonly sizesAfter = new Map<string, number>();
  readonly unknown: ReadonlySet<string>;
  readonly #sensitive: ReadonlySet<string>;
  readonly #forcing: ReadonlySet<string>;

  constructor(change: PlannedChange) {
    const [first] = change.actions;
    const isPlain = first === "create" || first === "update" || first === "delete";
    this.action = change.actions.length > 1 ? "replace" : isPlain ? first : undefined;
    this.before = flatten(change.before, this.sizesBefore);
    this.after = flatten(change.after, this.sizesAfter);
    this.unknown = new Set(marked(change.after_unknown));
    this.#sensitive = new Set([...marked(change.before_sensitive), ...marked(change.after_sensitive)]);
    this.#forcing = new Set(change.replace_paths?.map(([attribute]) => String(attribute)));
  }

  planned(path: string): Planned {
    return enclosing(this.unknown, path) === undefined ? this.after.get(path) : UNKNOWN;
  }

  /** The outermost attribute around the path that is sensitive. Even the keys within it are. */
  sensitivePart(path: string): string | undefined {
    return enclosing(this.#sensitive, path);
  }

  forcesReplacement(path: string): boolean {
    return enclosing(this.#forcing, path) !== undefined;
  }

  /** Older providers do not tell null from an empty string. */
  changedPaths(): string[] {
    const known = [...this.before.keys(), ...this.after.keys()].filter((path) => {
      const [old, planned] = [this.before.get(path), this.planned(path)];
      const isBlank =
        (old === null && !planned && planned !== false && planned !== 0) || (planned === null && (old ?? "") === "");
      return planned !== UNKNOWN && old !== planned && !isBlank;
    });
    return [...new Set([...known, ...this.unknown])].sort();
  }
}

function marked(marks: Json | undefined): string[] {
  return [...flatten(marks)].flatMap(([path, isMarked]) => (isMarked === true ? [path] : []));
}

function enclosing(paths: ReadonlySet<string>, path: string): string | undefined {
  if (paths.size === 0) return undefined;
  const steps = path.split(".");
  return ["", ...steps.map((_, index) => steps.slice(0, index + 1).join("."))].find((prefix) => paths.has(prefix));
}
