import { expect, test } from "vitest";
import { preprocess } from "../../../src/api/index.ts";
import { check, filesOf, messages, placeOf, summary, tokensOf } from "../support.ts";

const guarded = (name, text) => `// Licence\n#ifndef ${name}\n#define ${name}\n${text}\n#endif`;

test.each([
  ["both forms", '#include "a"\n#include <b>\n3', { a: "1", b: "2" }, "1 2 3"],
  ["nesting", '#include "a"', { a: '1\n#include "b"\n3', b: "2" }, "1 2 3"],
  ["one file twice", '#include "a"\n#include "a"', { a: "1" }, "1 1"],
  ["macros in both directions", '#define A 1\n#include "a"\nB', { a: "A\n#define B 2" }, "1 2"],
  ["an empty file", '#include "a"\n1', { a: "" }, "1"],
  ["a comment after the path", '#include "a" // why', { a: "1" }, "1"],
  ["slashes in the path", '#include "x//y"\n#include <x//y>', { "x//y": "1" }, "1 1"],
  ["a file that ends in a comment", '#include "a"\n2', { a: "1 // end" }, "1 2"],
  ["bytes with a byte order mark", '#include "a"', { a: Buffer.from("\ufeff#define A 1\r\nA", "utf16le") }, "1"],
  ["#pragma once", '#include "a"\n#include "a"', { a: "#pragma once\n1" }, "1"],
  ["a guard", '#include "a"\n#include "a"', { a: guarded("A", "1") }, "1"],
  ["a cycle cut by #pragma once", '#include "a"', { a: '#pragma once\n#include "b"\n1', b: '#include "a"\n2' }, "2 1"],
  ["a cycle cut by a guard", '#include "a"', { a: guarded("A", '#include "b"\n1'), b: '#include "a"\n2' }, "2 1"],
  [
    "a cycle entered at its unguarded file",
    '#include "b"',
    { a: guarded("A", '#include "b"\n1'), b: '#include "a"\n2' },
    "2 1 2",
  ],
  ["each file's own lines", '\n#include "a"\n__LINE__', { a: "__LINE__\n#line 50\n__LINE__" }, "1 50 3"],
])("%s", (_name, source, files, expected) => expect(tokensOf(source, { include: filesOf(files) })).toBe(expected));

test.each([
  ["a missing file", '#include "none"\nUNKNOWN x;', {}, "missing-include"],
  ["no quotes", "#include a", { a: "" }, "syntax"],
  ["text after the path", '#include "a" b', { a: "" }, "syntax"],
  ["a cycle", '#include "a"', { a: '#include "a"' }, "include-cycle"],
  ["an #if left open in a file", '#include "a"\n#endif', { a: "#if 1" }, "unbalanced-if"],
  ["an #endif for another file's #if", '#if 1\n#include "a"\n#endif', { a: "#endif" }, "unbalanced-if"],
  ["a #version in a file", '#include "a"', { a: "#version 450" }, "misplaced-version"],
])("%s is one error", (_name, text, files, expected) => {
  expect(summary(check("450", text, { include: filesOf(files) }))).toBe(expected);
});

test("the resolver gets the path and the including file, and its name is the file's identity", () => {
  const calls = [];
  const include = (path, from) => {
    calls.push([path, from]);
    return path === "b" ? { name: "lib/b", source: "2" } : { name: "lib/a", source: '#pragma once\n#include "b"\n1' };
  };
  expect(tokensOf('#include "./a"\n#include <a>', { name: "main", include })).toBe("2 1");
  expect(calls).toEqual([
    ["./a", "main"],
    ["b", "lib/a"],
    ["a", "main"],
  ]);
});

test("a cycle is spelled out", () => {
  const result = preprocess('#include "a"', { include: filesOf({ a: '#include "b"', b: '#include "a"' }) });
  expect(result.diagnostics[0].message).toMatch(/a → b → a/);
});

test("with no resolver, the error points at the directive and names the option", () => {
  const result = preprocess('\n#include "a.glsl"', { name: "main" });
  expect(result.diagnostics.map(placeOf)).toEqual(["main:2:1"]);
  expect(messages(result)).toMatch(/`a.glsl`.*\n.*`include` option/);
});

test("what the resolver throws reaches the caller", () => {
  const include = () => {
    throw new RangeError("disk");
  };
  expect(() => preprocess('#include "a"', { include })).toThrow(RangeError);
});
