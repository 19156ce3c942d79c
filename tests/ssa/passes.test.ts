import { describe, expect, test } from "vitest";
import { type Analysis, factsOf } from "../../src/ssa/analyses/cache.ts";
import { conflicts, EFFECTS, Effect } from "../../src/ssa/analyses/effects.ts";
import { LOOPS } from "../../src/ssa/analyses/loops.ts";
import { INCOMING, USES } from "../../src/ssa/analyses/uses.ts";
import { remove } from "../../src/ssa/edit.ts";
import { type FunctionPass, runPasses } from "../../src/ssa/passes.ts";
import { forEachInstruction } from "../../src/ssa/queries.ts";
import { sweep } from "../../src/ssa/sweep.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { verifyPass } from "../../src/ssa/verify.ts";
import { ES3, functionsText, lines, lowered } from "./support.ts";

const SOURCE = `${ES3} float g; void write(float x) { g = x * 2.0; } void caller() { write(1.0); }`;

function removing(kind: string, claims: Partial<FunctionPass> = {}): FunctionPass {
  return {
    name: `remove ${kind}`,
    runOnFunction(subject) {
      let changed = false;
      forEachInstruction(subject.body, (node) => {
        if (node.kind === kind) remove(node);
        changed ||= node.kind === kind;
      });
      return changed;
    },
    ...claims,
  };
}

describe("the pass runner", () => {
  test("finds facts once, and again only after a change that does not preserve them", () => {
    let count = 0;
    const counted: Analysis<number> = { name: "counted", readsCallees: false, compute: () => ++count, about: () => 0 };
    const module = lowered(`${ES3} float g; void f() { g = 1.0; }`);
    const [subject] = module.functions;
    expect(runPasses(module, [removing("discard", { requires: [counted] })])).toBe(false);
    expect(runPasses(module, [removing("store", { requires: [counted], preserves: [counted] })])).toBe(true);
    expect(factsOf(subject, counted)).toBe(1);
    runPasses(module, [removing("address")]);
    expect(factsOf(subject, counted)).toBe(2);
  });

  test("forgets the effects of a caller when its callee changes", () => {
    const module = lowered(SOURCE);
    expect(factsOf(module.functions[1], EFFECTS).ofCall).toBe(Effect.WritesGlobal);
    runPasses(module, [removing("store")], verifyPass);
    expect(factsOf(module.functions[1], EFFECTS).ofCall).toBe(0);
  });

  test.each([USES, EFFECTS])("catches a false claim to preserve $name", (analysis) => {
    const pass = removing("store", { requires: [analysis], preserves: [analysis] });
    expect(() => runPasses(lowered(SOURCE), [pass], verifyPass)).toThrow(
      `does not preserve \`${analysis.name}\` in \`write\``,
    );
  });

  test("takes a true claim", () => {
    const pass = removing("store", { requires: [LOOPS, INCOMING], preserves: [LOOPS, INCOMING] });
    expect(runPasses(lowered(SOURCE), [pass], verifyPass)).toBe(true);
  });

  test("catches a change that is not reported, and one that breaks the form", () => {
    const silent = {
      name: "silent",
      runOnFunction: (...args: Parameters<FunctionPass["runOnFunction"]>) =>
        removing("store").runOnFunction(...args) && false,
    };
    expect(() => runPasses(lowered(SOURCE), [silent], verifyPass)).toThrow(
      "changed the module, but said that it did not",
    );
    expect(() => runPasses(lowered(SOURCE), [removing("binary")], verifyPass)).toThrow(
      "after the pass `remove binary`, in `write`, store: operand 2 is not visible here",
    );
  });
});

test("sweeping removes a value that only feeds itself round a loop", () => {
  const module = parseModule(`shader vertex 450 core gl
    function @f(): int {
      %count: int, %unused: float = loop 0, 1.0 (%i: int, %x: float) {
        %more: bool = binary < %i, 4
        if %more {
          yield
        } else {
          break %i, %x
        }
        %twice: float = binary * %x, 2.0
        continue %twice
      } continuing (%y: float) {
        %next: int = binary + %i, 1
        repeat %next, %y
      }
      return %count
    }`);
  expect(runPasses(module, [{ name: "sweep", runOnFunction: sweep }], verifyPass)).toBe(true);
  expect(functionsText(module)).toBe(
    lines(`
      function @f(): int {
        %count: int = loop 0 (%i: int) {
          %more: bool = binary < %i, 4
          if %more {
            yield
          } else {
            break %i
          }
          continue
        } continuing {
          %next: int = binary + %i, 1
          repeat %next
        }
        return %count
      }`),
  );
});

describe("effects", () => {
  const header = `#version 450
    uniform sampler2D s; layout(r32f) uniform image2D image; buffer B { uint n; }; in vec2 uv; out vec4 color;`;
  test.each([
    ["return textureLod(s, uv, 0.0).x;", 0],
    ["float a[2]; a[int(uv.x)] = 1.0; return a[0];", 0],
    ["return texture(s, uv).x;", Effect.Convergent],
    ["return dFdx(uv.x);", Effect.Convergent],
    ["return color.x;", Effect.ReadsGlobal],
    ["return imageLoad(image, ivec2(0)).x + n;", Effect.ReadsShared],
    ["return atomicAdd(n, 1u);", Effect.ReadsShared | Effect.WritesShared],
    ["if (uv.x > 0.0) discard; return 0.0;", Effect.Discards],
  ])("of %s", (body, expected) => {
    expect(factsOf(lowered(`${header} float f() { ${body} }`).functions[0], EFFECTS).ofCall).toBe(expected);
  });

  test("conflict where one writes what the other touches", () => {
    expect(conflicts(Effect.ReadsGlobal, Effect.WritesGlobal)).toBe(true);
    expect(conflicts(Effect.Convergent, Effect.Discards)).toBe(true);
    expect(conflicts(Effect.ReadsGlobal, Effect.ReadsGlobal | Effect.WritesShared)).toBe(false);
  });
});

test.each([
  ["for (int i = 2; i < 9; i += 3) g++;", [2, "<", "+"]],
  ["for (int i = 2; i < n; i++) g++;", null],
  ["for (int i = 2; i < 9; i++) i += g;", null],
  ["for (int i = 2; i < 9; i *= 2) g++;", null],
])("the counter of %s", (loop, expected) => {
  const [{ counter }] = factsOf(lowered(`${ES3} int g; void f(int n) { ${loop} }`).functions[0], LOOPS).values();
  expect(counter && [counter.first.ref[0], counter.comparison.op, counter.step.op]).toEqual(expected);
});
