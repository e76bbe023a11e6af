/** Reads the text of a 0.11 plan, which has no other form that can be read. */

export type Action = "create" | "update" | "replace" | "delete";

export interface OldChange {
  readonly action: Action;
  /** The new value of each flat attribute that it lists. Absent where it is computed or sensitive. */
  readonly values: ReadonlyMap<string, string | undefined>;
}

const ACTIONS: Readonly<Record<string, Action>> = { "+": "create", "~": "update", "-/+": "replace", "-": "delete" };
const HEADER = /^ {0,2}(\+|~|-\/\+|-|<=) (\S+\.\S+)(?: \(.*\))?$/;
const VALUE = String.raw`"(?:[^"\\]|\\.)*"|<\w+>`;
const ATTRIBUTE = new RegExp(String.raw`^ {6}(.+?): +(?:(?:${VALUE}) => )?(${VALUE})(?: \([a-z ]+\))*$`);

/** By address. */
export function readOldPlan(text: string): Map<string, OldChange> {
  const changes = new Map<string, OldChange>();
  let values = new Map<string, string | undefined>();
  for (const line of text.split(/\r?\n/)) {
    const [, symbol = "", address] = HEADER.exec(line) ?? [];
    const [, name, value = ""] = ATTRIBUTE.exec(line) ?? [];
    if (address !== undefined) {
      values = new Map();
      const action = ACTIONS[symbol];
      if (action && !/(?:^|\.)data\.[^.]+\.[^.]+$/.test(address)) changes.set(address, { action, values });
    } else if (name !== undefined) values.set(name, knownText(value));
  }
  return changes;
}

/** For a value that it cannot compute yet, 0.11 may print the expression. */
function knownText(printed: string): string | undefined {
  try {
    const text: string = JSON.parse(printed);
    return text.includes("${") ? undefined : text;
  } catch {
    return undefined;
  }
}
