/** Collects sensitive values, so that they stay hidden even where an engine has lost their mark. */
import type { Analysis } from "../../decisions/analysis.ts";
import { descendantsOf, entryNamed, literalText } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { flatten } from "./flatmap.ts";
import type { FlatChange } from "./plan.ts";
import type { Json, StoredState } from "./stored-state.ts";

export const HIDDEN = "(sensitive)";

/** 0.11 had no sensitive variables, so a name is often the only sign. */
const SECRET_NAME =
  /passw|passphrase|secret|token|credential|(?:private|access|api|license)[_-]?key|(?:^|[._-])(?:pass|pwd|psk)$/i;

/** Anything shorter turns up everywhere by chance, so it is hidden only as a whole value. */
const MIN_PART_LENGTH = 4;

export class Secrets {
  readonly #values = new Set<string>();
  /** Outputs that are sensitive where they are written, though not for a remote state's reader. */
  readonly #remoteOutputs = new Set<string>();

  add(value: Json | undefined): void {
    for (const leaf of flatten(value).values()) {
      if (leaf !== null && typeof leaf !== "boolean" && leaf !== "")
        this.#values.add(String(leaf).trim() || String(leaf));
    }
  }

  /** `assignments` are the command line's `NAME=VALUE`s. */
  addFromCode(modules: readonly Module[], analysis: Analysis, assignments: readonly string[]): void {
    const isMarked = (module: Module, address: string): boolean =>
      module.definitions(address).some(({ body }) => {
        const mark = entryNamed(body, "sensitive")?.value;
        return mark !== undefined && !mark.file.slice(mark).includes("false");
      });
    for (const module of modules) {
      for (const variable of module.ofKind("variable")) {
        const { name, address } = variable;
        if (!SECRET_NAME.test(name) && !isMarked(module, address)) continue;
        const nodes = analysis.flow.inputsOf(variable).flatMap(({ value }) => descendantsOf(value));
        this.add(nodes.map((node) => literalText(node) ?? null));
        this.add(process.env[`TF_VAR_${name}`]);
        this.add(assignments.filter((each) => each.startsWith(`${name}=`)).map((each) => each.slice(name.length + 1)));
      }
      const readers = module.ofKind("data").filter(({ type }) => type === "terraform_remote_state");
      for (const producer of readers.flatMap((reader) => analysis.remoteStates.producersOf(reader))) {
        for (const { name, address } of producer.ofKind("output"))
          if (isMarked(producer, address)) this.#remoteOutputs.add(name);
      }
    }
  }

  addFromState(state: StoredState, { schemas }: Analysis): void {
    for (const [name, { value, sensitive }] of Object.entries(state.outputs))
      if (sensitive || SECRET_NAME.test(name)) this.add(value);
    for (const { type, isData, attributes, flat } of state.instances()) {
      const fields = schemas.find(isData ? "data" : "resource", type)?.fields;
      for (const [path, leaf] of flatten(flat ?? attributes)) {
        const [name = ""] = path.replace(/^outputs\.value\./, "").split(".", 1);
        const isSecret =
          fields?.get(name)?.isSensitive ||
          SECRET_NAME.test(path) ||
          (type === "terraform_remote_state" && this.#remoteOutputs.has(name));
        if (isSecret && !/[#%]$/.test(path) && !/^(?:true|false)$/.test(String(leaf))) this.add(leaf);
      }
    }
  }

  addFromPlan(change: FlatChange): void {
    for (const [path, leaf] of [...change.before, ...change.after])
      if (change.sensitivePart(path) !== undefined) this.add(leaf);
  }

  hides(name: string, values: readonly unknown[]): boolean {
    const texts = values.flatMap((value) =>
      typeof value === "string" || typeof value === "number" ? [String(value)] : [],
    );
    return SECRET_NAME.test(name) || texts.some((text) => this.#values.has(text) || this.redact(text) !== text);
  }

  redact(text: string): string {
    const present = [...this.#values]
      .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
      .filter((value) => value.length >= MIN_PART_LENGTH && text.includes(value));
    return present.sort((a, b) => b.length - a.length).reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
  }
}
