import { BINARY_PRECEDENCE, type BinaryOperator } from "../lang/operators.ts";
import type { Overload } from "../lang/overloads.ts";
import type { Type } from "../lang/types.ts";
import type { AssignOperator, Expression, Swizzle, UpdateOperator } from "../tree/nodes.ts";
import type { Binding } from "./check/scopes.ts";
import { HASH_SEED } from "./preprocess/codes.ts";
import type { Macro } from "./preprocess/macros.ts";

export type Punctuation =
  | BinaryOperator
  | AssignOperator
  | UpdateOperator
  | ("!" | "~" | "?" | ":" | ";" | "." | "(" | ")" | "[" | "]" | "{" | "}" | "#" | "##");

export type StatementKeyword =
  | ("if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default")
  | ("break" | "continue" | "return" | "discard" | "demote" | "precision" | "struct");

export type KeywordKind = StatementKeyword | "type" | "qualifier" | "constant" | "reserved";

/** `directive` is a `#` that starts a line; `newline` appears only at the end of a directive. */
export type WordKind = Punctuation | KeywordKind | "name" | "number" | "stray" | "directive" | "newline" | "end";

const NO_BYTES = new Uint8Array(0);

/**
 * The spelling of a token, which exists once in a compile. All that is known of a spelling hangs on it, so that
 * reading a token costs one lookup and no allocation. A token is a word and a position.
 */
export class Word {
  /** A keyword's is swapped for the engine's own copy, which compares at once. */
  text: string;
  /** That of `text`, which the engine is slower to find. */
  readonly length: number;
  readonly hash: number;
  kind: WordKind;
  /** An identifier or a keyword; the preprocessor does not tell them apart. */
  readonly isName: boolean;
  /** As an operator between operands, assignment and `?` included; 0 for any other word. */
  readonly precedence: number;
  /** Where it was first seen. */
  bytes: Uint8Array = NO_BYTES;
  offset = 0;
  macro: Macro | null = null;
  /** What the name means in the innermost scope that declares it. */
  binding: Binding | null = null;
  /** For a type's keyword. */
  type: Type | null = null;
  /** The rest remember what was worked out at the word's first use. */
  overloads: readonly Overload[] | null = null;
  literal: Expression | null = null;
  swizzle: Swizzle | null = null;
  /** Found fit to name something of the author's. */
  isOrdinary = false;

  constructor(text: string, kind: WordKind, precedence = 0, hash = 0) {
    this.text = text;
    this.length = text.length;
    this.hash = hash;
    this.kind = kind;
    this.isName = kind === "name";
    this.precedence = precedence;
  }
}

// These words are the same in every compile, and never change.
export const END = new Word("", "end");
export const NEWLINE = new Word("", "newline");
export const DIRECTIVE = new Word("#", "directive");

// biome-ignore format: a row to each family
const PUNCTUATION_KINDS: readonly Punctuation[] = [
  "(", ")", "[", "]", "{", "}", ",", ";", ".", "?", ":", "#", "##",
  "+", "-", "*", "/", "%", "++", "--", "!", "~", "&", "|", "^", "<<", ">>",
  "<", ">", "<=", ">=", "==", "!=", "&&", "||", "^^",
  "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=",
];

export const ASSIGNMENT_PRECEDENCE = 2;
export const CONDITIONAL_PRECEDENCE = 3;

function precedenceOf(kind: Punctuation): number {
  const otherwise = kind === "?" ? CONDITIONAL_PRECEDENCE : kind.endsWith("=") ? ASSIGNMENT_PRECEDENCE : 0;
  return BINARY_PRECEDENCE[kind as BinaryOperator] ?? otherwise;
}

export const PUNCTUATION: ReadonlyMap<string, Word> = new Map(
  PUNCTUATION_KINDS.map((kind) => [kind, new Word(kind, kind, precedenceOf(kind))]),
);

export function hashStep(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

function hashOf(text: string): number {
  let hash = HASH_SEED;
  for (let index = 0; index < text.length; index++) hash = hashStep(hash, text.charCodeAt(index));
  return hash;
}

/** Rules most words out of a fixed set by their hash alone, which spares the engine from hashing their text. */
export class WordFilter {
  private readonly marks = new Uint8Array(1 << 13);

  constructor(texts: Iterable<string>) {
    for (const text of texts) this.marks[hashOf(text) >>> 19] = 1;
  }

  mayHave(word: Word): boolean {
    return this.marks[word.hash >>> 19] === 1;
  }
}

/** The names and numbers of one compile. It is an open hash table, so that a known word is found with no substring. */
export class WordTable {
  /** In order of first appearance. */
  readonly words: Word[] = [];
  /**
   * Told of each new name. It is an object and not a callback because V8 puts a function literal that is assigned to
   * a property in the old generation, from where it would keep the whole compile alive until a full collection.
   */
  listener: { onNewName(word: Word): void } | null = null;

  /** Pairs of a hash and an index into `words`, plus one. */
  private slots = new Int32Array(2048);

  /** `bytes` are the characters of `source`. */
  intern(source: string, bytes: Uint8Array, start: number, end: number, hash: number, kind: WordKind): Word {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const word = this.words[slots[slot + 1] - 1];
      if (word.length === end - start && isSpelledAt(word, bytes, start)) return word;
    }
    const word = new Word(source.slice(start, end), kind, 0, hash);
    slots[slot] = hash;
    slots[slot + 1] = this.words.push(word);
    word.bytes = bytes;
    word.offset = start;
    if (this.words.length * 3 > slots.length) this.grow();
    if (kind === "name") this.listener?.onNewName(word);
    return word;
  }

  get(text: string, kind: WordKind = "name"): Word {
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return this.intern(text, bytes, 0, text.length, hashOf(text), kind);
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 4);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ^ (old[from] >>> 15)) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

function isSpelledAt(word: Word, bytes: Uint8Array, start: number): boolean {
  const { bytes: own, offset, length } = word;
  for (let index = 0; index < length; index++) {
    if (own[offset + index] !== bytes[start + index]) return false;
  }
  return true;
}
