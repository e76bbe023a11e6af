/** Reads a GitLab, GitHub or GitFlic pipeline for the places that name Terraform, with their ranges in its text. */
import { createRequire } from "node:module";
import type { Pair, Scalar, YAMLMap, Node as YamlNode } from "yaml";
import type { SourceFile } from "../../../src/edit/index.ts";
import type { Word } from "../shell.ts";

export const PIPELINE_PATH: RegExp =
  /(?:gitlab-ci[^/]*|\/\.?gitflic[^/]*|\/\.(?:gitlab|gitflic|gitlab-ci)\/.+|\/\.github\/(?:workflows\/[^/]+|actions\/.+))\.ya?ml$/;

export interface Script extends Word {
  readonly isFolded: boolean;
  /** The shell quote that can be written into it. A plain item of a `[…]` list can take no brackets, and has none. */
  readonly quote: string | undefined;
  /** The image that its own job names. */
  readonly image: string | undefined;
}

/** A step that uses `hashicorp/setup-terraform`. */
export interface Setup {
  readonly action: Word;
  readonly inputs: readonly { readonly key: Word; readonly value: Word }[];
}

export interface Pipeline {
  readonly scripts: readonly Script[];
  readonly images: readonly Word[];
  readonly setups: readonly Setup[];
  /** Other actions and templates that run Terraform by themselves. */
  readonly wrappers: readonly Word[];
  /** Why the text is not YAML. */
  readonly error: Word | undefined;
}

const SCRIPT_KEY = /^(?:(?:before_|after_)?scripts?|run|\..*)$/;

export function readPipeline({ text }: SourceFile): Pipeline {
  // Loaded here, since few runs get this far.
  const yaml: typeof import("yaml") = createRequire(import.meta.url)("yaml");
  const scripts: Script[] = [];
  const images: Word[] = [];
  const setups: Setup[] = [];
  const wrappers: Word[] = [];

  const keyOf = (node: unknown): string => (yaml.isPair(node) && yaml.isScalar(node.key) ? String(node.key.value) : "");
  const wordOf = ({ range, type }: Scalar): Word => {
    const [from = 0, to = 0] = range ?? [];
    const quotes = Number(type?.startsWith("QUOTE"));
    const start = type?.startsWith("BLOCK") ? text.indexOf("\n", from) + 1 || to : from + quotes;
    return { start, end: to - quotes, text: text.slice(start, to - quotes) };
  };
  const inputsOf = (step: YAMLMap): Setup["inputs"] => {
    const inputs = step.get("with");
    return (yaml.isMap(inputs) ? inputs.items : []).flatMap(({ key, value }) =>
      yaml.isScalar(key) && yaml.isScalar(value) ? [{ key: wordOf(key), value: wordOf(value) }] : [],
    );
  };

  const quoteFor = ({ type }: Scalar, parent: unknown): string | undefined =>
    type === "PLAIN" && yaml.isCollection(parent) && parent.flow ? undefined : type === "QUOTE_SINGLE" ? '"' : "'";
  const imageAround = (ancestors: readonly unknown[]): string | undefined =>
    ancestors
      .filter(yaml.isMap)
      .flatMap((map) => [
        map.get("image"),
        map.getIn(["image", "name"]),
        map.get("container"),
        map.getIn(["container", "image"]),
      ])
      .findLast((image) => typeof image === "string");

  const documents = yaml.parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false });
  for (const document of documents) {
    yaml.visit(document, {
      Scalar(position, scalar, ancestors) {
        if (position === "key") return;
        const [key = "", outerKey] = ancestors
          .filter(yaml.isPair<Pair>)
          .map(keyOf)
          .reverse();
        const word = wordOf(scalar);
        const isAnchoredList = position !== "value" && (ancestors.at(-1) as YamlNode).anchor !== undefined;
        if (key === "image" || key === "container" || (key === "name" && outerKey === "image")) images.push(word);
        else if (key === "uses" && /^hashicorp\/setup-terraform@/i.test(word.text))
          setups.push({ action: word, inputs: inputsOf(ancestors.at(-2) as YAMLMap) });
        else if (/^(?:uses|template|component)$/.test(key) && /^[^.].*terraform|^terraform/i.test(word.text))
          wrappers.push(word);
        else if (SCRIPT_KEY.test(key) || isAnchoredList)
          scripts.push({
            ...word,
            isFolded: scalar.type !== "BLOCK_LITERAL",
            quote: quoteFor(scalar, ancestors.at(-1)),
            image: imageAround(ancestors),
          });
      },
    });
  }
  const [error] = [...documents].flatMap(({ errors }) => errors);
  return {
    scripts,
    images,
    setups,
    wrappers,
    error: error && { start: error.pos[0], end: error.pos[0], text: error.message },
  };
}
