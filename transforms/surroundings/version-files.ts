import { dirname, join, relative } from "node:path";
import {
  type Context,
  createFile,
  defineTransform,
  floorOf,
  type Module,
  pinsBelow,
  RELEASES,
  replace,
  type SourceFile,
  startOf,
} from "../../src/edit/index.ts";
import { leftBehind, spanOfMatch, VERSION_IN_FILE } from "./files.ts";

const NAME = ".terraform-version";

export default defineTransform({
  id: "version-files",
  kind: "default",
  summary: "Raise .terraform-version to a release that runs the result, and for OpenTofu add .opentofu-version.",
  why: "A version manager would go on starting 0.11, which cannot read the migrated code. A file changes once every module that it governs is migrated.",
  example: {
    before: '# main.tf\nresource "null_resource" "a" {}\n\n# .terraform-version\n0.11.14\n',
    after: '# main.tf\nresource "null_resource" "a" {}\n\n# .terraform-version\n0.12.31\n',
  },

  visit: {
    completedRun(completed, context) {
      const { workspace } = context.analysis;
      const { repository } = workspace;
      const pinOf = ({ folder }: Module): string | undefined => repository.findUpwards(folder, NAME);
      for (const [path, modules] of Map.groupBy(completed, pinOf)) {
        const file = path && workspace.plainFile(path);
        if (!file) continue;
        const mayChange =
          repository.isEditable(file.path) &&
          !leftBehind(dirname(path), completed, context.analysis).some((module) => pinOf(module) === path);
        update(file, dirname(path), modules, mayChange, context);
      }
    },
  },
});

function update(file: SourceFile, folder: string, modules: Module[], mayChange: boolean, context: Context): void {
  const { analysis, target, change, note } = context;
  const { repository } = analysis.workspace;
  const pin = VERSION_IN_FILE.exec(file.text);
  if (!pin) return;
  const at = spanOfMatch(file, pin);
  const release = RELEASES[target === "0.12" ? target : "terraform"];
  const needsRaise = (module: Module): boolean =>
    pinsBelow(pin[0], floorOf(module, target === "opentofu" ? "terraform" : target));
  const isTooOld = modules.some(needsRaise);
  if (mayChange) {
    if (isTooOld) change(at, replace(at, release));
    if (target === "opentofu" && !repository.findUpwards(folder, ".opentofu-version"))
      change(at, createFile(join(folder, ".opentofu-version"), RELEASES.opentofu + file.lineEnd));
  } else if (isTooOld && repository.isGiven((modules[0] as Module).folder)) {
    note(startOf(modules[0] as Module, analysis), {
      message: `${relative(repository.root, file.path)} selects Terraform ${pin[0]} here. It stays, because it also governs code that this run does not migrate.`,
      remedy: `Until all of that is migrated, give this module a ${NAME} of its own that says ${release}.`,
    });
  }
}
