import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { project, useCommandLine } from "../support/cli.ts";

useCommandLine();

const pngOf = (width, height, bytes) => PNG.sync.write({ width, height, data: Buffer.from(bytes) });
const bytesOf = (folder, name) => [...PNG.sync.read(readFileSync(join(folder, name))).data];
const fragmentOf = (declarations, color) =>
  `precision highp float; ${declarations} void main() { gl_FragColor = ${color}; }`;

describe("run", () => {
  test("writes the picture upright, clamped, with the uniforms that it is given or knows", async () => {
    const declarations = "uniform vec2 u_resolution; uniform float u_time; struct S { vec2 v; }; uniform S s;";
    const { call, folder } = project({
      "a.frag": fragmentOf(declarations, "vec4(gl_FragCoord.y / u_resolution.y, u_time, s.v)"),
    });
    expect(await call("run a.frag --size 1x2 --time 0.2 --uniform s.v=-1,9 -o out/a.png")).toMatchObject({
      status: 0,
      stderr: "",
    });
    expect(bytesOf(folder, "out/a.png")).toEqual([191, 51, 0, 255, 64, 51, 0, 255]);
    expect((await call('run a.frag --size 1 --uniform s={"v":[0.2,0.4]} --uniform u_time=1 -o b.png')).status).toBe(0);
    expect(bytesOf(folder, "b.png")).toEqual([128, 255, 51, 102]);
  });

  test("copies a PNG texture exactly, with a vertex shader or without", async () => {
    const bytes = Array.from({ length: 24 }, (_, index) => 11 * index);
    const { call, folder } = project({
      "in.png": pngOf(3, 2, bytes),
      "quad.vert":
        "attribute vec2 p; varying vec2 uv; void main() { uv = p * 0.5 + 0.5; gl_Position = vec4(p, 0, 1); }",
      "copy.glsl": fragmentOf("varying vec2 uv; uniform sampler2D map;", "texture2D(map, uv)"),
    });
    for (const files of ["copy.glsl", "quad.vert copy.glsl"]) {
      expect((await call(`run ${files} --size 3x2 --texture map=in.png -o out.png`)).stderr).toBe("");
      expect(bytesOf(folder, "out.png")).toEqual(bytes);
    }
  });

  test("runs a mainImage file as it is, opaque and with its own line numbers", async () => {
    const toy = `// void main() is not here
      void mainImage(out vec4 color, in vec2 at) {
        color = vec4(at.x / iResolution.x, texture(iChannel1, vec2(7.5)).g, iChannelResolution[1].y / 5.0, 0);
      }`;
    const { call, folder } = project({
      "toy.glsl": toy,
      "own.glsl": `#version 300 es /* a\n */\nuniform vec2 iResolution;${toy}`,
      "bad.glsl": toy.replace("at.x", "ta.x"),
      "in.png": pngOf(1, 1, [0, 102, 0, 0]),
    });
    for (const name of ["toy", "own"]) {
      expect((await call(`run ${name}.glsl --size 2x1 --texture iChannel1=in.png -o out.png`)).stderr).toBe("");
      expect(bytesOf(folder, "out.png")).toEqual([64, 102, 51, 255, 191, 102, 51, 255]);
    }
    expect(await call("run bad.glsl -o out.png")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^bad.glsl:3:22: .*\n.*ta\.x/),
    });
  });

  test("blames only lines that a mainImage file has, in any version", async () => {
    const toy = "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(0.2);\n}";
    const { call, folder } = project({
      "open.glsl": toy.slice(0, -2),
      "vec3.glsl": `// mainImage\n${toy.replaceAll("vec4", "vec3")}`,
      "es1.glsl": `#version 100\n${toy}`,
      "old.glsl": `#version 120\n${toy.replace("0.2", "x")}`,
    });
    const errorOf = async (name) => (await call(`run ${name}.glsl --size 1 -o out.png`)).stderr;
    const open = await errorOf("open");
    expect(open).toMatch(/^open.glsl:[12]:.*`}`/);
    expect(open).not.toContain("tepui_");
    expect(await errorOf("vec3")).toMatch(/^vec3.glsl:2:6: .*`mainImage\(vec4, vec2\)`.*\n.*out vec3 c/);
    expect(await errorOf("old")).toMatch(/^old.glsl:3:12: /);
    expect(await errorOf("es1")).toBe("");
    expect(bytesOf(folder, "out.png")).toEqual([51, 51, 51, 255]);
  });

  test("reads no config under --no-config", async () => {
    const { call } = project({ "a.frag": fragmentOf("", "vec4(1)"), "tepui.config.json": "broken" });
    expect((await call("run a.frag --size 1 -o a.png --no-config")).status).toBe(0);
  });

  test("gives the same picture on several threads as on one", () => {
    const { tepui, folder } = project({
      "slow.glsl": `void mainImage(out vec4 c, vec2 p) {
        for (int i = 0; i < 4; i++) p += sin(p.yx * 0.01);
        c = vec4(fract(p / 64.0), fwidth(p));
      }`,
    });
    const threadsOf = (jobs) =>
      JSON.parse(tepui(`run slow.glsl --size 511x301 -j ${jobs} -o ${jobs}.png --format json`).stdout).threads;
    expect([threadsOf(1), threadsOf(3)]).toEqual([1, 3]);
    expect(readFileSync(join(folder, "3.png")).equals(readFileSync(join(folder, "1.png")))).toBe(true);
    expect(new Set(bytesOf(folder, "1.png")).size).toBeGreaterThan(200);
  });

  test("an endless loop names its line and leaves the old output whole", async () => {
    const { call, folder } = project({
      "a.glsl": "void mainImage(out vec4 c, vec2 p) {\n  while (p.y > 400.0) c++;\n}",
      "out.png": "old",
    });
    expect(await call("run a.glsl --loop-budget 99 -o out.png")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^a.glsl:2:3: .* 99 /),
    });
    expect(readFileSync(join(folder, "out.png"), "utf8")).toBe("old");
    expect(readdirSync(folder).sort()).toEqual(["a.glsl", "out.png"]);
  });

  test.each([
    ["--uniform tnit=1", "there is no uniform `tnit` (did you mean `tint`?); there are `tint` and `map`"],
    ["--uniform tint=1,2", "`tint` must be an array of 4 numbers"],
    ["--uniform tint=1,x", '"x" is no number'],
    ["--texture map=a.frag", "a.frag is not a PNG file"],
    ["--texture map=cut.png", "cut.png is a damaged PNG file"],
    ["--texture map=none.png", "cannot read none.png"],
    ["--size 0x4", "Write it like 640x480"],
    ["-o a.frag", "the output would replace the input a.frag"],
  ])("%s is a wrong call", async (flags, message) => {
    const { call } = project({
      "a.frag": fragmentOf("uniform vec4 tint; uniform sampler2D map;", "tint"),
      "cut.png": pngOf(2, 2, Array(16).fill(9)).subarray(0, 44),
    });
    expect(await call(`run a.frag -o out.png ${flags}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

describe("test", () => {
  const testOf = (require, color) =>
    `[require]\n${require}\n[fragment shader]\nvoid main() { gl_FragColor = vec4(1); }\n[test]\ndraw rect -1 -1 2 2\nprobe all rgb ${color}\n`;
  const files = {
    "t/a.shader_test": testOf("", "1 1 1"),
    "t/b.shader_test": testOf("GL_VENDOR_unheard_of", "1 1 1"),
    "wrong.shader_test": testOf("", "0 1 0"),
  };

  test("lists passes and skips, and a skip fails only with --no-skips", async () => {
    const { call } = project(files);
    const { status, stdout } = await call("test t");
    expect([status, stdout.replaceAll("\\", "/").split("\n")]).toEqual([
      0,
      [
        "pass t/a.shader_test",
        "skip t/b.shader_test: needs GL_VENDOR_unheard_of, which we do not have",
        "1 passed, 0 failed, 1 skipped",
        "",
      ],
    ]);
    expect((await call("test t --no-skips")).status).toBe(1);
  });

  test("shows expected beside actual", async () => {
    const { call } = project(files);
    const { status, stdout, stderr } = await call("test wrong.shader_test");
    expect(status).toBe(1);
    expect(stdout).toContain("fail wrong.shader_test: line 7: at pixel (0, 0), expected (0, 1, 0) but got (1, 1, 1)");
    expect(stderr).toMatch(/^wrong.shader_test:7:1: .*\n.*probe all rgb 0 1 0/);
    expect(JSON.parse((await call("test wrong.shader_test --format json")).stdout)).toMatchObject({
      ok: false,
      tests: [{ status: "fail" }],
    });
  });
});
