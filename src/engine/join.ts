/** Joins a result with one that was made from its text, so that the two read as one migration of the original files. */
import type { Transform } from "../edit/transform.ts";
import { distinct } from "../support/collections.ts";
import type { FileChange, Finding, LineWindow } from "../support/migration.ts";
import { inFileOrder } from "./findings.ts";
import type { Result } from "./pass.ts";
import { tracerOf } from "./trace.ts";

/** `own` are the transforms that only the later pass has. What the others find there, they have mostly said before. */
export function joinResults(earlier: Result, later: Result, own: readonly Transform[]): Result {
  const traceBack = tracerOf(earlier);
  const keyOf = ({ transform, path, line, message }: Finding): string =>
    own.some(({ id }) => id === transform) ? [transform, path, line, message].join("\0") : `${transform}\0${message}`;
  const said = new Set(earlier.findings.map(keyOf));
  const findings = later.findings.map(traceBack).filter((finding) => !said.has(keyOf(finding)));
  return {
    root: earlier.root,
    modules: distinct([...earlier.modules, ...later.modules]),
    origins: new Map([
      ...earlier.origins,
      ...later.origins.entries().map(([path, at]) => [path, traceBack(at)] as const),
    ]),
    files: joinFiles(earlier.files, later.files),
    describeChanges: () => [...earlier.describeChanges(), ...later.describeChanges().map(traceBack)],
    changeCount: earlier.changeCount + later.changeCount,
    withheld: [...earlier.withheld, ...later.withheld.map(traceBack)],
    findings: inFileOrder([...earlier.findings, ...findings]),
  };
}

function joinFiles(earlier: readonly FileChange[], later: readonly FileChange[]): FileChange[] {
  const firsts = new Map(earlier.map((file) => [file.path, file]));
  const joined = later.flatMap((second) => {
    const path = second.renamedFrom ?? second.path;
    const first = firsts.get(path);
    firsts.delete(path);
    return first ? (joinFile(first, second) ?? []) : second;
  });
  return [...firsts.values(), ...joined].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Absent where the second change undoes the first. */
function joinFile(first: FileChange, second: FileChange): FileChange | undefined {
  const from = first.status === "created" ? undefined : (first.renamedFrom ?? first.path);
  const to = second.status === "deleted" ? undefined : second.path;
  const content = {
    before: first.before,
    after: second.after,
    windows: joinWindows(first.windows, second.windows),
    transforms: distinct([...first.transforms, ...second.transforms]),
  };
  if (from === undefined) return to === undefined ? undefined : { ...first, path: to, ...content };
  if (to === undefined) return { path: from, status: "deleted", ...content };
  if (from !== to) return { path: to, status: "renamed", renamedFrom: from, ...content };
  return content.before === content.after ? undefined : { path: to, status: "modified", ...content };
}

/** Windows that overlap in the text between the two changes become one. */
export function joinWindows(first: readonly LineWindow[], second: readonly LineWindow[]): LineWindow[] {
  const between = [
    ...first.map((each) => ({ start: each.afterStart, count: each.afterCount, lost: -growthOf(each), gained: 0 })),
    ...second.map((each) => ({ start: each.beforeStart, count: each.beforeCount, lost: 0, gained: growthOf(each) })),
  ].sort((a, b) => a.start - b.start);
  const windows: LineWindow[] = [];
  let [end, toBefore, toAfter] = [-1, 0, 0];
  for (const { start, count, lost, gained } of between) {
    const open = start < end ? windows.pop() : undefined;
    const { beforeStart, afterStart } = open ?? { beforeStart: start + toBefore, afterStart: start + toAfter };
    end = Math.max(end, start + count);
    toBefore += lost;
    toAfter += gained;
    windows.push({
      beforeStart,
      beforeCount: end + toBefore - beforeStart,
      afterStart,
      afterCount: end + toAfter - afterStart,
    });
  }
  return windows;
}

function growthOf({ beforeCount, afterCount }: LineWindow): number {
  return afterCount - beforeCount;
}
