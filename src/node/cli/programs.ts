import { resolve } from "node:path";
import { type CompileOptions, compile, link, type Program, type Shader } from "../../api/index.ts";
import { parseShaderName } from "../project/suffixes.ts";
import { UsageError } from "./errors.ts";
import { IncludeFinder } from "./files.ts";
import type { Input } from "./inputs.ts";
import { extensionChoice, type LinkFlags, type ShaderFlags } from "./options.ts";
import { mapWithProgress } from "./terminal.ts";

/** The files of one program. */
export type Group = readonly Input[];

function groupBy(inputs: Group, keyOf: (input: Input) => string): Group[] {
  const groups = new Map<string, Input[]>();
  for (const input of inputs) {
    const key = keyOf(input);
    groups.set(key, [...(groups.get(key) ?? []), input]);
  }
  return [...groups.values()];
}

function isOnePipeline(inputs: Group): boolean {
  const stages = new Set(inputs.map((input) => input.stage));
  return stages.size === inputs.length && (inputs.length === 1 || !stages.has("compute"));
}

function alone(inputs: Group): Group[] {
  return inputs.map((input) => [input]);
}

function groupByName(inputs: Group): Group[] {
  const stemOf = ({ path, stage }: Input): string =>
    stage === "compute" ? `compute ${resolve(path)}` : resolve(parseShaderName(path)?.stem ?? path);
  const familyOf = ({ path }: Input): string => parseShaderName(path)?.family ?? "";
  return groupBy(inputs, stemOf)
    .flatMap((group) => (isOnePipeline(group) ? [group] : groupBy(group, familyOf)))
    .flatMap((group) => (isOnePipeline(group) ? [group] : alone(group)));
}

/** Stages with the same name form a program. With `joinsNamed`, so do files that were given as one pipeline. */
export function groupInputs(inputs: Group, flags: LinkFlags, joinsNamed: boolean): Group[] {
  if (flags.link !== undefined) return flags.link ? [inputs] : alone(inputs);
  const isNamedPipeline = inputs.every((input) => input.isNamed) && isOnePipeline(inputs);
  return joinsNamed && isNamedPipeline ? [inputs] : groupByName(inputs);
}

export function pathsOf(group: Group): string[] {
  return group.map((input) => input.path);
}

/** The library words a wrong option for a programmer; here it came from a flag. */
function withFlags<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    const complaint = error instanceof TypeError && /^(?:\w+: )?options\.(.*)/s.exec(error.message);
    throw complaint ? new UsageError(complaint[1]) : error;
  }
}

/** Compiles and links as the flags say. */
export class Toolchain {
  readonly includes: IncludeFinder;
  private readonly flags: ShaderFlags & LinkFlags;

  constructor(flags: ShaderFlags & LinkFlags) {
    this.flags = flags;
    this.includes = new IncludeFinder(flags.includeDir ?? []);
  }

  /** Calls `compile`, or a function that takes the same arguments. */
  apply<Result>(call: (source: Uint8Array, options: CompileOptions) => Result, input: Input): Result {
    const { flags } = this;
    const options: CompileOptions = {
      stage: input.stage,
      name: input.path,
      env: flags.env,
      library: flags.library,
      defines: flags.define && Object.fromEntries(flags.define),
      extensions: extensionChoice(flags),
      limits: flags.limit,
      include: (path, from) => this.includes.find(path, from),
    };
    return withFlags(() => call(input.read(), options));
  }

  compile(input: Input): Shader {
    return this.apply(compile, input);
  }

  link(group: Group): Program {
    const { complete, separable, capture } = this.flags;
    const shaders = group.map((input) => this.compile(input));
    return withFlags(() => link(shaders, { complete, separable, transformFeedbackVaryings: capture }));
  }

  /** Keeps only what `use` makes of each program, so that a long run holds one tree at a time. */
  linkEach<Result>(groups: readonly Group[], use: (program: Program, group: Group) => Result): Result[] {
    return mapWithProgress(
      groups,
      (group) => group[0].path,
      (group) => use(this.link(group), group),
    );
  }
}
