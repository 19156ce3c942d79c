// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the holes under test
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatSource } from "../../src/service/format/index.ts";

const formatted = (source, options) => formatSource(source, options).text;

const TIDY = `#version 300 es
struct Light {
    vec3 color;   // linear
    float far[2]; // metres
} lights[2];
layout(std140) uniform Frame {
    mat4 view;
};
float f(in float x, out vec2 y) {
    if (x > 0.) return -x;
    else if (!done) {
        x++;
    } else {}
    for (;;) --x;
    switch (k) {
        case 1:
            x = a ? b : -c;
        default: {
            y = v.xy - -w[0];
        }
    }
    do {
        x *= 2.;
    } while (x < 2.);
}

void main() {}
`;

test("a minified shader is laid out, and a tidy one stays", () => {
  const squeezed = TIDY.replace(/(?<!es|linear|metres)\n */g, "").replace(/ ?([=,?{}]) ?/g, "$1");
  expect(formatted(squeezed)).toBe(TIDY);
  expect(formatted(TIDY)).toBe(TIDY);
});

test.each([
  [
    "the author's breaks in a statement",
    "m=mat2(c,-s,\ns,c);n=f(\n1,\n2\n);",
    "m = mat2(c, -s,\n         s, c);\nn = f(\n    1,\n    2\n);\n",
  ],
  [
    "bodies without braces",
    "if(a)\nif(b)\nx;\nelse\ny;\nz;",
    "if (a)\n    if (b)\n        x;\n    else\n        y;\nz;\n",
  ],
  [
    "rows of numbers",
    "m=mat2(0.,.25,\n-10.5,1.);k=int[](// Bayer\n0,8,// top\n12,4\n);v=vec3(1,-2,\n3);",
    "m = mat2(  0.,   .25,\n         -10.5, 1.);\nk = int[]( // Bayer\n     0, 8, // top\n    12, 4\n);\nv = vec3(1, -2,\n         3);\n",
  ],
  ["blank lines", "\n\n{\n\na;\n\n\n\nb;\n\n}\n\n", "{\n    a;\n\n    b;\n}\n"],
  [
    "a brace in each group of a conditional",
    "  #if  A\nif(a){\n#else\nif(b){\n#endif\n#include <x>\n}\ny;",
    "#if  A\nif (a) {\n#else\nif (b) {\n#endif\n    #include <x>\n}\ny;\n",
  ],
  ["a macro with no semicolon", "DECLARE(x)\n  float y;", "DECLARE(x)\nfloat y;\n"],
  ["a comment before a brace", "if(a)// why\n{b;/* c */}", "if (a) // why\n{\n    b; /* c */\n}\n"],
  ["holes", "x=${n}.0+light{X}.a;\n${off} a;b;", "x = ${n}.0 + light{X}.a;\n${off} a; b;\n"],
  ["half a chunk", "a;}}b(c;\nd;", "a;\n}\n}\nb(c;\nd;\n"],
  ["Windows line ends and a byte order mark", "\ufeffa;\r\nb;c;", "\ufeffa;\r\nb;\r\nc;\r\n"],
  ["lines that __LINE__ counts", "\na;b;\n\n\nc=__LINE__;", "\na; b;\n\n\nc = __LINE__;\n"],
  ["nothing", " \n", ""],
])("%s", (_, source, expected) => {
  expect(formatted(source)).toBe(expected);
});

test("long lines break at the loosest operator, with the chosen indent", () => {
  expect(formatted("{value=first*second+scale(third,fourth)*fifth;}", { width: 40, indent: "tab" })).toBe(
    "{\n\tvalue = first * second +\n\t\tscale(third, fourth) * fifth;\n}\n",
  );
});

test("any text is formatted once and for all, or refused whole", () => {
  const words = "if else for do while case struct return x 1. ( ) [ ] { } ; , . : ? = - -- / * ${h}".split(" ");
  const others = [
    "\n",
    "\n\n",
    "// c\n",
    "/* c */",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "\\\n",
    "#",
    "long_name_of_a_thing",
  ];
  const holds = (pieces) => {
    const source = pieces.join(" ");
    const once = formatSource(source, { width: 30 });
    if (once.ok) expect(formatted(once.text, { width: 30 })).toBe(once.text);
    else expect(once.text).toBe(source);
    expect(once.ok || pieces.includes("#")).toBe(true);
  };
  const pieces = fc.array(fc.constantFrom(...words, ...others), { maxLength: 40, size: "max" });
  fc.assert(fc.property(pieces, holds), { seed: 1, numRuns: 300 });
});

test("what cannot be formatted is an error at its place", () => {
  expect(formatSource("a;\nb; #define X", { name: "f" })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "cannot-format", file: "f", line: 2, column: 4 }],
  });
  expect(formatSource("/* a").diagnostics[0].code).toBe("unclosed-comment");
  expect(() => formatSource("", { indent: 0 })).toThrow(/options.indent/);
});
