import type { Requirement } from "./requirements.ts";

/**
 * Every extension that we know, without `GL_`, under the dialects that can switch it on. What an extension adds is
 * in the tables that name it in their requirements.
 */
const EXTENSIONS_BY_DIALECT: Readonly<Record<Requirement, string>> = {
  desktop: `
    AMD_conservative_depth AMD_shader_stencil_export AMD_shader_trinary_minmax AMD_texture_texture4
    AMD_vertex_shader_layer AMD_vertex_shader_viewport_index ARB_ES3_1_compatibility ARB_arrays_of_arrays
    ARB_bindless_texture ARB_compatibility ARB_compute_shader ARB_compute_variable_group_size ARB_conservative_depth
    ARB_cull_distance ARB_derivative_control ARB_draw_buffers ARB_draw_instanced ARB_enhanced_layouts
    ARB_explicit_attrib_location ARB_explicit_uniform_location ARB_fragment_coord_conventions
    ARB_fragment_layer_viewport ARB_fragment_shader_interlock ARB_gpu_shader5 ARB_gpu_shader_fp64
    ARB_gpu_shader_int64 ARB_post_depth_coverage ARB_sample_shading ARB_separate_shader_objects
    ARB_shader_atomic_counter_ops ARB_shader_atomic_counters ARB_shader_ballot ARB_shader_bit_encoding
    ARB_shader_clock ARB_shader_draw_parameters ARB_shader_group_vote ARB_shader_image_load_store
    ARB_shader_image_size ARB_shader_precision ARB_shader_stencil_export ARB_shader_storage_buffer_object
    ARB_shader_subroutine ARB_shader_texture_image_samples ARB_shader_texture_lod ARB_shader_viewport_layer_array
    ARB_shading_language_420pack ARB_shading_language_packing ARB_tessellation_shader ARB_texture_cube_map_array
    ARB_texture_gather ARB_texture_multisample ARB_texture_query_levels ARB_texture_query_lod ARB_texture_rectangle
    ARB_uniform_buffer_object ARB_vertex_attrib_64bit ARB_viewport_array EXT_gpu_shader4
    EXT_shader_image_load_formatted EXT_texture_array NV_shader_atomic_float
    NV_shader_atomic_int64`,
  "desktop es&!webgl": `
    EXT_demote_to_helper_invocation EXT_draw_instanced EXT_shader_framebuffer_fetch
    EXT_shader_framebuffer_fetch_non_coherent KHR_blend_equation_advanced`,
  vulkan: "EXT_multiview EXT_samplerless_texture_functions",
  "desktop 300es&!webgl":
    "EXT_shader_realtime_clock EXT_shader_integer_mix EXT_texture_shadow_lod MESA_shader_integer_functions",
  "desktop 300es": "OVR_multiview OVR_multiview2",
  "desktop 310es": "EXT_shader_samples_identical NV_compute_shader_derivatives NV_viewport_array2",
  "140 310es": "basic vote ballot arithmetic shuffle shuffle_relative clustered quad".replace(
    /\w+/g,
    "KHR_shader_subgroup_$&",
  ),
  "140 310es&!webgl": "EXT_control_flow_attributes",
  "!webgl": "GOOGLE_include_directive GOOGLE_cpp_style_line_directive",
  // WebGL 2 offers these four to no shader: GLSL ES 3.00 has them built in.
  "es&!webgl webgl1": "EXT_draw_buffers EXT_frag_depth EXT_shader_texture_lod OES_standard_derivatives",

  es: "ANGLE_multi_draw EXT_blend_func_extended",
  "es&!webgl": "EXT_separate_shader_objects EXT_shadow_samplers OES_EGL_image_external OES_texture_3D",
  "300es": `
    ANGLE_base_vertex_base_instance_shader_builtin ANGLE_clip_cull_distance EXT_conservative_depth
    NV_shader_noperspective_interpolation OES_sample_variables OES_shader_multisample_interpolation`,
  "300es&!webgl": "EXT_YUV_target EXT_clip_cull_distance OES_EGL_image_external_essl3",
  "310es": `
    ANDROID_extension_pack_es31a EXT_geometry_point_size EXT_geometry_shader EXT_gpu_shader5
    EXT_primitive_bounding_box EXT_shader_implicit_conversions EXT_shader_io_blocks EXT_tessellation_point_size
    EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array NV_image_formats OES_geometry_point_size
    OES_geometry_shader OES_gpu_shader5 OES_primitive_bounding_box OES_shader_image_atomic OES_shader_io_blocks
    OES_tessellation_point_size OES_tessellation_shader OES_texture_buffer OES_texture_cube_map_array
    OES_texture_storage_multisample_2d_array OES_viewport_array`,
};

function indexExtensions(): Map<string, Requirement> {
  const extensions = new Map<string, Requirement>();
  for (const [requirement, names] of Object.entries(EXTENSIONS_BY_DIALECT)) {
    for (const name of names.trim().split(/\s+/)) extensions.set(name, requirement);
  }
  return extensions;
}

/** Each extension, and the dialects that can switch it on. */
export const EXTENSIONS: ReadonlyMap<string, Requirement> = indexExtensions();

/** What switching an extension on brings with it. */
const IMPLIED = new Map([
  ["AMD_conservative_depth", "ARB_conservative_depth"],
  ["AMD_shader_stencil_export", "ARB_shader_stencil_export"],

  ["OES_geometry_point_size", "OES_geometry_shader"],
  ["OES_geometry_shader", "OES_shader_io_blocks"],
  ["OES_tessellation_point_size", "OES_tessellation_shader"],
  ["OES_tessellation_shader", "OES_shader_io_blocks"],
  ["OVR_multiview2", "OVR_multiview"],
  [
    "ANDROID_extension_pack_es31a",
    "KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic OES_shader_multisample_interpolation " +
      "OES_texture_storage_multisample_2d_array EXT_geometry_shader EXT_gpu_shader5 EXT_primitive_bounding_box " +
      "EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array",
  ],
]);

/** An extension and all that it brings. An `EXT` with an `OES` twin brings the twin, which the tables name. */
export function withImplied(name: string): string[] {
  const implied = IMPLIED.get(name)?.split(" ") ?? [];
  if (/^KHR_shader_subgroup_(?!basic)/.test(name)) implied.push("KHR_shader_subgroup_basic");
  const twin = name.replace(/^EXT_/, "OES_");
  if (twin !== name && EXTENSIONS.has(twin)) implied.push(twin);
  return [name, ...implied.flatMap(withImplied)];
}

/** WebGL's names for extensions that a shader knows by another. */
const WEBGL_NAMES = new Map([
  ["WEBGL_blend_func_extended", ["EXT_blend_func_extended"]],
  ["WEBGL_clip_cull_distance", ["ANGLE_clip_cull_distance"]],
  ["WEBGL_draw_buffers", ["EXT_draw_buffers"]],
  ["WEBGL_draw_instanced_base_vertex_base_instance", ["ANGLE_base_vertex_base_instance_shader_builtin"]],
  ["WEBGL_multi_draw", ["ANGLE_multi_draw"]],
  [
    "WEBGL_multi_draw_instanced_base_vertex_base_instance",
    ["ANGLE_base_vertex_base_instance_shader_builtin", "ANGLE_multi_draw"],
  ],
  ["OVR_multiview2", ["OVR_multiview2", "OVR_multiview"]],
]);

/** The table's names for an extension as a caller may name it: with or without `GL_`, or as WebGL does. */
export function tableNamesOf(callerName: string): string[] {
  const name = callerName.replace(/^GL_/, "");
  return WEBGL_NAMES.get(name) ?? [name];
}

export function isKnownExtension(name: string): boolean {
  return name.startsWith("GL_") && EXTENSIONS.has(name.slice(3));
}
