import type { Stage } from "../../lang/stages.ts";
import type { ModuleContext } from "./context.ts";
import { BuiltIn, Capability } from "./enums.ts";

type Row = readonly [names: string, builtIn: number, capability?: number];

const SUBGROUP_MASKS = ["Eq", "Ge", "Gt", "Le", "Lt"];

/** Names are written without `gl_`. */
const ROWS: readonly Row[] = [
  ["Position", BuiltIn.Position],
  ["PointSize", BuiltIn.PointSize],
  ["ClipDistance", BuiltIn.ClipDistance, Capability.ClipDistance],
  ["CullDistance", BuiltIn.CullDistance, Capability.CullDistance],
  ["VertexID", BuiltIn.VertexId],
  ["InstanceID InstanceIDARB InstanceIDEXT", BuiltIn.InstanceId],
  ["VertexIndex", BuiltIn.VertexIndex],
  ["InstanceIndex", BuiltIn.InstanceIndex],
  ["DrawID DrawIDARB", BuiltIn.DrawIndex, Capability.DrawParameters],
  ["BaseVertex BaseVertexARB", BuiltIn.BaseVertex, Capability.DrawParameters],
  ["BaseInstance BaseInstanceARB", BuiltIn.BaseInstance, Capability.DrawParameters],
  ["PrimitiveID PrimitiveIDIn", BuiltIn.PrimitiveId],
  ["InvocationID", BuiltIn.InvocationId],
  ["Layer", BuiltIn.Layer],
  ["ViewportIndex", BuiltIn.ViewportIndex, Capability.MultiViewport],
  ["ViewportMask", BuiltIn.ViewportMaskNV, Capability.ShaderViewportMaskNV],
  ["ViewIndex ViewID_OVR", BuiltIn.ViewIndex, Capability.MultiView],
  ["TessLevelOuter", BuiltIn.TessLevelOuter],
  ["TessLevelInner", BuiltIn.TessLevelInner],
  ["TessCoord", BuiltIn.TessCoord],
  ["PatchVerticesIn", BuiltIn.PatchVertices],
  ["FragCoord", BuiltIn.FragCoord],
  ["PointCoord", BuiltIn.PointCoord],
  ["FrontFacing", BuiltIn.FrontFacing],
  ["SampleID", BuiltIn.SampleId, Capability.SampleRateShading],
  ["SamplePosition", BuiltIn.SamplePosition, Capability.SampleRateShading],
  ["SampleMask SampleMaskIn", BuiltIn.SampleMask],
  ["FragDepth FragDepthEXT", BuiltIn.FragDepth],
  ["FragStencilRefARB FragStencilRefAMD", BuiltIn.FragStencilRefEXT, Capability.StencilExportEXT],
  ["HelperInvocation", BuiltIn.HelperInvocation],
  ["NumWorkGroups", BuiltIn.NumWorkgroups],
  ["WorkGroupID", BuiltIn.WorkgroupId],
  ["LocalInvocationID", BuiltIn.LocalInvocationId],
  ["GlobalInvocationID", BuiltIn.GlobalInvocationId],
  ["LocalInvocationIndex", BuiltIn.LocalInvocationIndex],
  ["SubgroupSize", BuiltIn.SubgroupSize, Capability.GroupNonUniform],
  ["SubgroupInvocationID", BuiltIn.SubgroupLocalInvocationId, Capability.GroupNonUniform],
  ["NumSubgroups", BuiltIn.NumSubgroups, Capability.GroupNonUniform],
  ["SubgroupID", BuiltIn.SubgroupId, Capability.GroupNonUniform],
  ["SubGroupSizeARB", BuiltIn.SubgroupSize, Capability.SubgroupBallotKHR],
  ["SubGroupInvocationARB", BuiltIn.SubgroupLocalInvocationId, Capability.SubgroupBallotKHR],
  ...SUBGROUP_MASKS.flatMap((mask, index): Row[] => [
    [`Subgroup${mask}Mask`, BuiltIn.SubgroupEqMask + index, Capability.GroupNonUniformBallot],
    [`SubGroup${mask}MaskARB`, BuiltIn.SubgroupEqMask + index, Capability.SubgroupBallotKHR],
  ]),
];

const ROWS_BY_NAME = new Map(ROWS.flatMap((row) => row[0].split(" ").map((name) => [`gl_${name}`, row])));

/** The members of `gl_PerVertex` that SPIR-V has, in their usual order. */
export const PER_VERTEX_MEMBERS: readonly string[] = [
  "gl_Position",
  "gl_PointSize",
  "gl_ClipDistance",
  "gl_CullDistance",
];

export function builtInNumber(name: string): number | undefined {
  return ROWS_BY_NAME.get(name)?.[1];
}

/** What a stage needs to use a built-in that is at home in another. */
function stageCapabilities(builtIn: number, stage: Stage): number[] {
  const choosesTarget = builtIn === BuiltIn.Layer || builtIn === BuiltIn.ViewportIndex;
  if (stage === "geometry") return builtIn === BuiltIn.PointSize ? [Capability.GeometryPointSize] : [];
  if (stage === "fragment")
    return builtIn === BuiltIn.Layer || builtIn === BuiltIn.PrimitiveId ? [Capability.Geometry] : [];
  if (choosesTarget) return [Capability.ShaderViewportIndexLayerEXT];
  return builtIn === BuiltIn.PointSize && stage !== "vertex" ? [Capability.TessellationPointSize] : [];
}

/** Asks for what the use of a built-in variable needs. */
export function useBuiltIn(context: ModuleContext, name: string): void {
  const [, builtIn, capability] = ROWS_BY_NAME.get(name) ?? [];
  if (builtIn === undefined || (builtIn === BuiltIn.ViewIndex && !context.settings.vulkan)) {
    const hint = name === "gl_LastFragData" ? "read the colour from a texture or a subpass input" : undefined;
    context.refuse(`SPIR-V for ${context.settings.vulkan ? "Vulkan" : "OpenGL"} has no \`${name}\``, hint);
    return;
  }
  if (name.startsWith("gl_Subgroup") || name === "gl_NumSubgroups") context.requireVersion(3, `\`${name}\``);
  if (capability !== undefined) context.assembler.require(capability);
  for (const each of stageCapabilities(builtIn, context.module.stage)) context.assembler.require(each);
}
