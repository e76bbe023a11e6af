import { join, relative } from "node:path";
import { remoteCallsIn011 } from "../../../src/analysis/states/remote-modules.ts";
import { defineTransform } from "../../../src/edit/transform.ts";
import { memoize } from "../../../src/support/memoize.ts";
import { isInside } from "../../../src/support/paths.ts";
import { headerOf } from "../../../src/workspace/declarations.ts";
import { describeSource } from "../../../src/workspace/module-sources.ts";
import { ancestorsOf } from "../../../src/workspace/repository.ts";
import { Copies, pointAt } from "./copies.ts";

/** Not `vendor`, which many repositories have git ignore. */
const FOLDER = "vendored";

const FETCHED = `# .terraform/modules/modules.json
{ "Modules": [{ "Source": "example/zones/aws", "Version": "1.2.0", "Dir": ".terraform/modules/0a" }] }

# .terraform/modules/0a/main.tf
output "names" {
  value = "\${list("a", "b")}"
}
`;

export default defineTransform({
  id: "vendor-modules",
  kind: "opt-in",
  summary: "Copy the fetched remote modules that are written for 0.11 into the repository, and migrate the copies.",
  why: "A module's later releases may rename or replace its resources. A migrated copy of the release in use changes no address.",
  example: {
    before: `# main.tf\nmodule "zones" {\n  source  = "example/zones/aws"\n  version = "~> 1.2"\n}\n\n${FETCHED}`,
    after: `# main.tf\nmodule "zones" {\n  source = "./vendored/aws-zones-1.2.0"\n}\n\n${FETCHED}\n# vendored/aws-zones-1.2.0/main.tf\noutput "names" {\n  value = ["a", "b"]\n}\n`,
  },

  visit: {
    run(modules, { analysis: { workspace }, change, review }) {
      const { repository } = workspace;
      const copiesIn = memoize((top: string) => new Copies(workspace, join(top, FOLDER)));
      for (const call of modules.flatMap((module) => remoteCallsIn011(module, workspace))) {
        const { caller, declaration, source, installation } = call;
        // A run may only write within the paths that it is given.
        const top = ancestorsOf(caller.folder).findLast(
          (folder) => isInside(folder, repository.root) && repository.isGiven(folder),
        );
        if (top === undefined) continue;
        const at = headerOf(declaration);
        const name = describeSource(source, installation.version);
        const { folder, edits, missing, hasLicence } = copiesIn(top).of(call);
        const shown = (path: string): string => relative(repository.root, path);
        const isShared = workspace.modulesOf(declaration.file).length > 1;
        if (isShared || missing.some((path) => /\.tf(?:\.json)?$/.test(path))) {
          review(at, {
            message: isShared
              ? `${name} is not copied, because several modules share this file, and each would need another path.`
              : `${name} is not copied, because its code in ${shown(folder)} would be ignored or excluded.`,
            remedy: "Remove that obstacle and run again, or copy the module yourself.",
          });
          continue;
        }
        change(at, [...pointAt(call, caller.folder, folder), ...edits], {
          note: {
            message: `${shown(folder)} is a copy of ${name}${hasLicence ? ", with its licence" : ", which came with no licence"}.`,
            remedy: `${hasLicence ? "" : "Check that you may keep it. "}Run init again. It gets no updates from now on.`,
            cause: folder,
          },
          review:
            missing[0] === undefined
              ? undefined
              : {
                  message: `The copy of ${name} lacks files that are not text, or that git would ignore: ${missing.map(shown).join(", ")}.`,
                  remedy: `Copy them from ${shown(installation.packageFolder)}.`,
                  cause: `missing ${folder}`,
                },
        });
      }
    },
  },
});
