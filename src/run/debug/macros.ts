import { Halt, Reporter } from "../../base/diagnostics.ts";
import { type Located, SourceTable } from "../../base/sources.ts";
import type { Macro } from "../../front/preprocess/macros.ts";
import { Preprocessor } from "../../front/preprocess/preprocessor.ts";
import { END } from "../../front/words.ts";
import type { Dialect } from "../../lang/dialect.ts";
import { writtenText } from "./files.ts";

/** A compile does not keep its macros, so they are found by preprocessing its files again. */

function lineAt(sources: SourceTable, position: number): string {
  const [file, line] = sources.placeAt(position);
  return `${line} ${file.name}`;
}

function definitionOf(name: string, { parameters, body }: Macro): string {
  const list = parameters === null ? "" : `(${parameters.map(({ text }) => text).join(", ")})`;
  return `#define ${name}${list} ${body.map(({ word }) => word.text).join(" ")}\n`;
}

/** The macros that are defined at a place, as `#define` lines. */
export function macrosAt({ sources, start }: Located, { stage, env, device }: Dialect): string {
  const [first, ...others] = sources.files;
  const included = others.filter(({ includedAt }) => includedAt !== null);
  const again = new SourceTable();
  const include = (): { name: string; source: string } => {
    const [next] = included;
    // An `#include` that `#pragma once` ruled out has left no file.
    const isNext = next?.includedAt && lineAt(sources, next.includedAt.start) === lineAt(again, reader.lexer.start);
    if (isNext) included.shift();
    return isNext ? { name: next.name, source: writtenText(next) } : { name: "", source: "" };
  };
  const definitions = others.find(({ includedAt }) => includedAt === null)?.text ?? "";
  const file = again.addFile(first.name, writtenText(first));
  const reader = new Preprocessor(file, new Reporter(again), { stage, env, device, definitions, include });
  const wanted = lineAt(sources, start);
  try {
    while (reader.next() !== END && lineAt(again, reader.start) !== wanted);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
  }
  return reader.words.words
    .map(({ text, macro }) => (macro?.origin === "user" ? definitionOf(text, macro) : ""))
    .join("");
}
