import type { Piece } from "./pieces.ts";
import { isBuiltInFunction, isKeyword } from "./vocabulary.ts";

const FLOAT = /^(?=.*[.eE])(\d*)\.?(\d*)(?:[eE]([-+]?\d{1,3}))?([fF]|lf|LF)?$/;

/** The shortest spelling of exactly the same decimal number. Anything but a float is left as it is. */
export function shortestFloat(text: string): string {
  const [match, whole, fraction, power = "0", suffix = ""] = FLOAT.exec(text) ?? [];
  if (match === undefined) return text;
  const unpadded = (whole + fraction).replace(/^0+/, "");
  let length = unpadded.length;
  while (unpadded[length - 1] === "0") length--;
  const digits = unpadded.slice(0, length);
  if (digits === "") return `0.${suffix}`;

  const exponent = Number(power) - fraction.length + unpadded.length - length;
  const point = length + exponent;
  const padded = "0".repeat(Math.max(-point, 0)) + digits + "0".repeat(Math.max(exponent, 0));
  const plain = `${padded.slice(0, Math.max(point, 0))}.${padded.slice(Math.max(point, 0))}`;
  const scientific = `${digits}e${exponent}`;
  const shortest = (scientific.length < plain.length ? scientific : plain) + suffix;
  return shortest.length < text.length ? shortest : text;
}

function touchesUnknownText(before: Piece | undefined, number: Piece, after: Piece): boolean {
  // A name right against a number, as in `NUM_LIGHTS.0`, is to be replaced by digits.
  const touchesBefore = number.gap === "" && (before === undefined || before.kind === "hole" || before.kind === "name");
  const touchesAfter = after.gap === "" && (after.kind === "hole" || after.kind === "end");
  return touchesBefore || touchesAfter || after.text === "." || before?.text === "##" || after.text === "##";
}

/** `callee` is what stands before the innermost open parenthesis, if this text has one. */
function shorten(before: Piece | undefined, number: Piece, after: Piece, callee: Piece | undefined): void {
  if (number.isKept || touchesUnknownText(before, number, after)) return;
  const startsArgument = before?.text === "(" || before?.text === ",";
  const endsArgument = after.text === ")" || after.text === ",";
  const isLanguage =
    callee?.kind === "punctuation" || isKeyword(callee?.text ?? "") || isBuiltInFunction(callee?.text ?? "");
  // A macro may paste the first or the last token of an argument to another.
  if ((startsArgument || endsArgument) && !isLanguage) return;

  number.text = shortestFloat(number.text);
  // A constructor converts an integer, and every precision holds these.
  const isComponent = startsArgument && endsArgument && /^(vec|mat)[234]$/.test(callee?.text ?? "");
  if (isComponent && /^\d\d?\.$/.test(number.text)) number.text = number.text.slice(0, -1);
}

export function shortenNumbers(pieces: readonly Piece[]): void {
  let callees: (Piece | undefined)[] = [];
  for (const [index, piece] of pieces.entries()) {
    if (piece.text === "(") callees.push(pieces[index - 1]);
    else if (piece.text === ")") callees.pop();
    // These may open or close parentheses that we do not see.
    else if (piece.kind === "hole" || piece.kind === "directive") callees = [];
    else if (piece.kind === "number") shorten(pieces[index - 1], piece, pieces[index + 1], callees.at(-1));
  }
}
