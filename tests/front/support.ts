import { expect, test } from "vitest";
import { compile, preprocess } from "../../src/api/index.ts";
import { typeName } from "../../src/lang/types.ts";
import { functionOf, moduleOf } from "../support/modules.ts";

/** The text starts on line 2. */
export function withVersion(version, text) {
  return `#version ${version}\n${text}\n`;
}

/** A code for an error, and `warning:code` for a warning, for each diagnostic of a result. */
export function summary({ diagnostics }) {
  return diagnostics.map(({ severity, code }) => (severity === "error" ? code : `warning:${code}`)).join(" ");
}

/** Compiles as a library, so that no `main` is needed; in the vertex stage, where every number has a precision. */
export function check(version, text, options = {}) {
  return compile(withVersion(version, text), { stage: "vertex", library: true, ...options });
}

/** One test to a row of `[text, summary]`. A row with no summary must compile with no diagnostic at all. */
export function verdicts(version, options, rows) {
  for (const [text, expected = ""] of rows) {
    test(`${version}: ${JSON.stringify(text).slice(1, -1).slice(0, 200)} → ${expected || "ok"}`, () => {
      const shader = check(version, text, options);
      expect(summary(shader), messages(shader)).toBe(expected);
    });
  }
}

/** As `verdicts`, with each text as the body of `main`, after the `globals`. */
export function bodyVerdicts(version, { globals = "", ...options }, rows) {
  for (const [body, expected = ""] of rows) {
    test(`${version}: ${body} → ${expected || "ok"}`, () => {
      const shader = check(version, `${globals}\nvoid main() { ${body} }`, options);
      expect(summary(shader), messages(shader)).toBe(expected);
    });
  }
}

/** Every message and note of a result, one to a line. */
export function messages({ diagnostics }) {
  return diagnostics.flatMap(({ message, notes }) => [message, ...notes.map((note) => note.message)]).join("\n");
}

export function placeOf({ file, line, column }) {
  return `${file}:${line}:${column}`;
}

/** The preprocessor's output as tokens with one space between them, without directives. */
export function tokensOf(source, options) {
  const result = preprocess(source, options);
  expect(result.ok, messages(result)).toBe(true);
  const code = result.text.replace(/^#.*/gm, "");
  return (code.match(/[\w.]+|[-+*/<>=&|!]+|\S/g) ?? []).join(" ");
}

/** An `include` option that finds the files of a record. */
export function filesOf(files) {
  return (path) => (Object.hasOwn(files, path) ? { name: path, source: files[path] } : undefined);
}

/** The tree of one expression, which may use the `globals`. */
export function expressionOf(version, globals, text, stage = "vertex") {
  const module = moduleOf(withVersion(version, `${globals}\nvoid main() { ${text}; }`), stage);
  return functionOf(module, "main").body.at(-1).expression;
}

export function typeOf(version, globals, text, stage) {
  return typeName(expressionOf(version, globals, text, stage).type);
}

export function repeat(count, partAt, separator = "") {
  return Array.from({ length: count }, (_, index) => partAt(index)).join(separator);
}
