/** Until 1.6 the AWS client cleaned the path of a request, so the state is not at a key such as `./a//b`, but at `a/b`. */

import { cleanKey } from "../../analysis/states/backends.ts";
import type { Era } from "../../analysis/states/engines.ts";
import type { Expression, ObjectNode } from "../../syntax/nodes.ts";
import { quote } from "../../syntax/quoting.ts";
import { entryNamed, literalText } from "../../syntax/tree.ts";
import { type Edit, replace, respell, span } from "../edits.ts";
import type { SettingsContext } from "./settings.ts";

export function updateKey(settings: ObjectNode, era: Era, { analysis, change, review }: SettingsContext): void {
  const key = entryNamed(settings, "key")?.value;
  if (!key || era === "from 1.6") return;
  const edits = cleanText(key);
  if (literalText(key)?.endsWith("/")) {
    review(key, {
      message: "Later engines reject a key that ends with a slash, and any other key names another state.",
      remedy: "With the old engine, change the key and let init copy the state there. Then migrate.",
    });
  } else if (edits.length > 0 && era === "before 1.6") {
    change(key, edits, {
      note: {
        message: "The old engine cleaned ./ and // out of this key, and later ones do not. This is where the state is.",
        remedy: "Run init -reconfigure, and not -migrate-state.",
        cause: "cleaned key",
      },
    });
  } else if (edits.length > 0) {
    review(key, {
      message:
        "Before 1.6, Terraform cleaned ./ and // out of this key. Later engines do not, so they may find no state and plan to create everything.",
      remedy: "List the bucket, and write the key that the state has there.",
    });
  } else if (era === "before 1.6" && literalText(key) === undefined && key.file.role === "configuration") {
    // A key that starts with a slash was an error, so that value is a default which nobody uses.
    if (!analysis.before.of(key).texts.some((text) => !text.startsWith("/") && /(?:^|\/)\.\.?\//.test(text))) return;
    review(key, {
      message: "This key can hold ./ or ../, which the old engine cleaned out. Later engines find no state there.",
      remedy: "Clean the value where it is set.",
    });
  }
}

function cleanText(key: Expression): Edit[] {
  if (key.kind !== "template") return [];
  if (key.literal !== undefined)
    return cleanKey(key.literal) === key.literal ? [] : [respell(key, quote(cleanKey(key.literal)))];
  return key.parts.flatMap((part, index) => {
    if (part.kind !== "text") return [];
    const at = span(key.file, part.start, part.end);
    const text = key.file.slice(at);
    const clean = text.replace(/\/(?:\.?\/)+/g, "/").replace(index === 0 ? /^\.\// : /^$/, "");
    return clean === text ? [] : [replace(at, clean)];
  });
}
