import type { SourceText } from "../../base/decode.ts";
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import type { ExtensionChoice, Limits } from "../../lang/device.ts";
import type { Environment } from "../../lang/dialect.ts";
import type { Stage } from "../../lang/stages.ts";
import type { ChunkSource, Defines, Flavour, Subject } from "./flavour.ts";
import { type PresetName, WRAPPER_NAME } from "./names.ts";
import { restoreDiagnostics } from "./restore.ts";
import { type NamedText, Wrapper } from "./wrapper.ts";

/** Compiles a shader as one flavour completes it. */

/** The options of one compile. */
export interface AttemptOptions {
  stage: Stage;
  name: string;
  library: boolean;
  defines?: Defines;
  include?: IncludeResolver;
  env?: Environment;
  extensions?: ExtensionChoice;
  limits?: Partial<Limits>;
}

export interface CheckRequest extends Partial<AttemptOptions> {
  preset?: PresetName;
  /** The user's own files, read before the source. */
  prelude?: readonly { readonly name: string; readonly source: SourceText }[];
  chunks?: ChunkSource;
}

export interface Verdict {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export type CompileAttempt<Result extends Verdict> = (text: string, options: AttemptOptions) => Result;

/** A source at one stage, with all that is needed to compile it. */
export interface Job<Result extends Verdict> {
  readonly subject: Subject;
  /** The user's preludes, and last the source. */
  readonly files: readonly NamedText[];
  readonly options: AttemptOptions;
  readonly compile: CompileAttempt<Result>;
}

export interface Attempt<Result extends Verdict> {
  readonly job: Job<Result>;
  readonly result: Result;
  readonly wrapper: Wrapper;
  readonly features: ReadonlySet<string>;
}

const MOST_ROUNDS = 8;

function errorsOf({ result }: Attempt<Verdict>): Diagnostic[] {
  return result.diagnostics.filter(({ severity }) => severity === "error");
}

/** An error that ends the compile hides all after it, so it is not to be preferred for being alone. */
const FATAL_CODES = ["bad-version", "misplaced-version", "missing-include"];

/** For choosing among ways to complete a shader: 0 if there is no error, and the less the better. */
export function weightOfErrors(diagnostics: readonly Diagnostic[]): number {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return errors.reduce((sum, { code }) => sum + (FATAL_CODES.includes(code) ? 1000 : 1), 0);
}

/** How badly the flavour fits. */
export function misfitOf({ result }: Attempt<Verdict>): number {
  return weightOfErrors(result.diagnostics);
}

function compileOnce<Result extends Verdict>(
  job: Job<Result>,
  flavour: Flavour,
  features: ReadonlySet<string>,
  library: boolean = job.options.library,
): Attempt<Result> {
  const wrapper = new Wrapper(job.subject, flavour, features, job.files);
  const include: IncludeResolver = (path, from, isAngled) => wrapper.resolve(path, from, isAngled);
  const result = job.compile(wrapper.text(), { ...job.options, name: WRAPPER_NAME, library, include });
  return { job, result, wrapper, features };
}

/** An epilogue would take the blame for a brace or a comment that the source leaves open. */
function withoutEpilogueIfFaulty<Result extends Verdict>(attempt: Attempt<Result>): Attempt<Result> {
  const { flavour } = attempt.wrapper;
  if (attempt.result.ok || flavour.epilogue === undefined) return attempt;
  const alone = compileOnce(attempt.job, { ...flavour, epilogue: undefined }, attempt.features, true);
  return alone.result.ok ? attempt : alone;
}

/** Switches on the features that the errors ask for, and keeps those that help. */
export function attemptFlavour<Result extends Verdict>(
  job: Job<Result>,
  flavour: Flavour,
  features: ReadonlySet<string>,
): Attempt<Result> {
  let latest = compileOnce(job, flavour, features);
  let best = latest;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const wanted = errorsOf(latest).flatMap((error) => flavour.featuresFor?.(error) ?? []);
    const more = new Set([...latest.features, ...wanted]);
    if (more.size === latest.features.size) break;
    latest = compileOnce(job, flavour, more);
    if (flavour.featuresAreCertain || misfitOf(latest) < misfitOf(best)) best = latest;
  }
  return withoutEpilogueIfFaulty(best);
}

export function restorerOf({ wrapper }: Attempt<Verdict>): (diagnostics: readonly Diagnostic[]) => Diagnostic[] {
  return (diagnostics) => restoreDiagnostics(wrapper, diagnostics);
}
