import { fileURLToPath } from "node:url";
import { compileWithGlslang, glslang } from "../checkers/glslang.ts";
import { build, judge } from "../harness/compiler.ts";
import { fail, firstLine, type Outcome, type Suite } from "../harness/suite.ts";
import { readVulkanShaders, type VulkanShader } from "../readers/vulkan-shaders.ts";

export const vulkan: Suite = {
  name: "vulkan",
  description: "on our own Vulkan GLSL shaders, half of them wrong, our verdict is glslang's",
  target: { percent: 100 },
  groups: [{ name: "valid" }, { name: "wrong" }],
  checkers: [glslang],
  tests: () =>
    readVulkanShaders(fileURLToPath(new URL("../vulkan", import.meta.url))).map((shader) => ({
      id: shader.id,
      place: shader.place,
      groups: [shader.isValid ? "valid" : "wrong"],
      run: () => checkVerdict(shader),
      show: () => shader.source,
    })),
};

async function checkVerdict(shader: VulkanShader): Promise<Outcome> {
  const reference = await compileWithGlslang(shader);
  const evidence = reference.ok ? "" : `glslang: ${firstLine(reference.log)}`;
  if (reference.ok !== shader.isValid) return fail("glslang disagrees with the shader's own label", evidence);
  return judge(build([shader], { env: "vulkan" }, {}), reference.ok ? "success" : "compile or link error", evidence);
}
