/** Modules that call each other run on one release of a provider, so they move together or not at all. */

import {
  type Analysis,
  type Context,
  headerOf,
  literalText,
  localFolder,
  localNamesOf,
  type Module,
  modulesUnder,
  type Start,
  startingMajorOf,
} from "../../../src/edit/index.ts";
import type { Table } from "../rule.ts";
import { Course } from "./course.ts";
import { upgradeModule } from "./declaration.ts";
import { obstaclesIn, placeIn, reportObstacles } from "./obstacles.ts";
import { movePins, type PinMove } from "./pins.ts";
import { remoteCalls } from "./remote-calls.ts";

/** What a run does with one group of modules. Each module proposes its own part when it is visited. */
export type Plan = ReadonlyMap<Module, (context: Context) => void>;

export function planFrom(first: Module, provider: string, table: Table, wanted: number, analysis: Analysis): Plan {
  const modules = groupOf(first, provider, analysis);
  const starts = new Map(modules.map((module) => [module, startingMajorOf(module, provider, analysis)]));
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
  const pinMoves = new Map([...pins.values()].flatMap((moves) => moves ?? []).map((move) => [move.node, move]));
  let leader: Course | undefined;

  const propose = (course: Course, context: Context): void => {
    leader ??= course;
    if (obstacles.length > 0) {
      // An editor works a file at a time. It gets what a second run would not repeat, and the pin waits for the module.
      const isOneFile = !analysis.workspace.repository.isGiven(course.module.folder);
      if (isOneFile && course.start.low <= target) proposeRepeatable(course, context);
      reportObstacles(obstacles, modules, course, course === leader, context);
      return;
    }
    proposeRepeatable(course, context);
    for (const { module, declaration, advice } of ceilings)
      if (module === course.module) context.review(headerOf(declaration), advice);
    remoteCalls(course, context);
    if (course === leader) proposeMove(courses, [...pinMoves.values()], course, context);
  };
  return new Map(courses.map((course) => [course.module, (context) => propose(course, context)]));
}

function proposeRepeatable({ rewrites, remarks }: Course, context: Context): void {
  for (const { at, edits, isOnce, ...details } of rewrites) if (!isOnce) context.change(at, edits, details);
  for (const { severity, at, advice } of remarks) context[severity](at, advice);
}

/** All the pins and all that must happen only once are one change, which is made whole or not at all. */
function proposeMove(courses: readonly Course[], pins: readonly PinMove[], leader: Course, { change }: Context): void {
  const once = courses.flatMap(({ rewrites }) => rewrites.filter(({ isOnce }) => isOnce));
  const edits = [...pins, ...once].flatMap((each) => each.edits);
  change(pins[0]?.node ?? once[0]?.at ?? placeIn(leader), edits, {
    stateSteps: once.flatMap(({ stateSteps }) => stateSteps ?? []),
    needsVersion: once.find(({ needsVersion }) => needsVersion)?.needsVersion,
    note: {
      message: `The code now needs ${leader.release(leader.target)}. Its first plan may show updates in place that only store new defaults.`,
      remedy: "Run init -upgrade, then plan. The plan should create, replace and destroy nothing.",
      cause: `moved ${leader.provider}`,
    },
  });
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
