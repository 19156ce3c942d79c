import { build, compileAll, judge } from "../harness/compiler.ts";
import { type Outcome, type Suite, showShaders } from "../harness/suite.ts";
import {
  type CompileConfig,
  linkPartners,
  type PiglitEntry,
  parseCompileConfig,
  readPiglitIndex,
} from "../readers/piglit.ts";
import { type ShaderSource, stageOfFile } from "../readers/stages.ts";
import { compileOptionsOf, missIfUnoffered, readPiglitFile } from "./piglit-device.ts";

const noExtension = "needs no extension";
const withinWebGl = "ES 1.00, 3.00 within WebGL";

/** The GLSL extensions that some WebGL extension exposes. */
const webGlExtensions: ReadonlySet<string> = new Set([
  "GL_EXT_blend_func_extended",
  "GL_EXT_clip_cull_distance",
  "GL_EXT_conservative_depth",
  "GL_EXT_draw_buffers",
  "GL_EXT_frag_depth",
  "GL_EXT_shader_texture_lod",
  "GL_NV_shader_noperspective_interpolation",
  "GL_OES_sample_variables",
  "GL_OES_shader_multisample_interpolation",
  "GL_OES_standard_derivatives",
  "GL_OVR_multiview2",
]);

export const piglitCompile: Suite = {
  name: "piglit-compile",
  description: "verdicts on piglit's compile tests",
  target: { count: 4600 },
  groups: [
    { name: noExtension, target: { percent: 99.5 } },
    { name: withinWebGl, target: { percent: 99 } },
  ],
  data: "suites/piglit",
  tests: ({ folder }) =>
    readPiglitIndex(folder)
      .filter((entry) => entry.kind === "compile")
      .map((entry) => ({
        id: entry.path,
        place: entry.file,
        groups: groupsOf(entry),
        run: () => missIfUnoffered(entry) ?? checkVerdict(entry),
        show: () => showShaders(programOf(entry).shaders),
      })),
};

function groupsOf({ version, extensions }: PiglitEntry): string[] {
  const groups = extensions.present.length === 0 ? [noExtension] : [];
  const isWebGlVersion = version.es && version.number <= 300;
  if (isWebGlVersion && extensions.present.every((name) => webGlExtensions.has(name))) groups.push(withinWebGl);
  return groups;
}

function programOf(entry: PiglitEntry): { shaders: ShaderSource[]; config: CompileConfig } {
  const source = readPiglitFile(entry);
  const stage = stageOfFile(entry.path);
  const config = parseCompileConfig(source);
  const partners = config.checkLink ? linkPartners(stage, source, config.version) : [];
  return { shaders: [{ stage, source }, ...partners], config };
}

function checkVerdict(entry: PiglitEntry): Outcome {
  const { shaders, config } = programOf(entry);
  const { checkLink, namedStrings } = config;
  const options = compileOptionsOf(entry, namedStrings);
  const result = checkLink ? build(shaders, options, { complete: true }) : compileAll(shaders, options);
  const error = checkLink ? "compile or link error" : "compile error";
  return judge(result, entry.expectsSuccess ? "success" : error, entry.mesa === "agree" ? "" : `Mesa: ${entry.mesa}`);
}
