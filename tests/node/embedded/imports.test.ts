import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { compile, formatDiagnostics, link } from "../../../src/api/index.ts";
import { renderFragment } from "../../../src/api/run.ts";
import { adaptImports } from "../../../src/node/embedded/imports.ts";

const PACKAGES = fileURLToPath(new URL("../../../node_modules", import.meta.url));

function build(source, files = {}, options = {}) {
  const find = (path, from) => {
    const names = [posix.join(posix.dirname(from), path), `${PACKAGES}/${path}`];
    const [name] = names.filter((each) => Object.hasOwn(files, each) || (existsSync(each) && statSync(each).isFile()));
    return name && { name, source: files[name] ?? readFileSync(name) };
  };
  const adapted = adaptImports(`precision highp float;\n${source}`, "/p/a.frag", find, options);
  const program = link([compile(adapted.source, { stage: "fragment", name: "/p/a.frag", include: adapted.include })]);
  return { program, diagnostics: adapted.relocate(program.diagnostics) };
}

function redOf(imports, expression, files, options) {
  const { program, diagnostics } = build(
    `${imports}\nvoid main() { gl_FragColor = vec4(${expression}); }`,
    files,
    options,
  );
  expect(formatDiagnostics(diagnostics)).toBe("");
  return renderFragment(program, { width: 1, height: 1 }).pixels[0];
}

const requiring = (alias, what) => `#pragma glslify: ${alias} = require(${what})\n`;
const exporting = (code, name = "f") => `${code}\n#pragma glslify: export(${name})\n`;

test("modules keep their own names apart", () => {
  const files = {
    "/p/b.glsl": exporting("const float K = 2.0, L_ = 1.0; float g() { return K * L_; } float f() { return g(); }"),
    "/p/c.glsl": exporting(
      "struct S { float K; }; const float K = 3.0; float g() { return S(K).K; } float f() { return g(); }",
    ),
  };
  const imports = `${requiring("b", "./b")}${requiring("c", "'./c.glsl'")}float K = 5.0; float g() { return K; }`;
  expect(redOf(imports, "100.0 * b() + 10.0 * c() + g()", files)).toBe(235);
});

test("a module that is required twice is there once, and shares its uniforms by name", () => {
  const files = {
    "/p/count.glsl": exporting("uniform float gain; float n = 0.0; float f() { return ++n + gain; }"),
    "/p/d/index.glsl": exporting(`${requiring("next", "../count")}`, "next"),
  };
  expect(redOf(requiring("a", "./count") + requiring("b", "./d"), "a() + 10.0 * b() + gain", files)).toBe(21);
});

test("each map of arguments makes a copy", () => {
  const files = {
    "/p/twice.glsl": exporting("float f(float x) { return op(op(x)) + N; }"),
    "/p/inc.glsl": exporting("float f(float x) { return x + 1.0; }"),
    "/p/outer.glsl": exporting(`float sq(float x) { return x * x; }\n${requiring("f", "./twice, op = sq, N = 0.0")}`),
  };
  const imports =
    requiring("inc", "./inc") + requiring("a", "./twice, op=inc, N=max(1.0, 100.0)") + requiring("b", "./outer");
  expect(redOf(imports, "a(1.0) + b(2.0)", files)).toBe(119);
});

test("an alias does not capture a name that the module uses", () => {
  const files = { "/p/b.glsl": exporting("float f(float x) { return abs(x) + 1.0; }") };
  expect(redOf(requiring("abs", "./b"), "abs(-2.0)", files)).toBe(3);
});

test("a package's manifest names its module, and a struct can be exported", () => {
  const files = {
    "/p/lib/package.json": '{ "main": "a.js", "glslify": "src/s.glsl" }',
    "/p/lib/src/s.glsl": exporting("struct S { float S2; vec2 b[2]; }; ", "S"),
  };
  expect(redOf(`${requiring("Ray", "./lib")}Ray ray;`, "ray.S2 = 4.0", files)).toBe(4);
});

test("all of glsl-noise goes into one shader, and gives what each module gives alone", () => {
  const modules = ["classic", "periodic", "simplex"].flatMap((kind) =>
    readdirSync(`${PACKAGES}/glsl-noise/${kind}`).map((file) => [kind, file[0]]),
  );
  expect(modules).toHaveLength(9);
  const imports = modules.map(([kind, size]) => requiring(kind + size, `glsl-noise/${kind}/${size}d`)).join("");
  for (const [kind, size] of modules) {
    const list = `(vec${size}(vec4(0.3, 1.7, 2.2, 0.9))${kind === "periodic" ? `, vec${size}(4.0)` : ""})`;
    const alone = redOf(
      readFileSync(`${PACKAGES}/glsl-noise/${kind}/${size}d.glsl`, "utf8").replace(/#pragma.*/, ""),
      `${kind[0]}noise${list}`,
    );
    expect(alone).not.toBe(0);
    expect(redOf(imports, kind + size + list)).toBe(alone);
  }
});

test("a fault in a module is shown as it was written", () => {
  const line = "float f() { return helper() + helper(1); }";
  const files = { "/p/b.glsl": exporting(`float helper() { return 1.0; }\r\n${line}`) };
  const [error] = build(`${requiring("longer", "./b")}void main() {}`, files).diagnostics;
  expect(error).toMatchObject({ file: "/p/b.glsl", line: 2, column: line.lastIndexOf("helper") + 1, sourceLine: line });
  expect(formatDiagnostics([error])).not.toMatch(/helper_|glslify:\d/);
  expect(error.notes.at(-1)).toMatchObject({
    file: "/p/a.frag",
    line: 2,
    sourceLine: requiring("longer", "./b").trim(),
  });
});

test.each([
  [requiring("a", "./none"), "/p/a.frag", "cannot find the module `./none`"],
  [requiring("a", "./plain"), "/p/a.frag", "the module `./plain` has no `#pragma glslify: export(name)`"],
  [requiring("a", "./loop"), "/p/loop.glsl", "the module `./loop` requires itself"],
  ["#pragma glslify: a = requir\n", "/p/a.frag", "write `name = require(path)` or `export(name)` after `glslify:`"],
])("%s is refused", (pragma, file, message) => {
  const files = { "/p/plain.glsl": "float f;", "/p/loop.glsl": exporting(requiring("f", "./loop")) };
  expect(build(`${pragma}void main() {}`, files).diagnostics).toMatchObject([{ code: "glslify", file, message }]);
});

test.each(["#include b;", "#include ./b.glsl", "#include 'b'; // note", '#include "b";', '#include "b"', "#include c"])(
  "%s includes",
  (directive) => {
    const files = { "/p/b.glsl": "float b = 7.0;", "/p/c.glsl": "/*\n#include none\n*/\n#include b" };
    expect(redOf(directive, "b", files)).toBe(7);
  },
);

test("other keywords and extensions can be chosen", () => {
  const options = { importKeywords: ["#include", "import"], defaultExtension: "inc" };
  expect(redOf("import b;\nfloat important = b;", "important", { "/p/b.inc": "const float b = 7.0;" }, options)).toBe(
    7,
  );
});
