import { KEYWORDS } from "../../front/glsl/keywords.ts";
import { builtInFunctionNames } from "../../lang/builtins/functions.ts";

/** The language's own words, of which we assume that no later macro makes them mention the shader's names. */

let functionNames: ReadonlySet<string> | undefined;

export function isBuiltInType(name: string): boolean {
  return KEYWORDS.get(name)?.kind === "type";
}

export function isQualifier(name: string): boolean {
  return /^(const|in|out|inout|lowp|mediump|highp)$/.test(name);
}

/** Words that are names in some version, such as `sample` and `filter`, are not among them. */
export function isKeyword(name: string): boolean {
  const statement = /^(if|else|for|while|do|break|continue|return|discard|struct|switch|case|default|true|false)$/;
  return isBuiltInType(name) || isQualifier(name) || statement.test(name);
}

export function isBuiltInFunction(name: string): boolean {
  functionNames ??= new Set(builtInFunctionNames());
  return functionNames.has(name) || /^tex(ture(|2D|3D|Cube)(Proj)?(Lod|Grad|Size)?(Offset|EXT)?|elFetch)$/.test(name);
}

export function isFreeName(name: string): boolean {
  return !KEYWORDS.has(name) && !isBuiltInFunction(name) && !name.startsWith("gl_");
}
