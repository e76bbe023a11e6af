/** The places that configure a backend: a root's `backend` block, and the `config` of a remote state. */
import type { Expression, Name, ObjectNode, Span } from "../../syntax/nodes.ts";
import { bodiesOf, entryNamed, literalText } from "../../syntax/tree.ts";
import { blocksNamed, type Declaration, type LabelledBlock } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";

export interface BackendUse {
  readonly type: string;
  /** Where the type is written, with any quotes. */
  readonly label: Span;
  /** Absent from a remote state whose `config` is computed. */
  readonly settings: ObjectNode | undefined;
  readonly isOwnState: boolean;
}

export function backendsIn({ kind, type, body, file }: Declaration): BackendUse[] {
  if (kind === "terraform") {
    return blocksNamed(body, "backend", 1).map(({ labels, body: settings }) => {
      const { start, end, text } = labels[0] as Name;
      return { type: text, label: { file, start, end }, settings, isOwnState: true };
    });
  }
  const label = type === "terraform_remote_state" ? entryNamed(body, "backend")?.value : undefined;
  const name = literalText(label);
  if (name === undefined) return [];
  const config = entryNamed(body, "config");
  return [{ type: name, label: label as Expression, settings: config && bodiesOf(config.value)[0], isOwnState: false }];
}

/** The backend in force, which an override file may have replaced. */
export function backendOfRoot(module: Module): BackendUse | undefined {
  return module.ofKind("terraform").flatMap(backendsIn).at(-1);
}

export function cloudBlockOf(module: Module): LabelledBlock | undefined {
  return module.ofKind("terraform").flatMap(({ body }) => blocksNamed(body, "cloud"))[0];
}
