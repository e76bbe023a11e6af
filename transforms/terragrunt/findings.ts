/** What a conversion leaves to its user. */
import {
  type Advice,
  type Context,
  describeSource,
  type Family,
  headerOf,
  headOf,
  modulesUnder,
  pathIn,
  relativePath,
  UNKNOWN_PART,
  type Unit,
} from "../../src/edit/index.ts";

export function adviseOnRelease({ target }: Context): Advice {
  const engine = target === "opentofu" ? "" : " Where tofu is installed too, set TG_TF_PATH=terraform.";
  return {
    message: `Terragrunt's files are converted for Terragrunt ${target === "0.12" ? "0.23 or later" : "1.0"}. A TF_VAR_ in the environment now outranks a unit's inputs, and a missing state bucket is only created with --backend-bootstrap.`,
    remedy: `Upgrade Terragrunt together with the engine.${engine}`,
    cause: "release",
  };
}

/** Such a release ran on 0.11, and this run does not migrate it. */
export function reviewRemoteSources({ units }: Family, { review, note }: Context): void {
  for (const { source, moduleFolder, isSkipped } of units) {
    if (!source || moduleFolder !== undefined || isSkipped) continue;
    const name = describeSource(source.text).replaceAll(UNKNOWN_PART, "…");
    (/[?&]re[fv]=/.test(source.text) ? review : note)(source.node, {
      message: `This unit runs ${name}, which ran on 0.11 and is not migrated with this repository.`,
      remedy:
        "Start again with --with vendor-modules, which migrates the copy in .terragrunt-cache. Or point source at a migrated release, and check the plan: 0.11 merged each map with the module's default, and printed true as 1.",
      cause: name,
    });
  }
}

/** 0.11 passed over a `-var` for a variable that the module does not declare. */
export function reviewUndeclared({ units }: Family, { analysis, review }: Context): void {
  const { moduleAt, repository } = analysis.workspace;
  for (const { moduleFolder, variableOptions, isSkipped } of units) {
    const module = moduleFolder === undefined || isSkipped ? undefined : moduleAt(moduleFolder);
    for (const option of module?.files.length ? variableOptions : []) {
      if (option.kind !== "value" || module?.variableNamed(option.name)) continue;
      review(option.value.node, {
        message: `Later engines reject this -var for a module that does not declare ${option.name}, such as ${relativePath(repository.root, moduleFolder as string)}.`,
        remedy: `Set ${option.name} in inputs instead, which such a module ignores. Variable files then outrank it.`,
        cause: `${option.value.node.file.path}\0${option.name}`,
      });
    }
  }
}

export function reviewWrittenFiles({ folder }: Unit, { analysis, review }: Context): void {
  const { workspace } = analysis;
  for (const module of modulesUnder(workspace.moduleAt(folder), analysis)) {
    for (const resource of module.ofKind("resource").filter(({ type }) => /^local_(?:sensitive_)?file$/.test(type))) {
      const name = module.argument(resource, "filename")?.value;
      // A path that starts otherwise is absolute, or has its own review.
      const [start] = name?.kind === "template" ? name.parts : [];
      if (start?.kind !== "text" || /^[/~]/.test(start.value)) continue;
      review(headerOf(resource), {
        message: `Terragrunt now runs this in a copy under .terragrunt-cache, so ${resource.address} writes its file there.`,
        remedy:
          "To keep the file's place, read the folder from a variable, and set that to get_terragrunt_dir() in inputs.",
      });
    }
  }
}

export function reviewWorkspace({ folder, own }: Unit, { analysis, review }: Context): void {
  const selected = analysis.workspace.repository.disk.readIfPossible(pathIn(folder, ".terraform/environment"))?.trim();
  if (!selected || selected === "default") return;
  review(headOf(own), {
    message: `The workspace ${selected} is selected in this folder. Terragrunt now runs the unit in .terragrunt-cache, which starts in the default workspace.`,
    remedy: `Before you plan: terragrunt run -- workspace select ${selected}`,
  });
}
