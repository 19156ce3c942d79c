import { describe, expect, test } from "vitest";
import { partsOf } from "../../../src/api/program.ts";
import { callFunction, dispatch, renderFragment } from "../../../src/api/run.ts";
import { generateStage } from "../../../src/back/js/generate.ts";
import { lower } from "../../../src/ssa/lower/module.ts";
import { call, library, programOf, render, succeeded } from "./support.ts";

const times = (count, write) => Array.from({ length: count }, (_, index) => write(index));

function codeOf(program) {
  const ssa = lower(partsOf(program).linked.stages[0].module);
  return generateStage(ssa, ssa.main, {});
}

/** Every kind of jump. `PAUSE` stands where the code may be cut into segments. */
const maze = `
  int visit(int n, inout int steps) {
    for (int i = 0; i < 4; i++) { PAUSE; steps++; if (i == n) return i * 10; }
    return -1;
  }
  int maze(int n) {
    int a = 1, b = 2, steps = 0;
    for (int i = 0; i < n; i++) {
      int swapped = a; a = b; b = swapped;
      if (i % 3 == 1) { PAUSE; continue; }
      switch (i) {
        case 0: a += 5; PAUSE;
        case 2: b *= 3; break;
        default: a -= visit(i - 3, steps); PAUSE;
        case 5: b++; if (b > 40) return b;
      }
      do { PAUSE; a++; } while (a % 4 != 0);
      if (i == 9) break;
    }
    return a * 10000 + b * 100 + steps;
  }`;

function mazeInJavaScript(n) {
  let [a, b, steps] = [1, 2, 0];
  for (let i = 0; i < n; i++) {
    [a, b] = [b, a];
    if (i % 3 === 1) continue;
    if (i === 0) a += 5;
    if (i <= 2) b *= 3;
    if (i > 2 && i !== 5) {
      steps += Math.min(i - 2, 4);
      a -= i - 3 < 4 ? (i - 3) * 10 : -1;
    }
    if (i > 2 && ++b > 40) return b;
    do a++;
    while (a % 4 !== 0);
    if (i === 9) break;
  }
  return a * 10000 + b * 100 + steps;
}

describe("control flow", () => {
  const heavy = `sink = ${times(800, (index) => `sink * ${index}.5`).join(" + ")}`;
  test.each([
    ["as it stands", ""],
    ["where the lanes of a quad part and meet", "sink += dFdx(sink)"],
    ["in code too long for one function", heavy],
  ])("%s", (_name, pause) => {
    const source = `float sink;\n${maze.replaceAll("PAUSE", pause)}
      void main() { color = vec4(maze(int(gl_FragCoord.x) + 7 * int(gl_FragCoord.y)), 0, 0, 0); }`;
    expect(render(source, 7, 2).map(([red]) => red)).toEqual(times(14, mazeInJavaScript));
  });

  test("large values pass through calls, loops and comparisons as copies", () => {
    const source = `
      float[100] bumped(float a[100], int at) { a[at] += 1.0; return a; }
      vec4 f(int n) {
        float a[100], b[100];
        for (int i = 0; i < n; i++) { float old[100] = a; a = bumped(b, i); b = old; }
        return vec4(a[2], b[1], a == b, (n > 1 ? a : b) == a);
      }`;
    expect(call(source, [3])).toEqual([1, 1, 0, 1]);
  });

  test("globals and locals start afresh in each invocation", () => {
    const source = `float total; float seen[80]; int count = 3;
      void main() {
        float own[80]; int at = int(gl_FragCoord.x);
        color += vec4(total++, seen[at / 9]++, own[at / 9]++, count++);
      }`;
    expect(render(source, 3, 1)).toEqual(times(3, () => [0, 0, 0, 3]));
  });
});

describe("size", () => {
  test("a sum of 20,000 terms", () => {
    const source = `vec4 f(vec4 x) { return ${times(20000, () => "x").join(" + ")}; }`;
    expect(call(source, [[1, 2, 3, 4]])).toEqual([20000, 40000, 60000, 80000]);
  });

  test("2,000 else-ifs", () => {
    const branches = times(2000, (index) => `if (n == ${index}) r = ${index * 3};`).join(" else ");
    const program = library(`int f(int n) { int r = -1; ${branches} return r; }`);
    expect([0, 777, 1999, 2000].map((n) => callFunction(program, "f", [n]).value)).toEqual([0, 2331, 5997, -1]);
  });

  test("an array of a million, and a table of 10,000 constants", () => {
    const source = `const int table[] = int[](${times(10000, (index) => index * 2).join(",")});
      int f(int n) { int big[1000000]; for (int i = 0; i < big.length(); i++) big[i] = table[i % 10000]; return big[n]; }`;
    expect(call(source, [999_999])).toBe(19998);
  });

  test("a chain of 3,000 calls", () => {
    const chain = times(3000, (index) => `int f${index + 1}(int n) { return f${index}(n) + 1; }`).join("\n");
    expect(call(`int f0(int n) { return n; }\n${chain}\nint f(int n) { return f3000(n); }`, [5])).toBe(3005);
  });

  test("more memory than can be had is a diagnostic", () => {
    const result = callFunction(
      library("float f(int n) { float huge[200000000]; huge[n] = 1.0; return huge[1]; }"),
      "f",
      [1],
    );
    expect(result.diagnostics).toMatchObject([{ code: "cannot-run", line: 2 }]);
  });
});

describe("the loop budget", () => {
  const counting = library("int f(int n) {\nint sum = 0;\nfor (int i = 0; i < n; i++) sum += i;\nreturn sum; }");

  test("allows exactly its rounds, in each invocation", () => {
    expect(callFunction(counting, "f", [10], { loopBudget: 10 }).value).toBe(45);
    const over = callFunction(counting, "f", [11], { loopBudget: 10 });
    expect(over).toMatchObject({ ok: false, value: undefined, diagnostics: [{ code: "loop-budget", line: 4 }] });
    expect(callFunction(counting, "f", [10], { loopBudget: 10 }).ok).toBe(true);
  });

  test.each([1000, 1001, 1002, 1003, 1004])(
    "names the endless loop, not a short one in or around it (%i)",
    (loopBudget) => {
      const program = library(`int f(int n) { for (int k = 0; k < 3; k++) {
      while (n != 1) {
        for (int i = 0; i < 4; i++) n += 2;
      } } return n; }`);
      expect(callFunction(program, "f", [0], { loopBudget }).diagnostics).toMatchObject([{ line: 3 }]);
    },
  );

  test("holds for a loop with a barrier", () => {
    const program = programOf(
      "compute",
      "#version 460\nlayout(local_size_x = 4) in;\nvoid main() { for (;;) barrier(); }",
    );
    expect(dispatch(program, { loopBudget: 100 }).diagnostics).toMatchObject([{ code: "loop-budget", line: 3 }]);
  });

  test("counts a round with a derivative as 32, and one with a barrier as the whole group", () => {
    const header = "#version 460\nuniform int n;";
    const quad = programOf(
      "fragment",
      `${header} out vec4 c; void main() { for (int i = 0; i < n; i++) c += dFdx(gl_FragCoord.x); }`,
    );
    const group = programOf(
      "compute",
      `${header} layout(local_size_x = 64) in; void main() { for (int i = 0; i < n; i++) barrier(); }`,
    );
    const drawn = (n) => renderFragment(quad, { width: 2, height: 2, uniforms: { n }, loopBudget: 320 });
    const dispatched = (n) => dispatch(group, { uniforms: { n }, loopBudget: 320 });
    expect([drawn(10).pixels[0], dispatched(5).ok]).toEqual([10, true]);
    expect(drawn(11).diagnostics[0].notes[1].message).toContain("counts as 32");
    expect(dispatched(6).diagnostics[0].notes[1].message).toContain("counts as 64");
  });

  test("leaves a discarded neighbour its rounds in a loop with a derivative", () => {
    const program = programOf(
      "fragment",
      `#version 460
      out vec4 c;
      void main() {
        if (gl_FragCoord.x > 1.0) discard;
        for (int i = 0; i < 200; i++) c += dFdx(gl_FragCoord.x);
      }`,
    );
    expect(renderFragment(program, { width: 2, height: 2 }).pixels[0]).toBe(200);
  });

  test("stops calls that double 40 times", () => {
    const tree = times(40, (index) => `int f${index + 1}(int n) { return f${index}(n) + f${index}(n + 1); }`);
    const result = callFunction(library(`int f0(int n) { return n; }\n${tree.join("\n")}`), "f40", [1], {
      loopBudget: 1000,
    });
    expect(result.diagnostics).toMatchObject([{ code: "loop-budget" }]);
  });
});

describe("an index out of range", () => {
  const program = library(`uniform float before; uniform float list[3]; uniform float after;
    vec4 f(int i) {
      float own[2] = float[](1.0, 2.0); vec2 v = vec2(3.0, 4.0); mat2 m = mat2(5.0);
      own[i] += 10.0;
      return vec4(list[i], own[0] + own[1], v[i], m[i][i]);
    }`);
  const uniforms = { before: -1, list: [7, 8, 9], after: -1 };

  test("reaches the nearest element", () => {
    expect(callFunction(program, "f", [-5], { uniforms }).value).toEqual([7, 13, 3, 5]);
    expect(callFunction(program, "f", [2 ** 31 - 1], { uniforms })).toMatchObject({
      value: [9, 13, 4, 5],
      diagnostics: [],
    });
  });

  test("is reported when asked", () => {
    const { ok, diagnostics } = callFunction(program, "f", [2], { uniforms, reportIndices: true });
    expect(ok).toBe(true);
    expect(new Set(diagnostics.map(({ line }) => line))).toEqual(new Set([5, 6]));
    expect(callFunction(program, "f", [1], { uniforms, reportIndices: true }).diagnostics).toEqual([]);
  });

  test("reads zero and writes nothing outside a buffer", () => {
    const source = "buffer B { int first; int rest[]; }; int f(int i) { rest[i] = 9; return rest[i] + rest.length(); }";
    for (const index of [-1, 2]) {
      const result = callFunction(library(source), "f", [index], { buffers: { B: { first: 1, rest: [2, 3] } } });
      expect(result).toMatchObject({ value: 2, buffers: { B: { first: 1, rest: [2, 3] } } });
    }
  });
});

describe("derivatives", () => {
  test("are fine or coarse differences within a quad, also at the edge of the picture", () => {
    const source = `void main() {
      float area = floor(gl_FragCoord.x) * floor(gl_FragCoord.y);
      color = vec4(dFdxFine(area), dFdyFine(area), dFdxCoarse(area), fwidth(-area));
    }`;
    const expected = times(9, (pixel) => {
      const [x, y] = [pixel % 3, Math.floor(pixel / 3)];
      return [y, x, y & ~1, x + y];
    });
    expect(render(source, 3, 3)).toEqual(expected);
  });

  test("still work after a neighbour is discarded", () => {
    const source =
      "void main() { if (gl_FragCoord.x + gl_FragCoord.y > 1.5) discard; color = vec4(dFdx(gl_FragCoord.x * 3.0)); }";
    expect(render(source, 2, 2).map(([red]) => red)).toEqual([3, 0, 0, 0]);
  });

  test("a loop that only discard ends does end", () => {
    const source =
      "void main() { color = vec4(dFdx(gl_FragCoord.x)); while (gl_FragCoord.x < 1.0) { if (color.r > 0.0) discard; } }";
    expect(render(source, 2, 1).map(([red]) => red)).toEqual([0, 1]);
  });

  test("helpers write no memory", () => {
    const source = `#version 460
      buffer B { uint count; }; out vec4 color;
      void main() { atomicAdd(count, 1u); color = vec4(dFdx(float(gl_HelperInvocation))); }`;
    const result = succeeded(renderFragment(programOf("fragment", source), { width: 3, height: 3 }));
    expect(result.buffers).toEqual({ B: { count: 9 } });
  });

  test("only a shader that has them runs in quads", () => {
    const lanesOf = (value) =>
      codeOf(programOf("fragment", `#version 460\nout vec4 c; void main() { c = ${value}; }`)).laneCount;
    expect([lanesOf("gl_FragCoord"), lanesOf("dFdx(gl_FragCoord)")]).toEqual([1, 4]);
  });
});

test("barriers in a loop and in a function hold a work group together", () => {
  const source = `#version 460
    layout(local_size_x = 4, local_size_y = 2) in;
    buffer B { uint sums[]; }; shared uint partial[8];
    void add(uint own, uint distance) {
      uint earlier = own >= distance ? partial[own - distance] : 0u;
      barrier(); partial[own] += earlier; barrier();
    }
    void main() {
      uint own = gl_LocalInvocationIndex, at = gl_WorkGroupID.x * 8u + own;
      partial[own] = sums[at]; barrier();
      for (uint distance = 1u; distance < 8u; distance *= 2u) add(own, distance);
      sums[at] = partial[own];
    }`;
  const result = succeeded(
    dispatch(programOf("compute", source), { groups: 2, buffers: { sums: times(16, (at) => (at >> 3) + 1) } }),
  );
  expect(result.buffers.sums).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 2, 4, 6, 8, 10, 12, 14, 16]);
});

test("blocks lie in their real layouts", () => {
  const source = `layout(std430) buffer B { float a; vec3 v; layout(row_major) mat2x3 m; double d; bool flags[2]; };
    void f(int column) { v.zx = vec2(3, 1); m[column] = vec3(4, 5, 6); d = 0.5; flags[1] = true; }`;
  const { buffers } = succeeded(callFunction(library(source), "f", [1], { buffers: { B: new Float32Array(20) } }));
  expect([...buffers.B.subarray(0, 14)]).toEqual([0, 0, 0, 0, 1, 0, 3, 0, 0, 4, 0, 5, 0, 6]);
  expect(new Float64Array(buffers.B.buffer)[7]).toBe(0.5);
  expect([...new Int32Array(buffers.B.buffer, 64, 2)]).toEqual([0, 1]);
});

test("no name from a shader reaches the generated code", () => {
  const source = `#version 460
    struct marked1 { float marked2; }; uniform marked1 marked3; uniform marked4 { float marked5; } marked6; out vec4 marked7;
    float marked8(float marked9) { float constructor = marked9; return constructor; }
    void main() { marked7 = vec4(marked8(marked3.marked2) + marked6.marked5); }`;
  expect(codeOf(programOf("fragment", source, { name: "marked.frag" })).functions).not.toMatch(
    /marked|constructor|main/,
  );
});

test("what depends only on uniforms is worked out anew for each call", () => {
  const program = library(`uniform U { float gain; }; uniform int pick; uniform float list[2];
    float scaled(float x) { return x * sqrt(gain); }
    float f(float x) { return x > 0.0 ? scaled(x) + scaled(list[pick]) : 1.0 / gain; }`);
  const valueWith = (x, gain, pick) =>
    callFunction(program, "f", [x], { uniforms: { gain, pick, list: [10, 20] } }).value;
  expect([valueWith(1, 4, 0), valueWith(1, 9, 1), valueWith(0, 2, 7)]).toEqual([22, 63, 0.5]);
});

test("a subgroup is one invocation, and quad functions reach the neighbours", () => {
  const extensions = ["arithmetic", "ballot", "quad"].map(
    (name) => `#extension GL_KHR_shader_subgroup_${name} : require\n`,
  );
  const source = `#version 460\n${extensions.join("")}out vec4 color;
    void main() {
      float own = floor(gl_FragCoord.x) + 2.0 * floor(gl_FragCoord.y);
      float alone = subgroupAdd(own) * subgroupExclusiveMul(own) * float(subgroupBallotBitCount(subgroupBallot(true)));
      color = vec4(alone, subgroupQuadSwapHorizontal(own), subgroupQuadSwapDiagonal(own), subgroupQuadBroadcast(own, 2u));
    }`;
  const { pixels } = succeeded(renderFragment(programOf("fragment", source), { width: 2, height: 2 }));
  expect([...pixels]).toEqual([0, 1, 3, 2, 1, 0, 2, 2, 2, 3, 1, 2, 3, 2, 0, 2]);
});

test("a compute shader has derivatives in groups that it declares", () => {
  const source = `#version 460
    #extension GL_NV_compute_shader_derivatives : require
    layout(local_size_x = 4, local_size_y = 2, derivative_group_quadsNV) in;
    layout(std430) buffer B { vec2 slopes[8]; };
    void main() { float v = float(gl_LocalInvocationIndex); slopes[gl_LocalInvocationIndex] = vec2(dFdx(v), dFdy(v)); }`;
  expect(succeeded(dispatch(programOf("compute", source))).buffers.B.slopes).toEqual(times(8, () => [1, 4]));
});
