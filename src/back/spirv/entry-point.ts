import type { Layout } from "../../lang/qualifiers.ts";
import { STAGES } from "../../lang/stages.ts";
import { type Id, stringWords } from "./assembler.ts";
import type { ModuleContext } from "./context.ts";
import { Capability, ExecutionMode, StorageClass } from "./enums.ts";
import { Op } from "./opcodes.ts";

/** The entry point, and what the layouts of a whole stage become. */

type Mode = readonly [mode: number, ...operands: number[]];

/** The qualifiers that are one word, each with its mode and the capability that this needs. */
const WORD_MODES = new Map<string, readonly [mode: number, capability?: number]>([
  ["equal_spacing", [ExecutionMode.SpacingEqual]],
  ["fractional_even_spacing", [ExecutionMode.SpacingFractionalEven]],
  ["fractional_odd_spacing", [ExecutionMode.SpacingFractionalOdd]],
  ["cw", [ExecutionMode.VertexOrderCw]],
  ["ccw", [ExecutionMode.VertexOrderCcw]],
  ["points", [ExecutionMode.InputPoints]],
  ["lines", [ExecutionMode.InputLines]],
  ["lines_adjacency", [ExecutionMode.InputLinesAdjacency]],
  ["triangles", [ExecutionMode.Triangles]],
  ["triangles_adjacency", [ExecutionMode.InputTrianglesAdjacency]],
  ["quads", [ExecutionMode.Quads]],
  ["isolines", [ExecutionMode.Isolines]],
  ["line_strip", [ExecutionMode.OutputLineStrip]],
  ["triangle_strip", [ExecutionMode.OutputTriangleStrip]],
  ["depth_greater", [ExecutionMode.DepthGreater]],
  ["depth_less", [ExecutionMode.DepthLess]],
  ["depth_unchanged", [ExecutionMode.DepthUnchanged]],
  ["derivative_group_quadsnv", [ExecutionMode.DerivativeGroupQuadsKHR, Capability.ComputeDerivativeGroupQuadsKHR]],
  ["derivative_group_linearnv", [ExecutionMode.DerivativeGroupLinearKHR, Capability.ComputeDerivativeGroupLinearKHR]],
  ["pixel_interlock_ordered", [ExecutionMode.PixelInterlockOrderedEXT, Capability.FragmentShaderPixelInterlockEXT]],
  ["pixel_interlock_unordered", [ExecutionMode.PixelInterlockUnorderedEXT, Capability.FragmentShaderPixelInterlockEXT]],
  ["sample_interlock_ordered", [ExecutionMode.SampleInterlockOrderedEXT, Capability.FragmentShaderSampleInterlockEXT]],
  [
    "sample_interlock_unordered",
    [ExecutionMode.SampleInterlockUnorderedEXT, Capability.FragmentShaderSampleInterlockEXT],
  ],
]);

function wordModes({ assembler }: ModuleContext, words: readonly (string | undefined)[]): Mode[] {
  return words.flatMap((word): Mode[] => {
    const [mode, capability] = WORD_MODES.get(word ?? "") ?? [];
    if (capability !== undefined) assembler.require(capability);
    return mode === undefined ? [] : [[mode]];
  });
}

function layoutOfBuiltIn({ module }: ModuleContext, name: string): Layout {
  return module.globals.find((variable) => variable.name === name)?.layout ?? {};
}

function fragmentModes(context: ModuleContext): Mode[] {
  const { globals, settings, assembler, module } = context;
  const { inputLayout, outputLayout } = module.settings;
  const coordinates = layoutOfBuiltIn(context, "gl_FragCoord");
  const isUpperLeft = settings.vulkan || coordinates.origin_upper_left;
  const modes: Mode[] = [[isUpperLeft ? ExecutionMode.OriginUpperLeft : ExecutionMode.OriginLowerLeft]];
  if (coordinates.pixel_center_integer && !settings.vulkan) modes.push([ExecutionMode.PixelCenterInteger]);
  if (inputLayout.early_fragment_tests || inputLayout.post_depth_coverage)
    modes.push([ExecutionMode.EarlyFragmentTests]);
  if (inputLayout.post_depth_coverage) {
    assembler.require(Capability.SampleMaskPostDepthCoverage);
    modes.push([ExecutionMode.PostDepthCoverage]);
  }
  if (globals.uses("gl_FragDepth") || globals.uses("gl_FragDepthEXT")) {
    modes.push([ExecutionMode.DepthReplacing], ...wordModes(context, [layoutOfBuiltIn(context, "gl_FragDepth").depth]));
  }
  if (globals.uses("gl_FragStencilRefARB") || globals.uses("gl_FragStencilRefAMD")) {
    modes.push([ExecutionMode.StencilRefReplacingEXT]);
  }
  if (outputLayout.yuv) context.refuse("SPIR-V has no `yuv` outputs");
  const interlock = inputLayout.interlock ?? (context.usesInterlock ? "pixel_interlock_ordered" : undefined);
  return [...modes, ...wordModes(context, [interlock])];
}

function computeModes(context: ModuleContext): Mode[] {
  const { inputLayout: layout, layoutPlaces } = context.module.settings;
  if (layout.local_size_variable) {
    context.place = layoutPlaces.get("in local_size_variable") ?? context.place;
    context.refuse("SPIR-V cannot leave the size of a workgroup to the dispatch", "use `local_size_x_id`");
  }
  if ((layout.local_size_x_id ?? layout.local_size_y_id ?? layout.local_size_z_id) !== undefined) {
    context.specializations.workgroupSize();
  }
  const size = [layout.local_size_x ?? 1, layout.local_size_y ?? 1, layout.local_size_z ?? 1];
  return [[ExecutionMode.LocalSize, ...size], ...wordModes(context, [layout.derivativeGroup])];
}

function stageModes(context: ModuleContext): Mode[] {
  const { assembler, module } = context;
  const { inputLayout: input, outputLayout: output } = module.settings;
  switch (module.stage) {
    case "vertex":
      return [];
    case "tess-control":
      assembler.require(Capability.Tessellation);
      return [[ExecutionMode.OutputVertices, output.vertices ?? 1]];
    case "tess-evaluation": {
      assembler.require(Capability.Tessellation);
      const modes = wordModes(context, [input.primitive, input.spacing ?? "equal_spacing", input.winding ?? "ccw"]);
      return input.point_mode ? [...modes, [ExecutionMode.PointMode]] : modes;
    }
    case "geometry":
      assembler.require(Capability.Geometry);
      return [
        ...wordModes(context, [input.primitive]),
        [ExecutionMode.Invocations, input.invocations ?? 1],
        output.primitive === "points" ? [ExecutionMode.OutputPoints] : wordModes(context, [output.primitive])[0],
        [ExecutionMode.OutputVertices, Math.max(output.max_vertices ?? 1, 1)],
      ];
    case "fragment":
      return fragmentModes(context);
    case "compute":
      return computeModes(context);
  }
}

/** Comes after the functions, since it depends on what they use. */
export function writeEntryPoint(context: ModuleContext, main: Id): void {
  const { assembler, globals, module, linkage } = context;
  const modes = stageModes(context);
  if (linkage.captures.length > 0) {
    assembler.require(Capability.TransformFeedback);
    modes.push([ExecutionMode.Xfb]);
  }
  const listed = globals.declared.filter(
    ({ storageClass }) =>
      context.minorVersion >= 4 || storageClass === StorageClass.Input || storageClass === StorageClass.Output,
  );
  // Execution models are numbered in pipeline order.
  const model = STAGES.indexOf(module.stage);
  assembler.entry.add(Op.EntryPoint, [model, main, ...stringWords("main"), ...listed.map(({ id }) => id)]);
  for (const mode of modes) assembler.entry.add(Op.ExecutionMode, [main, ...mode]);
}
