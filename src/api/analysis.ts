import { decodeSource, isSourceText, type SourceText } from "../base/decode.ts";
import type { Diagnostic } from "../base/diagnostics.ts";
import type { Location } from "../base/sources.ts";
import { parseShader } from "../front/glsl/shader.ts";
import type { IncludeResolver } from "../front/preprocess/includes.ts";
import { completionsAt } from "../service/editor/completion.ts";
import { withoutLineDirectives } from "../service/editor/line-directives.ts";
import { definitionsAt, hoverAt } from "../service/editor/navigation.ts";
import type { Place } from "../service/editor/places.ts";
import { Recording } from "../service/editor/recording.ts";
import { type Family, familyOf, referencesOf } from "../service/editor/references.ts";
import { rename } from "../service/editor/rename.ts";
import type {
  Completion,
  Hover,
  Position,
  Reference,
  Renaming,
  ShaderSymbol,
  SignatureHelp,
} from "../service/editor/results.ts";
import { ShaderIndex } from "../service/editor/shader-index.ts";
import { signatureHelpAt } from "../service/editor/signatures.ts";
import { symbolsIn } from "../service/editor/symbols.ts";
import { type CheckOptions, checkSource, linkChecked } from "./check.ts";
import { attachHidden, readHidden } from "./hidden.ts";
import { lint } from "./lint.ts";
import { isCount, isRecord } from "./options.ts";
import { createShader, type Shader, unitOf } from "./shader.ts";
import { type CompileOptions, checkArguments, DEFAULT_NAME, readSource } from "./source.ts";

/** One stage of a program, or a library. */
export interface AnalyzedFile extends CheckOptions {
  name: string;
  source: SourceText;
}

/** Answers about one state of some files. A position may be in any of them, or in what they include. */
export interface Analysis {
  /** Of compiling, linking and lint. */
  diagnostics(): Diagnostic[];
  hover(at: Position): Hover | undefined;
  completions(at: Position): Completion[];
  signatureHelp(at: Position): SignatureHelp | undefined;
  definitions(at: Position): Location[];
  /** `others` are further programs to search, such as those that include the same file. */
  references(at: Position, others?: readonly Analysis[]): Reference[];
  /** Without `newName`, says only whether the name may be changed. */
  rename(at: Position, newName?: string, others?: readonly Analysis[]): Renaming;
  symbols(file: string): ShaderSymbol[];
}

/** Compiles a file with a recorder. `undefined` if not even its `#version` could be read. */
function indexOf({ source, ...options }: AnalyzedFile): ShaderIndex | undefined {
  const recordings = new Map<unknown, Recording>();
  const record = (text: string, attempt: CompileOptions): Shader => {
    const { stage, name = DEFAULT_NAME, library = false } = attempt;
    // A missing include ends a compile, but the rest of the file still has names.
    const include: IncludeResolver = (path, from, isAngled) =>
      attempt.include?.(path, from, isAngled) ?? { name: `<missing ${path}>`, source: "" };
    const settings = checkArguments("analyze", text, { ...attempt, include });
    const made: Recording[] = [];
    const [module, diagnostics] = readSource(text, name, settings, (preprocessor) => {
      made.push(new Recording(preprocessor));
      return parseShader(preprocessor, library, made[0]);
    });
    const unit = { module, library, assumptions: [] };
    recordings.set(unit, made[0]);
    return createShader({ ok: module !== null, diagnostics, stage, name }, unit);
  };
  const recording = recordings.get(unitOf(checkSource(source, options, record).shader));
  return recording && new ShaderIndex(recording);
}

function diagnose(files: readonly AnalyzedFile[]): Diagnostic[] {
  const plain = (source: SourceText): string => withoutLineDirectives(decodeSource(source));
  const stages = files.map(({ source, include, ...options }) => {
    const includePlain: IncludeResolver = (path, from, isAngled) => {
      const found = include?.(path, from, isAngled);
      return found && isSourceText(found.source) ? { name: found.name, source: plain(found.source) } : found;
    };
    return checkSource(plain(source), { ...options, include: include && includePlain });
  });
  const program = linkChecked(stages);
  const { warnings } = lint(program);
  return [...program.diagnostics, ...stages.reduce((list, stage) => stage.restore(list), warnings)];
}

function checkPosition(at: Position): void {
  if (!isRecord(at) || typeof at.file !== "string" || !isCount(at.line) || !isCount(at.column)) {
    throw new TypeError("analyze: a position must be { file, line, column }");
  }
}

function checkFiles(files: readonly AnalyzedFile[]): void {
  const isFile = (file: unknown): boolean =>
    isRecord(file) && typeof file.name === "string" && isSourceText(file.source);
  if (!Array.isArray(files) || files.length === 0 || !files.every(isFile)) {
    throw new TypeError("analyze: files must be an array of one or more { name, source }");
  }
}

/** The indexes of a program's files, each made when it is first needed. */
class ProgramIndex {
  private readonly files: readonly AnalyzedFile[];
  private readonly made = new Map<AnalyzedFile, ShaderIndex | undefined>();

  constructor(files: readonly AnalyzedFile[]) {
    this.files = files;
  }

  private of(file: AnalyzedFile): ShaderIndex | undefined {
    if (!this.made.has(file)) this.made.set(file, indexOf(file));
    return this.made.get(file);
  }

  all(): ShaderIndex[] {
    return this.files.flatMap((file) => this.of(file) ?? []);
  }

  /** Asks the shader that is the position's file, or else the first that includes it. */
  ask<Answer>(at: Position, question: (index: ShaderIndex, place: Place) => Answer): Answer | undefined {
    checkPosition(at);
    const own = this.files.find(({ name }) => name === at.file);
    const index = own === undefined ? this.all().find(({ files }) => files.has(at.file)) : this.of(own);
    const place = index?.placeOf(at);
    return index && place && question(index, place);
  }

  familyAt(at: Position, others: readonly Analysis[]): Family | undefined {
    const programs = Array.isArray(others) ? others.map((other) => readHidden(other, "analysis")) : [undefined];
    if (programs.includes(undefined)) throw new TypeError("analyze: others must be an array of results of analyze()");
    const occurrence = this.ask(at, (index, place) => index.occurrenceAt(place));
    return (
      occurrence &&
      familyOf(
        occurrence,
        [this, ...(programs as ProgramIndex[])].map((program) => program.all()),
      )
    );
  }
}

function renameFamily(family: Family | undefined, newName: string | undefined): Renaming {
  if (newName !== undefined && typeof newName !== "string") throw new TypeError("analyze: newName must be a string");
  return family === undefined ? { ok: false, reason: "there is no name here" } : rename(family, newName);
}

/** Gives an editor's answers for the stages of one program. It does no work until it is asked, and none twice. */
export function analyze(files: readonly AnalyzedFile[]): Analysis {
  checkFiles(files);
  const copies = files.map((file) => ({ ...file }));
  const program = new ProgramIndex(copies);
  let diagnostics: Diagnostic[] | undefined;
  const analysis: Analysis = {
    diagnostics() {
      diagnostics ??= diagnose(copies);
      return diagnostics;
    },
    hover: (at) => program.ask(at, hoverAt),
    completions: (at) => program.ask(at, completionsAt) ?? [],
    signatureHelp: (at) => program.ask(at, signatureHelpAt),
    definitions: (at) => program.ask(at, definitionsAt) ?? [],
    references(at, others = []) {
      const family = program.familyAt(at, others);
      return family === undefined ? [] : referencesOf(family);
    },
    rename: (at, newName, others = []) => renameFamily(program.familyAt(at, others), newName),
    symbols: (file) => program.ask({ file, line: 1, column: 1 }, (index, place) => symbolsIn(index, place.file)) ?? [],
  };
  return attachHidden(analysis, "analysis", program);
}
