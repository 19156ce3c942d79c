/** piglit's index, and the configuration comment of its compile tests. */
import { join } from "node:path";
import type { NamedStrings } from "./named-strings.ts";
import { type ShaderSource, type Stage, type Version, versionDirective } from "./stages.ts";
import { readIndex } from "./tsv.ts";

export type PiglitKind = "compile" | "link" | "execute";

export interface ExtensionNeeds {
  /** With the GL_ prefix. */
  readonly present: readonly string[];
  /** The test applies only where these are not offered. */
  readonly absent: readonly string[];
}

export interface PiglitEntry {
  /** Relative to the suite's folder. */
  readonly path: string;
  readonly file: string;
  readonly kind: PiglitKind;
  readonly version: Version;
  readonly extensions: ExtensionNeeds;
  readonly expectsSuccess: boolean;
  readonly stages: readonly string[];
  readonly verbs: readonly string[];
  readonly flags: readonly string[];
  /** For compile tests: "agree", "disagree" or "unsupported". */
  readonly mesa: string;
}

export function readPiglitIndex(folder: string): PiglitEntry[] {
  return readIndex(join(folder, "index.tsv")).map((row) => ({
    path: row.text("path"),
    file: join(folder, row.text("path")),
    kind: row.text("kind") as PiglitKind,
    version: { number: Number(row.text("version")), es: row.text("api") === "es" },
    extensions: parseExtensionNeeds(row.list("extensions")),
    expectsSuccess: row.text("expected") === "pass",
    stages: row.list("stages"),
    verbs: row.list("verbs"),
    flags: row.list("flags"),
    mesa: row.text("mesa"),
  }));
}

export function parseExtensionNeeds(names: readonly string[]): ExtensionNeeds {
  const present: string[] = [];
  const absent: string[] = [];
  for (const name of names) {
    const list = name.startsWith("!") ? absent : present;
    list.push(name.replace(/^!?(GL_)?/, "GL_"));
  }
  return { present, absent };
}

/** "1.5", "1.50" and "1.50 compatibility" are all 150. */
export function parseVersionNumber(text: string): number {
  return Math.round(Number.parseFloat(text) * 100);
}

export interface CompileConfig {
  readonly expectsSuccess: boolean;
  readonly version: Version;
  readonly compatibility: boolean;
  readonly extensions: ExtensionNeeds;
  readonly checkLink: boolean;
  readonly namedStrings: NamedStrings;
}

const esVersions: readonly number[] = [100, 300, 310, 320];

export function parseCompileConfig(source: string): CompileConfig {
  const body = /\[config\]([\s\S]*?)\[end config\]/.exec(source)?.[1];
  if (body === undefined) throw new Error("no [config] comment");
  const values = new Map<string, string>();
  for (const [, key = "", value = ""] of body.matchAll(/(\w+):(.*)/g)) values.set(key, value.trim());

  const version = values.get("glsl_version");
  const expected = values.get("expect_result");
  if (version === undefined || expected === undefined) throw new Error("[config] lacks glsl_version or expect_result");
  const number = parseVersionNumber(version);
  return {
    expectsSuccess: expected === "pass",
    version: { number, es: esVersions.includes(number) },
    compatibility: version.includes("compatibility"),
    extensions: parseExtensionNeeds(values.get("require_extensions")?.match(/\S+/g) ?? []),
    checkLink: values.get("check_link") === "true",
    namedStrings: {
      sources: new Map(values.has("dummy_shader_include") ? [["/dummy/path_to/shader_include", ""]] : []),
      searchPaths: values.get("shader_include_path")?.match(/\S+/g) ?? [],
    },
  };
}

/** The trivial shaders that complete the program of a `check_link` test. */
export function linkPartners(stage: Stage, source: string, required: Version): ShaderSource[] {
  // ES links only shaders of one version, and a test may use an older one than it requires.
  const stated = Number(/^\s*#\s*version\s+(\d+)/m.exec(source)?.[1] ?? 100);
  const version = required.es ? { number: stated, es: true } : required;
  const vertex: ShaderSource = {
    stage: "vertex",
    source: `${versionDirective(version)}void main() { gl_Position = vec4(0.0); }\n`,
  };
  if (version.es) {
    if (stage === "vertex") return [{ stage: "fragment", source: `${versionDirective(version)}void main() {}\n` }];
    return stage === "fragment" ? [vertex] : [];
  }
  if (stage === "geometry" || stage === "tess-evaluation") return [vertex];
  if (stage !== "tess-control") return [];
  const extension = version.number < 400 ? "#extension GL_ARB_tessellation_shader : require\n" : "";
  const body = "layout(triangles) in;\nvoid main() { gl_Position = vec4(0.0); }\n";
  return [vertex, { stage: "tess-evaluation", source: versionDirective(version) + extension + body }];
}
