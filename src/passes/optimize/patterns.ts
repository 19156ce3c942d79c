/** One side of a rule. */
export interface Pattern {
  /** An operation, or else a variable or a number. */
  readonly head: string;
  readonly kind: "operation" | "variable" | "constant" | "number";
  readonly operands: readonly Pattern[];
  /** Of a number. */
  readonly value: number;
}

function leafOf(head: string): Pattern {
  if (head.startsWith("#")) return { head, kind: "constant", operands: [], value: Number(head) };
  return { head, kind: /\d/.test(head) ? "number" : "variable", operands: [], value: Number(head) };
}

function readList(words: string[]): Pattern {
  const head = words.shift() ?? "";
  const operands: Pattern[] = [];
  for (let word = words.shift(); word !== undefined && word !== ")"; word = words.shift()) {
    operands.push(word === "(" ? readList(words) : leafOf(word));
  }
  return operands.length === 0 ? leafOf(head) : { head, kind: "operation", operands, value: 0 };
}

export function parsePattern(text: string): Pattern {
  return readList(text.match(/[()]|[^\s()]+/g) ?? []);
}
