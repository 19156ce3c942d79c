const INDENT = "  ";

/** Collects indented lines. */
export class Writer {
  private readonly lines: string[] = [];
  private indentation = "";
  private wantsGap = false;

  get lineCount(): number {
    return this.lines.length;
  }

  /** `text` may have several lines. */
  line(text: string): void {
    if (this.wantsGap && this.lines.length > 0) this.lines.push("");
    this.wantsGap = false;
    this.lines.push(this.indentation + text.replaceAll("\n", `\n${this.indentation}`));
  }

  /** Asks for one empty line before the next, if there is a next. */
  gap(): void {
    this.wantsGap = true;
  }

  indented(write: () => void): void {
    const outer = this.indentation;
    this.indentation += INDENT;
    write();
    this.indentation = outer;
  }

  text(): string {
    return `${this.lines.join("\n")}\n`;
  }
}

/** `{ … }` with an item to a line, for a body that stands inside a line, as a struct's does. */
export function braced(items: readonly string[]): string {
  const lines = items.flatMap((item) => item.split("\n"));
  return `{\n${lines.map((line) => `${INDENT}${line}\n`).join("")}}`;
}
