export interface Token {
  readonly kind: "word" | "string" | "source" | "punctuation";
  /** For a string or a source, its content. */
  readonly text: string;
  readonly line: number;
}

const tabWidth = 4;

/** A cursor over the tokens of a .test file. */
export class TokenReader {
  private readonly tokens: Token[];
  private readonly file: string;
  private position = 0;

  constructor(text: string, file: string) {
    this.file = file;
    this.tokens = tokenize(text.replaceAll("\r\n", "\n"));
  }

  atEnd(): boolean {
    return this.position >= this.tokens.length;
  }

  /** Takes the next token if it is this word or punctuation. */
  accept(text: string): boolean {
    const token = this.tokens[this.position];
    if (token?.text !== text || token.kind === "string" || token.kind === "source") return false;
    this.position++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.fail(`expected ${text}`);
  }

  take(kind: Token["kind"]): string {
    const token = this.tokens[this.position];
    // An empty string and an empty source look alike.
    const fits = token?.kind === kind || (kind === "string" && token?.kind === "source");
    if (token === undefined || !fits) this.fail(`expected a ${kind}`);
    this.position++;
    return token.text;
  }

  /** Reads items up to `close`, with `separator` between them. */
  list<Item>(separator: string, close: string, readItem: () => Item): Item[] {
    const items = [readItem()];
    while (this.accept(separator)) items.push(readItem());
    this.expect(close);
    return items;
  }

  line(): number {
    return (this.tokens[this.position] ?? this.tokens.at(-1))?.line ?? 1;
  }

  fail(message: string): never {
    const found = this.tokens[this.position]?.text ?? "the end of the file";
    throw new Error(`${this.file}:${this.line()}: ${message}, at ${found.slice(0, 40)}`);
  }
}

const tokenPattern = new RegExp(
  [
    String.raw`\s+|#.*`,
    String.raw`""[ \t]*\n(?<source>(?:\\[\s\S]|[^\\])*?)""`,
    String.raw`"(?<string>(?:\\.|[^"\\])*)"`,
    String.raw`(?<word>[\w.+-]+)`,
    String.raw`(?<punctuation>\S)`,
  ].join("|"),
  "g",
);

function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (const match of text.matchAll(tokenPattern)) {
    const { source, string, word, punctuation } = match.groups ?? {};
    if (word !== undefined) tokens.push({ kind: "word", text: word, line });
    else if (punctuation !== undefined) tokens.push({ kind: "punctuation", text: punctuation, line });
    else if (string !== undefined) tokens.push({ kind: "string", text: decodeEscapes(string), line });
    else if (source !== undefined)
      tokens.push({ kind: "source", text: decodeEscapes(removeIndentation(source)), line });
    if (word === undefined) line += match[0].split("\n").length - 1;
  }
  return tokens;
}

function decodeEscapes(text: string): string {
  return text.replace(/\\([\s\S])/g, (_escape, character: string) => {
    if (character === "n") return "\n";
    return character === "t" ? "\t" : character;
  });
}

/** Removes the first line's indentation from every line. */
function removeIndentation(source: string): string {
  const indentation = (/^[ \t]*/.exec(source)?.[0] ?? "").replaceAll("\t", " ".repeat(tabWidth)).length;
  const lines = source.split("\n").map((line) => {
    let start = 0;
    for (let columns = 0; columns < indentation && (line[start] === " " || line[start] === "\t"); start++) {
      columns += line[start] === "\t" ? tabWidth : 1;
    }
    return line.slice(start);
  });
  return lines.join("\n");
}
