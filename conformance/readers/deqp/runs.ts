/** dEQP's cases as complete programs, with what to feed each draw. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ShaderSource, Version } from "../stages.ts";
import { readIndex } from "../tsv.ts";
import { type DeqpCase, type DeqpRequirements, type Expectation, parseDeqpFile } from "./parse.ts";
import {
  attributeName,
  carrierType,
  expandStage,
  fragmentProgram,
  referenceName,
  vertexProgram,
} from "./placeholders.ts";

export interface DrawValue {
  readonly name: string;
  readonly type: string;
  /** Matrices go by column, and booleans are 0 and 1. */
  readonly components: readonly number[];
}

/** One quad over the whole target, whose corners go to `positionAttribute`. Every pixel must come out white. */
export interface Draw {
  /** Constant over the quad. */
  readonly attributes: readonly DrawValue[];
  /** Includes the expected outputs. A program may use only some of them. */
  readonly uniforms: readonly DrawValue[];
}

export interface DeqpRun {
  /** Such as gles2/shaders/loops.test:group.case_vertex. */
  readonly id: string;
  readonly file: string;
  readonly line: number;
  readonly version: Version;
  readonly expect: Expectation;
  readonly requirements: DeqpRequirements;
  /** One program, or the separable programs of a pipeline. */
  readonly programs: readonly (readonly ShaderSource[])[];
  readonly separable: boolean;
  /** Empty unless `expect` is "pass". */
  readonly draws: readonly Draw[];
}

/** Says whether an extension is on offer, for the cases that take any one of several. */
export type ExtensionTest = (name: string) => boolean;

/** The runs of the indexed files whose path starts with one of `prefixes`. */
export function readDeqpRuns(folder: string, prefixes: readonly string[], isOffered: ExtensionTest): DeqpRun[] {
  const rows = readIndex(join(folder, "index.tsv"));
  return rows.flatMap((row) => {
    const path = row.text("path");
    if (!prefixes.some((prefix) => path.startsWith(prefix))) return [];
    const file = join(folder, path);
    const runs = parseDeqpRuns(readFileSync(file, "utf8"), path, file, isOffered);
    if (runs.length !== Number(row.text("runs"))) {
      throw new Error(`${file}: read ${runs.length} runs, but the index counts ${row.text("runs")}`);
    }
    return runs;
  });
}

export function parseDeqpRuns(text: string, path: string, file: string, isOffered: ExtensionTest): DeqpRun[] {
  return parseDeqpFile(text, file).flatMap((testCase) => runsOf(testCase, path, file, isOffered));
}

function runsOf(testCase: DeqpCase, path: string, file: string, isOffered: ExtensionTest): DeqpRun[] {
  const { both, line, version, expect } = testCase;
  const { requirements } = testCase.program;
  const separable = testCase.pipelinePrograms.length > 0;
  const run = (suffix: string, programs: ShaderSource[][], draws: Draw[]): DeqpRun => {
    const id = `${path}:${testCase.name}${suffix}`;
    return { id, file, line, version, expect, requirements, programs, separable, draws };
  };

  if (both !== undefined) {
    const vertex = enableExtensions(vertexProgram(both, testCase), requirements, isOffered);
    const fragment = enableExtensions(fragmentProgram(both, testCase), requirements, isOffered);
    return [
      run("_vertex", [vertex], drawsOf(testCase, "tested")),
      run("_fragment", [fragment], drawsOf(testCase, "generated")),
    ];
  }
  const programs = (separable ? testCase.pipelinePrograms : [testCase.program]).map((program) => {
    const shaders = program.shaders.map(({ stage, source }) => ({ stage, source: expandStage(source, testCase) }));
    return enableExtensions(shaders, program.requirements, isOffered);
  });
  return [run("", programs, drawsOf(testCase, "tested"))];
}

function enableExtensions(
  shaders: readonly ShaderSource[],
  requirements: DeqpRequirements,
  isOffered: ExtensionTest,
): ShaderSource[] {
  return shaders.map(({ stage, source }) => {
    const directives = requirements.extensions
      .filter((requirement) => requirement.stages.includes(stage))
      .map(({ alternatives }) => `#extension ${alternatives.find(isOffered) ?? alternatives[0]} : require\n`);
    const leadingDirectives = /^(?:[ \t]*#.*\n)*/.exec(source)?.[0] ?? "";
    return { stage, source: leadingDirectives + directives.join("") + source.slice(leadingDirectives.length) };
  });
}

/** A generated vertex shader calls every attribute a_NAME, as the plain name belongs to the varying. */
function drawsOf(testCase: DeqpCase, vertexShader: "tested" | "generated"): Draw[] {
  if (testCase.expect !== "pass") return [];
  const drawCount = Math.max(1, ...testCase.values.map((value) => value.alternatives.length));
  return Array.from({ length: drawCount }, (_, draw) => {
    const attributes: DrawValue[] = [];
    const uniforms: DrawValue[] = [];
    for (const value of testCase.values) {
      const components = value.alternatives[draw] ?? value.alternatives[0] ?? [];
      if (value.role === "input") {
        const name = vertexShader === "tested" ? attributeName(value) : `a_${value.name}`;
        attributes.push({ name, type: carrierType(value), components });
      } else {
        const name = value.role === "output" ? referenceName(value) : value.name;
        uniforms.push({ name, type: value.type, components });
      }
    }
    return { attributes, uniforms };
  });
}
