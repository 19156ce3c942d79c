import { expect, test } from "vitest";
import { formatDiagnostics } from "../../src/base/format.ts";

function at(sourceLine, marked) {
  const column = sourceLine.indexOf(marked) + 1;
  return { file: "a.frag", line: 7, column, endLine: 7, endColumn: column + marked.length, sourceLine };
}

const error = (place, rest) => ({
  severity: "error",
  code: "some-code",
  message: "wrong",
  notes: [],
  ...place,
  ...rest,
});
const frameOf = (place) =>
  formatDiagnostics([error(place)])
    .split("\n")
    .slice(1)
    .map((line) => line.slice(8));

test("shows the place, a frame, and notes with and without their own", () => {
  const notes = [{ message: "did you mean `color`?" }, { message: "declared here", ...at("vec4 color;", "color") }];
  expect(formatDiagnostics([error(at("  colour = 1;", "colour"), { notes })])).toBe(
    [
      "a.frag:7:3: error: wrong [some-code]",
      "    7 |   colour = 1;",
      "      |   ^~~~~~",
      "  note: did you mean `color`?",
      "  a.frag:7:6: note: declared here",
      "    7 | vec4 color;",
      "      |      ^~~~~",
    ].join("\n"),
  );
  expect(formatDiagnostics([])).toBe("");
});

test("keeps the mark under its text after tabs and wide characters", () => {
  expect(frameOf(at("\t\tbad;", "bad"))).toEqual(["        bad;", "        ^~~"]);
  expect(frameOf(at("/*色*/ bad", "bad"))[1]).toBe("       ^~~");
});

test("marks to the end of the line when a span goes on, and past it when something is missing", () => {
  expect(frameOf({ ...at("a = f(", "f"), endLine: 9, endColumn: 1 })[1]).toBe("    ^~");
  expect(frameOf({ ...at("a = 1", "1"), column: 6, endColumn: 7 })[1]).toBe("     ^");
});

test("shows a window on a very long line", () => {
  const [text, mark] = frameOf(at(`${"x + ".repeat(5000)}bad${" + x".repeat(5000)}`, "bad"));
  expect(text).toMatch(/^….{120}…$/);
  expect(mark.indexOf("^~~")).toBe(text.indexOf("bad"));
});

test("spells out control characters wherever they are", () => {
  const place = { ...at("\x1b[2J \u202e bad", "bad"), file: "a\x07.frag" };
  const text = formatDiagnostics([error(place, { message: "#error \x9b1m", notes: [{ message: "\r" }] })]);
  expect(text).toMatch(/^[ -~\n]*$/);
  const [, line, mark] = text.split("\n");
  expect(line).toContain("<U+001B>[2J <U+202E> bad");
  expect(mark.indexOf("^~~")).toBe(line.indexOf("bad"));
});

test("colour adds nothing but colour", () => {
  const diagnostics = [error(at("a bad b", "bad"))];
  const colored = formatDiagnostics(diagnostics, { color: true });
  expect(colored).toContain("\x1b[1;31merror:");
  expect(colored.replaceAll("\x1b", "").replace(/\[[\d;]+m/g, "")).toBe(formatDiagnostics(diagnostics));
});

test("refuses what is not a list of diagnostics", () => {
  expect(() => formatDiagnostics({ ok: false, diagnostics: [] })).toThrow(TypeError);
});
