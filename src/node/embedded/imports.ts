/**
 * Turns the ways in which web tools import shader code, glslify's pragmas and `#include` without quotes, into
 * `#include "…"`. Every line stays in its place, so a diagnostic names the right file and line by itself.
 */
import { decodeSource, type SourceText } from "../../base/decode.ts";
import type { Diagnostic, Excerpt } from "../../base/diagnostics.ts";
import { MAX_INCLUDE_DEPTH, MAX_INCLUDES } from "../../base/limits.ts";
import type { IncludeResolver } from "../../front/preprocess/includes.ts";
import { type Declarations, declarationsOf, moduleCandidates, type Requirement, readPragma } from "./glslify.ts";
import { Document, type Edit, edited, type MappedText, moved } from "./mapped-text.ts";
import { type Directive, directivesOf, isName, scan, type Token } from "./scan.ts";

export interface ImportOptions {
  /** Added to a path that has no extension. By default `"glsl"`. */
  defaultExtension?: string;
  /** What starts an import. By default `["#include"]`. */
  importKeywords?: readonly string[];
}

export interface AdaptedImports {
  readonly source: SourceText;
  readonly include: IncludeResolver;
  /** Repairs the columns, the source lines and the names that the rewriting changed. */
  relocate(diagnostics: readonly Diagnostic[]): Diagnostic[];
  /** The way back from a text that `source` or `include` gave, if it was rewritten. */
  mappingOf(name: string, text: string): MappedText | undefined;
}

type Found = NonNullable<ReturnType<IncludeResolver>>;

/** What names are replaced by in one module, or in the shader itself, and in the files that it includes. */
type Renames = Map<string, string>;

interface ScannedFile {
  readonly document: Document;
  readonly tokens: readonly Token[];
  readonly directives: readonly Directive[];
  readonly declarations: Declarations;
}

const NEEDS_REWRITING = /#[ \t]*(?:pragma[ \t]+glslify|include[ \t]*(?:[^ \t"<]|"[^"\n]*"[ \t]*;))/;
const MODULE_PATH = /^glslify:(\d+)$/;
const FAULT = /\[tepui ([a-z-]+)\] (.*)/;

function textOf(source: SourceText): string {
  return decodeSource(source).replace(/^\ufeff/, "");
}

function scanFile(name: string, text: string): ScannedFile {
  const tokens = scan(text);
  const document = new Document(name, text);
  return { document, tokens, directives: directivesOf(tokens), declarations: declarationsOf(tokens) };
}

function renamed(text: string, renames: Renames): string {
  return text.replace(/(?<![\w.])[A-Za-z_]\w*/g, (name) => renames.get(name) ?? name);
}

class Adapter {
  private readonly find: IncludeResolver;
  private readonly extension: string;
  private readonly keywords: readonly string[];
  private readonly rewritten: MappedText[] = [];
  private readonly renamesByFile = new Map<string, Renames>();
  private readonly modules: Found[] = [];
  /** The name of what each module exports, by its file and its bindings. */
  private readonly exports = new Map<string, string>();
  private readonly openModules: string[] = [];
  private readonly takenNames = new Set<string>();
  /** The author's name for each that we made up. */
  private readonly writtenNames = new Map<string, string>();

  constructor(find: IncludeResolver, { defaultExtension = "glsl", importKeywords = ["#include"] }: ImportOptions) {
    this.find = find;
    this.extension = defaultExtension;
    this.keywords = importKeywords;
  }

  adapt({ name, source }: Found, renames: Renames): SourceText {
    this.renamesByFile.set(name, renames);
    const text = textOf(source);
    const hasOtherKeyword = this.keywords.some((keyword) => keyword !== "#include" && text.includes(keyword));
    if (renames.size === 0 && !hasOtherKeyword && !NEEDS_REWRITING.test(text)) return source;
    return this.rewrite(scanFile(name, text), renames);
  }

  include(path: string, from: string, isAngled?: boolean): Found | undefined {
    const moduleIndex = MODULE_PATH.exec(path)?.[1];
    if (moduleIndex !== undefined) return this.modules[Number(moduleIndex)];
    const isExact = isAngled || /\.\w+$/.test(path);
    const found =
      this.find(path, from, isAngled) ?? (isExact ? undefined : this.find(`${path}.${this.extension}`, from));
    return found && { ...found, source: this.adapt(found, this.renamesByFile.get(from) ?? new Map()) };
  }

  private rewrite(file: ScannedFile, renames: Renames): string {
    const { document, tokens, declarations } = file;
    for (const token of tokens) this.takenNames.add(token.text);
    // Pragmas come first, since a module that is already there decides the name of its export.
    const edits = [...this.pragmaEdits(file, renames), ...this.includeEdits(file)];
    for (const [index, token] of tokens.entries()) {
      const text = renames.get(token.text);
      if (text === undefined || tokens[index - 1]?.text === "." || declarations.fields.has(token)) continue;
      const { start, end, directive } = token;
      if (directive === "include" || directive === "pragma" || token.text === directive) continue;
      edits.push({ start, end, text });
    }
    const mapped = edited(document, edits);
    this.rewritten.push(mapped);
    return mapped.text;
  }

  private *includeEdits({ document, tokens }: ScannedFile): Generator<Edit> {
    for (const [index, { start, startsLine }] of tokens.entries()) {
      const keyword = startsLine && this.keywords.find((each) => document.text.startsWith(each, start));
      if (!keyword) continue;
      let last = index;
      while (tokens[last + 1]?.startsLine === false) last++;
      const { end } = tokens[last];
      const operand = document.text.slice(start + keyword.length, end);
      const path = /^[ \t]+(["']?)([^"'<>;\r\n]+?)\1[ \t]*;?$/.exec(operand)?.[2];
      if (path !== undefined) yield { start, end, text: `#include "${path}"` };
    }
  }

  private *pragmaEdits({ document, directives }: ScannedFile, renames: Renames): Generator<Edit> {
    for (const directive of directives) {
      const pragma = readPragma(directive, document.text);
      if (pragma === undefined) continue;
      let text = "";
      if (pragma.kind === "require") text = this.require(pragma, document.name, renames);
      if (pragma.kind === "malformed") {
        text = faultLine("write `name = require(path)` or `export(name)` after `glslify:`");
      }
      const { start, end } = directive;
      const continuedLines = document.text.slice(start, end).match(/\r\n?|\n/g) ?? [];
      yield { start, end, text: text + continuedLines.join("") };
    }
  }

  private findModule(path: string, from: string): Found | undefined {
    const manifest = (): string | undefined => {
      const found = this.find(`${path}/package.json`, from);
      return found && textOf(found.source);
    };
    for (const candidate of moduleCandidates(path, manifest)) {
      const found = this.find(candidate, from);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  private freshName(written: string): string {
    // Two underscores in a row are reserved.
    const stem = written.replace(/_+$/, "");
    let number = this.modules.length + this.openModules.length;
    while (this.takenNames.has(`${stem}_${number}`)) number++;
    const name = `${stem}_${number}`;
    this.takenNames.add(name);
    this.writtenNames.set(name, written);
    return name;
  }

  /** Gives the line that takes the pragma's place, and makes the alias mean the module's export. */
  private require({ alias, path, bindings }: Requirement, from: string, renames: Renames): string {
    const found = this.findModule(path, from);
    if (found === undefined) return faultLine(`cannot find the module \`${path}\``);
    if (this.openModules.includes(found.name)) return faultLine(`the module \`${path}\` requires itself`);
    if (this.openModules.length > MAX_INCLUDE_DEPTH || this.modules.length > MAX_INCLUDES) {
      return faultLine("there are too many modules");
    }
    const bound: Renames = new Map([...bindings].map(([name, value]) => [name, renamed(value, renames)]));
    const identity = JSON.stringify([found.name, ...[...bound].sort()]);
    let line = "";
    if (!this.exports.has(identity)) {
      this.openModules.push(found.name);
      const exported = this.instantiate(found, bound, renames.get(alias) ?? alias);
      this.openModules.pop();
      if (exported === undefined) return faultLine(`the module \`${path}\` has no \`#pragma glslify: export(name)\``);
      this.exports.set(identity, exported);
      line = `#include "glslify:${this.modules.length - 1}"`;
    }
    const exported = this.exports.get(identity);
    if (exported !== undefined && exported !== alias) renames.set(alias, exported);
    return line;
  }

  /** Adds a copy of a module whose own names clash with no others. Its export is called `wanted` if that is safe. */
  private instantiate({ name, source }: Found, renames: Renames, wanted: string): string | undefined {
    const file = scanFile(name, textOf(source));
    const pragmas = file.directives.map((directive) => readPragma(directive, file.document.text));
    const exported = pragmas.find((pragma) => pragma?.kind === "export")?.name;
    if (exported === undefined) return undefined;
    for (const token of file.tokens) this.takenNames.add(token.text);

    const { own, shared } = file.declarations;
    const aliases = pragmas.flatMap((pragma) => (pragma?.kind === "require" ? pragma.alias : []));
    const ownNames = new Set([...own, ...aliases]);
    const isInUse = (token: Token): boolean => isName(token) && token.text === wanted && token.directive !== "pragma";
    const isWantedFree = ownNames.has(wanted) || !file.tokens.some(isInUse);
    if (isWantedFree && ownNames.has(exported) && !renames.has(exported)) renames.set(exported, wanted);
    for (const ownName of ownNames) {
      if (!renames.has(ownName) && !shared.has(ownName)) renames.set(ownName, this.freshName(ownName));
    }
    this.renamesByFile.set(name, renames);
    this.modules.push({ name, source: this.rewrite(file, renames) });
    return renames.get(exported) ?? exported;
  }

  mappingOf(name: string, text: string): MappedText | undefined {
    return this.rewritten.find((mapped) => mapped.name === name && mapped.text === text);
  }

  private originOf(excerpt: Excerpt): Excerpt | undefined {
    const isSource = (mapped: MappedText): boolean =>
      mapped.name === excerpt.file && mapped.lineText(excerpt.line) === excerpt.sourceLine;
    return this.rewritten.find(isSource)?.originOf(excerpt);
  }

  relocate(diagnostic: Diagnostic): Diagnostic {
    const asWritten = (text: string): string => renamed(text, this.writtenNames);
    const placed = moved(diagnostic, (excerpt) => this.originOf(excerpt));
    const notes = placed.notes.map((note) => ({ ...note, message: asWritten(note.message) }));
    const fault = diagnostic.code === "error-directive" ? FAULT.exec(diagnostic.message) : null;
    if (fault !== null) return { ...placed, code: fault[1], message: fault[2], notes };
    return { ...placed, message: asWritten(placed.message), notes };
  }
}

/** As a directive, a fault is reported only where the preprocessor gets to it. */
export function faultLine(message: string, code = "glslify"): string {
  // A comment's start, in a path, would cut the line short.
  return `#error [tepui ${code}] ${message.replace(/\/(?=[/*])/g, "/ ")}`;
}

/** After a failed import, all that it would have declared is missing. */
function withoutEchoes(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const isFault = ({ code, message }: Diagnostic): boolean => code === "error-directive" && FAULT.test(message);
  const first = diagnostics.findIndex(isFault);
  return diagnostics.filter((diagnostic, index) => first < 0 || index < first || isFault(diagnostic));
}

/** The imports that failed in a text that will not be compiled, as a compile would report those outside conditionals. */
export function importFaults(document: Document): Diagnostic[] {
  if (!FAULT.test(document.text)) return [];
  return directivesOf(scan(document.text)).flatMap(({ start, end, depth }) => {
    const [, code, message] = FAULT.exec(document.text.slice(start, end)) ?? [];
    if (code === undefined || depth > 0) return [];
    return { severity: "error" as const, code, message, ...document.excerpt(start, end), notes: [] };
  });
}

/** Make one for each compile: a glslify module is given out only once. */
export function adaptImports(
  source: SourceText,
  name: string,
  include: IncludeResolver,
  options: ImportOptions = {},
): AdaptedImports {
  const adapter = new Adapter(include, options);
  return {
    source: adapter.adapt({ name, source }, new Map()),
    include: (path, from, isAngled) => adapter.include(path, from, isAngled),
    relocate: (diagnostics) => withoutEchoes(diagnostics).map((diagnostic) => adapter.relocate(diagnostic)),
    mappingOf: (file, text) => adapter.mappingOf(file, text),
  };
}
