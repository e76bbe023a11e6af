import { join, relative } from "node:path";
import {
  ancestorsOf,
  type Context,
  defineTransform,
  describeSource,
  type Edit,
  headerOf,
  isInside,
  memoize,
  quote,
  relativePath,
  remoteCallsIn011,
  respell,
  type Span,
} from "../../../src/edit/index.ts";
import { Copies, type Copy, type Fetched, pointAt } from "./copies.ts";
import { fetchedSources, mayKeepStateInCache } from "./unit-sources.ts";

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
    run(modules, context) {
      const { workspace } = context.analysis;
      const { repository } = workspace;
      const copiesIn = memoize((home: string) => new Copies(workspace, home));
      // A run may only write within the paths that it is given.
      const homeFor = (folder: string): string | undefined => {
        const top = ancestorsOf(folder).findLast((each) => isInside(each, repository.root) && repository.isGiven(each));
        return top && join(top, FOLDER);
      };

      for (const call of modules.flatMap((module) => remoteCallsIn011(module, workspace))) {
        const home = homeFor(call.caller.folder);
        if (home === undefined) continue;
        const copy = copiesIn(home).of(call);
        const isShared = workspace.modulesOf(call.declaration.file).length > 1;
        const sharing = isShared ? "several modules share this file, and each would need another path" : undefined;
        const obstacle = call.hasOneRelease ? sharing : "the roots that use this call have fetched different releases";
        const edits = pointAt(call, call.caller.folder, copy.folder);
        useCopy(call, copy, { at: headerOf(call.declaration), edits, obstacle }, context);
      }

      for (const fetched of fetchedSources(workspace)) {
        const { unit, node } = fetched;
        const home = homeFor(unit.folder);
        if (home === undefined) continue;
        const copy = copiesIn(home).of(fetched);
        const obstacle = mayKeepStateInCache(fetched)
          ? "the unit's state is in .terragrunt-cache, where another source would not find it"
          : undefined;
        // Terragrunt copies all that is before the two slashes, which holds the copies that this one calls.
        const source = `${relativePath(unit.folder, home)}//${relativePath(home, copy.folder)}`;
        const edits = [respell(node, quote(source.startsWith("../") ? source : `./${source}`))];
        useCopy(fetched, copy, { at: node, edits, obstacle }, context);
      }
    },
  },
});

/** Where a remote module is named, and the edits that name its copy instead. */
interface Use {
  readonly at: Span;
  readonly edits: readonly Edit[];
  readonly obstacle: string | undefined;
}

function useCopy({ source, installation }: Fetched, copy: Copy, use: Use, { analysis, change, review }: Context): void {
  const { folder, edits, missing, hasLicence } = copy;
  const name = describeSource(source, installation.version);
  const shown = (path: string): string => relative(analysis.workspace.repository.root, path);
  const lacksCode = missing.some((path) => /\.tf(?:\.json)?$/.test(path));
  const obstacle =
    use.obstacle ?? (lacksCode ? `its code in ${shown(folder)} would be ignored or excluded` : undefined);
  if (obstacle) {
    review(use.at, {
      message: `${name} is not copied, because ${obstacle}.`,
      remedy: "Remove that obstacle and run again, or copy the module yourself.",
    });
    return;
  }
  change(use.at, [...use.edits, ...edits], {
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
