import { versionText } from "../../lang/dialect.ts";
import { END } from "../words.ts";
import type { Preprocessor } from "./preprocessor.ts";

/** Writes out a preprocessor's tokens, on the lines and with the indentation that they had. */
export function preprocessedText(preprocessor: Preprocessor): string {
  const { sources } = preprocessor.reporter;
  const lines = preprocessor.versionDirective === null ? [] : [`#version ${versionText(preprocessor.dialect.version)}`];
  let lastLine = 0;
  let lastFile = sources.files[0];
  let lastEnd = 0;
  preprocessor.client = {
    keepDirective(text: string): void {
      lines.push(text);
      lastLine = 0;
    },
  };
  for (let word = preprocessor.next(); word !== END; word = preprocessor.next()) {
    const [file, line] = sources.placeAt(preprocessor.start);
    if (file !== lastFile || line > lastLine) {
      lines.push(/^[ \t]*/.exec(file.lineText(line))?.[0] + word.text);
      lastFile = file;
      lastLine = line;
    } else {
      lines[lines.length - 1] += preprocessor.start === lastEnd ? word.text : ` ${word.text}`;
    }
    // A token that the preprocessor made may not be as long as what it replaced, so it touches nothing.
    const isAsWritten = file.text.startsWith(word.text, preprocessor.start - file.base);
    lastEnd = isAsWritten ? preprocessor.start + word.length : -1;
  }
  return lines.map((line) => `${line}\n`).join("");
}
