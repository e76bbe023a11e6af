/** Moves a module's version constraints to its new major. The pin is also the mark that its code has been moved. */

import {
  addEntry,
  admitsAnyBetween,
  clausesOf,
  type Edit,
  isSurelyRoot,
  localNamesOf,
  lowestAdmitted,
  markOf,
  type Node,
  pinsOf,
  requirementOf,
  respell,
  setting,
} from "../../../src/edit/index.ts";
import type { Course } from "./course.ts";

export interface PinMove {
  readonly node: Node;
  readonly edits: readonly Edit[];
}

/** Absent where the module has nowhere to put a pin. `isCapped` says that later majors would do harm. */
export function movePins({ module, analysis, provider, target }: Course, isCapped: boolean): PinMove[] | undefined {
  const constraintAt = ({ file }: Node): string => {
    if (analysis.workspace.modulesOf(file).every((each) => isSurelyRoot(each, analysis))) return `"~> ${target}.0"`;
    return `">= ${markOf(provider, target)}${isCapped ? `, < ${target + 1}.0` : ""}"`;
  };
  const moves: PinMove[] = [];
  for (const name of localNamesOf(module, provider)) {
    const pins = pinsOf(module, name);
    const requirement = requirementOf(module, name)?.value;
    if (pins.length === 0 && requirement?.kind !== "object") return undefined;
    if (pins.length === 0 && requirement?.kind === "object") {
      const line = setting(requirement.file, "version", constraintAt(requirement));
      moves.push({ node: requirement, edits: addEntry(requirement, line, requirement.entries.at(-1)) });
    }
    for (const pin of pins) {
      const clauses = clausesOf(pin);
      const isThere = lowestAdmitted(clauses)[0] === target && !(isCapped && admitsAnyBetween(clauses, [target + 1]));
      if (!isThere) moves.push({ node: pin, edits: [respell(pin, constraintAt(pin))] });
    }
  }
  return moves;
}
