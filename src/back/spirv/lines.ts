import { type Located, NOWHERE, type SourceFile, type SourceTable } from "../../base/sources.ts";
import { bytesToWords, type Id, MAX_OPERANDS, type Section, stringWords, utf8 } from "./assembler.ts";
import type { ModuleContext } from "./context.ts";
import { SourceLanguage } from "./enums.ts";
import { Op } from "./opcodes.ts";

const MOST_BYTES_OF_TEXT = (MAX_OPERANDS - 4) * 4;
const LONGEST_FILE_NAME = 4096;

/** The first operands of `OpSource`. */
export function languageOperands({ module: { dialect } }: ModuleContext): number[] {
  return [dialect.es ? SourceLanguage.ESSL : SourceLanguage.GLSL, dialect.version.number];
}

/** With its continued lines apart again, so that they count as the author counts them. */
function writtenText({ text, joins }: SourceFile): string {
  return [0, ...joins].map((start, index) => text.slice(start, joins[index])).join("\\\n");
}

/** Pieces that each fit in an instruction, and do not part the bytes of a character. */
function textPieces(text: string): number[][] {
  const bytes = utf8(text);
  const pieces: number[][] = [];
  let start = 0;
  do {
    let end = Math.min(start + MOST_BYTES_OF_TEXT, bytes.length);
    while ((bytes[end] & 0xc0) === 0x80) end--;
    pieces.push(bytesToWords(bytes.slice(start, end)));
    start = end;
  } while (start < bytes.length);
  return pieces;
}

/** Line information, and the text of the sources for a debugger to show. */
export class Lines {
  private readonly context: ModuleContext;
  private readonly fileIds = new Map<string, Id>();
  private readonly tables = new Set<SourceTable>();
  private currentFile = 0;
  private currentLine = 0;

  constructor(context: ModuleContext) {
    this.context = context;
    this.tables.add(context.module.sources);
  }

  private fileId(name: string): Id {
    const { assembler } = this.context;
    let id = this.fileIds.get(name);
    if (id === undefined) {
      id = assembler.newId();
      assembler.sources.add(Op.String, [id, ...stringWords(name.slice(0, LONGEST_FILE_NAME))]);
      this.fileIds.set(name, id);
    }
    return id;
  }

  /** An `OpLine` holds only to the end of its block. */
  forget(): void {
    this.currentLine = 0;
  }

  mark(section: Section, where: Located): void {
    if (where.start === NOWHERE) return;
    this.tables.add(where.sources);
    const { file, line, column } = where.sources.locate(where);
    const fileId = this.fileId(file);
    if (fileId === this.currentFile && line === this.currentLine) return;
    section.add(Op.Line, [fileId, line, column]);
    this.currentFile = fileId;
    this.currentLine = line;
  }

  writeSources(): void {
    const { sources } = this.context.assembler;
    const files = new Map([...this.tables].flatMap((table) => table.files).map((file) => [file.name, file]));
    for (const [name, file] of files) {
      const [first, ...rest] = textPieces(writtenText(file));
      const fileId = this.fileId(name);
      sources.add(Op.Source, [...languageOperands(this.context), fileId].concat(first));
      for (const piece of rest) sources.add(Op.SourceContinued, piece);
    }
  }
}
