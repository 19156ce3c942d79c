import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FLOAT } from "../../src/lang/types.ts";
import { Builder } from "../../src/ssa/builder.ts";
import { cloneModule } from "../../src/ssa/clone.ts";
import { nodesOf } from "../../src/ssa/queries.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { validate } from "../../src/ssa/validate.ts";
import { glslOf, lowered } from "./support.ts";

const RICH = `#version 450
  #extension GL_ARB_gpu_shader_int64 : require
  #pragma optimize(off)
  layout(local_size_x = 4) in;
  struct Item { dvec2 d; int64_t big; bool flag; };
  layout(std430, binding = 1) buffer Items { uint count; Item items[]; };
  layout(r32ui) uniform coherent uimage2D counters;
  uniform float scale = -0.0;
  shared int __proto__[4];
  subroutine float Shape(inout float x);
  subroutine(Shape) float twice(inout float x) { return x *= 2.0; }
  subroutine uniform Shape shape;
  const Item constructor = Item(dvec2(0.1lf, 1e300lf), -9000000000l, true);
  float bias = scale + 1e-30;
  void main() {
    float x = bias;
    items[items.length() - 1] = constructor;
    switch (atomicAdd(count, 1u)) { case 4000000000u: x += shape(x); default: __proto__[int(x)]++; }
    imageAtomicAdd(counters, ivec2(frexp(x, __proto__[0])), 1u);
  }`;

describe("the text form", () => {
  test("reads back as a module that prints and raises the same", () => {
    const module = lowered(RICH, { stage: "compute" });
    const parsed = parseModule(printModule(module));
    validate(parsed);
    expect(printModule(parsed)).toBe(printModule(module));
    expect(glslOf(parsed)).toBe(glslOf(module));
  });

  test("keeps every float exactly", () => {
    const property = fc.property(fc.float(), (value) => {
      const module = parseModule("shader vertex 450 core gl\nfunction @f(): float {\n}");
      const builder = new Builder(module, module.functions[0]);
      builder.return([builder.constant(FLOAT, [value])]);
      expect(parseModule(printModule(module)).functions[0].body.last?.operands[0].ref).toEqual([value]);
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test.each([
    ["", "1:1: expected `shader`"],
    ["shader pixel 300 es webgl2", "1:8: expected a stage, but found `pixel`"],
    ["shader vertex 450 core gl\nuniform @u: vec5", "2:13: expected a type, but found `vec5`"],
    [
      "shader vertex 450 core gl\nfunction @f(): void {\n  return %x\n}",
      "3:10: expected a value that is defined above",
    ],
    ["shader vertex 450 core gl\nfunction @f(): void {\n  break\n}", "expected this to be inside `loop` or `switch`"],
    ["shader vertex 450 core gl\nfunction @f(): void {\n  return", "expected an instruction"],
  ])("names the place of a mistake in %j", (text, message) => {
    expect(() => parseModule(text)).toThrow(SyntaxError);
    expect(() => parseModule(text)).toThrow(message);
  });
});

test("a clone is equal, and shares no node or function", () => {
  const module = lowered(RICH, { stage: "compute" });
  const clone = cloneModule(module);
  validate(clone);
  expect(printModule(clone)).toBe(printModule(module));
  const originals = new Set(module.functions.flatMap((each) => [each, ...nodesOf(each.body)]));
  expect(clone.functions.flatMap((each) => [each, ...nodesOf(each.body)]).some((each) => originals.has(each))).toBe(
    false,
  );
});
