import { expect, test } from "vitest";
import { toGlsl } from "../../src/api/glsl.ts";
import { createModule, type IrBuilder, type IrNode, toProgram } from "../../src/api/ir.ts";
import { callFunction } from "../../src/api/run.ts";

type Build = (b: IrBuilder, n: IrNode, int: (value: number) => IrNode) => unknown;

/** The program of `int f(int n)`. */
function define(build: Build, version = "300 es") {
  const module = createModule({ stage: "fragment", version });
  module.defineFunction({ name: "f", returnType: "int", parameters: [{ name: "n", type: "int" }] }, (b, [n]) => {
    build(b, n, (value) => b.constant("int", value));
  });
  const program = toProgram([module]);
  expect(program.diagnostics).toEqual([]);
  return program;
}

function valuesOf(program: ReturnType<typeof define>, inputs: number[]) {
  return inputs.map((n) => callFunction(program, "f", [n]).value);
}

test("a switch gives the values of the case that ran", () => {
  const program = define((b, n, int) => {
    const early = () => {
      b.if(b.binary("==", n, int(4)), () => b.break(int(4), int(40)));
      return [int(5), int(50)];
    };
    const cases = [
      { labels: [-1, 2], body: () => [n, int(20)] },
      { labels: [3], body: () => b.return(int(-3)) },
      { labels: [4, 5], body: early },
    ];
    const [units, tens] = b.switch(n, cases, () => [int(9), int(90)]);
    b.return(b.binary("+", units, tens));
  });
  expect(valuesOf(program, [-1, 2, 3, 4, 5, 6])).toEqual([19, 22, -3, 44, 55, 99]);
});

test("in a switch in a loop, `continue` is the loop's and `break` the switch's", () => {
  const program = define((b, n, int) => {
    const [last, total] = b.loop([int(0), int(0)], {
      test: ([i]) => b.binary("<", i, n),
      body([i, sum]) {
        const cases = [
          { labels: [1], body: () => b.continue() },
          { labels: [2], body: () => b.continue(i, b.binary("*", sum, int(3))) },
          { labels: [3], body: () => b.break(int(100)) },
        ];
        const [term] = b.switch(i, cases, () => [int(1)]);
        b.if(b.binary("==", i, int(5)), () => b.break(int(1000), sum));
        return [i, b.binary("+", sum, term)];
      },
      step: ([i, sum]) => [b.binary("+", i, int(1)), sum],
    });
    b.return(b.binary("+", last, total));
  });
  expect(valuesOf(program, [0, 1, 2, 3, 4, 5, 9])).toEqual([0, 2, 3, 6, 107, 109, 1104]);
});

test("a loop with jumps is still a `for` of WebGL 1", () => {
  const build: Build = (b, n, int) => {
    const [last, total] = b.loop([int(0), int(0)], {
      test: ([i]) => b.binary("<", i, int(6)),
      body([i, sum]) {
        b.if(b.binary("==", i, int(1)), () => b.continue());
        b.if(b.binary("==", i, n), () => b.break());
        return [i, b.binary("+", sum, int(10))];
      },
      step: ([i, sum]) => [b.binary("+", i, int(1)), sum],
    });
    b.return(b.binary("+", last, total));
  };
  const program = define(build, "100");
  expect(toGlsl(program).stages.fragment).toMatch(/for \(.*= 0; .* < 6; /);
  expect(valuesOf(program, [0, 1, 3])).toEqual([0, 56, 23]);
});

test("nothing need follow a branch whose sides all leave", () => {
  const program = define((b, n, int) => {
    const bySign = () => {
      b.if(
        b.binary("<", n, int(0)),
        () => b.return(int(-1)),
        () => b.return(int(1)),
      );
    };
    b.switch(n, [{ labels: [0], body: () => b.return(n) }], bySign);
  });
  expect(valuesOf(program, [-7, 0, 7])).toEqual([-1, 0, 1]);
});

const nothing = () => [];
const forever = (b: IrBuilder) => () => b.constant("bool", true);

test.each<[string, Build]>([
  ["break: it must stand in the body of a loop or a switch", (b) => b.break()],
  ["continue: it must stand in the body of a loop", (b, n) => b.switch(n, [], () => b.continue())],
  ["break: it must stand in", (b) => b.loop([], { test: forever(b), body: nothing, step: () => b.break() as never })],
  [
    "break: the values must be (int), not (int, int)",
    (b, n) => b.loop([n], { test: forever(b), body: () => b.break(n, n) }),
  ],
  ["nothing can follow a `break`", (b, n) => b.switch(n, [], () => [b.break(), b.unary("-", n)] as never)],
  ["each case must be (int), not ()", (b, n) => b.switch(n, [{ labels: [1], body: () => [n] }])],
  ["the selector must be an int or a uint", (b) => b.switch(b.constant("float", 1), [])],
  ["the label 1 stands twice", (b, n) => b.switch(n, [{ labels: [1, 1], body: nothing }])],
  ["the label -1 is no uint", (b) => b.switch(b.constant("uint", 1), [{ labels: [-1], body: nothing }])],
  ["cases must be an array of { labels, body }", (b, n) => b.switch(n, [{ labels: [], body: nothing }])],
])("a mistake is a TypeError: %s", (message, mistake) => {
  expect(() => define(mistake)).toThrow(TypeError);
  expect(() => define(mistake)).toThrow(message);
});
