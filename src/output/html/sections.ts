/** The parts of the report that are plain HTML. The page's script adds the graph's lines and the diffs. */

import { type GraphNode, groupByOwner, type ModuleGraph, ownersIn } from "../../inventory/graph.ts";
import type { Change, Finding, Migration, Severity } from "../../support/migration.ts";
import { plural } from "../../support/text.ts";
import { totalsOf } from "../report.ts";
import { ruleFor } from "../rules.ts";
import { describeStateStep } from "../state-steps.ts";
import { html, type Markup } from "./markup.ts";

/** Spells a path as the report shows it. */
export type Local = (path: string) => string;

const CONSEQUENCES: readonly (readonly [Severity, string])[] = [
  ["error", "Not migrated: these modules stay as they are"],
  ["review", "A person must decide: these may change infrastructure or fail a plan"],
  ["note", "Done, and worth knowing"],
];

/** A kind with more findings than this starts folded, as notes always do. */
const MAX_UNFOLDED = 5;

export function totals(migration: Migration, written: boolean): Markup {
  const { modules, files, changes, withheld, findings } = totalsOf(migration);
  const open = [
    findings.error > 0 && `${plural(findings.error, "error")} to fix`,
    findings.review > 0 && `${plural(findings.review, "review")} to decide`,
    withheld > 0 && plural(withheld, "withheld change"),
  ].filter((part) => part !== false);
  const figure = (count: number, label: string, kind = ""): Markup =>
    html`<div class="${count > 0 && kind}"><dt>${label}</dt><dd>${count.toLocaleString("en")}</dd></div>`;
  return html`<p class="verdict">${open.length > 0 ? `Before sign-off: ${open.join(", ")}.` : "Nothing needs a decision."}
${written ? "The files have been changed." : "No file has been changed yet."}</p>
<dl class="totals">${[
    figure(findings.error, "Errors", "error"),
    figure(findings.review, "Reviews", "review"),
    figure(findings.note, "Notes"),
    figure(modules, "Modules"),
    figure(files, "Files"),
    figure(changes, "Changes"),
    figure(migration.stateSteps.length, "State steps"),
  ]}</dl>`;
}

export function findings({ findings: all, withheld }: Migration, local: Local): Markup {
  const item = ({ path, line, message, remedy, excerpt }: Finding): Markup =>
    html`<li><code class="place">${local(path)}:${line}</code><p>${message}</p>${
      excerpt.trim() !== "" && html`<pre>${excerpt.trim()}</pre>`
    }<p class="quiet">${remedy}</p></li>`;
  const groups = CONSEQUENCES.map(([severity, heading]) => {
    const own = all.filter((finding) => finding.severity === severity);
    const kinds = [...Map.groupBy(own, ({ transform }) => transform)].map(
      ([id, group]) =>
        html`<details class="${severity}"${severity !== "note" && group.length <= MAX_UNFOLDED && html` open`}>
<summary><b>${id}</b> <span class="count">${group.length}</span> <span class="quiet">${ruleFor(id).summary}</span></summary>
<ul>${group.map(item)}</ul></details>`,
    );
    if (own.length === 0) return false;
    return severity === "note"
      ? html`<details class="notes"><summary><b>${heading}</b> <span class="count">${own.length}</span></summary>${kinds}</details>`
      : html`<h3>${heading}</h3>${kinds}`;
  });
  const withheldItem = ({ path, line, transform, paths }: Change): Markup =>
    html`<li><code>${local(path)}:${line}</code> ${transform} also edits ${paths.map(local).join(", ")}</li>`;
  return html`${all.length + withheld.length === 0 && html`<p class="quiet">There are none.</p>`}${groups}${
    withheld.length > 0 &&
    html`<h3>Withheld: these changes reach outside the given paths</h3><ul>${withheld.map(withheldItem)}</ul>`
  }`;
}

export function order({ findings: all }: Migration, graph: ModuleGraph, local: Local): Markup {
  const ownersOf = ownersIn(graph);
  const findingsOf = groupByOwner(all, ({ path }) => ownersOf(path));
  const indexOf = new Map(graph.modules.map((module, index) => [module, index]));
  const button = (module: GraphNode): Markup => {
    const badges = (["error", "review"] as const).map((severity) => {
      const count = findingsOf(module).filter((finding) => finding.severity === severity).length;
      return count > 0 && html` <span class="badge ${severity}">${plural(count, severity)}</span>`;
    });
    return html`<button type="button" class="module ${module.role}" data-module="${indexOf.get(module)}" aria-pressed="false" tabindex="-1">${local(module.path)}${badges}</button>`;
  };
  const waves = [...Map.groupBy(graph.modules, ({ wave }) => wave)].map(
    ([wave, modules]) => html`<li><span class="quiet">Wave ${wave}</span><div>${modules.map(button)}</div></li>`,
  );
  return html`<p class="quiet">From the top down. Root modules are bold. A solid line is a call, a dashed one a remote state.
Choose a module to see its neighbours; the arrow keys move between modules.</p>
<div id="graph"><svg aria-hidden="true"></svg><ol>${waves}</ol></div>
<div id="neighbours" aria-live="polite"></div>
${graph.cycles.map((cycle) => html`<p><b>Cycle:</b> ${cycle.map(local).join(", ")} depend on each other, and share a wave.</p>`)}`;
}

export function stateSteps({ stateSteps: steps }: Migration, local: Local): Markup {
  if (steps.length === 0) return html`<p class="quiet">The state needs no command.</p>`;
  const roots = [...Map.groupBy(steps, ({ root }) => root)].map(
    ([root, own], _, all) =>
      html`<details${all.length <= MAX_UNFOLDED && html` open`}><summary><b>${local(root)}</b> <span class="count">${own.length}</span></summary>
<ol>${own.map((step) => html`<li><code>${describeStateStep(step)}</code></li>`)}</ol></details>`,
  );
  return html`<p class="quiet">For every workspace. <code>tflift steps</code> prints them as a script, with its backups and checks.</p>${roots}`;
}
