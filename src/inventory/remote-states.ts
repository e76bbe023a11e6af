/** Every remote state that is read, with its producer or the reason why it has none. */

import { STATE_SETTINGS, WILDCARD } from "../analysis/states/backends.ts";
import { remoteStatesIn } from "../analysis/states/remote-states.ts";
import { isTelling } from "../analysis/states/state-keys.ts";
import type { LinkBasis, StateLink } from "../analysis/states/state-links.ts";
import type { Analysis } from "../decisions/analysis.ts";
import type { Module } from "../workspace/module.ts";

export interface RemoteStateSummary {
  /** The module that reads it. */
  readonly reader: string;
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly backend: string;
  /** Its key, prefix, path or workspace, with `*` for what the code does not give. */
  readonly keys: readonly string[];
  readonly producers: readonly string[];
  readonly linkedBy?: LinkBasis;
  /** Why it has no producer. */
  readonly reason?: string;
}

export function summarizeRemoteStates(module: Module, { remoteStates }: Analysis): RemoteStateSummary[] {
  return remoteStatesIn(module).map((declaration) => {
    const link = remoteStates.linkOf(declaration);
    return {
      reader: module.folder,
      name: declaration.name,
      path: declaration.file.path,
      line: declaration.file.position(declaration.entry.start).line,
      backend: link.backend,
      keys: link.keys.map((key) => key.replaceAll(WILDCARD, "*")),
      producers: link.producers.map(({ folder }) => folder),
      ...(link.basis ? { linkedBy: link.basis } : { reason: whyUnlinked(link) }),
    };
  });
}

function whyUnlinked({ backend, keys }: StateLink): string {
  if (backend === "") return "its backend is computed";
  if (!Object.hasOwn(STATE_SETTINGS, backend)) return "tflift does not know how this backend names a state";
  const isKnown = keys.some((key) => isTelling(key) || !key.includes(WILDCARD));
  return isKnown ? "no module here writes it" : "the code does not give its name";
}
