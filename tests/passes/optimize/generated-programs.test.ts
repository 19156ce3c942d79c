import { expect, test } from "vitest";
import { generateIntegerLibrary } from "../../../conformance/generators/programs/integers.ts";
import { checkGenerated, onCpu, onExecutorAlone } from "../../../conformance/suites/optimize/generated.ts";
import { callFunction } from "../../../src/api/call-function.ts";
import { toGlsl } from "../../../src/api/glsl.ts";
import { compile, link } from "../../../src/api/index.ts";

// For a long run: npx tsx conformance/generated.ts --count 100000
test.each([
  ["the interpreter", onCpu, 150],
  ["the executor", onExecutorAlone, 15],
])("generated programs give the same on %s when optimized and minified", async (_name, trial, count) => {
  for (let index = 0; index < count; index++) {
    const outcome = await checkGenerated(trial, count, index);
    expect(outcome.status, `program ${index}: ${outcome.detail}`).toBe("pass");
  }
});

test.each(["speed", "size"])("a library that is optimized for %s computes what its generator does", (optimize) => {
  const build = (source) => link([compile(source, { stage: "fragment", library: true })]);
  for (let seed = 0; seed < 6; seed++) {
    const { source, top } = generateIntegerLibrary(seed, seed % 2 === 0);
    const output = toGlsl(build(source), { optimize }).stages.fragment;
    expect(callFunction(build(output), "top", [5, -3, 7]).value, output).toBe(top([5, -3, 7]));
  }
});
