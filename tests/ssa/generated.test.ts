import { describe, expect, test } from "vitest";
import { generateIntegerLibrary } from "../../conformance/generators/programs/integers.ts";
import { callFunction } from "../../src/api/call-function.ts";
import type { SsaModule } from "../../src/ssa/nodes.ts";
import { runPasses } from "../../src/ssa/passes.ts";
import { forEachInstruction } from "../../src/ssa/queries.ts";
import { sweep } from "../../src/ssa/sweep.ts";
import { parseModule } from "../../src/ssa/text/parse.ts";
import { printModule } from "../../src/ssa/text/print.ts";
import { verifyPass } from "../../src/ssa/verify.ts";
import { build, glslOf, lowered, scramble } from "./support.ts";

// For a long run: TEPUI_SSA_SEEDS=5000 npx vitest run tests/ssa/generated.test.ts
const SEEDS = Array.from({ length: Number(process.env.TEPUI_SSA_SEEDS ?? 30) }, (_, seed) => seed);
const INPUTS = [
  [0, 1, 2],
  [5, -3, 7],
  [-2, 9, 0],
];

function results(source: string): unknown[] {
  const program = build(source);
  return INPUTS.map((args) => callFunction(program, "top", args).value);
}

/** The precision of each multiplication that a compiler cannot fold. */
function productPrecisions(module: SsaModule): string[] {
  const found: string[] = [];
  for (const subject of module.functions) {
    sweep(subject);
    forEachInstruction(subject.body, (node) => {
      if (node.op === "*" && node.operands.some(({ kind }) => kind !== "constant"))
        found.push(`${subject.name} ${node.precision}`);
    });
  }
  return found.sort();
}

/** The products of raised GLSL that the module does not have. It may lack some, since they cannot be reached. */
function changedProducts(module: SsaModule, raised: string): string[] {
  const wanted = productPrecisions(module);
  return productPrecisions(lowered(raised)).filter((product) => {
    const at = wanted.indexOf(product);
    return at < 0 || wanted.splice(at, 1).length === 0;
  });
}

describe.each([
  ["WebGL 2", false],
  ["WebGL 1", true],
])("a generated %s program", (_name, legacy) => {
  test.each(SEEDS)("%i computes the same after each step", (seed) => {
    const { source, top } = generateIntegerLibrary(seed, legacy);
    const expected = INPUTS.map(top);
    expect(results(source), source).toEqual(expected);

    const module = parseModule(printModule(lowered(source)));
    const raised = glslOf(module);
    expect(results(raised), `${source}\n${raised}`).toEqual(expected);
    expect(changedProducts(module, raised), `${source}\n${raised}`).toEqual([]);

    runPasses(module, [scramble], verifyPass);
    const scrambled = glslOf(module);
    expect(results(scrambled), `${source}\n${scrambled}`).toEqual(expected);
    expect(changedProducts(module, scrambled), `${source}\n${scrambled}`).toEqual([]);
  });
});
