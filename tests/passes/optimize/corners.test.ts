import { describe, expect, test } from "vitest";
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, link } from "../../../src/api/index.ts";
import { reread } from "../../../src/api/verify.ts";
import { checked, ES1, ES3, programOf } from "./support.ts";

const activeIn = (list) => list.filter(({ active }) => active).map(({ name }) => name);

/** The output, which must build again without a word. */
function rebuilt(program, options) {
  const output = toGlsl(program, options);
  expect(reread(program, output).diagnostics).toEqual([]);
  return output;
}

function vulkan(body, before = "") {
  const head =
    "#version 450\nlayout(constant_id = 0) const int N = 2; layout(location = 0) in vec2 v; layout(location = 0) out vec4 o;";
  return link([compile(`${head}\n${before}\nvoid main() { ${body} }`, { stage: "fragment", env: "vulkan" })]);
}

describe.each(["speed", "size"])("for %s", (optimize) => {
  test("a row of choices does not become a nest", () => {
    const choices = Array.from({ length: 300 }, (_, index) => `x = u > ${index}.0 ? x * u * u * u : ${index}.0;`).join(
      "\n",
    );
    rebuilt(programOf(`${ES1}uniform float u; void main() { float x = u; ${choices} gl_FragColor = vec4(x); }`), {
      optimize,
    });
  });

  test("an array whose length is a specialization constant keeps every element", () => {
    const body =
      "S s; for (int i = 0; i < 4; i++) if (i < N) s.a[i] = v.x + float(i); for (int i = 0; i < 4; i++) if (i < N) o[i] = s.a[i];";
    expect(rebuilt(vulkan(body, "struct S { float a[N]; };"), { optimize }).stages.fragment).toMatch(/for|\[3\] =/);
    rebuilt(vulkan("float a[N]; a[0] = v.x; o = vec4(f(a));", "float f(float a[N]) { return a[int(v.y)]; }"), {
      optimize,
    });
  });

  test("an offset made of specialization constants stays a constant expression", () => {
    const body = "o = textureOffset(s, v, ivec2(N, 1)) + textureOffset(s, v * 2.0, ivec2(N, 1));";
    rebuilt(vulkan(body, "layout(binding = 0) uniform sampler2D s;"), { optimize });
  });

  test("a loop that waits for another invocation stays", () => {
    const compute = `#version 430\nlayout(local_size_x = 1) in; coherent volatile buffer B { uint flag, data, copy; };
      void main() { while (flag == 0u) {} copy = data; }`;
    expect(rebuilt(programOf({ compute }), { optimize }).stages.compute).toMatch(/while/);
  });

  test("a struct with a sampler is changed only as a parameter", () => {
    const source = `${ES3}struct S { sampler2D t; float k; }; uniform S a; out vec4 o;
      vec4 f(S s) { s.k *= 2.0; return texture(s.t, vec2(s.k)); } void main() { o = f(a); }`;
    rebuilt(programOf(source), { optimize });
  });

  test("built-in outputs that are captured or read keep their place and size", () => {
    const vertex = `#version 330\nin vec4 p; void main() { gl_Position = p; gl_ClipDistance[0] = p.x; bool on = false;
      if (on) { gl_PointSize = 1.0; gl_ClipDistance[3] = 1.0; } }`;
    const program = programOf({ vertex }, { transformFeedbackVaryings: ["gl_PointSize"] });
    expect(rebuilt(program, { optimize }).stages.vertex).toContain("gl_ClipDistance[3]");
  });

  test("a block with a `sample` member keeps the shader running for each sample", () => {
    const vertex = "#version 400\nout B { sample vec4 a; } b; void main() { b.a = gl_Position = vec4(gl_VertexID); }";
    const fragment =
      "#version 400\nin B { sample vec4 a; } b; out vec4 o; void main() { vec4 x = b.a; o = gl_FragCoord; }";
    expect(rebuilt(programOf({ vertex, fragment }), { optimize }).stages.fragment).toContain("sample");
  });

  test("the parts of a struct get no reserved names", () => {
    const source = `${ES3}uniform int n; out vec4 o; struct S { float x, y; };
      void main() { S gl = S(1.0, 2.0); for (int i = 0; i < n; i++) gl.x += gl.y; o = vec4(gl.x); }`;
    rebuilt(programOf(source), { optimize });
  });

  test("an index of GLSL ES 1.00 gets no variable for its precision", () => {
    const source = `precision mediump float; uniform vec4 a[80]; const highp float H = 1.0;
      void main() { for (float i = 0.0; i < 30.0; i++) for (float j = 0.0; j < 30.0; j++) gl_FragColor += a[int(i * H + j)]; }`;
    rebuilt(programOf(source), { optimize });
  });

  test("a large array in GLSL ES 1.00 is not cleared element by element", () => {
    const source = `${ES1}uniform float u; float f(float x) { float b[500]; for (int i = 0; i < 500; i++) b[i] = x; return b[7]; }
      void main() { for (int i = 0; i < 99; i++) gl_FragColor.x += f(u + float(i)); }`;
    expect(rebuilt(programOf(source), { optimize }).stages.fragment.length).toBeLessThan(600);
  });

  test("the output keeps to the rules of the version that is asked for, and its `active` is exact", () => {
    const source = `${ES3}struct L { float a, b; }; uniform L l; uniform float p[41], q[41]; out vec4 o;
      void main() { int k = 0; float s = 0.0; for (int i = 0; i < 40; i++) { if (s > l.a) { k = i; break; } s += p[i + 1] * q[i + 1]; } o = vec4(s, k, 0, 0); }`;
    const { reflection, stages } = toGlsl(programOf(source), { optimize, version: 100 });
    expect(programOf(stages.fragment).diagnostics).toEqual([]);
    expect(activeIn(reflection.uniforms)).toEqual(["l.a", "p[0]", "q[0]"]);
  });

  test("a fixed array may be indexed by a counter, and a fixed member does not touch its neighbours", () => {
    const vertex = `attribute vec4 p; uniform float w[3]; struct S { sampler2D t; float k, m; }; uniform S s[2];
      void main() { float r = 0.0; for (int i = 0; i < 3; i++) r = r * p.x + w[i]; for (int i = 0; i < 2; i++) r += s[i].m; gl_Position = vec4(r); }`;
    const { reflection } = checked({ vertex }, { optimize, fixedUniforms: { w: [1, 2, 3], "s[0].k": 1 } });
    expect(activeIn(reflection.uniforms)).toEqual(["s[0].m", "s[1].m"]);
  });
});

test("a varying that is matched by location is active at both ends", () => {
  const vertex = "#version 410\nin vec4 p; layout(location = 0) out vec4 a; void main() { a = gl_Position = p; }";
  const fragment = "#version 410\nlayout(location = 0) in vec4 b; out vec4 o; void main() { o = b; }";
  const [varying] = checked({ vertex, fragment }, { optimize: "speed" }).reflection.varyings;
  expect(varying.stages).toEqual(["vertex", "fragment"]);
});

test("on the desktop, GLSL ES 1.00 must say its version", () => {
  const program = link([
    compile(`#version 100\n${ES1}void main() { gl_FragColor = vec4(1.0); }`, { stage: "fragment", env: "gl" }),
  ]);
  expect(rebuilt(program, { optimize: "size" }).stages.fragment).toMatch(/^#version 100\n/);
});

test("a renamed uniform takes no name that the host may still set, and kept varyings keep theirs", () => {
  const vertex =
    "attribute vec4 position; varying vec4 tint; uniform float e, o, a; void main() { gl_Position = tint = position; }";
  const fragment = `${ES1}varying vec4 tint; uniform vec4 color; void main() { gl_FragColor = color * tint; }`;
  const options = { optimize: "size", renameInterface: true } as const;
  const spellings = Object.values(checked({ vertex, fragment }, options).renamed);
  expect(spellings.filter((name) => "eoa".includes(name))).toEqual([]);
  expect(checked({ vertex, fragment }, { ...options, keepVaryings: true }).stages.fragment).toContain("tint");
});
