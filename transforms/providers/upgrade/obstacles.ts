/** What keeps a group of modules on the major that it is on. */

import {
  type Advice,
  type Context,
  distinct,
  headerOf,
  isTextEdit,
  localNamesOf,
  type Module,
  providersUsedBy,
  relativePath,
  type SourceFile,
  type Span,
  span,
} from "../../../src/edit/index.ts";
import { type Course, ID, type Rewrite } from "./course.ts";

const MOST_LISTED = 5;

export interface Obstacle extends Advice {
  readonly at?: Span;
}

export function obstaclesIn(course: Course, pins: readonly Pick<Rewrite, "edits">[] | undefined): Obstacle[] {
  const { module, analysis, provider, start, target, rewrites, doubts } = course;
  const { scope, workspace } = analysis;
  const { repository } = workspace;
  const name = relativePath(repository.root, module.folder);
  if (start.low > target)
    return [
      {
        message: `${name} is on ${course.release(start.low)} already, and tflift moves no code back.`,
        remedy: `Ask for ${provider}@${start.low} or later.`,
      },
    ];
  if (module.failures.length > 0 || module.files.some(({ reading }) => reading === "0.11"))
    return [
      {
        message: `${name} is not wholly migrated from 0.11.`,
        remedy: "Run tflift on that folder too, mend what it reports there, and run again.",
      },
    ];
  const edits = [...rewrites, ...(pins ?? [])].flatMap((each) => each.edits).filter(isTextEdit);
  const closed = distinct(edits.map((edit) => edit.span.file)).find((file) => !scope.mayChange(ID, file.body));
  if (closed)
    return [
      {
        message: `This run may not change ${relativePath(repository.root, closed.path)}.`,
        remedy: "Run tflift on these modules together, as whole folders.",
      },
    ];
  // Without a pin of its own, only a caller's can show a later run that the code has been moved.
  if (!pins && rewrites.some(({ isOnce }) => isOnce) && workspace.callsTo(module).length === 0)
    return [
      {
        message: `${name} has no entry for ${provider} in required_providers, where its version is kept.`,
        remedy: "Add one, or run tflift on the whole folder with required-providers on.",
      },
    ];
  return doubts.map(({ at, step }) => ({
    at,
    message: `${course.release(step.major)} changed what ${step.at} means, and nothing says whether this code runs on an earlier major.`,
    remedy: `State the major that it runs on today, as version = "~> ${Math.max(start.low, step.major - 1)}.0" or the like in required_providers, or with its lock file, and run again.`,
  }));
}

/** Each module reports its own. The leader also reports those that have no place, or one that this run does not show. */
export function reportObstacles(
  obstacles: readonly Obstacle[],
  group: readonly Module[],
  course: Course,
  isLeader: boolean,
  { review }: Context,
): void {
  const { repository } = course.analysis.workspace;
  const isShown = ({ at }: Obstacle): boolean => at !== undefined && repository.isEditable(at.file.path);
  const own = obstacles.filter((each) => isShown(each) && course.module.files.some((file) => file === each.at?.file));
  const others = isLeader ? obstacles.filter((each) => !isShown(each)).slice(0, MOST_LISTED) : [];
  if (own.length + others.length === 0) return;
  const names = group.map(({ folder }) => relativePath(repository.root, folder)).sort();
  const left = `So ${course.provider} stays where it is${names.length > 1 ? `, in ${listed(names)}, which move together` : ""}.`;
  for (const { at, message, remedy } of own) review(at as Span, { message: `${message} ${left}`, remedy });
  for (const [remedy, alike] of Map.groupBy(others, (each) => each.remedy))
    review(placeIn(course), { message: [...alike.map(({ message }) => message), left].join(" "), remedy });
}

/** Somewhere in the module that this run reports on. */
export function placeIn({ module, provider, analysis }: Course): Span {
  const isShown = (file: SourceFile): boolean => analysis.workspace.repository.isEditable(file.path);
  const users = localNamesOf(module, provider).flatMap((name) => providersUsedBy(module).get(name) ?? []);
  const user = users.find(({ file }) => isShown(file));
  return user ? headerOf(user) : span(module.files.find(isShown) ?? (module.files[0] as SourceFile), 0, 0);
}

function listed(names: readonly string[]): string {
  const rest = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
