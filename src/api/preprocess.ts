import type { SourceText } from "../base/decode.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import { preprocessedText } from "../front/preprocess/text.ts";
import { type CompileOptions, checkArguments, DEFAULT_NAME, readSource } from "./source.ts";

/** Those of `compile`, but the stage may be left out. */
export type PreprocessOptions = Partial<CompileOptions>;

export interface Preprocessed {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  /** Without comments, and with no directive but `#version`, `#extension` and `#pragma`. Empty on failure. */
  readonly text: string;
}

/** Resolves a shader's includes, conditionals and macros, and checks nothing else. */
export function preprocess(source: SourceText, options: PreprocessOptions = {}): Preprocessed {
  const settings = checkArguments("preprocess", source, options, "vertex");
  const [text, diagnostics] = readSource(source, options.name ?? DEFAULT_NAME, settings, preprocessedText);
  return { ok: text !== null, diagnostics, text: text ?? "" };
}
