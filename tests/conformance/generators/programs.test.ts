import { expect, test } from "vitest";
import { generateProgram, sourcesOf } from "../../../conformance/generators/programs/program.ts";
import { shrink } from "../../../conformance/generators/programs/shrink.ts";
import { InterpretedComparison } from "../../../conformance/interpreter/comparison.ts";
import { needsExecutor } from "../../../conformance/suites/optimize/generated.ts";
import { compile, link } from "../../../src/api/index.ts";
import { partsOf } from "../../../src/api/program.ts";

const programs = Array.from({ length: 120 }, (_, index) => generateProgram(5, index));
const textOf = (program) =>
  sourcesOf(program)
    .map(({ source }) => source)
    .join("");
const build = (sources) => link(sources.map(({ stage, source }) => compile(source, { stage })));

test("a seed and a number give one program", () => {
  expect(textOf(generateProgram(5, 7))).toBe(textOf(programs[7]));
  expect(new Set(programs.map(textOf)).size).toBe(programs.length);
});

test("every program builds without a diagnostic", () => {
  expect(programs.flatMap((program) => build(sourcesOf(program)).diagnostics)).toEqual([]);
});

test.each(["discard", "continue", "switch", "inout ", "out vec", "mediump", "struct S", "attribute", "do {", "buffer"])(
  "some program has %s",
  (word) => {
    expect(programs.some((program) => textOf(program).includes(word))).toBe(true);
  },
);

test("a wrong operator shows in many programs", () => {
  const runnable = programs.filter((program) => !needsExecutor(program) && textOf(program).includes(" - "));
  const caught = runnable.filter((program) => {
    const sources = sourcesOf(program);
    const wrong = sources.map(({ stage, source }) => ({ stage, source: source.replace(/(?<!\[\d) - /g, " + ") }));
    const [source, output] = [sources, wrong].map((each) => partsOf(build(each)).linked);
    return output !== null && new InterpretedComparison(source, 2, 32).compare(output, false).problem !== undefined;
  });
  expect(caught.length).toBeGreaterThan(runnable.length / 4);
});

test("shrinking keeps the failure and little else", async () => {
  const program = generateProgram(
    5,
    programs.findIndex((each) => textOf(each).includes("continue")),
  );
  const hasIt = () => textOf(program).includes("continue") && build(sourcesOf(program)).ok;
  const before = textOf(program).length;
  await shrink(program, hasIt);
  expect(hasIt()).toBe(true);
  expect(textOf(program).length).toBeLessThan(before / 2);
});
