import { decodeSource } from "../../base/decode.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import type { Flavour, Subject } from "./flavour.ts";
import { isEngineFile, WRAPPER_NAME } from "./names.ts";
import { blankCode, blankComments, linesOf } from "./text.ts";

export interface NamedText {
  readonly name: string;
  readonly text: string;
}

/** A line of one of the user's files. */
export interface Origin {
  readonly file: string;
  readonly line: number;
}

/** Only the first code in a file can be its `#version`. */
export const VERSION_DIRECTIVE = /^\s*#[ \t]*version\b([^\r\n]*)/g;

const EXTENSION_DIRECTIVE = /^[ \t]*#[ \t]*extension[ \t]+(\w+)[^\r\n]*/gm;
const FIRST_CODE = /^[ \t]*[^\s#]/m;

/**
 * The root file of a completed shader. It holds what the engine adds, and includes the user's files, so that each of
 * their characters keeps its line and column.
 */
export class Wrapper {
  readonly flavour: Flavour;
  readonly source: NamedText;
  readonly lines: string[] = [];
  /** By the line here: the directives that were moved from the user's files, to come before all code. */
  readonly origins = new Map<number, Origin>();
  /** The line that includes the source. */
  readonly sourceLine: number;
  /** By name: the files whose text was changed, as written and as compiled. */
  readonly edited = new Map<string, readonly [written: string, compiled: string]>();
  private readonly subject: Subject;
  private readonly features: ReadonlySet<string>;
  private readonly files: readonly NamedText[];

  /** `files` are the user's preludes, and last the source. */
  constructor(subject: Subject, flavour: Flavour, features: ReadonlySet<string>, files: readonly NamedText[]) {
    this.subject = subject;
    this.flavour = flavour;
    this.features = features;
    this.source = files[files.length - 1];
    this.addVersion(files);
    this.lines.push(...(flavour.extensions?.(features) ?? []));
    this.files = files.map((file) => this.prepare(file));
    this.addMacros();
    this.lines.push(...flavour.prelude(features), ...files.map((_, index) => `#include "${index}"`));
    this.sourceLine = this.lines.length;
  }

  text(): string {
    return `${this.lines.join("\n")}\n${this.flavour.epilogue?.text ?? ""}`;
  }

  resolve(path: string, from: string, isAngled: boolean | undefined): ReturnType<IncludeResolver> {
    if (from === WRAPPER_NAME && /^\d+$/.test(path)) {
      const { name, text } = this.files[Number(path)];
      return { name, source: text };
    }
    const chunk = isAngled ? this.flavour.chunk?.(path, from) : undefined;
    if (chunk !== undefined) return { name: chunk.name, source: this.edit(chunk) };
    const found = this.subject.include?.(path, isEngineFile(from) ? this.source.name : from, isAngled);
    if (found?.source === undefined || this.flavour.edit === undefined) return found;
    return { name: found.name, source: this.edit({ name: found.name, text: decodeSource(found.source) }) };
  }

  private edit({ name, text }: NamedText): string {
    const compiled = this.flavour.edit?.(text, this.features) ?? text;
    if (compiled !== text) this.edited.set(name, [text, compiled]);
    return compiled;
  }

  private addVersion(files: readonly NamedText[]): void {
    const { version, pastesAsIs } = this.flavour;
    if (version === undefined) return;
    this.lines.push(`#version ${version}`);
    if (pastesAsIs || version !== this.subject.version) return;
    for (const { name, text } of files) {
      const [directive] = blankComments(text).match(VERSION_DIRECTIVE) ?? [];
      if (directive !== undefined) this.origins.set(1, { file: name, line: linesOf(directive).length });
    }
  }

  private addMacros(): void {
    const { code, defines } = this.subject;
    for (const [name, value] of Object.entries(this.flavour.macros ?? {})) {
      const isUsers = Object.hasOwn(defines, name) || new RegExp(`#[ \\t]*define[ \\t]+${name}\\b`).test(code);
      if (!isUsers) this.lines.push(`#define ${name} ${value}`);
    }
  }

  private prepare(file: NamedText): NamedText {
    let text = this.edit(file);
    if (!this.flavour.pastesAsIs) text = this.hoistExtensions(file.name, blankCode(text, VERSION_DIRECTIVE));
    if (text !== file.text) this.edited.set(file.name, [file.text, text]);
    return { name: file.name, text };
  }

  /** Moves here those that come before the file's code. */
  private hoistExtensions(file: string, text: string): string {
    if (!text.includes("extension")) return text;
    const code = blankComments(text);
    const head = code.slice(0, FIRST_CODE.exec(code)?.index);
    let depth = 0;
    for (const [index, line] of linesOf(head).entries()) {
      if (/^\s*#\s*if/.test(line)) depth++;
      else if (/^\s*#\s*endif/.test(line)) depth--;
      const [match] = line.matchAll(EXTENSION_DIRECTIVE);
      if (match === undefined) continue;
      // The condition may hang on macros that are not defined yet, so it is taken to hold where it can.
      if (depth > 0) this.lines.push(`#ifdef ${match[1]}`, line, "#endif");
      else this.origins.set(this.lines.push(line), { file, line: index + 1 });
    }
    return blankCode(text.slice(0, head.length), EXTENSION_DIRECTIVE) + text.slice(head.length);
  }
}
