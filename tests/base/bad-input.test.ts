import { describe, expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { compile, link } from "../../src/api/index.ts";
import { messages, placeOf, summary } from "../front/support.ts";

const fragment = (source) => compile(source, { stage: "fragment", name: "a" });

const CLEAN = `#version 300 es
#define HALF(x) \\
  (x * 0.5)
#if 0
skipped
#endif
out lowp vec4 color; // line
/* block
*/ void main() { color = vec4(HALF(1.0), __LINE__, 0, 1); }
#undef HALF
`;
const FAULTY = CLEAN.replace("0, 1)", "0, oops)");

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const inComments = (text, bytes) => Buffer.from(text.replace(/\b(line|block)\b/g, bytes), "latin1");

describe("the same result as a clean file", () => {
  const printed = (source) => toGlsl(link([fragment(source)])).stages.fragment;

  test("the clean file", () => {
    expect(printed(CLEAN)).toContain("vec4(1.0 * 0.5, 9, 0, 1)");
    expect(fragment(FAULTY).diagnostics.map(placeOf)).toEqual(["a:9:55"]);
  });

  test.each([
    ["a byte order mark", (text) => `\ufeff${text}`],
    ["UTF-8 bytes", (text) => new TextEncoder().encode(text)],
    ["UTF-8 bytes with a byte order mark", (text) => Buffer.from(`\ufeff${text}`)],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["no final newline", (text) => text.trimEnd()],
    ["UTF-16, little-endian", utf16],
    ["UTF-16, big-endian", (text) => utf16(text).swap16()],
    [
      "any characters in comments",
      (text) => text.replace(/\b(line|block)\b/g, "“é” 日本語 😀 \0 \u2028 \ud800 ' \" @"),
    ],
    ["bytes that are not UTF-8 in comments", (text) => inComments(text, "\xff\xfe\x00\x01\x80\xc3".repeat(50))],
  ])("%s", (_name, encode) => {
    expect(printed(encode(CLEAN))).toBe(printed(CLEAN));
    expect(fragment(encode(FAULTY)).diagnostics).toEqual(fragment(FAULTY).diagnostics);
  });

  test("a byte order mark takes no column", () => {
    expect(fragment("\ufeffint a = b; void main() {}").diagnostics.map(placeOf)).toEqual(["a:1:9"]);
  });
});

describe("a stray character is named, once", () => {
  test.each([
    ["int a =\u00a01;", /no-break space.*U\+00A0/],
    ["int a =\u200b1;", /invisible.*U\+200B/],
    ["int a =\u30001;", /space.*U\+3000/],
    ["int a =“1”;", /curly quote.*U\+201C/],
    ['int a ="1";', /quote/],
    ["int a =–1;", /dash.*\nwrite `-`/],
    ["int a=2×1;", /multiplication sign.*\nwrite `\*`/],
    ["int a=1\u037e", /semicolon/],
    ["int cafés;", /letter outside ASCII.*é/],
    ["int a =😀;", /U\+1F600/],
    ["int a =\x01 1;", /control character.*U\+0001/],
    ["int a =@;", /`@`/],
    ["int a =\\ \n1;", /backslash/],
  ])("%j", (text, expected) => {
    const shader = fragment(`#version 300 es\n${text}\nvoid main() {}`);
    expect(summary(shader)).toBe("stray-character");
    expect(placeOf(shader.diagnostics[0])).toBe("a:2:8");
    expect(messages(shader)).toMatch(expected);
  });

  test.each([
    ["#version\u00a0300 es\nout lowp vec4 c;"],
    ["#define\u00a0A 1\nint a = A;"],
    ["#define A\u00a01\nint a = A;"],
    ["\u00a0#define A 1\nint a = A;"],
    ["#if\u00a01\n#endif"],
    ["#include\u00a0<a>"],
  ])("in the directive of %j", (text) => {
    const shader = fragment(`${text}\nvoid main() {}`);
    expect(shader.diagnostics).toHaveLength(1);
    expect(messages(shader)).toMatch(/no-break space/);
  });
});

describe("a file that is no shader gets one error", () => {
  const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13, 0x49, 0x48, 0x44, 0x52, 0, 0, 1, 0);
  test.each([
    ["nothing", "", "empty-source"],
    ["no bytes", new Uint8Array(), "empty-source"],
    ["only space and comments", " \n// nothing\n/* yet */", "empty-source"],
    ["only a byte order mark", "\ufeff", "empty-source"],
    ["only a version", "#version 300 es\n", "empty-source"],
    ["a picture", PNG, "binary-source"],
    ["SPIR-V", new Uint8Array(Uint32Array.of(0x07230203, 0x10000, 0, 20, 0).buffer), "binary-source"],
    ["zeros", new Uint8Array(5000), "binary-source"],
    ["UTF-16 with no byte order mark", Buffer.from(CLEAN, "utf16le"), "binary-source"],
  ])("%s", (_name, source, expected) => {
    const shader = fragment(source);
    expect([shader.ok, summary(shader), placeOf(shader.diagnostics[0])]).toEqual([false, expected, "a:1:1"]);
  });

  test("but a library may be empty", () => {
    expect(summary(compile("", { stage: "fragment", library: true }))).toBe("");
  });
});
