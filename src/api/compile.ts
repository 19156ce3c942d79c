import type { SourceText } from "../base/decode.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import { parseShader } from "../front/glsl/shader.ts";
import { createShader, type Shader } from "./shader.ts";
import { type CompileOptions, checkArguments, DEFAULT_NAME, readSource } from "./source.ts";

/** Checks one GLSL shader. A fault in it is a diagnostic; only a wrong argument throws. */
export function compile(source: SourceText, options: CompileOptions): Shader {
  const settings = checkArguments("compile", source, options);
  const { stage, name = DEFAULT_NAME, library = false } = options;
  const assumptions: Diagnostic[] = [];
  const [module, diagnostics] = readSource(source, name, settings, (preprocessor) => {
    const parsed = parseShader(preprocessor, library);
    assumptions.push(...preprocessor.assumptions.values());
    return parsed;
  });
  return createShader({ ok: module !== null, diagnostics, stage, name }, { module, library, assumptions });
}
