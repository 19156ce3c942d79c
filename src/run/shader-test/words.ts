import { listOf } from "../../base/words.ts";
import { bitsToDouble, bitsToFloat, convertScalar } from "../../lang/arithmetic.ts";
import type { Scalar } from "../../lang/constants.ts";
import type { ScalarKind } from "../../lang/types.ts";
import { Verdict } from "./parse.ts";

const SPECIAL_NUMBERS: ReadonlyMap<string, number> = new Map([
  ["inf", Infinity],
  ["infinity", Infinity],
  ["nan", NaN],
]);

function parseNumber(word: string): number | undefined {
  const [, sign, digits] = /^([-+]?)(.*)/.exec(word.toLowerCase()) ?? [];
  const magnitude = /^0x[\da-f]+$/.test(digits) ? Number(digits) : Number.parseFloat(digits);
  const value = Number.isNaN(magnitude) ? SPECIAL_NUMBERS.get(digits) : magnitude;
  return value !== undefined && sign === "-" ? -value : value;
}

/** In hexadecimal, a float or a double is its bit pattern. */
function parseScalar(word: string, kind: ScalarKind): Scalar | undefined {
  const [, sign, digits] = /^([-+]?)(0x[\da-f]+|\d+)[ul]*$/i.exec(word) ?? [];
  if (kind === "float" || kind === "double") {
    if (!/^0x[\da-f]+$/i.test(word)) return parseNumber(word);
    return kind === "float" ? bitsToFloat(Number(word)) : bitsToDouble(BigInt.asUintN(64, BigInt(word)));
  }
  if (digits === undefined) return parseNumber(word);
  return sign === "-" ? -BigInt(digits) : BigInt(digits);
}

/** Reads the operands of a command. Parentheses and commas only separate them. */
export class Words {
  private readonly words: readonly string[];
  private next = 0;

  constructor(text: string) {
    this.words = text.split(/[\s(),;]+/).filter((word) => word !== "");
  }

  get left(): number {
    return this.words.length - this.next;
  }

  /** Takes the next word if it is this one. */
  take(word: string): boolean {
    if (this.words[this.next] !== word) return false;
    this.next++;
    return true;
  }

  /** Takes the longest run of words that is a key of the table. */
  phrase<T>(table: ReadonlyMap<string, T>): T | undefined {
    for (let end = Math.min(this.words.length, this.next + 6); end > this.next; end--) {
      const found = table.get(this.words.slice(this.next, end).join(" "));
      if (found === undefined) continue;
      this.next = end;
      return found;
    }
    return undefined;
  }

  private wrong(wanted: string, word: string | undefined): Verdict {
    return new Verdict("fail", `expected ${wanted}, but ${word === undefined ? "the line ends" : `found \`${word}\``}`);
  }

  word(wanted: string): string {
    const word = this.words[this.next++];
    if (word === undefined) throw this.wrong(wanted, word);
    return word;
  }

  choice<T>(table: ReadonlyMap<string, T>): T {
    const found = this.phrase(table);
    if (found === undefined) throw this.wrong(listOf([...table.keys()], "or"), this.words[this.next]);
    return found;
  }

  scalar(kind: ScalarKind): Scalar {
    const word = this.word("a number");
    const value = parseScalar(word, kind);
    if (value === undefined) throw this.wrong("a number", word);
    return convertScalar(value, kind);
  }

  number(): number {
    return Number(this.scalar("float"));
  }

  numbers(count: number): number[] {
    return Array.from({ length: count }, () => this.number());
  }

  count(highest: number = 2 ** 24, lowest: number = 0): number {
    const word = this.word("a whole number");
    const value = parseNumber(word);
    if (value !== undefined && Number.isInteger(value) && value >= lowest && value <= highest) return value;
    throw this.wrong(`a whole number from ${lowest} to ${highest}`, word);
  }
}

/** A table from piglit's spelling of each name to ours. */
export function spellings<T extends string>(names: readonly T[], spell: (name: T) => string): ReadonlyMap<string, T> {
  return new Map(names.map((name) => [spell(name), name]));
}
