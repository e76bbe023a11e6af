import { inScratchFolder, writeTree } from "../../support/scratch.ts";
import { type Engine, EngineError, type Outputs, readOutputs, statePath, terraform011 } from "../support/engine.ts";
import { Rejection } from "./isolate.ts";
import { declarationAt, type Files, firstName } from "./program.ts";

/** Resolves to the module's outputs, or rejects with the declarations that the engine's errors point at. */
export function evaluate(engine: Engine, files: Files): Promise<Outputs> {
  return inScratchFolder(async (folder) => {
    writeTree(folder, files);
    try {
      await engine.initIfNeeded(folder);
      await engine.apply(folder, "-refresh=false");
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      const reasons = engine === terraform011 ? reasonsByName(error.printed) : reasonsByLine(error.printed, files);
      throw new Rejection(oneLine(error.message), reasons);
    }
    return readOutputs(statePath(folder));
  });
}

/** 0.11 starts an error with the name of what failed. */
function reasonsByName(printed: string): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const [line] of printed.matchAll(/^\s*(?:\* |Error: ).*/gm)) {
    const name = firstName(line);
    if (name) reasons.set(name, oneLine(line));
  }
  return reasons;
}

function reasonsByLine(printed: string, files: Files): Map<string, string> {
  const reasons = new Map<string, string>();
  for (const error of printed.split(/^(?=Error: |Warning: )/m).filter((text) => text.startsWith("Error: "))) {
    const [, file, line] = /^ +on (\S+) line (\d+)/m.exec(error) ?? [];
    const name = file ? declarationAt(files, file, Number(line)) : firstName(error);
    // The indented lines quote the source, which the report shows anyway.
    if (name) reasons.set(name, oneLine(error.replace(/^ .*/gm, "").replace("\n", ":")));
  }
  return reasons;
}

function oneLine(text: string): string {
  return text.trim().replace(/\s+/g, " ").slice(0, 300);
}
