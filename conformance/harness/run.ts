import { describeMissing, testData } from "../environment.ts";
import { fail, type Outcome, type Suite, type Test } from "./suite.ts";

export const defaultSeed = 1;

export interface Selection {
  readonly dataFolder: string;
  readonly seed: number;
  readonly sample: boolean;
  /** Only the tests whose id contains this. */
  readonly filter?: string | undefined;
}

export interface Plan {
  readonly suite: Suite;
  readonly tests: readonly Test[];
  /** Of the whole suite, whatever was selected; undefined when its data is missing. */
  readonly allIds: ReadonlySet<string> | undefined;
  /** What is missing and how to get it. */
  readonly missing: string | undefined;
}

export interface Result {
  readonly test: Test;
  readonly outcome: Outcome;
}

export function planSuite(suite: Suite, selection: Selection): Plan {
  const data = suite.data === undefined ? undefined : testData(suite.data, selection.dataFolder);
  if (data !== undefined && data.path === undefined) {
    return { suite, tests: [], allIds: undefined, missing: describeMissing([data]) };
  }
  const all = suite.tests({ folder: data?.path ?? selection.dataFolder, seed: selection.seed });
  const allIds = new Set(all.map((test) => test.id));
  if (all.length === 0) throw new Error(`the suite ${suite.name} found no tests`);
  if (allIds.size !== all.length) throw new Error(`the suite ${suite.name} gives two tests the same id`);
  const step = selection.sample ? (suite.sampleEvery ?? 1) : 1;
  const tests = all.filter((test, index) => index % step === 0 && test.id.includes(selection.filter ?? ""));
  return { suite, tests, allIds, missing: describeMissing(suite.checkers ?? []) };
}

export async function runPlan(plan: Plan, onProgress: (done: number) => void): Promise<Result[]> {
  const { tests, missing } = plan;
  if (missing !== undefined) return tests.map((test) => ({ test, outcome: { status: "skip", message: missing } }));
  const results: Result[] = [];
  const batchSize = plan.suite.batchSize ?? 1;
  for (let start = 0; start < tests.length; start += batchSize) {
    results.push(...(await Promise.all(tests.slice(start, start + batchSize).map(runTest))));
    onProgress(results.length);
  }
  return results;
}

async function runTest(test: Test): Promise<Result> {
  try {
    return { test, outcome: await test.run() };
  } catch (error) {
    const [message = "", ...frames] = String((error as Error | undefined)?.stack ?? error).split(/\n(?=\s+at )/);
    return { test, outcome: fail(`threw ${message.slice(0, 300)}`, frames.slice(0, 6).join("\n")) };
  }
}
