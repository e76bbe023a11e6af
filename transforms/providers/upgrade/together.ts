/** Modules that call each other run on one release of a provider, so they move together or not at all. */

import { providersUsedBy } from "../../../src/analysis/names/providers.ts";
import { modulesUnder } from "../../../src/analysis/states/roots.ts";
import type { Analysis } from "../../../src/decisions/analysis.ts";
import { localNamesOf, type Start, startOf } from "../../../src/decisions/provider-majors.ts";
import { isTextEdit, type Span, span } from "../../../src/edit/edits.ts";
import type { Advice, Context } from "../../../src/edit/transform.ts";
import { distinct } from "../../../src/support/collections.ts";
import { relativePath } from "../../../src/support/paths.ts";
import type { SourceFile } from "../../../src/syntax/source-file.ts";
import { literalText } from "../../../src/syntax/tree.ts";
import { headerOf } from "../../../src/workspace/declarations.ts";
import type { Module } from "../../../src/workspace/module.ts";
import { localFolder } from "../../../src/workspace/module-sources.ts";
import type { Table } from "../rule.ts";
import { Course, ID, type Rewrite } from "./course.ts";
import { upgradeModule } from "./declaration.ts";
import { movePins } from "./pins.ts";
import { remoteCalls } from "./remote-calls.ts";

/** What a run does with one group of modules. Each module proposes its own part when it is visited. */
export type Plan = ReadonlyMap<Module, (context: Context) => void>;

export function planFrom(first: Module, provider: string, table: Table, wanted: number, analysis: Analysis): Plan {
  const modules = groupOf(first, provider, analysis);
  const starts = new Map(modules.map((module) => [module, startOf(module, provider, analysis)]));
  const ceilings = modules.flatMap((module) => {
    const start = starts.get(module) as Start;
    const ceiling = table.ceiling?.(module, start);
    return ceiling && ceiling.major < wanted && start.low <= ceiling.major ? { ...ceiling, module } : [];
  });
  const target = Math.min(wanted, ...ceilings.map(({ major }) => major));
  const done = new Set<string>();
  const courses = [...starts].map(([module, start]) => {
    const course = new Course(module, analysis, provider, table, start, target);
    if (start.low <= target) upgradeModule(course);
    course.dropRepeats(done);
    return course;
  });
  const pins = new Map(courses.map((course) => [course, movePins(course, ceilings.length > 0)]));
  const obstacles = courses.flatMap((course) => obstaclesIn(course, pins.get(course)));
  const pinMoves = [
    ...new Map([...pins.values()].flatMap((moves) => moves ?? []).map((move) => [move.node, move])).values(),
  ];
  const once = courses.flatMap(({ rewrites }) => rewrites.filter(({ isOnce }) => isOnce));
  const { repository } = analysis.workspace;
  const names = modules.map(({ folder }) => relativePath(repository.root, folder)).sort();
  let isLed = false;

  const propose = (course: Course, context: Context): void => {
    const isFirst = !isLed;
    isLed = true;
    // An editor works a file at a time. It gets what a second run would not repeat, and the pin waits for the module.
    if (obstacles.length === 0 || (!repository.isGiven(course.module.folder) && course.start.low <= target)) {
      for (const { at, edits, isOnce, needsVersion } of course.rewrites)
        if (!isOnce) context.change(at, edits, { needsVersion });
      for (const { severity, at, advice } of course.remarks) context[severity](at, advice);
    }
    if (obstacles.length > 0) {
      const left = `${provider} stays where it is${names.length > 1 ? `, in ${listed(names)}, which move together` : ""}.`;
      const own = obstacles.filter(({ at }) => (at ? course.module.files.includes(at.file) : isFirst));
      const elsewhere = isFirst
        ? obstacles.filter(({ at }) => at && !repository.isEditable(at.file.path)).slice(0, 1)
        : [];
      for (const { at, message, remedy } of distinct([...own, ...elsewhere]))
        context.review(at && repository.isEditable(at.file.path) ? at : placeIn(course), {
          message: `${message} So ${left}`,
          remedy,
        });
      return;
    }
    for (const { module, declaration, advice } of ceilings)
      if (module === course.module) context.review(headerOf(declaration), advice);
    remoteCalls(course, context);
    const at = pinMoves[0]?.node ?? once[0]?.at;
    if (!isFirst || !at) return;
    context.change(
      at,
      [...pinMoves, ...once].flatMap(({ edits }) => edits),
      {
        needsVersion: once.find(({ needsVersion }) => needsVersion)?.needsVersion,
        note: {
          message: `The code now needs ${course.release(target)}. Its first plan may show updates in place that only store new defaults.`,
          remedy: "Run init -upgrade, then plan. The plan should create, replace and destroy nothing.",
          cause: `moved ${provider}`,
        },
      },
    );
  };
  return new Map(courses.map((course) => [course.module, (context) => propose(course, context)]));
}

/** The modules that are tied to this one by calls or shared files, and that use the provider or call one that does. */
function groupOf(first: Module, provider: string, analysis: Analysis): Module[] {
  const { workspace } = analysis;
  const reaches = (module: Module): boolean =>
    modulesUnder(module, analysis)
      .values()
      .some((each) => localNamesOf(each, provider).length > 0 || childrenOf(each).some(isUnread));
  const isUnread = ({ failures }: Module): boolean => failures.length > 0;
  // Unlike `childOf`, this also gives a module that cannot be read.
  const childrenOf = (caller: Module): Module[] =>
    caller.ofKind("module").flatMap((call) => {
      const source = literalText(caller.argument(call, "source")?.value) ?? "";
      const folder = localFolder(workspace.repository.disk, caller.folder, source);
      return folder === undefined ? [] : workspace.moduleAt(folder);
    });
  const group = new Set([first]);
  for (const caller of group) {
    const callers = workspace.callsTo(caller).map((call) => call.caller);
    for (const each of [...childrenOf(caller), ...callers, ...workspace.sharersOf(caller)])
      if (!group.has(each) && !workspace.isInstalled(each) && (isUnread(each) || reaches(each))) group.add(each);
  }
  return [...group];
}

interface Obstacle extends Advice {
  readonly at?: Span;
}

function obstaclesIn(course: Course, pins: readonly Pick<Rewrite, "edits">[] | undefined): Obstacle[] {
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
  if (!pins)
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

/** Somewhere in the module that this run reports on. */
function placeIn({ module, provider, analysis }: Course): Span {
  const isShown = (file: SourceFile): boolean => analysis.workspace.repository.isEditable(file.path);
  const users = localNamesOf(module, provider).flatMap((name) => providersUsedBy(module).get(name) ?? []);
  const user = users.find(({ file }) => isShown(file));
  return user ? headerOf(user) : span(module.files.find(isShown) ?? (module.files[0] as SourceFile), 0, 0);
}

function listed(names: readonly string[]): string {
  return names.length > 6 ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more` : names.join(", ");
}
