import {
  backendsIn,
  type Context,
  code,
  type Declaration,
  defineTransform,
  entryNamed,
  has,
  literalText,
  replace,
  respell,
  rewrite,
  Trait,
  unwrap,
  updateSettings,
} from "../../src/edit/index.ts";
import { backendFiles, reviewClosedFiles } from "./backend-files.ts";

export default defineTransform({
  id: "backend-settings",
  kind: "default",
  summary: "Rename or drop the s3, azurerm and gcs settings that later engines reject, and give remote a hostname.",
  why: "A setting that a backend no longer has stops init, and in a remote state's config it stops the plan. OpenTofu has no default host for the remote backend.",
  example: {
    before:
      'terraform {\n  backend "s3" {\n    bucket     = "states"\n    key        = "app"\n    lock_table = "locks"\n  }\n}\n',
    after:
      'terraform {\n  backend "s3" {\n    bucket         = "states"\n    key            = "app"\n    dynamodb_table = "locks"\n  }\n}\n',
  },

  visit: {
    declaration(declaration, context) {
      for (const use of backendsIn(declaration)) {
        if (use.type === "azure") context.change(use.label, replace(use.label, '"azurerm"'));
        if (use.settings) updateSettings(use.type, use.settings, context);
      }
      if (declaration.type === "terraform_remote_state") nameDefaultWorkspace(declaration, context);
    },

    completedRun(completed, context) {
      for (const { type, settings, guard } of backendFiles(completed, context.analysis))
        updateSettings(type, settings, guard(context));
      reviewClosedFiles(completed, context);
    },
  },
});

/** 0.11 took an empty name for the default workspace. */
function nameDefaultWorkspace({ body }: Declaration, { analysis, change }: Context): void {
  const name = (entryNamed(body, "workspace") ?? entryNamed(body, "environment"))?.value;
  if (!name) return;
  if (literalText(name) === "") change(name, respell(name, '"default"'));
  else if (name.isLegacy && unwrap(name) !== name && has(analysis.before.of(name), Trait.empty))
    change(name, rewrite(unwrap(name), code`coalesce(${unwrap(name)}, "default")`));
}
