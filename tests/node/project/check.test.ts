import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkUnits, partnersOf } from "../../../src/node/project/check.ts";
import { Project } from "../../../src/node/project/project.ts";
import { checkScript } from "../../../src/node/project/script.ts";
import { project } from "../../support/cli.ts";

function setUp(files, config = {}, optionsFor = () => ({})) {
  const { folder } = project({ "tepui.config.json": JSON.stringify(config), ...files });
  const own = new Project(optionsFor(folder));
  const check = (...names) =>
    checkUnits(
      own,
      names.map((name) => ({ path: join(folder, name), text: own.read(join(folder, name)) })),
    );
  return { folder, own, check };
}

const brief = ({ diagnostics }) =>
  diagnostics.map(({ file, line, severity, code }) => `${basename(file)}:${line} ${severity} ${code}`);

describe("variants", () => {
  const source = `uniform float density;
    void main() {
      gl_Position = vec4(0);
    #ifdef FOG
      gl_Position.z = density * STEPS;
    #endif
    }`;

  test("are all checked, and a fault is told once, with a variant that has it", () => {
    const result = setUp(
      { "a.vert": source },
      { variants: { FOG: [false, true], STEPS: ["1.0", 2], X: [1, 2] } },
    ).check("a.vert");
    expect(brief(result)).toEqual(["a.vert:5 error bad-operands"]);
    expect(result.diagnostics[0].notes[0].message).toBe(
      "in the variant with FOG, STEPS=2, X=1, and in 1 more of the 8",
    );
  });

  test("of one stage hold for its partner", () => {
    const files = {
      "a.vert": "#ifndef BARE\nvarying float v;\n#endif\nvoid main() { gl_Position = vec4(0); }",
      "a.frag": "varying lowp float v;\nvoid main() { gl_FragColor = vec4(v); }",
    };
    const config = { warnings: { "*": "off" }, overrides: [{ files: "*.frag", variants: [{}, { BARE: true }] }] };
    const { check } = setUp(files, config);
    expect([check("a.vert").ok, check("a.frag").ok, check("a.vert", "a.frag").ok]).toEqual([true, true, false]);
  });

  test("leave a variable unused only if all of them do", () => {
    const text = "void main() {\n  float some = 1.0;\n  float none;\n  gl_Position = vec4(VALUE);\n}";
    const { check } = setUp({ "a.vert": text }, { variants: { VALUE: [0, "some"] } });
    expect(brief(check("a.vert"))).toEqual(["a.vert:3 warning unused-variable"]);
  });
});

test.each([
  [{}, true, ["a.vert:2 warning unused-variable"]],
  [{ "*": "error" }, false, ["a.vert:2 error unused-variable"]],
  [{ "*": "error", "unused-variable": "off" }, true, []],
])("the levels %j apply, but never to a package", (warnings, ok, expected) => {
  const files = {
    "a.vert": '#include "kit/k.glsl"\nvoid main() { float x; gl_Position = vec4(k()); }',
    "node_modules/kit/k.glsl": "float k() { float y; return 1.0; }",
  };
  const result = setUp(files, { warnings }).check("a.vert");
  expect([result.ok, brief(result)]).toEqual([ok, expected]);
});

test("a level never makes less of an error", () => {
  const { check } = setUp({ "a.vert": "int gl_x; void main() {}" }, { warnings: { "reserved-name": "off" } });
  expect(brief(check("a.vert"))).toEqual(["a.vert:1 error reserved-name"]);
});

test("a prelude is known, and a fault after it keeps its line", () => {
  const files = {
    "engine.glsl": "uniform mat4 view;",
    "a.vert": "void main() {\n  gl_Position = view * vec4(nothing);\n}",
  };
  const { check, folder } = setUp(files, { prelude: "engine.glsl" });
  expect(brief(check("a.vert"))).toEqual(["a.vert:2 error undeclared"]);
  expect(check("a.vert").reads.files).toContain(join(folder, "engine.glsl"));
  expect(check("engine.glsl").ok).toBe(true);
});

test("a file needs no main only if its name gives no stage", () => {
  const text = "float scene(float x);\nfloat half_of(float x) { return scene(x) / 2.0; }";
  const { check } = setUp({ "a.glsl": text, "a.vert": text });
  expect([brief(check("a.glsl")), brief(check("a.vert"))]).toEqual([
    [],
    ["a.vert:1 error missing-main", "a.vert:2 error missing-body"],
  ]);
});

test("a glslify module that an include requires is there in every try of a preset", () => {
  const files = {
    "a.frag":
      '#include "uses.glsl"\nuniform mat4 viewMatrix;\nvoid main() { gl_FragColor = vec4(one()) * viewMatrix; }',
    "uses.glsl": "precision highp float;\n#pragma glslify: one = require(./one)",
    "one.glsl": "float f() { return 1.0; }\n#pragma glslify: export(f)",
  };
  expect(brief(setUp(files, { preset: "three" }).check("a.frag"))).toEqual([]);
});

test("a fault in the config is the result", () => {
  const result = setUp({ "a.vert": "" }, { prest: "three" }).check("a.vert");
  expect([result.ok, brief(result)]).toEqual([false, ["tepui.config.json:1 error bad-config"]]);
});

test("a script's shaders are checked under its settings", () => {
  const { own, folder } = setUp({}, { defines: { ONE: "1.0" } });
  const code = "\nconst shader = glsl`void main() {\n  gl_Position = vec4(ONE, TWO, 0, 0);\n}`;";
  expect(brief(checkScript(own, join(folder, "a.ts"), code))).toEqual(["a.ts:3 error undeclared"]);
});

describe("reading", () => {
  test("records what was read and what was missed, and takes unsaved texts", () => {
    const files = { "a.vert": '#include "x.glsl"\nvoid main() { gl_Position = x; }', "lib/x.glsl": "broken" };
    const unsaved = (path) => (basename(path) === "x.glsl" && path.includes("lib") ? "uniform vec4 x;" : undefined);
    const { check, folder } = setUp(files, { includePaths: ["lib"] }, () => ({ unsaved }));
    const { ok, reads } = check("a.vert");
    expect([ok, [...reads.files]]).toEqual([true, [join(folder, "tepui.config.json"), join(folder, "lib", "x.glsl")]]);
    expect(reads.missing).toContain(join(folder, "x.glsl"));
  });

  test("stays within the roots and their node_modules", () => {
    const files = {
      "outside/x.glsl": "int x;",
      "app-old/x.glsl": "int x;",
      "node_modules/kit/x.glsl": "int x;",
      "app/x.glsl": "int x;",
    };
    const config = { "app/tepui.config.json": '{"includePaths": ["../outside"]}', "outside/y.glsl": "int y;" };
    const { own, folder } = setUp({ ...files, ...config }, {}, (top) => ({ roots: [join(top, "app")] }));
    symlinkSync(join(folder, "outside"), join(folder, "app", "link"), "junction");
    const including = (path) => checkUnits(own, [{ path: join(folder, "app", "a.glsl"), text: `#include "${path}"` }]);

    for (const path of ["x.glsl", "kit/x.glsl"]) expect(brief(including(path))).toEqual([]);
    for (const path of [
      "../outside/x.glsl",
      "../app-old/x.glsl",
      "link/x.glsl",
      "y.glsl",
      join(folder, "outside", "x.glsl"),
    ]) {
      const { diagnostics } = including(path);
      expect(diagnostics).toMatchObject([
        { code: "missing-include", notes: [{ message: expect.stringContaining("outside the project") }] },
      ]);
    }
  });
});

test("partners are the stages with the same name and the same kind of suffix", () => {
  const { own, folder } = setUp({ "a.vert": "", "a.frag": "", "a.vs": "", "a.fs": "", "a.cs": "", "b.frag": "" });
  const partners = (name) => partnersOf(own, join(folder, name)).map((path) => basename(path));
  expect(["a.vert", "a.fs", "b.frag", "a.glsl"].map(partners)).toEqual([["a.frag"], ["a.vs"], [], []]);
});
