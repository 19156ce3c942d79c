import type { Reporter } from "../../base/diagnostics.ts";
import type { SourceFile } from "../../base/sources.ts";
import { DIRECTIVE, END, HASH_SEED, hashStep, NEWLINE, PUNCTUATION, Word, type WordTable } from "../words.ts";
import { describeStrayCharacter, isLikeSpace } from "./characters.ts";

const LINE_FEED = 10;
const HASH = 35;
const STAR = 42;
const PLUS = 43;
const MINUS = 45;
const DOT = 46;
const SLASH = 47;
const ZERO = 48;
const EQUALS = 61;
const LOWER_E = 101;
const LOWER_X = 120;
/** Or this into an ASCII letter to get its lower case. */
const LOWER_CASE = 32;

// The classes of characters. Those that can continue a name come last, so that one comparison finds them.
const OTHER = 0;
const BLANK = 1;
const SIMPLE = 2;
const OPERATOR = 3;
const DIGIT = 4;
const LETTER = 5;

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

const QUOTED_PATH = /[ \t]*("[^"\n]*"|<[^>\n]*>)/y;

function classOf(code: number): number {
  return code < 128 ? CLASSES[code] : OTHER;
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
  private readonly words: WordTable;
  private readonly reporter: Reporter;
  /** The offset of some `/*` at or after which the next block comment starts. */
  private nextCommentOpening = -1;

  constructor(file: SourceFile, words: WordTable, reporter: Reporter) {
    this.file = file;
    this.text = file.text;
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

  /** Reading past the end would make the engine fall back to slower code for good. */
  private codeAt(offset: number): number {
    return offset < this.text.length ? this.text.charCodeAt(offset) : 0;
  }

  next(): Word {
    const { text } = this;
    let offset = this.offset;
    let startsLine = offset === 0;
    while (offset < text.length) {
      const code = text.charCodeAt(offset);
      const characterClass = classOf(code);
      if (characterClass === BLANK) {
        offset++;
      } else if (characterClass === LETTER) {
        return this.readName(offset, code);
      } else if (characterClass === SIMPLE) {
        return this.take(ALONE[code], offset, 1);
      } else if (code === LINE_FEED) {
        if (this.inDirective) break;
        startsLine = true;
        offset++;
      } else if (characterClass === OPERATOR) {
        return this.readOperator(offset, code);
      } else if (characterClass === DIGIT) {
        return this.readNumber(offset);
      } else if (code === DOT) {
        return classOf(this.codeAt(offset + 1)) === DIGIT ? this.readNumber(offset) : this.take(ALONE[DOT], offset, 1);
      } else if (code === HASH) {
        return startsLine ? this.take(DIRECTIVE, offset, 1) : this.readOperator(offset, code);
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

  private readName(start: number, firstCode: number): Word {
    const { text } = this;
    let hash = hashStep(HASH_SEED, firstCode);
    let end = start + 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (classOf(code) < DIGIT) break;
      hash = hashStep(hash, code);
    }
    return this.take(this.words.intern(text, start, end, hash, "name"), start, end - start);
  }

  private readOperator(offset: number, code: number): Word {
    const second = this.codeAt(offset + 1);
    if (second === code && DOUBLED[code] !== END) {
      const isShiftAssignment = DOUBLED_WITH_EQUALS[code] !== END && this.codeAt(offset + 2) === EQUALS;
      return isShiftAssignment ? this.take(DOUBLED_WITH_EQUALS[code], offset, 3) : this.take(DOUBLED[code], offset, 2);
    }
    if (second === EQUALS && WITH_EQUALS[code] !== END) return this.take(WITH_EQUALS[code], offset, 2);
    return this.take(ALONE[code], offset, 1);
  }

  private afterDigits(start: number): number {
    let end = start;
    while (classOf(this.codeAt(end)) === DIGIT) end++;
    return end;
  }

  /** Takes any suffix along; whether the whole is a valid number is for its reader to say. */
  private readNumber(start: number): Word {
    let end = this.afterDigits(start);
    const isHexadecimal = this.codeAt(start) === ZERO && (this.codeAt(end) | LOWER_CASE) === LOWER_X;
    if (this.codeAt(end) === DOT) end = this.afterDigits(end + 1);
    if (!isHexadecimal && (this.codeAt(end) | LOWER_CASE) === LOWER_E) {
      const sign = this.codeAt(end + 1);
      if (sign === PLUS || sign === MINUS) end += 2;
    }
    while (classOf(this.codeAt(end)) >= DIGIT) end++;
    let hash = HASH_SEED;
    for (let offset = start; offset < end; offset++) hash = hashStep(hash, this.text.charCodeAt(offset));
    return this.take(this.words.intern(this.text, start, end, hash, "number"), start, end - start);
  }

  private readStray(offset: number): Word {
    const character = String.fromCodePoint(this.text.codePointAt(offset) ?? 0);
    return this.take(new Word(character, "stray"), offset, character.length);
  }

  /** Reports a run of spaces that GLSL does not allow, and reads on as if they were plain ones. */
  private afterOddSpace(start: number): number {
    let end = start;
    while (this.codeAt(end) !== LINE_FEED && isLikeSpace(this.text.charAt(end))) end++;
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
    const second = this.codeAt(offset + 1);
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

  /** Moves to the end of the line, and returns what was on it without comments. A quoted path may hold `//`. */
  restOfLine(startsWithPath = false): string {
    let rest = "";
    let from = this.offset;
    QUOTED_PATH.lastIndex = from;
    if (startsWithPath && QUOTED_PATH.test(this.text)) this.offset = QUOTED_PATH.lastIndex;
    while (this.offset < this.text.length && this.codeAt(this.offset) !== LINE_FEED) {
      const afterComment = this.codeAt(this.offset) === SLASH ? this.afterComment(this.offset) : this.offset;
      if (afterComment === this.offset) {
        this.offset++;
      } else {
        rest += `${this.text.slice(from, this.offset)} `;
        from = afterComment;
        this.offset = afterComment;
      }
    }
    return (rest + this.text.slice(from, this.offset)).trim();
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
      while (classOf(this.text.charCodeAt(before)) === BLANK) before--;
      if (this.text.charCodeAt(before) === LINE_FEED) {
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
        if (classOf(this.codeAt(offset)) === BLANK) offset++;
        else if (this.codeAt(offset) === SLASH) offset = this.afterComment(offset);
      }
      this.offset = offset;
      if (this.codeAt(offset) === HASH) {
        this.take(DIRECTIVE, offset, 1);
        return true;
      }
    }
    return false;
  }
}
