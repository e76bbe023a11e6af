/** Writes text so that later engines read it back unchanged. */
import { isIdentifier } from "./tree.ts";

const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };

/** For a heredoc, a JSON string or a template file, where a backslash is itself. */
export function escapeMarkers(text: string, isBeforeInterpolation = false): string {
  const escaped = text.replace(/([$%])\{/g, "$1$1{");
  // `$${` is an escape, so dollars that stand before an interpolation need one of their own.
  const plain = isBeforeInterpolation ? escaped.replace(/(?<!\$)\$+$/, "") : escaped;
  return plain === escaped ? escaped : `${plain}\${"${escaped.slice(plain.length)}"}`;
}

/** For the inside of a quoted string. */
export function escapeQuoted(text: string, isBeforeInterpolation = false): string {
  const escaped = text.replace(
    /["\\]|[^ -~\xa0-\uffff]/g,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return escapeMarkers(escaped, isBeforeInterpolation);
}

export function quote(text: string): string {
  return `"${escapeQuoted(text)}"`;
}

/** `.name`, or `["a.b"]` where the name cannot follow a dot. */
export function accessor(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${quote(name)}]`;
}

/** It can be a map's key without quotes, wherever it stands in the map. */
export function isBareKey(name: string): boolean {
  return /^[A-Za-z_][\w-]*$/.test(name) && !["for", "null", "true", "false"].includes(name);
}
