/** The providers that a run takes to a later major. The pin moves with the code, so the result's pins tell. */

import { lastMajorFor011 } from "../analysis/names/provider-registry.ts";
import { constraintsUnder, lowestAdmitted, releaseInUse } from "../analysis/names/provider-releases.ts";
import { providersNamedIn } from "../analysis/names/providers.ts";
import { isOn011 } from "../analysis/states/engines.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Run } from "../engine/run.ts";
import { distinct } from "../support/collections.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { Module } from "../workspace/module.ts";
import { Workspace } from "../workspace/workspace.ts";

/** The code as the run leaves it. */
export const resultOf: (run: Run) => Workspace = memoizeWeakly((run) => new Workspace(run.result(), "0.12"));

/** Their names. A move within the majors that were made for 0.11 belongs to the change of engine. */
export function upgradedProviders(root: Module, run: Run): string[] {
  const { workspace } = run.analysis;
  const result = resultOf(run);
  return distinct([...modulesUnder(root, run.analysis)].flatMap(providersNamedIn)).filter((provider) => {
    const inUse = releaseInUse(root, provider, workspace)?.major;
    const [wanted = 0] = lowestAdmitted(constraintsUnder(result.moduleAt(root.folder), provider, result));
    return inUse !== undefined && wanted > Math.max(inUse, (isOn011(root) && lastMajorFor011(provider)) || 0);
  });
}
