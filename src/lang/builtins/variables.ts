import { Feature, type Requirement } from "../requirements.ts";

/**
 * The built-in variables. Each row is a declaration, as the specifications would write it, and where it holds; a name
 * may have several rows. `[limit]` is an array of that device limit's length, and `[<limit]` one that is sized by
 * its use, up to the limit. `declarations.ts` reads the rows.
 */

const { geometry, legacy, sampleVariables } = Feature;
const LAST_VERTEX_STAGE = "vertex tess-evaluation geometry";
const READS_VERTICES = "tess-control tess-evaluation geometry";
const NO_VULKAN = "!vulkan";
const LAYER_FROM_VERTEX = "ARB_shader_viewport_layer_array NV_viewport_array2";
const SUBGROUP = "KHR_shader_subgroup_basic";
const DUAL_SOURCE = `EXT_blend_func_extended, ${Feature.es100}, fragment`;

export type Row = readonly [declaration: string, requirement: Requirement];

/** The fields of `gl_PerVertex`, which are also plain outputs of the stages that make one vertex at a time. */
export const PER_VERTEX_ROWS: readonly Row[] = [
  ["highp vec4 gl_Position", ""],
  ["mediump float gl_PointSize", Feature.es100],
  ["highp float gl_PointSize", "desktop vertex geometry&OES_geometry_point_size !geometry&OES_tessellation_point_size"],
  ["highp float[<maxClipDistances] gl_ClipDistance", Feature.clipDistance],
  ["highp float[<maxCullDistances] gl_CullDistance", Feature.cullDistance],
  ["vec4 gl_ClipVertex gl_FrontColor gl_BackColor gl_FrontSecondaryColor gl_BackSecondaryColor", "compat"],
  ["vec4[<maxTextureCoords] gl_TexCoord", "compat"],
  ["float gl_FogFragCoord", "compat"],
];

const VERTEX_ROWS: readonly Row[] = [
  ["in highp int gl_VertexID", `${Feature.integerOperators}, ${NO_VULKAN}`],
  ["in highp int gl_InstanceID", `140 300es ARB_draw_instanced EXT_gpu_shader4, ${NO_VULKAN}`],
  ["in highp int gl_InstanceIDARB", "ARB_draw_instanced"],
  ["in highp int gl_InstanceIDEXT", "EXT_draw_instanced"],
  ["in highp int gl_VertexIndex gl_InstanceIndex", "vulkan"],
  ["in highp int gl_DrawID", "460 ANGLE_multi_draw"],
  ["in highp int gl_BaseVertex gl_BaseInstance", "460 ANGLE_base_vertex_base_instance_shader_builtin"],
  ["in int gl_DrawIDARB gl_BaseVertexARB gl_BaseInstanceARB", "ARB_shader_draw_parameters"],
  ["in vec4 gl_Vertex gl_Color gl_SecondaryColor", "compat"],
  [`in vec4 ${Array.from({ length: 8 }, (_, unit) => `gl_MultiTexCoord${unit}`).join(" ")}`, "compat"],
  ["in vec3 gl_Normal", "compat"],
  ["in float gl_FogCoord", "compat"],
  ["out int gl_Layer", `AMD_vertex_shader_layer ${LAYER_FROM_VERTEX}`],
  ["out int gl_ViewportIndex", `AMD_vertex_shader_viewport_index ${LAYER_FROM_VERTEX}`],
];

const TESSELLATION_ROWS: readonly Row[] = [
  ["in highp int gl_PatchVerticesIn gl_PrimitiveID", "tess-control tess-evaluation"],
  ["in highp int gl_InvocationID", "tess-control"],
  ["patch out highp float[4] gl_TessLevelOuter", "tess-control"],
  ["patch out highp float[2] gl_TessLevelInner", "tess-control"],
  ["patch out highp vec4[2] gl_BoundingBox", "320es, tess-control"],
  ["patch out highp vec4[2] gl_BoundingBoxOES", "OES_primitive_bounding_box, tess-control"],
  ["patch out highp vec4[2] gl_BoundingBoxEXT", "EXT_primitive_bounding_box, tess-control"],
  ["patch in highp float[4] gl_TessLevelOuter", "tess-evaluation"],
  ["patch in highp float[2] gl_TessLevelInner", "tess-evaluation"],
  ["in highp vec3 gl_TessCoord", "tess-evaluation"],
  ["out int gl_Layer gl_ViewportIndex", `${LAYER_FROM_VERTEX}, tess-evaluation`],
];

const GEOMETRY_ROWS: readonly Row[] = [
  ["in highp int gl_PrimitiveIDIn", ""],
  ["in highp int gl_InvocationID", "400 es ARB_gpu_shader5"],
  ["out highp int gl_PrimitiveID gl_Layer", ""],
  ["out highp int gl_ViewportIndex", "410 ARB_viewport_array OES_viewport_array"],
];

const FRAGMENT_ROWS: readonly Row[] = [
  ["in mediump vec4 gl_FragCoord", Feature.es100],
  ["in highp vec4 gl_FragCoord", ""],
  ["in bool gl_FrontFacing", ""],
  ["in mediump vec2 gl_PointCoord", "120 es tolerated"],
  ["flat in highp int gl_PrimitiveID", `${geometry} EXT_gpu_shader4 OES_tessellation_shader`],
  ["flat in highp int gl_Layer", "430 320es ARB_fragment_layer_viewport OES_geometry_shader"],
  ["flat in highp int gl_ViewportIndex", "430 ARB_fragment_layer_viewport OES_viewport_array"],
  ["in highp float[<maxClipDistances] gl_ClipDistance", Feature.clipDistance],
  ["in highp float[<maxCullDistances] gl_CullDistance", Feature.cullDistance],
  ["in lowp int gl_SampleID", sampleVariables],
  ["in mediump vec2 gl_SamplePosition", sampleVariables],
  ["in highp int[1] gl_SampleMaskIn", "400 320es ARB_gpu_shader5 OES_sample_variables"],
  ["in bool gl_HelperInvocation", "450 310es ARB_ES3_1_compatibility"],
  ["in vec4 gl_Color gl_SecondaryColor", "compat"],
  ["in vec4[<maxTextureCoords] gl_TexCoord", "compat"],
  ["in float gl_FogFragCoord", "compat"],
  ["in mediump vec4[maxDrawBuffers] gl_LastFragData", `${Feature.framebufferFetch}, !130&!300es`],
  ["out mediump vec4 gl_FragColor", legacy],
  ["out mediump vec4[1] gl_FragData", `${Feature.es100}, webgl&!EXT_draw_buffers`],
  ["out mediump vec4[maxDrawBuffers] gl_FragData", legacy],
  ["out mediump vec4 gl_SecondaryFragColorEXT", DUAL_SOURCE],
  ["out mediump vec4[maxDualSourceDrawBuffers] gl_SecondaryFragDataEXT", DUAL_SOURCE],
  ["out highp float gl_FragDepth", "desktop 300es"],
  ["out highp float gl_FragDepthEXT", "EXT_frag_depth&!300es"],
  ["out highp int[1] gl_SampleMask", sampleVariables],
  ["out int gl_FragStencilRefARB", "ARB_shader_stencil_export"],
  ["out int gl_FragStencilRefAMD", "AMD_shader_stencil_export"],
];

const COMPUTE_ROWS: readonly Row[] = [
  ["in highp uvec3 gl_NumWorkGroups gl_WorkGroupID gl_LocalInvocationID gl_GlobalInvocationID", ""],
  ["in highp uint gl_LocalInvocationIndex", ""],
  ["in uvec3 gl_LocalGroupSizeARB", "ARB_compute_variable_group_size"],
  ["in highp uint gl_NumSubgroups gl_SubgroupID", SUBGROUP],
];

const ANY_STAGE_ROWS: readonly Row[] = [
  ["in gl_PerVertex[] gl_in", READS_VERTICES],
  ["out gl_PerVertex[] gl_out", "tess-control"],
  ["out highp int[1] gl_ViewportMask", `NV_viewport_array2, ${LAST_VERTEX_STAGE} tess-control`],
  ["uniform gl_DepthRangeParameters gl_DepthRange", NO_VULKAN],
  ["uniform lowp int gl_NumSamples", `${sampleVariables}, ${NO_VULKAN}`],
  ["flat in highp uint gl_ViewID_OVR", "OVR_multiview, !compute"],
  ["flat in mediump uint gl_SubgroupSize gl_SubgroupInvocationID", SUBGROUP],
  [`flat in highp uvec4 ${"Eq Ge Gt Le Lt".replace(/\w+/g, "gl_Subgroup$&Mask")}`, "KHR_shader_subgroup_ballot"],
  ["flat in highp int gl_ViewIndex", "EXT_multiview, !compute"],
  ["flat in uint gl_SubGroupSizeARB gl_SubGroupInvocationARB", "ARB_shader_ballot"],
  [`flat in uint64_t ${"Eq Ge Gt Le Lt".replace(/\w+/g, "gl_SubGroup$&MaskARB")}`, "ARB_shader_ballot"],
];

const withVariants = (matrix: string): string =>
  ["", "Inverse", "Transpose", "InverseTranspose"].map((suffix) => `gl_${matrix}Matrix${suffix}`).join(" ");

/** The state of fixed-function OpenGL. */
const STATE_DECLARATIONS: readonly string[] = [
  `mat4 ${["ModelView", "Projection", "ModelViewProjection"].map(withVariants).join(" ")}`,
  `mat4[maxTextureCoords] ${withVariants("Texture")}`,
  "mat3 gl_NormalMatrix",
  "float gl_NormalScale",
  "vec4[maxClipPlanes] gl_ClipPlane",
  "vec4[maxTextureUnits] gl_TextureEnvColor",
  `vec4[maxTextureCoords] ${"S T R Q".replace(/\w/g, "gl_EyePlane$& gl_ObjectPlane$&")}`,
  "gl_PointParameters gl_Point",
  "gl_MaterialParameters gl_FrontMaterial gl_BackMaterial",
  "gl_LightSourceParameters[maxLights] gl_LightSource",
  "gl_LightModelParameters gl_LightModel",
  "gl_LightModelProducts gl_FrontLightModelProduct gl_BackLightModelProduct",
  "gl_LightProducts[maxLights] gl_FrontLightProduct gl_BackLightProduct",
  "gl_FogParameters gl_Fog",
];

/** The fields of each built-in struct. */
export const BUILT_IN_STRUCTS: ReadonlyMap<string, string> = new Map([
  ["gl_DepthRangeParameters", "float near far diff"],
  [
    "gl_PointParameters",
    "float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation " +
      "distanceQuadraticAttenuation",
  ],
  ["gl_MaterialParameters", "vec4 emission ambient diffuse specular; float shininess"],
  [
    "gl_LightSourceParameters",
    "vec4 ambient diffuse specular position halfVector; vec3 spotDirection; " +
      "float spotExponent spotCutoff spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
  ],
  ["gl_LightModelParameters", "vec4 ambient"],
  ["gl_LightModelProducts", "vec4 sceneColor"],
  ["gl_LightProducts", "vec4 ambient diffuse specular"],
  ["gl_FogParameters", "vec4 color; float density start end scale"],
]);

function inStage(rows: readonly Row[], stages: Requirement, prefix = ""): Row[] {
  return rows.map(([declaration, requirement]) => [prefix + declaration, `${stages}, ${requirement}`]);
}

/** Where several rows of a name hold, the first counts. */
export function allVariableRows(): Row[] {
  return [
    ...inStage(PER_VERTEX_ROWS, LAST_VERTEX_STAGE, "out "),
    ...inStage(VERTEX_ROWS, "vertex"),
    ...TESSELLATION_ROWS,
    ...inStage(GEOMETRY_ROWS, "geometry"),
    ...inStage(FRAGMENT_ROWS, "fragment"),
    ...inStage(COMPUTE_ROWS, "compute"),
    ...ANY_STAGE_ROWS,
    ...STATE_DECLARATIONS.map((declaration): Row => [`uniform ${declaration}`, "compat"]),
  ];
}

/** Where the constant of a device limit exists. The first pattern that fits its name counts. */
export const LIMIT_CONSTANTS: readonly (readonly [pattern: RegExp, requirement: Requirement | null])[] = [
  [/Block|BufferBindings|Locations|Subroutines|Separate|Streams|Invocations|SharedMemory|Views|High/, null],
  [/^max(VertexAttribs|(Vertex|Combined)?TextureImageUnits|DrawBuffers)$/, ""],
  [/UniformVectors/, "410 es"],
  [/VaryingVectors/, "410 es&!300es"],
  [/putVectors/, "300es"],
  [/TexelOffset/, "130 300es"],
  [/^max(Vertex|Fragment)UniformComponents/, "desktop"],
  [/VaryingFloats/, "desktop&!420 compat"],
  [/^maxVaryingComponents/, "130"],
  [/^max(VertexOutput|FragmentInput)Components|GeometryVarying/, "150"],
  [/Lights|ClipPlanes|TextureUnits|TextureCoords/, "compat"],
  [/Cull/, Feature.cullDistance],
  [/Clip/, Feature.clipDistance],
  [/Compute/, Feature.compute],
  [/Tess.*Atomic/, `${Feature.atomicCounters}, desktop 320es OES_tessellation_shader`],
  [/Geometry.*Atomic/, `${Feature.atomicCounters}, desktop 320es OES_geometry_shader`],
  [/Atomic/, "420 310es ARB_shader_atomic_counters"],
  [/Tess.*ImageUniforms/, `${Feature.images}, desktop 320es OES_tessellation_shader`],
  [/Geometry.*ImageUniforms/, `${Feature.images}, desktop 320es OES_geometry_shader`],
  [/Tess|Patch/, Feature.tessellation],
  [/Geometry/, geometry],
  [/ImageSamples|FragmentOutputs/, "420 ARB_shader_image_load_store"],
  [/Image/, Feature.images],
  [/OutputResources/, "430 310es ARB_ES3_1_compatibility"],

  [/Feedback/, Feature.enhancedLayouts],
  [/Viewports/, "410 ARB_viewport_array OES_viewport_array"],
  [/Samples/, "450 320es ARB_ES3_1_compatibility OES_sample_variables"],
  [/DualSource/, "EXT_blend_func_extended"],
];
