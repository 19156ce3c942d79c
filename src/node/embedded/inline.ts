/**
 * Writes a shader's imports into its text, and leaves all else to whoever compiles it later: conditionals, macros, and
 * any `#include <chunk>` that is no file.
 */
import { createHash } from "node:crypto";
import { decodeSource, type SourceText } from "../../base/decode.ts";
import type { Diagnostic, Note } from "../../base/diagnostics.ts";
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_SOURCE_LENGTH } from "../../base/limits.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import { type AdaptedImports, adaptImports, faultLine, type ImportOptions } from "./imports.ts";
import { Document, edited, MappedText, type Piece } from "./mapped-text.ts";
import { type Directive, directivesOf, opensConditional, scan } from "./scan.ts";

export interface InlineOptions extends ImportOptions {
  /** Takes each file only once, as if all had `#pragma once`. */
  removeDuplicatedImports?: boolean;
  /** Keeps blanks and comments before `#version`. */
  keepsHead?: boolean;
}

export interface Inlined {
  /** Named as the shader is. An import that failed is an `#error` in it. */
  readonly mapped: MappedText;
  /** A warning for each file whose code is there a second time. */
  readonly duplicates: readonly Diagnostic[];
  /** Moves diagnostics of the inlined text to the files that were written. */
  relocate(diagnostics: readonly Diagnostic[]): Diagnostic[];
}

interface Source {
  readonly mapped: MappedText;
  readonly directives: readonly Directive[];
  readonly hasUnconditionalCode: boolean;
  readonly isOnce: boolean;
}

/** One branch of a conditional, or the whole text. */
interface Branch {
  /** Macros that are certain to be defined from here to the branch's end. */
  readonly defined: Set<string>;
  /** Likewise the files that are certain to have been included. */
  readonly files: Set<string>;
  /** The macro that its `#ifndef` tests. */
  readonly guard: string | undefined;
}

function createBranch(guard?: string): Branch {
  return { defined: new Set(), files: new Set(), guard };
}

function isPragmaOnce({ name, operands }: Directive): boolean {
  return name === "pragma" && operands[0]?.text === "once";
}

/** The index of the `#endif` that ends a conditional with no other branch. */
function endOfPlainGroup(directives: readonly Directive[], index: number): number | undefined {
  const { depth } = directives[index];
  for (let at = index + 1; at < directives.length; at++) {
    const other = directives[at];
    if (other.depth === depth) return at;
    if (other.depth === depth + 1 && /^(else|elif)$/.test(other.name)) break;
  }
  return undefined;
}

class Inliner {
  readonly pieces: Piece[] = [];
  readonly duplicates: Diagnostic[] = [];
  /** The includes through which each file was first reached. */
  readonly trails = new Map<string, Note[]>();
  private readonly imports: AdaptedImports;
  private readonly takesAllOnce: boolean;
  private readonly sources = new Map<string, Source>();
  private readonly onceMacros = new Map<string, string>();
  private readonly branches = [createBranch()];
  private readonly open: string[] = [];
  private count = 0;
  private length = 0;

  constructor(imports: AdaptedImports, takesAllOnce: boolean) {
    this.imports = imports;
    this.takesAllOnce = takesAllOnce;
  }

  read(name: string, given: SourceText): Source {
    const text = decodeSource(given).replace(/^\ufeff/, "");
    const known = this.sources.get(name);
    if (known?.mapped.text === text) return known;
    const tokens = scan(text);
    const directives = directivesOf(tokens);
    let next = 0;
    const hasUnconditionalCode = tokens.some((token) => {
      while (next < directives.length && directives[next].start < token.start) next++;
      const before = directives[next - 1];
      const isTopLevel = before === undefined || (before.depth === 0 && !opensConditional(before.name));
      return token.directive === undefined && isTopLevel;
    });
    const mapped = this.imports.mappingOf(name, text) ?? edited(new Document(name, text), []);
    const source = { mapped, directives, hasUnconditionalCode, isOnce: directives.some(isPragmaOnce) };
    this.sources.set(name, source);
    return source;
  }

  private get branch(): Branch {
    return this.branches[this.branches.length - 1];
  }

  private copy({ mapped }: Source, start: number, end: number): void {
    this.length += end - start;
    if (end > start) for (const piece of mapped.slice(start, end)) this.pieces.push(piece);
  }

  /** Adds text of our own, which stands for a directive. */
  private write(text: string, { mapped }: Source, { start, end }: Directive): void {
    const written = mapped.slice(start, end);
    this.pieces.push({ ...written[0], text, end: written[written.length - 1].end });
  }

  private followConditionals({ name, operands }: Directive): void {
    const macro = operands[0]?.text;
    if (name === "define") this.branch.defined.add(macro);
    if (name === "undef") for (const { defined } of this.branches) defined.delete(macro);
    if (opensConditional(name)) this.branches.push(createBranch(name === "ifndef" ? macro : undefined));
    if (!/^(else|elif|endif)$/.test(name) || this.branches.length === 1) return;
    const { guard, defined } = this.branch;
    this.branches.pop();
    if (name !== "endif") this.branches.push(createBranch());
    else if (guard !== undefined && defined.has(guard)) this.branch.defined.add(guard);
  }

  /** A guarded group is left out where its guard is certain to be defined, or lygia's files would be there many times. */
  private deadGroupEnd(directives: readonly Directive[], index: number): number | undefined {
    const { name, operands } = directives[index];
    const isDead = name === "ifndef" && this.branches.some(({ defined }) => defined.has(operands[0]?.text));
    return isDead ? endOfPlainGroup(directives, index) : undefined;
  }

  inline(source: Source): void {
    const { directives, mapped } = source;
    this.open.push(mapped.name);
    let copied = 0;
    for (let index = 0; index < directives.length; index++) {
      const directive = directives[index];
      this.copy(source, copied, directive.start);
      const deadEnd = this.deadGroupEnd(directives, index);
      if (deadEnd !== undefined) {
        index = deadEnd;
      } else if (!isPragmaOnce(directive) && !(directive.name === "include" && this.include(source, directive))) {
        this.followConditionals(directive);
        this.copy(source, directive.start, directive.end);
      }
      copied = directives[index].end;
    }
    this.copy(source, copied, mapped.text.length);
    this.open.pop();
  }

  /** `false` if the directive is to stay. */
  private include(from: Source, directive: Directive): boolean {
    const [, quote, path] =
      directive.operands.length === 1 ? (/^(["<])(.+)[">]$/.exec(directive.operands[0].text) ?? []) : [];
    if (path === undefined) return false;
    const fail = (message: string, code: string): true => {
      this.write(faultLine(message, code), from, directive);
      return true;
    };
    if (++this.count > MAX_INCLUDES || this.length > MAX_SOURCE_LENGTH || this.open.length > MAX_INCLUDE_DEPTH) {
      return fail("the includes are too many, too long or too deeply nested", "include-limit");
    }
    const found = this.imports.include(path, from.mapped.name, quote === "<");
    if (found === undefined) return quote !== "<" && fail(`cannot find \`${path}\` to include`, "missing-include");

    const source = this.read(found.name, found.source);
    const isOnce = source.isOnce || (this.takesAllOnce && !path.startsWith("glslify:"));
    const isRepeat = this.branches.some(({ files }) => files.has(found.name));
    if (isOnce && (isRepeat || this.open.includes(found.name))) return true;
    // Guards may end a cycle on its second round.
    if (this.open.filter((name) => name === found.name).length > 1) {
      return fail(`\`${path}\` includes itself; start it with \`#pragma once\``, "include-cycle");
    }
    this.noteInclude(
      from,
      directive,
      found.name,
      isRepeat && source.hasUnconditionalCode && !path.startsWith("glslify:"),
    );
    this.branch.files.add(found.name);
    const macro = isOnce ? this.onceMacroFor(found.name) : undefined;
    if (macro !== undefined) this.write(`#ifndef ${macro}\n#define ${macro}\n`, from, directive);
    if (macro !== undefined) this.branches.push(createBranch());
    this.inline(source);
    if (macro !== undefined && this.branches.length > 1) this.branches.pop();
    this.write(macro === undefined ? "\n" : "\n#endif", from, directive);
    return true;
  }

  /** Under a conditional, only the later compile can tell whether a file has been read. */
  private onceMacroFor(name: string): string | undefined {
    if (this.branches.length > 1 && !this.onceMacros.has(name)) {
      this.onceMacros.set(
        name,
        `TEPUI_ONCE_${hashOf(this.sources.get(name)?.mapped.text ?? "")}_${this.onceMacros.size}`,
      );
    }
    return this.onceMacros.get(name);
  }

  private noteInclude({ mapped }: Source, { start, end }: Directive, name: string, isDuplicate: boolean): void {
    if (this.trails.has(name) && !isDuplicate) return;
    const rewritten = mapped.excerpt(start, end);
    const place = mapped.originOf(rewritten) ?? rewritten;
    const trail = this.trails.get(mapped.name) ?? [];
    if (!this.trails.has(name)) this.trails.set(name, [{ message: "included from here", ...place }, ...trail]);
    if (!isDuplicate) return;
    const notes = [{ message: "start it with `#pragma once`, or set `removeDuplicatedImports`" }, ...trail];
    const message = "this file is already included";
    this.duplicates.push({ severity: "warning", code: "duplicate-include", message, ...place, notes });
  }
}

/** Keeps apart the guards of pieces that a script later joins. */
function hashOf(text: string): string {
  return createHash("sha1").update(text).digest("hex").slice(0, 6);
}

/** GLSL ES wants `#version` on the very first line, where authors like to have a comment. */
function fromVersionOn(whole: MappedText): MappedText {
  const [first] = /#\s*version/.test(whole.text) ? scan(whole.text) : [];
  if (first?.directive !== "version" || first.start === 0) return whole;
  return new MappedText(whole.name, whole.slice(first.start, whole.text.length));
}

export function inlineImports(
  source: SourceText,
  name: string,
  include: IncludeResolver,
  options: InlineOptions = {},
): Inlined {
  const imports = adaptImports(source, name, include, options);
  const inliner = new Inliner(imports, options.removeDuplicatedImports ?? false);
  const root = inliner.read(name, imports.source);
  inliner.trails.set(name, []);
  inliner.inline(root);
  const whole = inliner.pieces.length === 0 ? root.mapped : new MappedText(name, inliner.pieces);
  const mapped = options.keepsHead ? whole : fromVersionOn(whole);
  const withTrail = (diagnostic: Diagnostic): Diagnostic => ({
    ...diagnostic,
    notes: [...diagnostic.notes, ...(inliner.trails.get(diagnostic.file) ?? [])],
  });
  return {
    mapped,
    duplicates: inliner.duplicates,
    relocate: (diagnostics) => imports.relocate(mapped.relocate(diagnostics)).map(withTrail),
  };
}
