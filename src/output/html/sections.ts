/** The parts of the report that are plain HTML. The page's script adds the diffs. */

import type { Change, Finding, Migration, Severity } from "../../support/migration.ts";
import { plural } from "../../support/text.ts";
import { totalsOf } from "../report.ts";
import { ruleFor } from "../rules.ts";
import { describeStateStep } from "../state-steps.ts";
import { html, type Markup, prose } from "./markup.ts";

/** Spells a path as the report shows it. */
export type Local = (path: string) => string;

const CONSEQUENCES: readonly (readonly [Severity, string])[] = [
  ["error", "Not migrated: these modules stay as they are"],
  ["review", "A person must decide: these may change infrastructure or fail a plan"],
  ["note", "Done, and worth knowing"],
];

/** A longer list starts folded, as notes always do. */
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
  const place = ({ path, line, excerpt }: Finding): Markup =>
    html`<div class="place"><code>${local(path)}:${line}</code>${excerpt.trim() !== "" && html`<pre>${excerpt.trim()}</pre>`}</div>`;
  const items = (group: readonly Finding[]): Markup[] =>
    [...Map.groupBy(group, ({ message, remedy }) => `${message}\0${remedy}`).values()].map((same) => {
      const { message, remedy } = same[0] as Finding;
      const rest = same.slice(MAX_UNFOLDED);
      return html`<li><p>${prose(message)}</p><p class="quiet">${prose(remedy)}</p>${same.slice(0, MAX_UNFOLDED).map(place)}${
        rest.length > 0 &&
        html`<details class="more"><summary>${plural(rest.length, "more place")}</summary>${rest.map(place)}</details>`
      }</li>`;
    });
  const groups = CONSEQUENCES.map(([severity, heading]) => {
    const own = all.filter((finding) => finding.severity === severity);
    const kinds = [...Map.groupBy(own, ({ transform }) => transform)].map(([id, group]) => {
      const listed = items(group);
      return html`<details class="${severity}"${severity !== "note" && listed.length <= MAX_UNFOLDED && html` open`}>
<summary><b>${id}</b> <span class="count">${group.length}</span> <span class="quiet">${prose(ruleFor(id).summary)}</span></summary>
<ul>${listed}</ul></details>`;
    });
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

export function stateSteps({ stateSteps: steps }: Migration, local: Local): Markup {
  if (steps.length === 0) return html`<p class="quiet">The state needs no command.</p>`;
  const roots = [...Map.groupBy(steps, ({ root }) => root)].map(
    ([root, own], _, all) =>
      html`<details${all.length <= MAX_UNFOLDED && html` open`}><summary><b>${local(root)}</b> <span class="count">${own.length}</span></summary>
<ol>${own.map((step) => html`<li><code>${describeStateStep(step)}</code></li>`)}</ol></details>`,
  );
  return html`<p class="quiet">For every workspace. <code>tflift steps</code> prints them as a script, with its backups and checks.</p>${roots}`;
}
