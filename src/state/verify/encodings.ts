/** Undoes what the engines' functions may have done to a secret on its way into a value. */
import { unescape as unescapeQuery } from "node:querystring";
import { gunzipSync } from "node:zlib";

/** Enough for a URL in JSON in base64. */
const MAX_LAYERS = 3;
const MAX_UNZIPPED = 1 << 22;

/** The text, and all that can be decoded from it. */
export function decodingsOf(text: string): Set<string> {
  const found = new Set([text]);
  let layer = [text];
  for (let depth = 0; depth < MAX_LAYERS; depth++) {
    layer = layer.flatMap(decodeOnce).filter((each) => !found.has(each) && found.add(each));
  }
  return found;
}

function decodeOnce(text: string): string[] {
  return [
    unescapeQuery(text),
    unescapeQuery(text.replaceAll("+", " ")),
    text.replace(/\\(?:u[\da-f]{4}|["\\/bfnrt])/gi, fromEscape),
    ...Array.from(text.matchAll(/[\w+/-]{4,}/g), ([run]) => fromBase64(run)).flat(),
  ];
}

function fromEscape(sequence: string): string {
  return /^\\[A-Z]/.test(sequence) ? sequence : JSON.parse(`"${sequence}"`);
}

/** Other text may run into the encoded part, which then starts at any of four offsets. */
function fromBase64(run: string): string[] {
  return [0, 1, 2, 3].map((offset) => {
    const bytes = Buffer.from(run.slice(offset), "base64");
    try {
      return (bytes[0] === 0x1f ? gunzipSync(bytes, { maxOutputLength: MAX_UNZIPPED }) : bytes).toString();
    } catch {
      return bytes.toString();
    }
  });
}
