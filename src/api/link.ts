import { didYouMean } from "../base/suggest.ts";
import { DEFAULT_LIMITS, type Limits } from "../lang/device.ts";
import type { LinkSettings, Unit } from "../link/linker.ts";
import { linkUnits } from "../link/pipeline.ts";
import { emptyReflection } from "../link/reflection.ts";
import { createProgram, type Program } from "./program.ts";
import { type CompiledUnit, type Shader, unitOf } from "./shader.ts";

export interface LinkOptions {
  /** Demands a whole pipeline. Otherwise a missing neighbour counts as unknown. */
  complete?: boolean;
  /** As GL's `PROGRAM_SEPARABLE`: the program is one piece of a pipeline. */
  separable?: boolean;
  /** Outputs to capture, as for `transformFeedbackVaryings` in GL. */
  transformFeedbackVaryings?: readonly string[];
  /** By default `"interleaved"`. */
  transformFeedbackMode?: "interleaved" | "separate";
  /** As `bindAttribLocation`; a location that the shader writes wins. */
  attributeLocations?: Readonly<Record<string, number>>;
  /** What the device can do. These add to the limits that the shaders were compiled with. */
  limits?: Partial<Limits>;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function isCount(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

const OPTION_CHECKS: Readonly<Record<keyof LinkOptions, [expected: string, holds: (value: unknown) => boolean]>> = {
  complete: ["true or false", (value) => typeof value === "boolean"],
  separable: ["true or false", (value) => typeof value === "boolean"],
  transformFeedbackVaryings: [
    "an array of names",
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
  ],
  transformFeedbackMode: ['"interleaved" or "separate"', (value) => value === "interleaved" || value === "separate"],
  attributeLocations: [
    "an object that gives each name a whole number from 0",
    (value) => isRecord(value) && Object.values(value).every(isCount),
  ],
  limits: ["an object", isRecord],
};

function checkKnown(path: string, key: string, known: object): void {
  if (Object.hasOwn(known, key)) return;
  throw new TypeError(
    `link: ${path}.${key} is unknown; ${didYouMean(key, Object.keys(known)) ?? "see docs/linking.md"}`,
  );
}

function checkedLimits(limits: Partial<Limits>): Partial<Limits> {
  const stated = Object.entries(limits).filter(([, value]) => value !== undefined);
  for (const [key, value] of stated) {
    checkKnown("options.limits", key, DEFAULT_LIMITS);
    const usual = DEFAULT_LIMITS[key as keyof Limits];
    const isLike = Array.isArray(usual)
      ? Array.isArray(value) && value.length === usual.length && value.every(isCount)
      : typeof value === typeof usual && Number.isInteger(Number(value));
    if (!isLike) throw new TypeError(`link: options.limits.${key} must be a value like ${JSON.stringify(usual)}`);
  }
  return Object.fromEntries(stated);
}

function settingsOf(options: LinkOptions): LinkSettings {
  if (!isRecord(options as unknown)) throw new TypeError("link: options must be an object");
  for (const [key, value] of Object.entries(options)) {
    checkKnown("options", key, OPTION_CHECKS);
    const [expected, holds] = OPTION_CHECKS[key as keyof LinkOptions];
    if (value !== undefined && !holds(value)) throw new TypeError(`link: options.${key} must be ${expected}`);
  }
  return {
    complete: options.complete ?? false,
    separable: options.separable ?? false,
    transformFeedbackVaryings: options.transformFeedbackVaryings ?? [],
    transformFeedbackMode: options.transformFeedbackMode ?? "interleaved",
    attributeLocations: new Map(Object.entries(options.attributeLocations ?? {})),
    limits: checkedLimits(options.limits ?? {}),
  };
}

function unitsOf(shaders: readonly Shader[]): CompiledUnit[] {
  if (!Array.isArray(shaders) || shaders.length === 0) {
    throw new TypeError("link: shaders must be an array of one or more results of compile()");
  }
  return Array.from(shaders, (shader, index) => {
    const unit = unitOf(shader);
    if (unit === undefined) throw new TypeError(`link: shaders[${index}] must be a result of compile()`);
    if (shaders.indexOf(shader) < index) throw new TypeError(`link: shaders[${index}] is in the array twice`);
    return unit;
  });
}

/** Links any set of compiled shaders into a program. The shaders do not change, and can go into other programs. */
export function link(shaders: readonly Shader[], options: LinkOptions = {}): Program {
  const units = unitsOf(shaders);
  const settings = settingsOf(options);
  const allCompiled = units.every((unit) => unit.module !== null);
  const { program, diagnostics } = allCompiled
    ? linkUnits(units as Unit[], settings)
    : { program: null, diagnostics: [] };
  return createProgram(
    {
      ok: program !== null,
      diagnostics: [...shaders.flatMap((shader) => shader.diagnostics), ...diagnostics],
      reflection: program?.reflection ?? emptyReflection(),
    },
    { linked: program, assumptions: units.flatMap((unit) => unit.assumptions) },
  );
}
