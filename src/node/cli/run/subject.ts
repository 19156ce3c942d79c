import { readCapture, type SceneOptions } from "../../../api/debug.ts";
import type { Diagnostic, Program } from "../../../api/index.ts";
import { isCapture } from "../../../capture/format.ts";
import { ArgumentError, entriesOf } from "../../../run/arguments.ts";
import { readBytes, statOf } from "../../project/files.ts";
import { UsageError } from "../errors.ts";
import type { ShaderFlags } from "../options.ts";
import { linkJob } from "./bands.ts";
import { errorsOf, readSources } from "./files.ts";
import { uniformsOf, type ValueFlags } from "./values.ts";

/** What `tepui debug` and `tepui dap` work on: shader files, or one capture. */
export interface Subject {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly program: Program;
  readonly scene: SceneOptions;
  /** Those of a capture. */
  readonly shaders: readonly { readonly stage: string; readonly source: string }[];
  /** Then `main` is ours, and not the user's. */
  readonly isShadertoy: boolean;
}

/** The library words a wrong value well enough; here it is the user's mistake and not a crash. */
export function asWrongCall<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    throw error instanceof ArgumentError ? new UsageError(error.message) : error;
  }
}

function overlaid(base: SceneOptions, flags: ValueFlags, given: SceneOptions): SceneOptions {
  const { loopBudget, mediump } = flags;
  const uniforms = Object.fromEntries([base, given].flatMap((each) => entriesOf(each.uniforms, "uniforms")));
  return { ...base, loopBudget, mediump, ...given, uniforms } as SceneOptions;
}

function captureAmong(paths: readonly string[]): Uint8Array | undefined {
  const files = paths.filter((path) => statOf(path)?.isFile()).map((path) => ({ path, bytes: readBytes(path) }));
  const capture = files.find(({ path, bytes }) => path.endsWith(".tepuicap") || isCapture(bytes));
  if (capture !== undefined && paths.length > 1) throw new UsageError(`${capture.path} is a capture, so give it alone`);
  return capture?.bytes;
}

/** `given` has options of the run, which win over the flags. */
export async function openSubject(
  paths: string[],
  flags: ShaderFlags & ValueFlags,
  given: SceneOptions,
): Promise<Subject> {
  const bytes = captureAmong(paths);
  if (bytes !== undefined) {
    const capture = readCapture(bytes, { name: paths[0] });
    // The page's own time and resolution stay.
    const uniforms = uniformsOf({ ...capture.program.reflection, uniforms: [] }, flags, false);
    const base = { ...capture.scene, uniforms: { ...capture.scene.uniforms, ...uniforms } };
    return { ...capture, scene: asWrongCall(() => overlaid(base, flags, given)), isShadertoy: false };
  }
  const { sources, shadertoy } = await readSources(paths, flags);
  const program = linkJob({ sources, flags });
  const diagnostics = program.ok ? program.diagnostics : errorsOf(program, { sources, shadertoy }, flags);
  const isShadertoy = shadertoy !== undefined;
  const [width, height] = [given.width ?? flags.size[0], given.height ?? flags.size[1]];
  const uniforms = uniformsOf(program.reflection, { ...flags, size: [width, height] }, isShadertoy);
  const base = sources.some(({ stage }) => stage === "fragment") ? { width, height, uniforms } : { uniforms };
  const scene = asWrongCall(() => overlaid(base, flags, given));
  return { ok: program.ok, diagnostics, program, scene, shaders: [], isShadertoy };
}
