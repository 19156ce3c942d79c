/**
 * A requirement says where something exists. Commas separate clauses, which must all hold; spaces separate a
 * clause's alternatives; `&` joins the conditions of one alternative; `!` negates a condition. A condition is:
 *
 * - `130` or `300es`: that version of desktop GLSL or GLSL ES, or a later one
 * - `desktop`, `es`, `compat`, `vulkan`, `webgl`, `webgl1`, or the name of a stage
 * - an extension that is switched on, without its `GL_`
 * - `tolerated`: desktop GLSL, with a warning; for what the specification forbids but drivers accept
 *
 * So `"400 320es ARB_gpu_shader5, fragment"` is three ways to get something in fragment shaders. The empty
 * requirement always holds.
 */
export type Requirement = string;

export type Alternative = readonly string[];
export type Clause = readonly Alternative[];

// Requirements come from our own tables, never from a shader, so this cannot grow without bound.
const parsed = new Map<Requirement, readonly Clause[]>();

export function clausesOf(requirement: Requirement): readonly Clause[] {
  let clauses = parsed.get(requirement);
  if (clauses === undefined) {
    clauses = requirement
      .split(",")
      .map((clause) => clause.trim())
      .filter((clause) => clause !== "")
      .map((clause) => clause.split(/ +/).map((alternative) => alternative.split("&")));
    parsed.set(requirement, clauses);
  }
  return clauses;
}

export const NEVER: Requirement = "es&desktop";

/** Requirements that several tables or rules share. */
export const Feature = {
  modern: "130 300es",
  /** GLSL ES 1.00 only. */
  es100: "es&!300es",
  /** What GLSL ES 3.00 and the 4.20 core profile dropped: `attribute`, `varying`, `texture2D`, `gl_FragColor`. */
  legacy: "es&!300es desktop&!420&!vulkan compat",
  integerOperators: "130 300es EXT_gpu_shader4",
  unsigned: "130 300es EXT_gpu_shader4",
  /** Array constructors, initializers, assignment, comparison and results; `.length()`; `float[3] a`. */
  arrayValues: "120 300es",
  arraysOfArrays: "430 310es ARB_arrays_of_arrays",
  matrixFromMatrix: "120 es",
  nonSquareMatrices: "120 300es",
  floatSuffix: "120 300es tolerated",
  globalInOut:
    "130 300es ARB_explicit_attrib_location ARB_fragment_coord_conventions ARB_separate_shader_objects EXT_gpu_shader4&tolerated",
  doubles: "400 ARB_gpu_shader_fp64",
  int64: "ARB_gpu_shader_int64",
  precision: "130 es",
  intToFloat: "120 EXT_shader_implicit_conversions",
  intToUint: "400 ARB_gpu_shader5 MESA_shader_integer_functions EXT_shader_implicit_conversions",
  /** Without it, a call that fits several overloads by conversion is ambiguous. */
  overloadRanking: "400 ARB_gpu_shader5 MESA_shader_integer_functions EXT_shader_implicit_conversions",
  gpuShader5: "400 320es ARB_gpu_shader5 OES_gpu_shader5",
  integerFunctions: "400 310es ARB_gpu_shader5 MESA_shader_integer_functions",
  /** Initializer lists, scalar swizzles, `.length()` of vectors, repeated layouts, conversion of results. */
  pack420: "420 ARB_shading_language_420pack",
  anyQualifierOrder: "420 310es ARB_shading_language_420pack",
  binding: "420 310es ARB_shading_language_420pack",
  enhancedLayouts: "440 ARB_enhanced_layouts",
  attributeLocation: "330 300es ARB_explicit_attrib_location",
  varyingLocation: "410 310es ARB_separate_shader_objects EXT_separate_shader_objects",
  uniformLocation:
    "430 310es ARB_explicit_uniform_location&330 ARB_explicit_uniform_location&ARB_explicit_attrib_location",
  uniformBlocks: "140 300es ARB_uniform_buffer_object",
  storageBlocks: "430 310es ARB_shader_storage_buffer_object",
  ioBlocks: "150 320es OES_shader_io_blocks",
  geometry: "150 320es OES_geometry_shader",
  tessellation: "400 320es ARB_tessellation_shader OES_tessellation_shader",
  compute: "430 310es ARB_compute_shader",
  images: "420 310es ARB_shader_image_load_store",
  atomicCounters: "420 310es ARB_shader_atomic_counters, !vulkan",
  subroutines: "400 ARB_shader_subroutine, !vulkan",
  streams: "400 ARB_gpu_shader5",
  sampleVariables: "400 320es ARB_sample_shading OES_sample_variables",
  interpolateAt: "400 320es ARB_gpu_shader5 OES_shader_multisample_interpolation",
  bindless: "ARB_bindless_texture",
  clipDistance: "130 EXT_clip_cull_distance ANGLE_clip_cull_distance",
  cullDistance: "450 ARB_cull_distance EXT_clip_cull_distance ANGLE_clip_cull_distance",
  framebufferFetch: "EXT_shader_framebuffer_fetch EXT_shader_framebuffer_fetch_non_coherent",
  /** The stages that have derivatives. */
  derivatives: "fragment compute&NV_compute_shader_derivatives",
} as const;
