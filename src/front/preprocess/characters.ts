/** Names for the characters that find their way into shaders from web pages and word processors. */

const CHARACTER_NAMES: readonly (readonly [pattern: RegExp, name: string, hint?: string])[] = [
  [/[\u00a0\u202f]/, "a no-break space", "replace it with a plain space"],
  [/[\u00ad\u200b-\u200f\u2060\ufeff]/, "an invisible character", "delete it"],
  [/\s/, "an unusual space", "replace it with a plain space"],
  [/[\u2018-\u201f]/, "a curly quote", "GLSL has no strings, and `#include` takes straight quotes"],
  [/["'`]/, "a quote", "GLSL has no strings"],
  [/[\u2010-\u2015\u2212]/, "a dash", "write `-`"],
  [/\u00d7/, "a multiplication sign", "write `*`"],
  [/[\u037e\uff1b]/, "a look-alike of the semicolon", "write `;`"],
  [/\\/, "a backslash", "to continue a line, it must be the last character on it"],
  [/\ufffd/, "a byte that is not UTF-8", "save the file as UTF-8"],
  [/\p{Cc}/u, "a control character", "delete it"],
  [/\p{L}/u, "a letter outside ASCII", "names may hold only A to Z, a to z, digits and `_`"],
];

/** Whether a character takes up no more than space, so that the code around it can still be read. */
export function isLikeSpace(character: string): boolean {
  return /[\s\u00ad\u200b-\u200f\u2060]/.test(character);
}

export function describeStrayCharacter(character: string): [message: string, hint: string | undefined] {
  const [, name, hint] = CHARACTER_NAMES.find(([pattern]) => pattern.test(character)) ?? [];
  const code = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  const shown = /[\p{C}\s]/u.test(character) ? code : `\`${character}\`, ${code}`;
  return [`${name ?? "this character"} (${shown}) cannot appear outside a comment`, hint];
}

/** Whether the start of a file, outside what would be comments, is too full of odd bytes to be text. */
export function looksBinary(text: string): boolean {
  const code = text.slice(0, 4096).replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, "");
  const oddCount = code.match(/(?!\s)[\p{Cc}\ufffd]/gu)?.length ?? 0;
  return oddCount > 1 && oddCount * 20 > code.length;
}

/** Notes on the first character of a directive's text that is not ASCII, if it has one. */
export function strayNotes(text: string): (string | undefined)[] {
  const stray = /[^ -~]/u.exec(text)?.[0];
  return stray === undefined ? [] : describeStrayCharacter(stray);
}
