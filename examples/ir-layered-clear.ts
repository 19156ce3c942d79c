/**
 * Builds the two stages of a colour clear with no source text, and runs them on the CPU. One instance is drawn for each
 * layer, starting at the base instance; the colour is a push constant.
 *
 *     npx tsx examples/ir-layered-clear.ts
 */
import { toGlsl } from "../src/api/glsl.ts";
import { formatDiagnostics } from "../src/api/index.ts";
import { createModule, type IrModule, toProgram } from "../src/api/ir.ts";
import { draw } from "../src/api/run.ts";

function buildVertexStage(): IrModule {
  const extensions = ["GL_ARB_shader_viewport_layer_array"];
  const module = createModule({ stage: "vertex", version: "460", env: "vulkan", extensions });
  module.defineFunction({ name: "main" }, (b) => {
    // One triangle that covers the whole layer.
    const corners = b.constant("vec2[3]", -1, -1, 3, -1, -1, 3);
    const corner = b.extract(corners, [b.load(module.variable("gl_VertexIndex"))]);
    b.store(module.variable("gl_Position"), b.construct("vec4", corner, b.constant("vec2", 0, 1)));
    // In Vulkan the instance index counts from the base instance.
    b.store(module.variable("gl_Layer"), b.load(module.variable("gl_InstanceIndex")));
  });
  return module;
}

function buildFragmentStage(): IrModule {
  const module = createModule({ stage: "fragment", version: "460", env: "vulkan" });
  const clear = module.declare({
    name: "clear",
    type: "Clear",
    storage: "uniform",
    layout: { push_constant: true },
    fields: [{ name: "color", type: "vec4" }],
  });
  const target = module.declare({ name: "target", type: "vec4", storage: "out", layout: { location: 0 } });
  module.defineFunction({ name: "main" }, (b) => {
    b.store(target, b.load(clear, ["color"]));
  });
  return module;
}

const program = toProgram([buildVertexStage(), buildFragmentStage()], { complete: true });
if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
const { vertex, fragment } = toGlsl(program).stages;
console.log(`${vertex}\n${fragment}`);

// Clears layers 1 and 2 of four.
const size = { width: 2, height: 2, layers: 4 };
const uniforms = { "Clear.color": [1, 0.5, 0, 1] };
const { pixels } = draw(program, { ...size, count: 3, baseInstance: 1, instances: 2, uniforms });
for (let layer = 0; layer < size.layers; layer++) {
  const start = layer * size.width * size.height * 4;
  console.log(`layer ${layer}: ${pixels.subarray(start, start + 4).join(" ")}`);
}
