import type { Reporter } from "../../base/diagnostics.ts";
import type { SourceFile } from "../../base/sources.ts";
import { DIRECTIVE, END, hashStep, NEWLINE, PUNCTUATION, Word, type WordTable } from "../words.ts";
import { describeStrayCharacter, isLikeSpace } from "./characters.ts";
import {
  BLANK,
  DIGIT,
  DOT,
  EQUALS,
  HASH,
  HASH_SEED,
  LETTER,
  LINE_FEED,
  LOWER_CASE,
  LOWER_D,
  LOWER_E,
  LOWER_X,
  MINUS,
  OPERATOR,
  OTHER,
  PLUS,
  SIMPLE,
  SLASH,
  SPACE,
  STAR,
  TAB,
  ZERO,
} from "./codes.ts";

const CLASS_PATTERNS: readonly (readonly [RegExp, number])[] = [
  [/[ \t\v\f]/, BLANK],
  [/[()[\]{},;?:~]/, SIMPLE],
  [/[-+*%<>=!&|^]/, OPERATOR],
  [/\d/, DIGIT],
  [/\w/, LETTER],
];

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const CLASSES = Uint8Array.from(ASCII, (text) => CLASS_PATTERNS.find(([pattern]) => pattern.test(text))?.[1] ?? OTHER);

/** For each character, the word that it starts when followed by something; `END` where there is none. */
function punctuationTable(spell: (character: string) => string): Word[] {
  return ASCII.map((character) => PUNCTUATION.get(spell(character)) ?? END);
}

const ALONE = punctuationTable((character) => character);
const DOUBLED = punctuationTable((character) => character + character);
const WITH_EQUALS = punctuationTable((character) => `${character}=`);
const DOUBLED_WITH_EQUALS = punctuationTable((character) => `${character}${character}=`);

const QUOTED_PATH = /[ \t]*("[^"\n]+"|<[^>\n]+>)/y;

const encoder = new TextEncoder();

/**
 * A byte for each character, then two zeros so that no loop needs to look for the end. Bytes are read much faster
 * than a string, whose form the engine checks at every character. What is not ASCII becomes a control character.
 */
function bytesOf(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length + 2);
  const { read, written } = encoder.encodeInto(text, bytes);
  if (read === written && read === text.length) return bytes;
  encoder.encodeInto(text.replace(/[\u0080-\uffff]/g, "\x7f"), bytes);
  return bytes.fill(0, text.length);
}

/** Splits one file into tokens. */
export class Lexer {
  readonly file: SourceFile;
  /** The position of the last token. */
  start = 0;
  /** While set, a line's end is a token, and the lexer stays before it. */
  inDirective = false;
  private offset = 0;
  private readonly text: string;
  private readonly bytes: Uint8Array;
  private readonly words: WordTable;
  private readonly reporter: Reporter;
  /** The offset of some `/*` at or after which the next block comment starts. */
  private nextCommentOpening = -1;

  constructor(file: SourceFile, words: WordTable, reporter: Reporter) {
    this.file = file;
    this.text = file.text;
    this.bytes = bytesOf(file.text);
    this.words = words;
    this.reporter = reporter;
  }

  /** The position just after the last token. */
  get end(): number {
    return this.file.base + this.offset;
  }

  rewind(): void {
    this.offset = 0;
    this.inDirective = false;
  }

  next(): Word {
    const { bytes } = this;
    let offset = this.offset;
    let startsLine = offset === 0;
    for (;;) {
      let code = bytes[offset];
      while (code === SPACE || code === TAB) code = bytes[++offset];
      const characterClass = CLASSES[code];
      if (characterClass === LETTER) return this.readName(offset);
      if (characterClass === SIMPLE) return this.take(ALONE[code], offset, 1);
      if (characterClass === BLANK) {
        offset++;
      } else if (code === LINE_FEED) {
        if (this.inDirective) break;
        startsLine = true;
        offset++;
      } else if (characterClass === OPERATOR) {
        return this.readOperator(offset, code);
      } else if (characterClass === DIGIT) {
        return this.readNumber(offset);
      } else if (code === DOT) {
        return CLASSES[this.bytes[offset + 1]] === DIGIT ? this.readNumber(offset) : this.take(ALONE[DOT], offset, 1);
      } else if (code === HASH) {
        return startsLine ? this.take(DIRECTIVE, offset, 1) : this.readOperator(offset, code);
      } else if (offset >= this.text.length) {
        break;
      } else {
        const skipped = code === SLASH ? this.afterComment(offset) : this.afterOddSpace(offset);
        if (skipped === offset) return code === SLASH ? this.readOperator(offset, code) : this.readStray(offset);
        offset = skipped;
      }
    }
    return this.take(this.inDirective ? NEWLINE : END, offset, 0);
  }

  private take(word: Word, offset: number, length: number): Word {
    this.start = this.file.base + offset;
    this.offset = offset + length;
    return word;
  }

  private readName(start: number): Word {
    const { bytes } = this;
    const classes = CLASSES;
    let hash = HASH_SEED;
    let end = start;
    for (let code = bytes[end]; classes[code] >= DIGIT; code = bytes[++end]) hash = hashStep(hash, code);
    return this.take(this.words.intern(this.text, bytes, start, end, hash, "name"), start, end - start);
  }

  private readOperator(offset: number, code: number): Word {
    const second = this.bytes[offset + 1];
    if (second === code && DOUBLED[code] !== END) {
      const isShiftAssignment = DOUBLED_WITH_EQUALS[code] !== END && this.bytes[offset + 2] === EQUALS;
      return isShiftAssignment ? this.take(DOUBLED_WITH_EQUALS[code], offset, 3) : this.take(DOUBLED[code], offset, 2);
    }
    if (second === EQUALS && WITH_EQUALS[code] !== END) return this.take(WITH_EQUALS[code], offset, 2);
    return this.take(ALONE[code], offset, 1);
  }

  private afterDigits(start: number): number {
    let end = start;
    while (CLASSES[this.bytes[end]] === DIGIT) end++;
    return end;
  }

  /** Takes any suffix along; whether the whole is a valid number is for its reader to say. */
  private readNumber(start: number): Word {
    const { bytes } = this;
    let end = this.afterDigits(start);
    const isHexadecimal = bytes[start] === ZERO && (bytes[end] | LOWER_CASE) === LOWER_X;
    if (bytes[end] === DOT) end = this.afterDigits(end + 1);
    if (!isHexadecimal && (bytes[end] | LOWER_CASE) === LOWER_E) {
      const sign = bytes[end + 1];
      if (sign === PLUS || sign === MINUS) end += 2;
    }
    while (CLASSES[bytes[end]] >= DIGIT) end++;
    let hash = HASH_SEED;
    for (let offset = start; offset < end; offset++) hash = hashStep(hash, bytes[offset]);
    return this.take(this.words.intern(this.text, bytes, start, end, hash, "number"), start, end - start);
  }

  private readStray(offset: number): Word {
    const character = String.fromCodePoint(this.text.codePointAt(offset) ?? 0);
    return this.take(new Word(character, "stray"), offset, character.length);
  }

  /** Reports a run of spaces that GLSL does not allow, and reads on as if they were plain ones. */
  private afterOddSpace(start: number): number {
    let end = start;
    while (this.bytes[end] !== LINE_FEED && isLikeSpace(this.text.charAt(end))) end++;
    if (end > start) {
      const position = this.file.base + start;
      this.reporter.error(
        "stray-character",
        { start: position, end: position + 1 },
        ...describeStrayCharacter(this.text[start]),
      );
    }
    return end;
  }

  /** The offset after a comment that starts at this slash, or the same offset if none does. */
  private afterComment(offset: number): number {
    const second = this.bytes[offset + 1];
    if (second === SLASH) return this.find("\n", offset);
    if (second !== STAR) return offset;
    const closing = this.text.indexOf("*/", offset + 2);
    if (closing >= 0) return closing + 2;
    const start = this.file.base + offset;
    return this.reporter.halt("unclosed-comment", { start, end: start + 2 }, "this comment has no closing `*/`");
  }

  private find(wanted: string, from: number): number {
    const found = this.text.indexOf(wanted, from);
    return found < 0 ? this.text.length : found;
  }

  /** Reads `"path"` or `<path>`, with its marks, if one comes next. */
  readPath(): string | undefined {
    QUOTED_PATH.lastIndex = this.offset;
    const quoted = QUOTED_PATH.exec(this.text)?.[1];
    if (quoted !== undefined) this.offset = QUOTED_PATH.lastIndex;
    return quoted;
  }

  /** Moves to the end of the line, and returns what was on it without comments. Runs of blanks become one space. */
  restOfLine(): string {
    let rest = "";
    let from = this.offset;
    while (this.offset < this.text.length && this.bytes[this.offset] !== LINE_FEED) {
      const afterComment = this.bytes[this.offset] === SLASH ? this.afterComment(this.offset) : this.offset;
      if (afterComment === this.offset) {
        this.offset++;
      } else {
        rest += `${this.text.slice(from, this.offset)} `;
        from = afterComment;
        this.offset = afterComment;
      }
    }
    return (rest + this.text.slice(from, this.offset)).replace(/[ \t\v\f]+/g, " ").replace(/^ | $/g, "");
  }

  /** Moves past the `#` of the next directive without making tokens; `false` if there is none. */
  skipToDirective(): boolean {
    if (this.nextCommentOpening < this.offset) this.nextCommentOpening = this.find("/*", this.offset);
    for (let hash = this.find("#", this.offset); ; hash = this.find("#", hash + 1)) {
      if (this.nextCommentOpening < hash) return this.skipToDirectiveAmongComments();
      if (hash === this.text.length) {
        this.offset = hash;
        return false;
      }
      let before = hash - 1;
      while (CLASSES[this.bytes[before]] === BLANK) before--;
      // Most directives are conditionals, which count, or `#define`s, which do not.
      if (this.bytes[before] === LINE_FEED && this.bytes[hash + 1] !== LOWER_D) {
        this.take(DIRECTIVE, hash, 1);
        return true;
      }
    }
  }

  private skipToDirectiveAmongComments(): boolean {
    for (this.restOfLine(); this.offset < this.text.length; this.restOfLine()) {
      let offset = this.offset + 1;
      for (let previous = -1; previous !== offset; ) {
        previous = offset;
        if (CLASSES[this.bytes[offset]] === BLANK) offset++;
        else if (this.bytes[offset] === SLASH) offset = this.afterComment(offset);
      }
      this.offset = offset;
      if (this.bytes[offset] === HASH) {
        this.take(DIRECTIVE, offset, 1);
        return true;
      }
    }
    return false;
  }
}
