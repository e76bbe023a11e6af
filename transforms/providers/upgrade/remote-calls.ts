/** Says which calls run code that is kept elsewhere, and so has not moved with the rest. */

import {
  admitsAnyBetween,
  type Context,
  constraintsUnder,
  headerOf,
  literalText,
  type Module,
  modulesUnder,
} from "../../../src/edit/index.ts";
import { Course } from "./course.ts";
import { upgradeModule } from "./declaration.ts";

export function remoteCalls(course: Course, { note, review }: Context): void {
  const { module: caller, analysis, provider, start, target } = course;
  const { workspace } = analysis;
  for (const declaration of start.low < target ? caller.ofKind("module") : []) {
    const source = literalText(caller.argument(declaration, "source")?.value) ?? ".";
    const child = workspace.childOf({ caller, declaration });
    const remedy = `Call a release of it that supports ${course.release(target)}, or run tflift on its own repository.`;
    if (!child && !source.startsWith("."))
      note(headerOf(declaration), {
        message:
          "This module's code is elsewhere, so --providers has not moved it. After init, tflift can tell whether it needs that.",
        remedy: "Call a release of it that supports the new providers.",
        cause: `remote ${source}`,
      });
    else if (child && workspace.isInstalled(child) && isUnfit(child, course))
      review(headerOf(declaration), {
        message: `This module's code is elsewhere, and ${course.release(target)} rejects it or gives it other values.`,
        remedy,
        cause: `${provider} ${child.folder}`,
      });
  }
}

function isUnfit(child: Module, { analysis, provider, table, start, target }: Course): boolean {
  if (!admitsAnyBetween(constraintsUnder(child, provider, analysis.workspace), [target], [target + 1])) return true;
  return modulesUnder(child, analysis)
    .values()
    .some((module) => {
      const course = new Course(module, analysis, provider, table, start, target);
      upgradeModule(course);
      return course.rewrites.length > 0 || course.remarks.some(({ severity }) => severity === "review");
    });
}
