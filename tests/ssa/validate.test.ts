import { describe, expect, test } from "vitest";
import { remove } from "../../src/ssa/edit.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { InvalidSsa, validate } from "../../src/ssa/validate.ts";

function moduleWith(body: string) {
  return parseModule(`shader vertex 450 core gl
    uniform @u: float
    uniform @s: sampler2D
    out @o: vec2
    function @f(c: bool, x: float, i: int): void (%c: bool, %x: float, %i: int) {
      ${body.replaceAll("; ", "\n")}
    }`);
}

describe("the validator", () => {
  test("takes a sound module", () => {
    expect(() => validate(moduleWith("%a: vec2 = address @o; store .y %a, %x; return"))).not.toThrow();
  });

  test.each([
    ["%y: float = unary - %x", "does not end with a terminator"],
    ["return; return", "it follows a terminator"],
    ["%y: float = binary + %x, %i; return", "`+` does not take (float, int)"],
    ["%y: int = binary + %x, %x; return", "its type must be (float), not (int)"],
    ["%y: float = unary ! %x; return", "`!` does not take a float"],
    ["%y: highp float = unary - %x; return", "this dialect has no precisions"],
    ["%v: vec3 = construct %x, %x; return", "(float, float) do not make a vec3"],
    ["%v: vec2 = convert %x; return", "a float does not convert to a vec2"],
    ["%y: float = swizzle .z vec2(1, 2); return", "a vec2 has no components [2]"],
    ["%v: vec2 = insert vec2(1, 2), %x, %i; return", "its path must be constant"],
    ["%v: vec2 = unary - vec2(1); return", "operand 1 is no vec2"],
    ["%a: float = address @u; store %a, %x; return", "`u` cannot be written"],
    ["%a: vec2 = address @o; store .xx %a, vec2(1, 2); return", "it writes a component twice"],
    ["%a: float = address @u; %y: float = unary - %a; return", "operand 1 must not be an address"],
    ["%y: float = load %x; return", "operand 1 must be an address"],
    ["if %x {; yield; } else {; yield; }; return", "its condition must be (bool), not (float)"],
    ["if %c {; %y: float = unary - %x; yield; } else {; yield; }; %z: float = unary - %y; return", "not visible here"],
    ["%r: float = if %c {; yield %x; } else {; yield; }; return", "must be (float), not ()"],
    [
      "loop {; %y: float = unary - %x; continue; } continuing {; %z: float = unary - %y; repeat; }; return",
      "not visible",
    ],
    ["loop {; repeat; } continuing {; repeat; }; return", "cannot reach its target"],
    ["loop {; continue; } continuing {; continue; }; return", "cannot reach its target"],
    ["if %c {; loop {; yield; } continuing {; repeat; }; yield; } else {; yield; }; return", "cannot reach its target"],
    ["switch %i case 1 {; break; }; return", "exactly one default"],
    ["switch %i case 1 {; break; } case 1 default {; break; }; return", "a label twice"],
    ["switch %i case default {; fallthrough; }; return", "cannot reach its target"],
    ["switch %i case default (%p: int) {; break; }; return", "must be (int), not ()"],
    [
      "%a: sampler2D = address @s; %h: sampler2D = load %a; %r: sampler2D = if %c {; yield %h; } else {; yield %h; }; return",
      "a join cannot be a sampler2D",
    ],
    [
      "%a: sampler2D = address @s; %h: sampler2D = load %a; %k: ivec2 = construct %i; %t: vec4 = builtin textureOffset %h, vec2(0, 0), %k; return",
      "argument 3 of `textureOffset` must be a constant",
    ],
    ["discard", "only a fragment shader has it"],
    ["return %x", "its operands must be (), not (float)"],
  ])("refuses %s", (body, problem) => {
    const module = moduleWith(body);
    expect(() => validate(module)).toThrow(InvalidSsa);
    expect(() => validate(module)).toThrow(problem);
  });

  test("refuses what only a pass can break", () => {
    const body = "%a: float = address @u; %y: float = load %a; return";
    const removed = moduleWith(body);
    const first = removed.functions[0].body.first;
    if (first !== null) remove(first);
    expect(() => validate(removed)).toThrow("in `f`, load `y`: operand 1 is not visible here");

    const undeclared = moduleWith(body);
    undeclared.globals.shift();
    expect(() => validate(undeclared)).toThrow("`u` is neither a global nor a local");

    const reversed = parseModule(
      "shader vertex 450 core gl\nfunction @a(): void {\nreturn\n}\nfunction @b(): void {\ncall @a\nreturn\n}",
    );
    reversed.functions.reverse();
    expect(() => validate(reversed)).toThrow("`a` does not come before its caller");
  });
});
