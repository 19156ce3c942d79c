import { decodeSource, isSourceText, type SourceText } from "../../base/decode.ts";
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_SOURCE_LENGTH } from "../../base/limits.ts";
import type { SourceFile, Span } from "../../base/sources.ts";
import { strayNotes } from "./characters.ts";
import type { Preprocessor } from "./preprocessor.ts";

/**
 * Finds the file that `#include` names. `from` is the name of the file that holds the directive. A file's `name` is
 * its identity, for `#pragma once` and for finding cycles. `isAngled` tells `<path>` from `"path"`.
 */
export type IncludeResolver = (
  path: string,
  from: string,
  isAngled?: boolean,
) => { name: string; source: SourceText } | undefined;

const GUARD_SEARCH_LENGTH = 16384;
const INCLUDE_GUARD = /^(?:\s|\/\/.*\n|\/\*(?:(?!\*\/)[\s\S])*\*\/)*#\s*(?:ifndef|if\s*!\s*defined)[\s(]*(\w+)/;

/** Resolves `#include`. A file that cannot be read ends the compile: all that it declares would be missing. */
export class Includes {
  private readonly resolver: IncludeResolver | undefined;
  private readonly once = new Set<string>();
  private count = 0;
  private totalLength = 0;

  constructor(resolver: IncludeResolver | undefined) {
    this.resolver = resolver;
  }

  markOnce(file: SourceFile): void {
    this.once.add(file.name);
  }

  /** The file to read next; `null` if `#pragma once` rules it out. `open` holds the files being read. */
  resolve(preprocessor: Preprocessor, directive: Span, open: readonly SourceFile[]): SourceFile | null {
    const { lexer, reporter } = preprocessor;
    const quoted = lexer.readPath();
    const rest = lexer.restOfLine();
    const span = { start: directive.start, end: lexer.end };
    if (quoted === undefined || rest !== "") {
      const notes = strayNotes(rest);
      return reporter.halt("syntax", span, 'write `#include "file"` or `#include <file>`', ...notes);
    }
    const path = quoted.slice(1, -1);
    const found = this.resolver?.(path, lexer.file.name, quoted[0] === "<");
    if (found === undefined || found === null) {
      const hint = this.resolver === undefined ? "pass the `include` option to say where files come from" : undefined;
      return reporter.halt("missing-include", span, `cannot find \`${path}\` to include`, hint);
    }
    if (typeof found.name !== "string" || !isSourceText(found.source)) {
      throw new TypeError("options.include must return { name, source } or undefined");
    }
    if (this.once.has(found.name)) return null;
    const source = decodeSource(found.source);
    this.checkCycle(preprocessor, span, found.name, open);
    this.checkLimits(preprocessor, span, source, open);
    return reporter.sources.addFile(found.name, source, span);
  }

  private checkCycle(preprocessor: Preprocessor, span: Span, name: string, open: readonly SourceFile[]): void {
    const names = open.map((file) => file.name);
    if (!names.includes(name)) return;
    // The cycle ends by itself if a file on it will be skipped the next time round.
    const isGuarded = ({ name: other, text }: SourceFile): boolean => {
      const guard = INCLUDE_GUARD.exec(text.slice(0, GUARD_SEARCH_LENGTH))?.[1];
      return this.once.has(other) || (guard !== undefined && preprocessor.words.get(guard).macro !== null);
    };
    if (open.slice(names.indexOf(name)).some(isGuarded)) return;
    const cycle = [...names.slice(names.indexOf(name)), name].join(" → ");
    preprocessor.reporter.halt(
      "include-cycle",
      span,
      `a file includes itself: ${cycle}`,
      "start it with `#pragma once`",
    );
  }

  private checkLimits({ reporter }: Preprocessor, span: Span, source: string, open: readonly SourceFile[]): void {
    this.totalLength += source.length;
    if (open.length > MAX_INCLUDE_DEPTH) {
      reporter.halt("include-limit", span, `includes are nested more than ${MAX_INCLUDE_DEPTH} deep`);
    }
    if (++this.count > MAX_INCLUDES)
      reporter.halt("include-limit", span, `there are more than ${MAX_INCLUDES} includes`);
    if (this.totalLength + open[0].text.length > MAX_SOURCE_LENGTH) {
      reporter.halt(
        "source-limit",
        span,
        `with its includes, the shader is longer than ${MAX_SOURCE_LENGTH} characters`,
      );
    }
  }
}
