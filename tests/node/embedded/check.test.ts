// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are scripts
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile } from "../../../src/api/index.ts";
import { checkEmbedded } from "../../../src/node/embedded/check.ts";
import { findEmbedded, isScript } from "../../../src/node/embedded/find.ts";

/** In these scripts, ' stands for a backtick. */
const script = (text) => text.replaceAll("'", "`");

function check(code, path = "a.js") {
  return checkEmbedded(code, path, (source, options) => compile(source, { ...options, name: path }).diagnostics);
}

/** Each diagnostic as its code and the text that it marks in the script. */
function marks(text, path) {
  const code = script(text);
  const lines = code.split(/\r\n?|\n/);
  return check(code, path).map(({ code, line, column, endColumn, sourceLine }) => {
    expect(sourceLine).toBe(lines[line - 1]);
    return `${code} ${sourceLine.slice(column - 1, endColumn - 1)}`;
  });
}

const vertex = (body, before = "") => `const v = glsl'${before}\nvoid main() {\n${body}\ngl_Position = vec4(1.0); }';`;
const TYPO = "void main() { gl_Position = typo; }";

describe("finding", () => {
  test.each([
    ["a.js", `const a = glsl'${TYPO}';`],
    ["a.js", `const a = /* glsl */ '${TYPO}';`],
    ["a.js", `const a = /*glsl*/\n'${TYPO}';`],
    ["a.js", `const a = /* GLSL */ String.raw'${TYPO}';`],
    ["a.cjs", `with (a) exports.b = tags.glsl'${TYPO}'; return;`],
    ["a.jsx", `const a = <mesh shader={glsl'${TYPO}'}>it is</mesh>;`],
    ["a.ts", `const b = <number>c; @d class E { f: string = glsl'${TYPO}' as string }`],
    ["a.tsx", `const a = <T,>(b: T) => <i c={/* glsl */ '${TYPO}'} />;`],
  ])("%s: %s", (path, code) => {
    expect(marks(code, path)).toEqual(["undeclared typo"]);
  });

  test.each([
    `const a = '${TYPO}';`,
    `// const a = glsl'${TYPO}';`,
    `const a = "glsl'${TYPO}'";`,
    `const a = notglsl'${TYPO}';`,
    `/* glsl */ f('${TYPO}');`,
  ])("nothing in %s", (code) => {
    expect(findEmbedded(script(code), "a.js")).toEqual([]);
  });

  test("scripts are told by name", () => {
    expect(["a.js", "a.MTS", "a.tsx", "a.d.ts", "a.json", "a.frag"].map(isScript)).toEqual([
      ...[true, true, true],
      ...[false, false, false],
    ]);
  });

  test.each([
    ["vertexShader", "gl_FragColor = vec4(1.0);", "vertex"],
    ["BLUR_FS", "", "fragment"],
    ["vertexColors", "gl_FragColor = vec4(1.0);", "fragment"],
    ["a", "gl_Position = vec4(1.0);", "vertex"],
    ["a", "// gl_Position\n", undefined],
  ])("the stage of %s with %s", (name, body, stage) => {
    expect(findEmbedded(script(`const ${name} = glsl'void main() { ${body} }'`), "a.js")[0].stage).toBe(stage);
  });

  test("offsets lead both ways", () => {
    const code = script("const N = 12; glsl'\\t${N}\r\n${unknown} + here'");
    const [shader] = findEmbedded(code, "a.js");
    expect(shader.toScript(shader.text.indexOf("here"))).toBe(code.indexOf("here"));
    expect(shader.fromScript(code.indexOf("here") + 4)).toBe(shader.text.length);
    expect(shader.fromScript(0)).toBeUndefined();
  });
});

describe("positions", () => {
  test.each([
    ["escapes", vertex("/* \\u{1F600}\\x41\\u0041\\' */\\n\\t typo;")],
    ["CRLF", vertex("\n\n typo;").replaceAll("\n", "\r\n")],
    ["a continued line", vertex("float a = \\\n 1.0; typo;")],
    ["a continued macro", vertex("typo;", "#define A \\\\\n 1")],
    ["a raw tag", `const glsl = String.raw; ${vertex("typo;", "#define A \\\n 1")}`],
    ["#line", vertex("typo;", "#line 50")],
    ["a constant", `const N = 2 * 50; ${vertex("float a[${N}], b = ${(N / 3).toFixed(1)}; typo;")}`],
    ["a constant's own text", `const f = "\\tvoid f() { typo; }"; ${vertex("f();", "${f}")}`],
    ["a piece and its user", `const f = glsl'void f() { typo; }'; ${vertex("f();", "${f}")}`],
  ])("through %s", (_, code) => {
    expect(marks(code)).toEqual(["undeclared typo"]);
  });

  test("a fault in a constant number is at its hole", () => {
    expect(marks(`const N = 2.0; ${vertex("float a = ${N};")}`)).toEqual(["type-mismatch ${N}"]);
  });
});

describe("with unknown parts", () => {
  test.each([
    vertex("float a = ${x} * 2.0; a = ${x}.0 + 0.${y} + ${z}e-3;"),
    vertex("float a[${n}]; for (int i = 0; i < ${n}; i++) a[i] = 1.0;"),
    vertex("vec3 a = vec3(${list}); a.${swizzle} = vec2(1.0); a = vec3(1.0).${swizzle};"),
    vertex("gl_PointSize = noise(PI); Light light;", "${chunk}"),
    vertex("${statements}\nfloat b = a;"),
    vertex("${statement}; float b = a;"),
    vertex("${type} a = vec2(1.0); a.x = 1.0;"),
    vertex("gl_PointSize = light0;", "uniform float light${i};"),
    vertex("gl_PointSize = size;", "uniform ${type} size;"),
    vertex("", "precision ${precision} float;"),
    vertex("", "${precision} float a;"),
    vertex("float a[N]; vec2 b = N;", "#define N ${n}"),
    vertex("a.z = 1.0;", "#if ${wide}\nvec3 a;\n#else\nvec2 a;\n#endif"),
    vertex("#ifndef FLOATS\nint a = 1.0;\n#endif", "${defines}"),
    vertex("a[1 << 1] = 1.0;", "${header}\nout float a[4];"),
    vertex("a = 1.0;", "#version ${version}\nout float a;"),
    vertex("${open}\nbreak; }"),
    vertex("if (true) ${statement}\nelse {}"),
    vertex("float a = 1.0 ${operator} 2.0;"),
    vertex("UNROLL(4) { }", "${macros}"),
    vertex("", "float f(${parameters}) { return a; }"),
    vertex("// ${comment}\n"),
    vertex("S s; s.b = 1.0;", "struct S { float a; float ${name}; };"),
    vertex("", "float f(float a) { if (a > 0.0) ${word} sin(a); return a; }"),
    `const N = 1; function f(N) { return ${vertex("float a = ${N};").slice(10)} }`,
    `const a = b, b = a; ${vertex("float a = ${a};")}`,
    `const all = prefix + glsl'${TYPO}';`,
    `const a = glsl'${TYPO}'; use(a.replace("typo", b));`,
    `use({ defines: { typo: "vec4(1.0)" }, vertexShader: glsl'${TYPO}' });`,
    `const a = glsl'${TYPO}'; use({ defines, vertexShader: a });`,
    "glsl'transformed += normal * 0.1; if (a) discard;'",
    "glsl'float f(Light a) { return a.b * PI; }'",
    "glsl'} else {'",
    "const a = /* glsl */ '\n#version 300 es\nvoid main() {}'.trim();",
    "glsl'vec3(1.0, 2.0, 3.0)'",
    "glsl'case 1: break;'",
    "glsl''",
  ])("nothing is certain in %s", (code) => {
    expect(marks(code)).toEqual([]);
  });

  test.each([
    [vertex("float a = ${x}; typo;"), "undeclared typo"],
    [`const a = /* glsl */ '\n#version 300 es\nvoid main() {}';`, "misplaced-version"],
    [vertex("typo;\n${statements}"), "undeclared typo"],
    [vertex("float a = noise(1.0);\nint b = 1.5;", "${chunk}"), "type-mismatch 1.5"],
    [vertex("vec2 a;\na.z;", "${chunk}"), "bad-swizzle z"],
    [vertex("float a = 1.0\nfloat b;", "${chunk}\nuniform float c;"), "syntax"],
    ["glsl'float f(vec2 a) { return PI; }\nfloat g() { return 1; }'", "type-mismatch 1"],
    ["glsl'transformed += normal;\nvec2 a = vec3(1.0);'", "type-mismatch vec3(1.0)"],
    [`use({ defines: { N: 4 }, vertexShader: glsl'${TYPO}' });`, "undeclared typo"],
  ])("a fault is certain in %s", (code, mark) => {
    expect(marks(code)).toEqual([expect.stringContaining(mark)]);
  });

  test("no piece of three's own shaders has a certain fault", () => {
    const folder = new URL("../../../node_modules/three/src/renderers/shaders/ShaderChunk/", import.meta.url);
    const names = readdirSync(folder).filter((name) => !name.startsWith("default_"));
    const codes = names.map((name) => readFileSync(new URL(name, folder), "utf8"));
    expect(codes.flatMap((code) => findEmbedded(code, "a.js")).length).toBeGreaterThan(90);
    expect(codes.flatMap((code) => check(code))).toEqual([]);
  });
});

describe("a half-typed script", () => {
  test("still gives what is certain", () => {
    expect(marks(`function f( {\n${vertex("float a = ${{ b }}; int c = 1.5;")}`)).toEqual(["type-mismatch 1.5"]);
  });

  test("never throws", () => {
    const code = script(
      `const N = "\\x34"; use({ defines: { A: 1 }, b: ${vertex("${a ? '${b}' : N}\\u{1}").slice(10, -1)} });`,
    );
    for (let end = 0; end <= code.length; end++) {
      expect(check(code.slice(0, end))).toEqual([]);
      expect(() => check(code.slice(0, end) + code.slice(end + 1))).not.toThrow();
    }
  });

  test("constants that double each other end", () => {
    const constants = Array.from({ length: 60 }, (_, n) => `const a${n + 1} = a${n} + a${n};`).join("");
    expect(marks(`const a0 = " "; ${constants} ${vertex("${a60}")}`)).toEqual([]);
  });
});
