/** Places the modules in a column for each wave, and leads the lines between them. dagre finds the order and heights. */

import { Graph, layout } from "@dagrejs/dagre";
import type { GraphNode } from "../../inventory/graph.ts";
import { distinct } from "../../support/collections.ts";

export const BOX_HEIGHT = 24;
/** dagre's time grows faster than the graph, and nobody could follow a larger one. */
const MAX_MODULES = 2000;
const MAX_SEGMENTS = 600;
/** With more lines than this, one is left out where others already lead from its start to its end. */
const MAX_PLAIN_LINES = 20;

interface Line<End> {
  readonly kind: "calls" | "reads";
  /** What is needed, in an earlier wave. */
  readonly from: End;
  readonly to: End;
}

/** Modules with the same neighbours, which share their lines. */
export interface Stack {
  readonly id: string;
  readonly wave: number;
  readonly modules: readonly GraphNode[];
}

export interface Drawing {
  /** In the order of their waves, each with the height of its middle. A module that no line touches is in none. */
  readonly stacks: ReadonlyMap<Stack, number>;
  /** Each with its height in every column from its start to its end. */
  readonly lines: readonly (Line<Stack> & { readonly heights: readonly number[] })[];
  readonly height: number;
  readonly omitsLines: boolean;
}

/** Takes the modules in migration order. */
export function draw(modules: readonly GraphNode[]): Drawing {
  const all = linesBetween(modules);
  const nothing = { stacks: new Map(), lines: [], height: 0, omitsLines: all.length > 0 };
  if (all.length === 0 || modules.length > MAX_MODULES) return nothing;
  const needed = all.length > MAX_PLAIN_LINES ? withoutImplied(all) : all;
  const { stacks, lines } = stacked(modules, needed);

  const graph = new Graph()
    .setGraph({ rankdir: "LR", nodesep: 10, edgesep: 1, marginy: 4 })
    .setDefaultEdgeLabel(() => ({}));
  for (const { id, modules } of stacks) graph.setNode(id, { width: 1, height: modules.length * BOX_HEIGHT });
  for (const stops of lines.map(stopsOf)) {
    for (const lane of stops.slice(1, -1)) graph.setNode(lane, { width: 1, height: 1 });
    graph.setPath(stops);
    if (graph.edgeCount() > MAX_SEGMENTS) return nothing;
  }
  // dagre moves a stack that needs nothing to the first column, which is wrong for one whose wave comes from a cycle.
  for (const to of stacks.filter(({ id, wave }) => wave > 1 && graph.inEdges(id)?.length === 0)) {
    graph
      .setNode(`before ${to.id}`, { width: 1, height: 1 })
      .setEdge(`before ${to.id}`, to.id, { minlen: to.wave - 1 });
  }
  layout(graph);

  const heightOf = (id: string): number => Math.round(graph.node(id).y);
  return {
    stacks: new Map(stacks.map((stack) => [stack, heightOf(stack.id)])),
    lines: lines.map((line) => ({ ...line, heights: stopsOf(line).map(heightOf) })),
    height: Math.ceil(graph.graph().height),
    omitsLines: needed.length < all.length,
  };
}

/** A line has a lane in each column that it passes. Lines of one kind from one stack share theirs. */
function stopsOf({ kind, from, to }: Line<Stack>): string[] {
  const lanes = Array.from({ length: to.wave - from.wave - 1 }, (_, index) => `${from.id} ${kind} ${index}`);
  return [from.id, ...lanes, to.id];
}

/** Modules in a cycle share a wave, and get no line. */
function linesBetween(modules: readonly GraphNode[]): Line<GraphNode>[] {
  const byPath = new Map(modules.map((module) => [module.path, module]));
  return modules.flatMap((to) =>
    (["calls", "reads"] as const).flatMap((kind) =>
      distinct(kind === "calls" ? to.calls : [...to.reads, ...(to.dependencies ?? [])]).flatMap((path) => {
        const from = byPath.get(path);
        return from && from.wave < to.wave ? { kind, from, to } : [];
      }),
    ),
  );
}

/** Only a chain of the same kind counts: reading a caller's state says nothing of calling its child. */
function withoutImplied(lines: readonly Line<GraphNode>[]): Line<GraphNode>[] {
  return [...Map.groupBy(lines, ({ kind }) => kind).values()].flatMap((ofKind) => {
    const needs = new Map<GraphNode, ReadonlySet<GraphNode>>();
    return [...Map.groupBy(ofKind, ({ to }) => to)].flatMap(([to, own]) => {
      const indirect = new Set(own.flatMap(({ from }) => [...(needs.get(from) ?? [])]));
      needs.set(to, indirect.union(new Set(own.map(({ from }) => from))));
      return own.filter(({ from }) => !indirect.has(from));
    });
  });
}

function stacked(
  modules: readonly GraphNode[],
  lines: readonly Line<GraphNode>[],
): { stacks: Stack[]; lines: Line<Stack>[] } {
  const neighbours = new Map<GraphNode, string[]>();
  for (const { kind, from, to } of lines) {
    neighbours.getOrInsert(from, []).push(`${kind} ${to.path}`);
    neighbours.getOrInsert(to, []).push(`${kind} ${from.path}`);
  }
  const alike = Map.groupBy(
    modules.filter((module) => neighbours.has(module)),
    (module) => JSON.stringify([module.wave, neighbours.get(module)?.sort()]),
  );
  const stacks = [...alike.values()].map((group, index) => ({
    id: `s${index}`,
    wave: (group[0] as GraphNode).wave,
    modules: group,
  }));
  // A stack has the lines of its first module.
  const ledBy = new Map(stacks.map((stack) => [stack.modules[0], stack]));
  return {
    stacks,
    lines: lines.flatMap((line) => {
      const [from, to] = [ledBy.get(line.from), ledBy.get(line.to)];
      return from && to ? { kind: line.kind, from, to } : [];
    }),
  };
}
