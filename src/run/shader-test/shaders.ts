import type { Diagnostic, Excerpt } from "../../base/diagnostics.ts";
import { didYouMean } from "../../base/suggest.ts";
import { isKnownExtension } from "../../lang/extensions.ts";
import { STAGES, type Stage } from "../../lang/stages.ts";
import type { Runnable } from "../calls/session.ts";
import { linesOf, type Section, Verdict } from "./parse.ts";
import type { Requirements } from "./requirements.ts";

/** From the sections of a test to its programs. */

export interface Source {
  readonly name: string;
  readonly source: string;
}

export interface Unit extends Source {
  readonly stage: Stage;
}

export interface BuildSettings {
  readonly env: "gl" | "gles";
  readonly extensions: Readonly<Record<string, boolean>>;
  readonly include: (path: string, from: string) => Source | undefined;
  readonly separable: boolean;
}

export interface Built extends Runnable {
  /** Whether every unit compiled, so that a failure is the linker's. */
  readonly compiled: boolean;
}

/** `compile` and `link`, which live above this folder. */
export type Builder = (units: readonly Unit[], settings: BuildSettings) => Built;

const SECTION_STAGES: ReadonlyMap<string, Stage> = new Map([
  ["vertex shader", "vertex"],
  ["vertex shader passthrough", "vertex"],
  ["tessellation control shader", "tess-control"],
  ["tessellation evaluation shader", "tess-evaluation"],
  ["geometry shader", "geometry"],
  ["fragment shader", "fragment"],
  ["compute shader", "compute"],
]);
const OTHER_SECTIONS = ["require", "test", "vertex data", "shader include", "shader include paths"];

/** piglit's sections that we lack. Any other that we do not know is a mistake, and must not pass for a skip. */
const MISSING_SECTIONS =
  /^((vertex|fragment) program|geometry layout|(task|mesh) shader|.* shader (spirv|specializations))$/;

function verdictOnUnknown({ name, line }: Section): Verdict {
  if (MISSING_SECTIONS.test(name))
    return new Verdict("skip", `needs the section [${name}], which we do not have`, line);
  const hint = didYouMean(name, [...SECTION_STAGES.keys(), ...OTHER_SECTIONS]);
  return new Verdict("fail", `there is no section [${name}]${hint ? `; ${hint}` : ""}`, line);
}

/** What OpenGL does for a stage that has no shader, with lighting and texturing off. */
const FIXED_FUNCTION: Readonly<Record<"vertex" | "fragment", string>> = {
  vertex: `void main() {
    gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
    gl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;
    gl_FrontColor = gl_BackColor = gl_Color;
    gl_FrontSecondaryColor = gl_BackSecondaryColor = gl_SecondaryColor;
    gl_TexCoord[0] = gl_MultiTexCoord0;
    gl_FogFragCoord = gl_FogCoord;
  }`,
  fragment: "void main() { gl_FragColor = gl_Color; }",
};

function normalizedPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

/** Builds a test's shaders so that diagnostics name the test's own lines. */
export class TestShaders {
  readonly units: Unit[] = [];
  private readonly fileName: string;
  private readonly build: Builder;
  private readonly needs: Requirements;
  private readonly includes = new Map<string, string>();
  private readonly searchPaths: readonly string[];
  /** For each name that a source is compiled under, the lines of the file before its first. */
  private readonly offsets = new Map<string, number>();

  constructor(sections: readonly Section[], needs: Requirements, fileName: string, build: Builder) {
    this.fileName = fileName;
    this.build = build;
    this.needs = needs;
    this.searchPaths = linesOf(sections, "shader include paths").map(({ text }) => text);
    for (const section of sections) {
      const stage = SECTION_STAGES.get(section.name);
      if (stage !== undefined) this.addUnit(stage, section);
      else if (section.name === "shader include") this.addInclude(section);
      else if (!OTHER_SECTIONS.includes(section.name)) throw verdictOnUnknown(section);
    }
  }

  private addUnit(stage: Stage, section: Section): void {
    const { version } = this.needs;
    const storage = Number.parseInt(version, 10) >= 130 ? "in" : "attribute";
    const passThrough = `${storage} vec4 piglit_vertex; void main() { gl_Position = piglit_vertex; }`;
    const body = section.name.endsWith("passthrough") ? passThrough : section.body.join("\n");
    const hasVersion = body.includes("#version ");
    const name = `${section.name} at line ${section.line}`;
    this.offsets.set(name, hasVersion ? section.line : section.line - 1);
    this.units.push({ stage, name, source: `${hasVersion ? "" : `#version ${version}\n`}${body}\n` });
  }

  private addInclude({ body, line }: Section): void {
    const start = body.findIndex((text) => text.trim() !== "");
    if (start < 0) throw new Verdict("fail", "an include starts with its path", line);
    const path = normalizedPath(body[start].trim());
    this.includes.set(path, `${body.slice(start + 1).join("\n")}\n`);
    this.offsets.set(path, line + start + 1);
  }

  private findInclude(path: string, from: string): Source | undefined {
    const folders = path.startsWith("/")
      ? [""]
      : [...(this.includes.has(from) ? [`${from}/..`] : []), ...this.searchPaths];
    for (const folder of folders) {
      const name = normalizedPath(`${folder}/${path}`);
      const source = this.includes.get(name);
      if (source !== undefined) return { name, source };
    }
    return undefined;
  }

  /** One program, or one for each stage. */
  buildPrograms(): Built[] {
    const { es, absentExtensions, linking } = this.needs;
    const settings: BuildSettings = {
      env: es ? "gles" : "gl",
      extensions: Object.fromEntries(absentExtensions.filter(isKnownExtension).map((name) => [name, false])),
      include: (path: string, from: string): Source | undefined => this.findInclude(path, from),
      separable: linking !== "whole",
    };
    const groups =
      linking === "per-stage" ? STAGES.map((stage) => this.units.filter((unit) => unit.stage === stage)) : [this.units];
    return groups.filter((units) => units.length > 0).map((units) => this.build(units, settings));
  }

  /** Those that the test needs for drawing and has no shader for. */
  buildFixedFunction(): Built[] {
    const settings: BuildSettings = { env: "gl", extensions: {}, include: () => undefined, separable: true };
    return (["vertex", "fragment"] as const)
      .filter((stage) => this.needs.compatibility && !this.units.some((unit) => unit.stage === stage))
      .map((stage) => this.build([{ stage, name: "fixed function", source: FIXED_FUNCTION[stage] }], settings));
  }

  private relocateExcerpt<T extends Partial<Excerpt>>(excerpt: T): T {
    const { file = "", line = 0, endLine = 0 } = excerpt;
    const offset = this.offsets.get(file);
    return offset === undefined
      ? excerpt
      : { ...excerpt, file: this.fileName, line: line + offset, endLine: endLine + offset };
  }

  relocate(diagnostic: Diagnostic): Diagnostic {
    return { ...this.relocateExcerpt(diagnostic), notes: diagnostic.notes.map((note) => this.relocateExcerpt(note)) };
  }
}
