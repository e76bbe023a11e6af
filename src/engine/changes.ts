/** Changes as the API shows them, and the choice of some of them. */

import { pathsOf } from "../edit/edits.ts";
import type { Change } from "../support/migration.ts";
import { locate } from "./findings.ts";
import type { Proposal } from "./proposals.ts";
import type { Triage } from "./triage.ts";

export function describeChange({ transform, at, edits, meaning }: Proposal): Change {
  const paths = edits.length === 1 ? pathsOf(edits[0] as (typeof edits)[0]) : [...new Set(edits.flatMap(pathsOf))];
  const { path, line, column, endLine, endColumn } = locate(at);
  return { path, line, column, endLine, endColumn, transform: transform.id, paths, meaning };
}

/** One change can make a file read as 0.12, so all that keeps the meaning of its files goes with it. */
export function widenSelection(
  triage: Triage,
  proposed: number,
  select: (change: Change) => boolean,
): Pick<Triage, "accepted" | "withheld"> {
  const all = [...triage.accepted, ...triage.withheld];
  const chosen = new Set(all.filter((proposal) => select(describeChange(proposal))));
  const markers = new Set(triage.accepted.slice(proposed));
  const wholeModules = new Set([...chosen].filter((proposal) => markers.has(proposal)).map(({ module }) => module));
  const paths = new Set<string>();
  for (let size = -1; size !== chosen.size;) {
    size = chosen.size;
    for (const path of [...chosen].flatMap(({ edits }) => edits.flatMap(pathsOf))) paths.add(path);
    for (const proposal of all) {
      const isNear = !markers.has(proposal) && proposal.edits.flatMap(pathsOf).some((path) => paths.has(path));
      const isNeeded = proposal.transform.kind === "required" || proposal.transform.standsInForRequired;
      if (isNeeded && (isNear || wholeModules.has(proposal.module))) chosen.add(proposal);
    }
  }
  return {
    accepted: triage.accepted.filter((each) => chosen.has(each)),
    withheld: triage.withheld.filter((each) => chosen.has(each)),
  };
}
