import type { Limits } from "../../lang/device.ts";
import type { Layout } from "../../lang/qualifiers.ts";
import { Feature, type Requirement } from "../../lang/requirements.ts";

/** The layout qualifiers: how each is written, and where it may stand. */

/** The places that a qualifier can stand, with their names for messages. One declaration can be several. */
export const SITES = {
  attribute: "a vertex input",
  color: "a fragment output",
  varying: "an input or output between stages",
  output: "an output of the vertex stages",
  ioBlock: "an input or output block",
  ioField: "a field of an input or output block",
  uniform: "a uniform",
  sampler: "a sampler",
  image: "an image",
  counter: "an atomic counter",
  subpass: "a subpass input",
  separate: "a separate texture or sampler",
  subroutineUniform: "a subroutine uniform",
  subroutine: "a subroutine",
  constant: "a constant",
  uniformBlock: "a uniform block",
  bufferBlock: "a buffer block",
  bufferField: "a field of a uniform or buffer block",
  inDefault: "`in` alone",
  outDefault: "`out` alone",
  uniformDefault: "`uniform` alone",
  bufferDefault: "`buffer` alone",
  gl_FragCoord: "`gl_FragCoord`",
  gl_FragDepth: "`gl_FragDepth`",
  gl_LastFragData: "`gl_LastFragData`",
  gl_Layer: "`gl_Layer`",
} as const;

export type Site = keyof typeof SITES;

export interface LayoutRule {
  readonly key: keyof Layout;
  /** Written with `= value`, written alone, or one of several words that share a key. */
  readonly form: "number" | "flag" | "choice";
  /** Where it may stand, and what each place needs. */
  readonly sites: Partial<Record<Site, Requirement>>;
  /** The least value, and the limit that is the greatest (or, for a count from 0, one more than it). */
  readonly least?: 1;
  readonly limit?: keyof Limits;
}

function at(sites: readonly Site[], requirement: Requirement): LayoutRule["sites"] {
  return Object.fromEntries(sites.map((site) => [site, requirement]));
}

const { attributeLocation, varyingLocation, enhancedLayouts, binding, bindless } = Feature;
const BLOCKS: readonly Site[] = ["uniformBlock", "bufferBlock"];
const BLOCK_DEFAULTS: readonly Site[] = [...BLOCKS, "uniformDefault", "bufferDefault"];
const OUTPUTS: readonly Site[] = ["output", "outDefault"];
const FEEDBACK = `${enhancedLayouts}, !fragment&!compute`;
const TESSELLATION = at(["inDefault"], "tess-evaluation");
const COMPUTE = at(["inDefault"], "compute");
const FRAGMENT_COORDINATES = at(["gl_FragCoord"], "150 ARB_fragment_coord_conventions");

type Row = readonly [names: string, form: "number" | "flag" | keyof Layout, LayoutRule["sites"], Partial<LayoutRule>?];

/** In the second column, a key means that the names are choices for it. */
const ROWS: readonly Row[] = [
  [
    "location",
    "number",
    {
      ...at(["attribute", "color"], `${attributeLocation} ARB_separate_shader_objects EXT_separate_shader_objects`),
      ...at(["varying", "ioBlock"], varyingLocation),
      ioField: `${enhancedLayouts} es`,
      ...at(["uniform", "subroutineUniform"], Feature.uniformLocation),
    },
  ],
  ["component", "number", at(["attribute", "color", "varying", "ioField"], enhancedLayouts)],
  [
    "index",
    "number",
    {
      color: "330 ARB_explicit_attrib_location EXT_blend_func_extended",
      subroutine: "430 ARB_explicit_uniform_location",
    },
  ],
  [
    "binding",
    "number",
    {
      ...at(["counter", "subpass", "separate", "bufferBlock"], ""),
      ...at(["sampler", "image", "uniformBlock"], binding),
    },
  ],
  ["set", "number", at(["sampler", "image", "subpass", "separate", ...BLOCKS], "vulkan")],
  ["offset", "number", { counter: "", bufferField: `${enhancedLayouts} vulkan` }],
  ["align", "number", at([...BLOCKS, "bufferField"], `${enhancedLayouts} vulkan`)],
  ["std140", "packing", at(BLOCK_DEFAULTS, "")],
  ["shared packed", "packing", at(BLOCK_DEFAULTS, "!vulkan, !webgl")],
  ["std430", "packing", { ...at(["bufferBlock", "bufferDefault"], ""), uniformBlock: "vulkan" }],
  ["row_major column_major", "matrixOrder", at([...BLOCK_DEFAULTS, "bufferField"], "")],
  ["push_constant", "flag", { uniformBlock: "vulkan" }],
  ["constant_id", "number", { constant: "vulkan" }],
  ["input_attachment_index", "number", { subpass: "" }],
  [
    "rgba32f rgba16f r32f rgba8 rgba8_snorm rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui",
    "format",
    { image: "" },
  ],
  [
    "rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2 rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm " +
      "r8_snorm rg32i rg16i rg8i r16i r8i rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui",
    "format",
    { image: "desktop NV_image_formats" },
  ],
  ["bindless_sampler bound_sampler", "samplerBinding", at(["uniform", "uniformDefault"], bindless)],
  ["bindless_image bound_image", "imageBinding", at(["uniform", "uniformDefault"], bindless)],
  ["stream", "number", at(OUTPUTS, `${Feature.streams}, geometry`), { limit: "maxVertexStreams" }],
  ["xfb_buffer", "number", at(OUTPUTS, FEEDBACK), { limit: "maxTransformFeedbackBuffers" }],
  ["xfb_stride", "number", at(OUTPUTS, FEEDBACK)],
  ["xfb_offset", "number", { output: FEEDBACK }],
  ["origin_upper_left", "flag", FRAGMENT_COORDINATES],
  ["pixel_center_integer", "flag", FRAGMENT_COORDINATES],
  [
    "depth_any depth_greater depth_less depth_unchanged",
    "depth",
    { gl_FragDepth: "420 ARB_conservative_depth EXT_conservative_depth" },
  ],
  ["noncoherent", "flag", at(["color", "gl_LastFragData"], "EXT_shader_framebuffer_fetch_non_coherent")],
  ["yuv", "flag", { color: "EXT_YUV_target" }],
  ["viewport_relative", "flag", { gl_Layer: "NV_viewport_array2" }],
  ["points", "primitive", at(["inDefault", "outDefault"], "geometry")],
  ["lines lines_adjacency triangles_adjacency", "primitive", { inDefault: "geometry" }],
  ["triangles", "primitive", { inDefault: "geometry tess-evaluation" }],
  ["quads isolines", "primitive", TESSELLATION],
  ["line_strip triangle_strip", "primitive", { outDefault: "geometry" }],
  ["equal_spacing fractional_even_spacing fractional_odd_spacing", "spacing", TESSELLATION],
  ["cw ccw", "winding", TESSELLATION],
  ["point_mode", "flag", TESSELLATION],
  ["vertices", "number", { outDefault: "tess-control" }, { least: 1, limit: "maxPatchVertices" }],
  ["max_vertices", "number", { outDefault: "geometry" }],
  [
    "invocations",
    "number",
    { inDefault: "geometry, 400 es ARB_gpu_shader5" },
    { least: 1, limit: "maxGeometryShaderInvocations" },
  ],
  ["local_size_x local_size_y local_size_z", "number", COMPUTE, { least: 1 }],
  ["local_size_x_id local_size_y_id local_size_z_id", "number", { inDefault: "compute, vulkan" }],
  ["local_size_variable", "flag", { inDefault: "compute, ARB_compute_variable_group_size" }],
  [
    "derivative_group_quadsNV derivative_group_linearNV",
    "derivativeGroup",
    { inDefault: "compute, NV_compute_shader_derivatives" },
  ],
  ["early_fragment_tests", "flag", { inDefault: `fragment, ${Feature.images}` }],
  ["post_depth_coverage", "flag", { inDefault: "fragment, ARB_post_depth_coverage" }],
  [
    "pixel_interlock_ordered pixel_interlock_unordered sample_interlock_ordered sample_interlock_unordered",
    "interlock",
    { inDefault: "fragment, ARB_fragment_shader_interlock" },
  ],
  ["num_views", "number", { inDefault: "vertex, OVR_multiview" }, { least: 1, limit: "maxViews" }],
  [
    (
      "multiply screen overlay darken lighten colordodge colorburn hardlight softlight difference exclusion " +
      "hsl_hue hsl_saturation hsl_color hsl_luminosity all_equations"
    ).replace(/\w+/g, "blend_support_$&"),
    "flag",
    { outDefault: "fragment, 320es KHR_blend_equation_advanced" },
  ],
];

function indexRules(): Map<string, LayoutRule> {
  const rules = new Map<string, LayoutRule>();
  for (const [names, form, sites, range] of ROWS) {
    for (const name of names.split(" ")) {
      const isChoice = form !== "number" && form !== "flag";
      const key = isChoice ? form : (name as keyof Layout);
      rules.set(name.toLowerCase(), { key, form: isChoice ? "choice" : form, sites, ...range });
    }
  }
  return rules;
}

/** By name, in lower case. */
export const LAYOUT_RULES: ReadonlyMap<string, LayoutRule> = indexRules();
