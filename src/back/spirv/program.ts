import { createDiagnostic, type Diagnostic, hasErrors } from "../../base/diagnostics.ts";
import type { Stage } from "../../lang/stages.ts";
import { innermost } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import type { Reflection } from "../../link/reflection.ts";
import type { SsaModule } from "../../ssa/nodes.ts";
import type { SpirvSettings } from "./context.ts";
import type { SpirvBindingOptions, SpirvLayout } from "./layout.ts";
import { findObstacles, legalizeForSpirv } from "./legalize.ts";
import { writeModule } from "./module.ts";
import { placeForOpenGl } from "./resources/opengl.ts";
import { Plan } from "./resources/plan.ts";
import { placePorts } from "./resources/ports.ts";
import { placeForVulkan } from "./resources/vulkan.ts";

export interface ProgramSettings extends SpirvSettings, SpirvBindingOptions {
  readonly glCoordinates: boolean;
}

export interface WrittenProgram {
  readonly stages: Partial<Record<Stage, Uint32Array>>;
  readonly reflection: Reflection;
  readonly layout: SpirvLayout;
}

const VULKAN_KINDS: readonly string[] = ["texture", "samplerState", "subpass"];

/** What only Vulkan has, in Vulkan GLSL that is written for OpenGL. */
function findVulkanResources({ globals }: SsaModule): Diagnostic[] {
  return globals.flatMap((variable) => {
    const { layout, type } = variable;
    let what: string | undefined;
    if (layout.push_constant) what = "push constants";
    else if (layout.set) what = "descriptor sets";
    else if (VULKAN_KINDS.includes(innermost(type).kind)) what = "separate textures, samplers or subpass inputs";
    return what === undefined
      ? []
      : createDiagnostic("error", "not-in-spirv", variable, `SPIR-V for OpenGL has no ${what}`);
  });
}

/** What GL's coordinates cannot be kept for in Vulkan. */
function findCoordinateClashes({ captures }: LinkedProgram, modules: readonly SsaModule[]): Diagnostic[] {
  const hint = 'choose `coordinates: "native"`';
  return modules.flatMap(({ globals, main }) =>
    globals.flatMap((variable) => {
      if (variable.layout.origin_upper_left) {
        return createDiagnostic(
          "error",
          "not-in-spirv",
          main ?? variable,
          "`origin_upper_left` would need the height of the target",
          [hint],
        );
      }
      if (variable.name !== "gl_Position" || !captures.some((capture) => capture.variable === variable)) return [];
      return createDiagnostic(
        "warning",
        "left-to-host",
        main ?? variable,
        "`gl_Position` is captured with Vulkan's clip depth, not GL's",
        [hint],
      );
    }),
  );
}

/** `modules` are the stages of `program`, and are used up. What is written is `null` if there are errors. */
export function writeProgram(
  program: LinkedProgram,
  modules: readonly SsaModule[],
  reflection: Reflection,
  settings: ProgramSettings,
): { written: WrittenProgram | null; diagnostics: Diagnostic[] } {
  const diagnostics = modules.flatMap(findObstacles);
  if (!settings.vulkan && modules[0].dialect.vulkan) diagnostics.push(...modules.flatMap(findVulkanResources));
  if (settings.glCoordinates) diagnostics.push(...findCoordinateClashes(program, modules));
  if (hasErrors(diagnostics)) return { written: null, diagnostics };

  const gathered = legalizeForSpirv(modules, program, settings);
  const plan = new Plan(program, modules, reflection);
  diagnostics.push(...placePorts(plan, settings.vulkan));
  if (settings.vulkan) diagnostics.push(...placeForVulkan(plan, gathered, settings));
  else placeForOpenGl(plan);

  const stages: WrittenProgram["stages"] = {};
  const capturing = modules.filter(({ stage }) => stage !== "fragment").at(-1);
  for (const module of modules) {
    const captures = module === capturing ? program.captures : [];
    const linkage = { placements: plan.placements, captures, feedbackBuffers: reflection.transformFeedback.buffers };
    const { words, errors } = writeModule(module, settings, linkage);
    stages[module.stage] = words;
    diagnostics.push(...errors);
  }
  return {
    written: hasErrors(diagnostics) ? null : { stages, reflection: plan.reflection, layout: plan.layout },
    diagnostics,
  };
}
