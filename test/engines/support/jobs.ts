const JOBS = Number(process.env.TFLIFT_JOBS ?? 2);

let running = 0;
const waiting: (() => void)[] = [];

/** Runs `job` once fewer than two others are running. */
export async function queued<Result>(job: () => Promise<Result>): Promise<Result> {
  if (running < JOBS) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await job();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

interface Suite {
  (name: string, test: () => Promise<void>): void;
  before(hook: () => void): void;
}

/** uvu runs tests one by one. This starts all the jobs with the suite, and each test awaits its own. */
export function parallelTest(suite: Suite, name: string, job: () => Promise<void>): void {
  let outcome: Promise<void>;
  suite.before(() => {
    outcome = queued(job);
    // A failure must wait for its test, and not end the process as unhandled.
    outcome.catch(() => {});
  });
  suite(name, () => outcome);
}
