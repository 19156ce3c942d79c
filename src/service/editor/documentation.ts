import { builtInSummary } from "./built-in-notes.ts";
import type { Entity } from "./entities.ts";
import { lineAround, type Place } from "./places.ts";

/** What the author's comments, or our own notes, say of an entity. */

/** A line of a comment that only decorates. */
const RULE = /^[-=*/#_~]{4,}$/;

function withoutMarks(comment: string): string {
  const lines = comment.replace(/^\s*\/\*+|\*+\/\s*$/g, "").split("\n");
  return lines
    .map((line) => line.replace(/^\s*(?:\/\/+|\*(?!\S))? ?/, "").trimEnd())
    .filter((line) => !RULE.test(line))
    .join("\n")
    .trim();
}

/** The comment that ends the line of a declaration, or else that on the lines just above it. */
function commentAt(place: Place): string {
  const { text } = place.file;
  const [start, end] = lineAround(place);
  const trailing = /\/\/.*|\/\*.*\*\/\s*$/.exec(text.slice(place.offset, end))?.[0];
  if (trailing !== undefined) return withoutMarks(trailing);
  const lines = text.slice(0, start).split("\n").slice(0, -1);
  let first = lines.length;
  if (lines.at(-1)?.trimEnd().endsWith("*/")) {
    do first--;
    while (first > 0 && !lines[first].includes("/*"));
    if (!lines[first].trimStart().startsWith("/*")) return "";
  } else {
    while (first > 0 && lines[first - 1].trimStart().startsWith("//")) first--;
  }
  return withoutMarks(lines.slice(first).join("\n"));
}

export function documentationOf({ name, meaning, declarations }: Entity, declaration?: Place): string {
  if (meaning.kind === "macroParameter") return "A parameter of this macro.";
  if (meaning.kind === "swizzle" || (meaning.kind === "variable" && meaning.variable.storage === "parameter"))
    return "";
  if (declarations.length === 0) return meaning.kind === "field" ? "" : builtInSummary(name);
  const places = meaning.kind === "macro" && declaration !== undefined ? [declaration] : declarations;
  return places.map(commentAt).find((comment) => comment !== "") ?? "";
}
