import { expect, test } from "vitest";
import { compile, link } from "../../../src/api/index.ts";
import { renderFragment } from "../../../src/api/run.ts";
import { verdicts } from "../support.ts";

const GLOBALS = `float g; layout(rgba8) uniform image2D image; layout(binding = 0) uniform atomic_uint counter;
buffer B { uint total; }; void halt() { discard; } float[3] unknown();`;
const shader = (body) => `${GLOBALS} float[3] f() { float a[3]; ${body} return a; } const int n = f().length();`;

verdicts("450", { stage: "fragment" }, [
  [`${shader("a[0] = g;")} float b[n]; float c[3] = b;`],
  [shader("g = 1.0;"), "not-constant"],
  [shader("halt();"), "not-constant"],
  [shader("unknown();"), "not-constant"],
  [shader("memoryBarrier();"), "not-constant"],
  [shader("imageStore(image, ivec2(0), vec4(0));"), "not-constant"],
  [shader("atomicCounterIncrement(counter);"), "not-constant"],
  [shader("atomicAdd(total, 1u);"), "not-constant"],
  ["vec2 f(out int i) { return vec2(i = 1); } void main() { int i; float a[f(i).length()]; }", "not-constant"],
]);

test("a call with effects still runs under length()", () => {
  const source = `#version 300 es
    precision highp float; out vec4 color; float calls = 0.;
    float[3] pure() { return float[3](1., 2., 3.); }
    float[2] counted() { calls++; return float[2](0., 0.); }
    const int N = pure().length();
    void main() { int n = counted().length(); color = vec4(N, pure().length(), n, calls); }`;
  const { pixels } = renderFragment(link([compile(source, { stage: "fragment" })]), { width: 1, height: 1 });
  expect([...pixels]).toEqual([3, 3, 2, 1]);
});
