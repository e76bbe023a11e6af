/** The report's graph of modules. The page's script only marks the one that is chosen. */

import { type GraphNode, groupByOwner, type ModuleGraph, ownersIn } from "../../inventory/graph.ts";
import type { Migration } from "../../support/migration.ts";
import { plural } from "../../support/text.ts";
import { BOX_HEIGHT, type Drawing, draw } from "./layout.ts";
import { html, type Markup } from "./markup.ts";
import type { Local } from "./sections.ts";

/** The boxes' font has one width for all letters. */
const PIXELS = { letter: 7.3, padding: 20, heading: 26, widestBox: 340, page: 1100, narrowestGap: 64, widestGap: 180 };

interface Box {
  readonly button: Markup;
  readonly index: number;
  readonly width: number;
}

export function order({ findings }: Migration, graph: ModuleGraph, local: Local): Markup {
  const ownersOf = ownersIn(graph);
  const findingsOf = groupByOwner(findings, ({ path }) => ownersOf(path));
  const byEnding = Map.groupBy(graph.modules, ({ path }) => endingOf(local(path)));
  const describe = (module: GraphNode, index: number): Box => {
    const name = local(module.path);
    const label = byEnding.get(endingOf(name))?.length === 1 ? endingOf(name) : name;
    const badges = (["error", "review"] as const).flatMap((severity) => {
      const count = findingsOf(module).filter((finding) => finding.severity === severity).length;
      return count > 0 ? { severity, text: ` ${plural(count, severity)}` } : [];
    });
    const button = html`<button type="button" class="module ${module.role}" title="${name}" data-module="${index}" aria-pressed="false" tabindex="-1"><span>${label}</span>${badges.map(
      ({ severity, text }) => html`<span class="badge ${severity}">${text}</span>`,
    )}</button>`;
    const letters = [label, ...badges.map(({ text }) => text)].join("").length;
    return { button, index, width: Math.min(PIXELS.widestBox, Math.ceil(letters * PIXELS.letter) + PIXELS.padding) };
  };
  const boxes = new Map(graph.modules.map((module, index) => [module, describe(module, index)]));
  const boxOf = (module: GraphNode): Box => boxes.get(module) as Box;

  const drawing = draw(graph.modules);
  const isDrawn = drawing.lines.length > 0;
  const drawn = new Set(drawing.stacks.keys().flatMap(({ modules }) => modules));
  const others = graph.modules.filter((module) => !drawn.has(module));
  const rows = [...Map.groupBy(others, ({ wave }) => wave)].map(
    ([wave, modules]) =>
      html`<li><span class="quiet">Wave ${wave}</span><div>${modules.map((module) => boxOf(module).button)}</div></li>`,
  );
  const omission = isDrawn
    ? "A line is left out where others of its kind already lead from its start to its end."
    : "There are too many lines to draw.";
  return html`<p class="quiet">Wave by wave. Root modules are bold. ${
    isDrawn &&
    "A solid line leads to a module's caller, a dashed one to a reader of its state or a unit that depends on it. Modules with the same neighbours are stacked."
  } ${drawing.omitsLines && omission}
Choose a module to see all its neighbours; the arrow keys move between modules.</p>
<div id="graph">${isDrawn && picture(drawing, boxOf)}<ol>${rows}</ol></div>
<div id="neighbours" aria-live="polite"></div>
${graph.cycles.map((cycle) => html`<p><b>Cycle:</b> ${cycle.map(local).join(", ")} depend on each other, and share a wave.</p>`)}`;
}

/** The last two folders, which name a module well enough if no other has them. */
function endingOf(name: string): string {
  return name.split("/").slice(-2).join("/");
}

/** A column's boxes are equally wide, and a line bends only between columns. So none runs behind a label. */
function picture({ stacks, lines, height }: Drawing, boxOf: (module: GraphNode) => Box): Markup {
  const byWave = Map.groupBy(
    stacks.keys().flatMap(({ modules }) => modules),
    ({ wave }) => wave,
  );
  const widths = [...byWave.values()].map((modules) => Math.max(...modules.map((module) => boxOf(module).width)));
  const room = (PIXELS.page - widths.reduce((sum, each) => sum + each)) / (widths.length - 1);
  const gap = 2 * Math.floor(Math.min(PIXELS.widestGap, Math.max(PIXELS.narrowestGap, room)) / 2);
  let width = -gap;
  const columns = widths.map((each) => {
    width += gap + each;
    return { left: width - each, right: width };
  });
  const columnOf = (wave: number): (typeof columns)[number] => columns[wave - 1] as (typeof columns)[number];

  const paths = lines.map(({ kind, from, to, heights }) => {
    const steps = heights.slice(1).map((y, index) => {
      const { left, right } = columnOf(from.wave + index + 1);
      const middle = left - gap / 2;
      return `C${middle},${heights[index]} ${middle},${y} ${left},${y}${index < heights.length - 2 ? `H${right}` : ""}`;
    });
    const ends = [...from.modules, ...to.modules].map((module) => boxOf(module).index).join(" ");
    return html`<path class="${kind}" data-ends="${ends}" d="M${columnOf(from.wave).right},${heights[0]}${steps}"/>`;
  });
  const headings = columns.map(({ left }, index) => html`<text x="${left}" y="-10">Wave ${index + 1}</text>`);
  const boxes = [...stacks].map(([{ wave, modules }, y]) => {
    const { left, right } = columnOf(wave);
    const tall = modules.length * BOX_HEIGHT;
    return html`<foreignObject x="${left}" y="${y - tall / 2}" width="${right - left}" height="${tall}">${modules.map((module) => boxOf(module).button)}</foreignObject>`;
  });
  const total = height + PIXELS.heading;
  return html`<svg width="${width}" height="${total}" viewBox="0 -${PIXELS.heading} ${width} ${total}">${headings}${paths}${boxes}</svg>`;
}
