/** The grammar of dEQP's shader library. Sources keep their placeholders here. */
import type { ShaderSource, Stage, Version } from "../stages.ts";
import { TokenReader } from "./tokens.ts";

const expectations = [
  "pass",
  "build_successful",
  "compile_fail",
  "link_fail",
  "compile_or_link_fail",
  "validation_fail",
] as const;
export type Expectation = (typeof expectations)[number];

export interface DeclaredValue {
  readonly role: "input" | "output" | "uniform";
  readonly type: string;
  readonly name: string;
  /** The components for each draw, or one list for all draws. Matrices go by column, and booleans are 0 and 1. */
  readonly alternatives: readonly (readonly number[])[];
}

export interface ExtensionRequirement {
  /** Any one of these will do. */
  readonly alternatives: readonly string[];
  /** The stages that are given an #extension directive: all, unless the case names some. */
  readonly stages: readonly Stage[];
}

export interface DeqpRequirements {
  readonly extensions: ExtensionRequirement[];
  /** Each limit must be greater than its number. */
  readonly limits: Map<string, number>;
  /** Such as exactly_one_draw_buffer. */
  readonly capabilities: string[];
}

export interface ProgramTemplate {
  readonly shaders: ShaderSource[];
  readonly requirements: DeqpRequirements;
}

export interface DeqpCase {
  /** With its groups, joined by dots. */
  readonly name: string;
  readonly line: number;
  version: Version;
  expect: Expectation;
  values: DeclaredValue[];
  /** A source that is run once in each of the two stages. */
  both: string | undefined;
  /** The case's own sources and requirements. */
  readonly program: ProgramTemplate;
  readonly pipelinePrograms: ProgramTemplate[];
}

const stageKeywords: ReadonlyMap<string, Stage> = new Map([
  ["vertex", "vertex"],
  ["tessellation_control", "tess-control"],
  ["tessellation_evaluation", "tess-evaluation"],
  ["geometry", "geometry"],
  ["fragment", "fragment"],
]);

/** An `import` is stepped over: the index lists the imported file by itself, and its cases count once. */
export function parseDeqpFile(text: string, file: string): DeqpCase[] {
  const reader = new TokenReader(text, file);
  const cases: DeqpCase[] = [];
  const groups: string[] = [];
  while (!reader.atEnd()) {
    if (reader.accept("case")) {
      cases.push(parseCase(reader, groups));
    } else if (reader.accept("group")) {
      groups.push(reader.take("word"));
      reader.take("string");
    } else if (reader.accept("import")) {
      reader.take("string");
    } else if (groups.length > 0 && reader.accept("end")) {
      groups.pop();
    } else {
      reader.fail("expected a case or a group");
    }
  }
  if (groups.length > 0) reader.fail(`group ${groups.at(-1)} has no end`);
  return cases;
}

function parseCase(reader: TokenReader, groups: readonly string[]): DeqpCase {
  const testCase: DeqpCase = {
    line: reader.line(),
    name: [...groups, reader.take("word")].join("."),
    version: { number: 100, es: true },
    expect: "pass",
    values: [],
    both: undefined,
    program: emptyProgram(),
    pipelinePrograms: [],
  };
  while (!reader.accept("end")) {
    if (reader.accept("desc")) reader.take("string");
    else if (reader.accept("version")) testCase.version = parseVersion(reader);
    else if (reader.accept("expect")) testCase.expect = parseOneOf(reader, expectations);
    else if (reader.accept("values")) testCase.values = parseValues(reader);
    else if (reader.accept("both")) testCase.both = reader.take("source");
    else if (reader.accept("pipeline_program")) testCase.pipelinePrograms.push(parsePipelineProgram(reader));
    else parseProgramPart(reader, testCase.program);
  }
  return testCase;
}

function emptyProgram(): ProgramTemplate {
  return { shaders: [], requirements: { extensions: [], limits: new Map(), capabilities: [] } };
}

function parseVersion(reader: TokenReader): Version {
  const number = parseNumber(reader);
  return { number, es: reader.accept("es") };
}

function parseOneOf<Word extends string>(reader: TokenReader, words: readonly Word[]): Word {
  return words.find((word) => reader.accept(word)) ?? reader.fail(`expected one of ${words.join(", ")}`);
}

function parsePipelineProgram(reader: TokenReader): ProgramTemplate {
  const program = emptyProgram();
  while (!reader.accept("end")) {
    if (reader.accept("active_stages")) parseStages(reader);
    else parseProgramPart(reader, program);
  }
  return program;
}

function parseProgramPart(reader: TokenReader, program: ProgramTemplate): void {
  if (reader.accept("require")) {
    parseRequirement(reader, program.requirements);
    return;
  }
  const stage = parseStage(reader);
  program.shaders.push({ stage, source: reader.take("source") });
}

function parseRequirement(reader: TokenReader, requirements: DeqpRequirements): void {
  if (reader.accept("extension")) {
    reader.expect("{");
    const alternatives = reader.list("|", "}", () => reader.take("string"));
    const stages = reader.accept("in") ? parseStages(reader) : [...stageKeywords.values()];
    requirements.extensions.push({ alternatives, stages });
  } else if (reader.accept("limit")) {
    const name = reader.take("string");
    reader.expect(">");
    requirements.limits.set(name, parseNumber(reader));
  } else {
    requirements.capabilities.push(reader.take("word"));
  }
}

function parseStages(reader: TokenReader): Stage[] {
  reader.expect("{");
  return reader.list(",", "}", () => parseStage(reader));
}

function parseStage(reader: TokenReader): Stage {
  for (const [keyword, stage] of stageKeywords) {
    if (reader.accept(keyword)) return stage;
  }
  return reader.fail("unknown keyword");
}

function parseValues(reader: TokenReader): DeclaredValue[] {
  const values: DeclaredValue[] = [];
  reader.expect("{");
  while (!reader.accept("}")) {
    const role = parseOneOf(reader, ["input", "output", "uniform"] as const);
    const type = reader.take("word");
    const name = reader.take("word");
    reader.expect("=");
    const parseOne = (): number[] => parseComponents(reader, type);
    const alternatives = reader.accept("[") ? reader.list("|", "]", parseOne) : [parseOne()];
    reader.expect(";");
    values.push({ role, type, name, alternatives });
  }
  return values;
}

function parseComponents(reader: TokenReader, type: string): number[] {
  if (!reader.accept(type)) return [parseNumber(reader)];
  reader.expect("(");
  return reader.list(",", ")", () => parseNumber(reader));
}

function parseNumber(reader: TokenReader): number {
  if (reader.accept("true")) return 1;
  if (reader.accept("false")) return 0;
  const text = reader.take("word");
  const value = Number(text);
  return Number.isNaN(value) ? reader.fail(`${text} is no number`) : value;
}
