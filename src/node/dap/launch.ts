import { resolve } from "node:path";
import { type Invocation, type SceneOptions, type Trace, trace } from "../../api/debug.ts";
import { type Diagnostic, formatDiagnostics } from "../../api/index.ts";
import { entriesOf, isRecord, numberList, wrongValue } from "../../run/arguments.ts";
import { UsageError } from "../cli/errors.ts";
import { openSubject } from "../cli/run/subject.ts";

/** The attributes of a launch configuration; see `docs/debug.md`. */
export interface Launch extends Invocation, Pick<SceneOptions, "uniforms" | "mediump" | "loopBudget"> {
  readonly program: string | readonly string[];
  readonly cwd?: string;
  readonly size?: readonly number[];
  readonly time?: number;
  readonly textures?: Readonly<Record<string, string>>;
  readonly defines?: Readonly<Record<string, string | number>>;
  readonly scene?: SceneOptions;
  readonly stepBudget?: number;
  readonly stopOnEntry?: boolean;
}

export interface Launched {
  readonly trace: Trace;
  readonly warnings: readonly Diagnostic[];
  /** The first step in code of the user's. */
  readonly entry: number;
}

function pathAt(value: unknown, name: string, cwd: string): string {
  if (typeof value !== "string" || value === "") throw wrongValue(name, "the path of a file", value);
  return resolve(cwd, value);
}

/** Throws a `UsageError` or an `ArgumentError`. */
export async function launch(attributes: Launch): Promise<Launched> {
  const { program, size = [512, 512], time = 0, scene = {}, mediump, loopBudget, stepBudget } = attributes;
  const { vertex, primitive, instance, invocation } = attributes;
  const cwd = pathAt(attributes.cwd ?? ".", "cwd", ".");
  if (!isRecord(scene)) throw wrongValue("scene", "an object", scene);
  const paths = [program].flat().map((path) => pathAt(path, "program", cwd));
  if (paths.length === 0) throw wrongValue("program", "the path of a file", program);
  const [width, height] = numberList(size, "size", 2);
  const flags: Parameters<typeof openSubject>[1] = {
    format: "text",
    size: [width, height],
    time: numberList([time], "time", 1)[0],
    uniform: entriesOf(attributes.uniforms, "uniforms") as [string, number][],
    texture: entriesOf(attributes.textures, "textures").map(([name, path]) => [
      name,
      pathAt(path, `textures.${name}`, cwd),
    ]),
    define: entriesOf(attributes.defines, "defines").map(([name, value]) => [name, String(value)]),
    mediump,
    loopBudget,
  };
  const subject = await openSubject(paths, flags, scene);
  if (!subject.ok) throw new UsageError(formatDiagnostics(subject.diagnostics));
  const { width: across, height: up = 0 } = subject.scene;
  const centre =
    across !== undefined && vertex === undefined && primitive === undefined ? [across >> 1, up >> 1] : undefined;
  const options = { pixel: attributes.pixel ?? centre, vertex, primitive, instance, invocation, stepBudget };
  const traced = trace(subject.program, { ...subject.scene, ...options });
  const own = traced.diagnostics.slice(subject.program.diagnostics.length);
  if (traced.outcome === "absent") throw new UsageError(formatDiagnostics(own));
  const entry = subject.isShadertoy ? traced.steps.findIndex(({ depth }) => depth > 0) : 0;
  return { trace: traced, warnings: [...subject.diagnostics, ...own], entry: Math.max(entry, 0) };
}
