/** Collects sensitive values, so that they stay hidden even where an engine has lost their mark. */

import { resolve } from "node:path";
import { unescape as unescapeQuery } from "node:querystring";
import type { Analysis } from "../../decisions/analysis.ts";
import { isInside } from "../../support/paths.ts";
import { captures } from "../../support/text.ts";
import { descendantsOf, entryNamed, literalText } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { decodingsOf } from "./encodings.ts";
import { flatten } from "./flatmap.ts";
import type { FlatChange } from "./plan.ts";
import type { Json, StoredState } from "./stored-state.ts";

export const HIDDEN = "(sensitive)";

/** 0.11 had no sensitive variables, so a name is often the only sign. */
const SECRET_NAME =
  /passw|passphrase|secret|token|credential|(?:private|access|api|license)[_-]?key|(?:^|[._-])(?:pass|pwd|psk)$/i;

const URL_PASSWORD = /:\/\/[^\s:/@\0]*:(?!\d+\/)([^\s@\0]+)@/;
/** As in a connection string, a query or a script. */
const SECRET_SETTING = /(?:passw(?:or)?d|pwd|secret|token|(?:api|access)[_-]?key|sig(?:nature)?)=["']?[\w%+/-]{4}/i;

/** In a variable file: a quoted text, a number, or the lines of a heredoc. */
const LITERAL = /"((?:[^"\\\n]|\\.)*)"(?!\s*:)|=\s*(-?\d[\d.]*)|<<-?(\w+)\r?\n([\s\S]*?)^\s*\3\b/gm;
const READ_FILE = /\bfile\w*\(\s*\\?"(?:\$\{path\.\w+\}\/)?([^"$\\]+)/g;

/** Anything shorter turns up everywhere by chance, so it is hidden only as a whole value. */
const MIN_PART_LENGTH = 4;

export class Secrets {
  readonly #values = new Set<string>();
  /** Outputs that are sensitive where they are written, though not for a remote state's reader. */
  readonly #remoteOutputs = new Set<string>();

  add(value: Json | undefined): void {
    for (const leaf of flatten(value).values()) {
      if (leaf === null || typeof leaf === "boolean" || leaf === "") continue;
      this.#values.add(String(leaf).trim() || String(leaf));
      this.#addUrlPassword(String(leaf));
    }
  }

  #addUrlPassword(text: string): void {
    const [, password] = URL_PASSWORD.exec(text) ?? [];
    if (password) this.#values.add(password).add(unescapeQuery(password));
  }

  /** All that a git-ignored file gives the modules, and what any variable file gives under a telling name. */
  addFromFiles(modules: readonly Module[], { workspace }: Analysis, variableFiles: readonly string[]): void {
    const { repository } = workspace;
    const [root] = modules as [Module];
    const read = (path: string): string => repository.disk.readIfPossible(path) ?? "";
    const isPrivate = (path: string): boolean => isInside(path, repository.root) && repository.isPrivate(path);
    const lines = (text: string): string[] =>
      text.split(/\r?\n/).filter((line) => line.trim().length >= MIN_PART_LENGTH);

    for (const path of [...workspace.variableFilesOf(root).files.map((file) => file.path), ...variableFiles]) {
      const text = read(path);
      for (const { index, 1: quoted, 2: number, 4: heredoc = "" } of text.matchAll(LITERAL)) {
        const literals = [
          ...(quoted ? [quoted, quoted.replace(/\\(["\\])/g, "$1")] : []),
          number ?? null,
          ...lines(heredoc),
        ];
        const name = text.slice(text.lastIndexOf("\n", index) + 1, index).replace(/[\s"=:]+$/, "");
        if (isPrivate(path) || SECRET_NAME.test(name)) this.add(literals);
        else this.#addUrlPassword(quoted ?? heredoc);
      }
    }
    for (const { folder, files } of modules) {
      const names = files.flatMap(({ original }) => captures(original, READ_FILE));
      const paths = names.flatMap((name) => [resolve(folder, name), resolve(root.folder, name)]);
      for (const path of paths.filter(isPrivate)) this.add(lines(read(path)));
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
    for (const [path, leaf] of [...change.before, ...change.after]) {
      if (change.sensitivePart(path) !== undefined) this.add(leaf);
      else this.#addUrlPassword(String(leaf));
    }
  }

  hides(name: string, values: readonly unknown[]): boolean {
    const texts = values.flatMap((value) =>
      typeof value === "string" || typeof value === "number" ? [String(value)] : [],
    );
    return SECRET_NAME.test(name) || texts.some((text) => this.#values.has(text) || this.#shows(text));
  }

  /** For a message: hides each secret in it, and each word that holds one in another form. */
  redact(text: string): string {
    const present = this.#parts()
      .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
      .filter((value) => text.includes(value))
      .sort((a, b) => b.length - a.length);
    const plain = present.reduce((rest, value) => rest.replaceAll(value, HIDDEN), text);
    return plain.replace(/[^\s"']{8,}/g, (word) => (this.#shows(word) ? HIDDEN : word));
  }

  #parts(): string[] {
    return [...this.#values].filter((value) => value.length >= MIN_PART_LENGTH);
  }

  #shows(text: string): boolean {
    const decoded = [...decodingsOf(text)].join("\0");
    const lowerCase = decoded.toLowerCase();
    return (
      URL_PASSWORD.test(decoded) ||
      SECRET_SETTING.test(decoded) ||
      this.#parts().some((value) => lowerCase.includes(value.toLowerCase()))
    );
  }
}
