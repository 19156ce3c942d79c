const LINE_DIRECTIVE = /^[ \t]*#[ \t]*line\b[^\r\n/\\]*(?=\r|\n|\/\/|$)/gm;

/** An editor shows the lines as they are, so what `#line` says of them is blanked out. Every offset stays. */
export function withoutLineDirectives(text: string): string {
  return text.replace(LINE_DIRECTIVE, (directive) => " ".repeat(directive.length));
}
