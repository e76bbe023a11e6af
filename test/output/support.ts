/** A file's change, with one window over all of it. */
export function fileChange(path, before, after, rest = {}) {
  const window = {
    beforeStart: 0,
    beforeCount: before.split("\n").length,
    afterStart: 0,
    afterCount: after.split("\n").length,
  };
  return { path, status: "modified", before, after, windows: [window], transforms: [], ...rest };
}

export function migrationWith(root, parts) {
  const empty = {
    root,
    modules: [root],
    files: [],
    changes: [],
    withheld: [],
    unfinished: [],
    findings: [],
    stateSteps: [],
  };
  return { ...empty, changeCount: parts?.changes?.length ?? 0, ...parts };
}
