/** Links the addresses in states and plans to each other, and to the user's code. */
import type { Analysis } from "../../decisions/analysis.ts";
import { UsageError } from "../../support/migration.ts";
import type { EntryNode } from "../../syntax/nodes.ts";
import { bodiesOf } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { addressLister, type Placed, TOO_MANY_ADDRESSES, withoutKeys } from "../addresses.ts";
import type { SourceLine } from "./verdicts.ts";

export class SourceMap {
  readonly #root: Module;
  readonly #byOld: ReadonlyMap<string, Placed>;
  readonly #byNew: ReadonlyMap<string, Placed>;

  constructor(root: Module, analysis: Analysis) {
    this.#root = root;
    const placed = addressLister(analysis)(root);
    if (!placed) throw new UsageError(TOO_MANY_ADDRESSES);
    this.#byOld = new Map(placed.map((each) => [each.oldAddress, each]));
    this.#byNew = new Map(placed.map((each) => [each.newAddress, each]));
  }

  /** It may end in a dot or an index. In code that is already migrated, a leading digit has got an underscore. */
  readonly rename = (old: string): string => {
    const [, address = "", tail = ""] = /^(.*?)(\.|\[\d+\])?$/s.exec(old) ?? [];
    const known = this.#byOld.get(address)?.newAddress;
    if (known !== undefined) return known + tail;
    return address.includes("[") ? old : address.replace(/\.(?=\d)/g, "._") + tail;
  };

  isNewName(address: string): boolean {
    return this.#byNew.has(address) && !this.#byOld.has(address);
  }

  /** The line that sets the attribute, else the nearest block or module call around it. */
  readonly locate = (address: string, attribute = ""): SourceLine | undefined => {
    const isOutput = address.startsWith("output.");
    const steps = withoutKeys(address).split(".");
    const around = steps.map((_, index) => this.#byNew.get(steps.slice(0, index + 1).join("."))).findLast(Boolean);
    const module = around?.module ?? this.#root;
    const declaration = isOutput ? module.find(address) : around?.declaration;
    if (!declaration) return undefined;

    let { entry } = declaration;
    const [name = "", ...rest] = isOutput ? ["value", ...attribute.split(".")] : attribute.split(".");
    const argument = declaration.kind === "module" ? undefined : module.argument(declaration, name);
    if (argument) entry = innermost(argument, rest.join("."));
    return { path: entry.file.path, line: entry.file.position(entry.start).line };
  };
}

function innermost(entry: EntryNode, path: string): EntryNode {
  const rest = `${path.replace(/^(?:~?\d+\.)+/, "")}.`;
  const inner = bodiesOf(entry.value)
    .flatMap(({ entries }) => entries)
    .findLast(({ name }) => name !== undefined && rest.startsWith(`${name}.`));
  return inner ? innermost(inner, rest.slice((inner.name as string).length + 1, -1)) : entry;
}
