import { join } from "node:path";
import { packageRoot } from "../../src/support/package.ts";
import { FULL_CLIENT, withEditor } from "../../test/lsp/client.ts";
import { median } from "./measure.ts";

const EDITS = 31;

/** The median time from an edit to its diagnostics, in a language server that has the file open. */
export async function timeEdits(repository: string, file: string, text: string): Promise<number> {
  const times: number[] = [];
  const edit = async (editor: { type(name: string, text: string): Promise<unknown> }): Promise<void> => {
    await editor.type(file, text);
    for (let count = 0; count < EDITS; count++) {
      const start = performance.now();
      await editor.type(file, `${text}\n# ${count}\n`);
      times.push(performance.now() - start);
    }
  };
  await withEditor(repository, FULL_CLIENT, edit, [join(packageRoot, "bin", "tflift.js")]);
  return median(times);
}
