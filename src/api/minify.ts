import { decodeSource, isSourceText, type SourceText } from "../base/decode.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import { minifyText } from "../service/minify/index.ts";
import { checkOptions, isNameList, type OptionCheck } from "./options.ts";

export interface MinifyOptions {
  /** The file's name, for diagnostics. */
  name?: string;
  /** Texts that the application searches for later, as with `replace` in `onBeforeCompile`. They stay as written. */
  keep?: readonly string[];
}

export interface Minified {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  /** The source itself unless `ok`. */
  readonly text: string;
}

export interface MinifiedTemplate {
  readonly ok: boolean;
  readonly diagnostics: Diagnostic[];
  /** As many as were given; those themselves unless `ok`. */
  readonly parts: string[];
}

const OPTION_CHECKS: Readonly<Record<keyof MinifyOptions, OptionCheck>> = {
  name: ["a string", (value) => typeof value === "string"],
  keep: ["an array of strings", isNameList],
};

function minify(caller: string, source: string, options: MinifyOptions): Minified {
  checkOptions(caller, options, OPTION_CHECKS);
  const result = minifyText(source, options.name ?? "<source>", options.keep ?? []);
  if (typeof result === "string") return { ok: true, diagnostics: [], text: result };
  return { ok: false, diagnostics: [result], text: source };
}

/** Shortens a shader that an engine completes at run time. Directives, outside names and licence comments stay. */
export function minifySource(source: SourceText, options: MinifyOptions = {}): Minified {
  if (!isSourceText(source)) throw new TypeError("minifySource: source must be a string or a Uint8Array");
  return minify("minifySource", decodeSource(source), options);
}

const FIRST_MARK = 0xe000;
const LAST_MARK = 0xf8ff;

/** As `minifySource`, for the strings around the `${…}` of a template literal, whatever those become. */
export function minifyTemplate(parts: readonly string[], options: MinifyOptions = {}): MinifiedTemplate {
  if (!isNameList(parts) || parts.length === 0) {
    throw new TypeError("minifyTemplate: parts must be an array of one or more strings");
  }
  const used = new Set(parts.join(""));
  for (let code = FIRST_MARK; code <= LAST_MARK; code++) {
    const mark = String.fromCharCode(code);
    if (used.has(mark)) continue;
    const { ok, diagnostics, text } = minify("minifyTemplate", parts.join(mark), options);
    return { ok, diagnostics, parts: text.split(mark) };
  }
  return { ok: true, diagnostics: [], parts: [...parts] };
}
