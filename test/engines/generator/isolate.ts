/** Keeps one bad output from hiding the others. */

import { type Declaration, withUses } from "./program.ts";

export class Rejection extends Error {
  /** The reason for each declaration that the message points at, by name. */
  readonly reasons: ReadonlyMap<string, string>;

  constructor(message: string, reasons: ReadonlyMap<string, string> = new Map()) {
    super(message);
    this.reasons = reasons;
  }
}

export interface Isolated<Result> {
  /** For the outputs that are left, if any are. */
  readonly result?: Result;
  readonly accepted: readonly Declaration[];
  readonly rejected: ReadonlyMap<Declaration, string>;
}

/** Repeats `attempt` without the outputs that it rejects, until it succeeds. */
export async function isolate<Result>(
  outputs: readonly Declaration[],
  attempt: (outputs: readonly Declaration[]) => Promise<Result>,
): Promise<Isolated<Result>> {
  const rejected = new Map<Declaration, string>();
  let accepted = outputs;
  while (accepted.length > 0) {
    try {
      return { result: await attempt(accepted), accepted, rejected };
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      let culprits = named(accepted, error);
      if (culprits.length === 0 && accepted.length > 1) culprits = await bisect(accepted, attempt);
      if (culprits.length === 0) culprits = accepted.map((output) => [output, error.message]);
      for (const [output, reason] of culprits) rejected.set(output, reason);
      accepted = accepted.filter((output) => !rejected.has(output));
    }
  }
  return { accepted, rejected };
}

type Culprit = [output: Declaration, reason: string];

function named(outputs: readonly Declaration[], { reasons }: Rejection): Culprit[] {
  return outputs.flatMap((output): Culprit[] => {
    const cause = withUses([output]).find(({ name }) => reasons.has(name));
    return cause ? [[output, reasons.get(cause.name) as string]] : [];
  });
}

/** For a crash, which names nothing. */
async function bisect(
  outputs: readonly Declaration[],
  attempt: (outputs: readonly Declaration[]) => Promise<unknown>,
): Promise<Culprit[]> {
  const middle = outputs.length >> 1;
  const first = await isolate(outputs.slice(0, middle), attempt);
  const second = await isolate(outputs.slice(middle), attempt);
  return [...first.rejected, ...second.rejected];
}
