/** What a suite gives the harness. */
import type { Requirement } from "../environment.ts";
import { type ShaderSource, suffixOfStage } from "../readers/stages.ts";

export type Outcome =
  | { readonly status: "pass" }
  /** `message` is one line; `detail` may be long. */
  | { readonly status: "fail"; readonly message: string; readonly detail: string }
  | { readonly status: "skip"; readonly message: string }
  /** The suite's definition leaves the test out, whatever we do. These are counted beside the table. */
  | { readonly status: "outside"; readonly message: string };

export interface Test {
  /** Unique in its suite, and stable. */
  readonly id: string;
  /** Where a reader finds the test. */
  readonly place?: string;
  /** The sub-totals that count it. */
  readonly groups?: readonly string[];
  /** An exception fails the test. */
  run(): Outcome | Promise<Outcome>;
  /** The sources, as the compiler gets them. */
  show(): string | Promise<string>;
}

export type Target = { readonly percent: number } | { readonly count: number };

export interface SuiteContext {
  /** The path of the suite's `data`. */
  readonly folder: string;
  readonly seed: number;
}

export interface Suite {
  readonly name: string;
  readonly description: string;
  readonly target: Target;
  readonly groups?: readonly { readonly name: string; readonly target?: Target }[];
  /** The part of the data folder that it reads. */
  readonly data?: string;
  /** If one is missing, every test is a skip. */
  readonly checkers?: readonly Requirement[];
  /** `--sample` runs the first test and every nth after it. */
  readonly sampleEvery?: number;
  /** How many tests are started together, for a checker that serves them in one process. */
  readonly batchSize?: number;
  /** Must work without the checkers. */
  tests(context: SuiteContext): Test[];
}

export const pass: Outcome = { status: "pass" };

export function fail(message: string, detail: string = ""): Outcome {
  return { status: "fail", message: message.replace(/\s+/g, " ").trim(), detail };
}

/** A pass if there are no differences. */
export function failOnAny(differences: readonly string[]): Outcome {
  const [first, ...others] = differences;
  if (first === undefined) return pass;
  return fail(others.length === 0 ? first : `${first} (and ${others.length} more)`, others.slice(0, 5).join("\n"));
}

export function firstLine(text: string): string {
  return text.trim().split("\n")[0] ?? "";
}

export function showShaders(shaders: readonly ShaderSource[]): string {
  return shaders.map(({ stage, source }) => `---- ${suffixOfStage.get(stage)}\n${source.trimEnd()}\n`).join("");
}
