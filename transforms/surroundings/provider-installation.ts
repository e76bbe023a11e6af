import { join } from "node:path";
import {
  type Analysis,
  COMMANDS,
  type Context,
  type Declaration,
  defineTransform,
  hasUpperBound,
  isRoot,
  isSurelyRoot,
  LOCK_FILE,
  type Module,
  mayPredate013,
  modulesUnder,
  newPin,
  remainingProviders,
  roleOfModule,
  span,
} from "../../src/edit/index.ts";
import { filesAround, spanOfMatch } from "./files.ts";

const CLI_CONFIGURATION = /(?:\/\.?terraformrc|\/terraform\.rc|\.tfrc)$/;
const EXAMPLE = 'resource "null_resource" "a" {}\n';

export default defineTransform({
  id: "provider-installation",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Say what the lock file and a private mirror need, and which providers would jump to their newest release.",
  why: "Only init can compute a lock file's hashes, and a provider's new major version is a migration of its own, so nothing is edited.",
  example: { before: EXAMPLE, after: EXAMPLE },

  visit: {
    completedRun(completed, context) {
      noteUnpinned(completed, context);
      if (context.target !== "opentofu") return;
      for (const module of completed) noteLockFile(module, context);
      reviewMirrors(completed, context);
    },
  },
});

function noteUnpinned(completed: ReadonlySet<Module>, { analysis, target, note }: Context): void {
  const { repository } = analysis.workspace;
  const unpinned = new Map<string, Declaration>();
  for (const root of completed) {
    if (!repository.isGiven(root.folder) || !mayPredate013(root, repository) || !mayBeRoot(root, analysis)) continue;
    const modules = [...modulesUnder(root, analysis)];
    for (const [name, [user]] of modules.flatMap((module) => [...remainingProviders(module, analysis)])) {
      const getsPin = analysis.scope.isEnabled("required-providers") && newPin(root, name, analysis, target)?.release;
      if (user && !getsPin && !hasUpperBound(root, name, analysis)) unpinned.getOrInsert(name, user);
    }
  }
  const first = [...unpinned.values()].find(({ file }) => repository.isEditable(file.path));
  if (!first) return;
  note(span(first.file, first.entry.start, first.label?.end ?? first.entry.end), {
    message: `Some modules that may be roots are left with no upper bound for ${[...unpinned.keys()].sort().join(", ")}, so ${COMMANDS[target]} init takes the newest release, which may plan changes of its own.`,
    remedy: "Pin each to the release in use, which the old engine's version command prints, and upgrade it afterwards.",
  });
}

/** A note costs a reusable module little, so a doubtful root gets one, though it gets no pin. */
function mayBeRoot(module: Module, analysis: Analysis): boolean {
  return (
    isSurelyRoot(module, analysis) || (isRoot(module, analysis) && roleOfModule(module, analysis.workspace) === "root")
  );
}

function noteLockFile({ folder }: Module, { analysis, note }: Context): void {
  const file = analysis.workspace.plainFile(join(folder, LOCK_FILE));
  const entry = file && /registry\.terraform\.io\/[^"]*/.exec(file.text);
  if (!file || !entry) return;
  note(spanOfMatch(file, entry), {
    message:
      "Lock files name Terraform's registry, whose hashes OpenTofu does not use. From 1.10 its init keeps the versions of hashicorp/ providers, and chooses all others afresh.",
    remedy:
      "Run tofu init, compare the versions in the diff, and run tofu providers lock with a -platform for each system.",
    cause: LOCK_FILE,
  });
}

function reviewMirrors(completed: ReadonlySet<Module>, context: Context): void {
  for (const file of filesAround(completed, context, CLI_CONFIGURATION)) {
    const mirror = /(?<=^[ \t]*)(?:network|filesystem)_mirror/m.exec(file.text);
    if (!mirror || file.text.includes("registry.opentofu.org")) continue;
    context.review(spanOfMatch(file, mirror), {
      message:
        "OpenTofu asks for providers under registry.opentofu.org, so patterns and mirror folders for registry.terraform.io no longer match.",
      remedy: 'Fill the mirror with tofu providers mirror, and add "registry.opentofu.org/*/*" to include and exclude.',
    });
  }
}
