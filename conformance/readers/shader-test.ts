/** piglit's .shader_test files, as far as their sections and the [require] block. */
import { posix } from "node:path";
import type { NamedStrings } from "./named-strings.ts";
import { type ExtensionNeeds, parseExtensionNeeds, parseVersionNumber } from "./piglit.ts";
import { type ShaderSource, type Stage, type Version, versionDirective } from "./stages.ts";

export interface Section {
  /** Without the brackets. */
  readonly name: string;
  readonly text: string;
}

export interface Requirements {
  readonly version: Version;
  readonly compatibility: boolean;
  readonly extensions: ExtensionNeeds;
  /** Minimum values by GL name, such as GL_MAX_VARYING_COMPONENTS. */
  readonly limits: ReadonlyMap<string, number>;
  /** One ordinary program, one separable program, or a separable program for each stage. */
  readonly linking: "whole" | "separable" | "per-stage";
}

export interface ShaderTest {
  readonly sections: readonly Section[];
  readonly requirements: Requirements;
  /** Each with its #version. */
  readonly shaders: readonly ShaderSource[];
  readonly namedStrings: NamedStrings;
  /** The lines of [test], without comments. */
  readonly commands: readonly string[];
}

const sectionOfStage: ReadonlyMap<Stage, string> = new Map([
  ["vertex", "vertex shader"],
  ["tess-control", "tessellation control shader"],
  ["tess-evaluation", "tessellation evaluation shader"],
  ["geometry", "geometry shader"],
  ["fragment", "fragment shader"],
  ["compute", "compute shader"],
]);
const passthroughSection = "vertex shader passthrough";
const stageOfSection = new Map<string, Stage>([[passthroughSection, "vertex"]]);
for (const [stage, section] of sectionOfStage) stageOfSection.set(section, stage);

export function parseShaderTest(text: string): ShaderTest {
  const sections = splitSections(text);
  const requirements = parseRequirements(linesOf(sections, "require"));
  const shaders: ShaderSource[] = [];
  for (const section of sections) {
    const stage = stageOfSection.get(section.name);
    if (stage === undefined) continue;
    const body = section.name === passthroughSection ? passthroughShader(requirements.version) : section.text;
    const source = body.includes("#version ") ? body : versionDirective(requirements.version) + body;
    shaders.push({ stage, source });
  }
  return {
    sections,
    requirements,
    shaders,
    namedStrings: namedStringsOf(sections),
    commands: linesOf(sections, "test"),
  };
}

/** The text of the same test with other shaders in place of its own. */
export function withShaders(test: ShaderTest, shaders: readonly ShaderSource[]): string {
  const first = test.sections.findIndex((section) => stageOfSection.has(section.name));
  const sections = test.sections.filter((section) => !stageOfSection.has(section.name));
  const replacements = shaders.map(({ stage, source }) => ({ name: sectionOfStage.get(stage) ?? stage, text: source }));
  sections.splice(first, 0, ...replacements);
  return sections.map((section) => `[${section.name}]\n${section.text}\n`).join("");
}

/** The first line of a [shader include] is its path. */
function namedStringsOf(sections: readonly Section[]): NamedStrings {
  const sources = new Map<string, string>();
  for (const section of sections.filter(({ name }) => name === "shader include")) {
    const [path = "", ...lines] = section.text.trimStart().split("\n");
    sources.set(posix.normalize(path.trim()), lines.join("\n"));
  }
  return { sources, searchPaths: linesOf(sections, "shader include paths") };
}

function linesOf(sections: readonly Section[], name: string): string[] {
  return sections
    .filter((section) => section.name === name)
    .flatMap((section) => section.text.split("\n"))
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
}

function splitSections(text: string): Section[] {
  const headers = [...text.matchAll(/^\[([^\]\n]*)\].*\r?\n?/gm)];
  return headers.map((header, index) => ({
    name: header[1] ?? "",
    text: text.slice(header.index + header[0].length, headers[index + 1]?.index),
  }));
}

function parseRequirements(lines: readonly string[]): Requirements {
  let version: Version = { number: 110, es: false };
  let linking: Requirements["linking"] = "whole";
  const extensions: string[] = [];
  const limits = new Map<string, number>();
  for (const line of lines) {
    const language = /^GLSL( ES)? *>= *([\d.]+)/.exec(line);
    const limit = /^(?:INT +)?(GL_\w+) *>= *(\d+)/.exec(line);
    if (language) version = { number: parseVersionNumber(language[2] ?? ""), es: language[1] !== undefined };
    else if (limit) limits.set(limit[1] ?? "", Number(limit[2]));
    else if (/^!?GL_\w+$/.test(line)) extensions.push(line);
    else if (line === "SSO ENABLED") linking = "per-stage";
    else if (line === "SEPARABLE PROGRAM ENABLED") linking = "separable";
  }
  const compatibility = lines.some((line) => line.startsWith("GL COMPAT"));
  return { version, compatibility, extensions: parseExtensionNeeds(extensions), limits, linking };
}

function passthroughShader(version: Version): string {
  const storage = version.number >= 130 ? "in" : "attribute";
  return `${storage} vec4 piglit_vertex;\nvoid main() { gl_Position = piglit_vertex; }\n`;
}
