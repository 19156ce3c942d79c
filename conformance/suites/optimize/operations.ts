/** Our operation counts against those that glsl-optimizer recorded for its own tests. */
import { type Statistics, statistics, verify } from "../../../src/api/verify.ts";
import { type Built, build, failedBuild, type Printed, print, showPrinted } from "../../harness/compiler.ts";
import { fail, type Outcome, pass, type Suite, showShaders, type Test } from "../../harness/suite.ts";
import { type OptimizerInput, readOptimizerInputs } from "../../readers/glsl-optimizer.ts";
import type { ShaderSource } from "../../readers/stages.ts";
import { inBothModes, type Mode } from "./modes.ts";

const kinds = ["arithmetic", "texture", "flow"] as const;

interface Counted {
  readonly input: OptimizerInput;
  readonly ours: Statistics;
}

export const operations: Suite = {
  name: "optimize-operations",
  description: "on glsl-optimizer's inputs, we leave no more operations of any kind than it does",
  target: { percent: 100 },
  data: "suites/glsl-optimizer",
  tests({ folder }) {
    let counted: Counted[] | undefined;
    const all = (): Counted[] => {
      counted ??= readOptimizerInputs(folder).map((input) => ({ input, ours: countOutput(input) }));
      return counted;
    };
    return kinds.map((kind) => ({ id: kind, run: () => checkTotal(all(), kind), show: () => compare(all(), kind) }));
  },
};

export const inputsVerified: Suite[] = inBothModes("inputs", (mode) => ({
  description: `\`verify\` finds no difference in glsl-optimizer's inputs, optimized for ${mode}`,
  data: "suites/glsl-optimizer",
  sampleEvery: 20,
  tests: ({ folder }) => readOptimizerInputs(folder).map((input) => verifyTest(input, mode)),
}));

function buildInput(input: OptimizerInput, shaders: readonly ShaderSource[] = [input]): Built {
  return build(shaders, { env: input.es ? "gles" : "gl" }, {});
}

function optimized(input: OptimizerInput, optimize: Mode): Printed {
  return print(buildInput(input), { optimize });
}

/** Counts the text that we print, by reading it again. */
function countOutput(input: OptimizerInput): Statistics {
  const printed = optimized(input, "speed");
  const built = printed.ok ? buildInput(input, printed.shaders) : printed;
  const counts = built.ok ? statistics(built.program)[input.stage] : undefined;
  if (counts !== undefined) return counts;
  throw new Error(`${input.id} cannot be counted: ${built.ok || JSON.stringify(failedBuild(built))}`);
}

function checkTotal(counted: readonly Counted[], kind: keyof Statistics): Outcome {
  const ours = counted.reduce((sum, each) => sum + each.ours[kind], 0);
  const theirs = counted.reduce((sum, each) => sum + each.input.recorded[kind], 0);
  const figure = `${ours} ${kind} operations in ${counted.length} shaders; glsl-optimizer leaves ${theirs}`;
  console.log(`optimize-operations: ${figure}`);
  return ours <= theirs ? pass : fail(figure, compare(counted, kind));
}

/** The shaders where the counts differ, our worst first. */
function compare(counted: readonly Counted[], kind: keyof Statistics): string {
  const loss = ({ input, ours }: Counted): number => ours[kind] - input.recorded[kind];
  const rows = counted.filter((each) => loss(each) !== 0).sort((a, b) => loss(b) - loss(a));
  const lines = rows.map(({ input, ours }) => `${ours[kind]}\t${input.recorded[kind]}\t${input.id}`);
  return ["ours\ttheirs\tshader", ...lines].join("\n");
}

function verifyTest(input: OptimizerInput, mode: Mode): Test {
  return {
    id: input.id,
    place: input.file,
    run() {
      const built = buildInput(input);
      const printed = print(built, { optimize: mode });
      if (!built.ok) return failedBuild(built);
      if (!printed.ok) return failedBuild(printed);
      const result = verify(built.program, { stages: { [input.stage]: printed.shaders[0].source } }, { rounds: 8 });
      if (!result.ok) return fail(result.message, result.diagnostics[0]?.message);
      return result.compared > 0 ? pass : { status: "outside", message: result.message };
    },
    show: () => showPrinted(optimized(input, mode), showShaders),
  };
}
