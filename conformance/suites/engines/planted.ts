/** What the presets must do for a real program: find no error, and find one that we plant. */
import { type CheckOptions, checkSource, linkChecked } from "../../../src/api/check.ts";
import { type Diagnostic, formatDiagnostics } from "../../../src/api/index.ts";

export interface Pair {
  readonly vertex: string;
  readonly fragment: string;
}

const STAGES = ["vertex", "fragment"] as const;

/** The first is an error only in GLSL ES. */
const TYPE_ERRORS = ["float planted = 1;", "vec3 planted = vec2(1.0);"];

function errorsOf(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error");
}

function missedPlant(source: string, statement: string, options: CheckOptions): string[] {
  const main = /\bvoid\s+main\s*\([^)]*\)\s*\{/.exec(source);
  if (main === null) return [`the ${options.stage} shader has no main to plant an error in`];
  const before = source.slice(0, main.index + main[0].length);
  const line = before.split("\n").length + 1;
  const errors = errorsOf(checkSource(`${before}\n${statement}\n${source.slice(before.length)}`, options).diagnostics);
  const [{ code, file, line: found, sourceLine } = {} as Diagnostic] = errors;
  const isRight = code === "type-mismatch" && file === options.name && found === line && sourceLine === statement;
  if (errors.length === 1 && isRight) return [];
  return [`\`${statement}\` on line ${line} of the ${options.stage} shader gave: ${formatDiagnostics(errors)}`];
}

export function faultsUnderPreset(pair: Pair, options: CheckOptions): string[] {
  const optionsFor = (stage: keyof Pair): CheckOptions => ({ ...options, stage, name: `${stage}.glsl` });
  const program = linkChecked(STAGES.map((stage) => checkSource(pair[stage], optionsFor(stage))));
  if (!program.ok) return [`false error: ${formatDiagnostics(errorsOf(program.diagnostics).slice(0, 2))}`];
  return STAGES.flatMap((stage) => TYPE_ERRORS.flatMap((error) => missedPlant(pair[stage], error, optionsFor(stage))));
}

export function showPair({ vertex, fragment }: Pair): string {
  return `---- vert\n${vertex}\n---- frag\n${fragment}\n`;
}
