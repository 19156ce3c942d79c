/**
 * A pass of your own. A shader gives each light an `intensity`; the engine that is to run it has an exposure in
 * `stops` instead. The pass adds that member to the struct, and replaces each read of the old one.
 *
 *     npx tsx examples/ir-struct-pass.ts
 */
import { toGlsl } from "../src/api/glsl.ts";
import { compile, formatDiagnostics, link } from "../src/api/index.ts";
import { type IrPass, runPasses, toIr, toProgram } from "../src/api/ir.ts";
import { renderFragment } from "../src/api/run.ts";

const source = `#version 300 es
precision mediump float;
struct Light { float intensity; vec3 color; };
uniform Light lights[2];
out vec4 color;

vec3 shine(Light light) {
  return light.color * light.intensity;
}

void main() {
  color = vec4(shine(lights[0]) + lights[1].color * lights[1].intensity, 1.0);
}`;

const useStops: IrPass = {
  name: "use stops",
  run(module) {
    module.addField("Light", { name: "stops", type: "float", precision: "mediump" });
    module.visit((node, { before, replace }) => {
      if (node.field !== "Light.intensity" || (node.kind !== "load" && node.kind !== "extract")) return;
      // A member is either loaded from a variable, or extracted from a struct that is a value.
      const path = [...node.path.slice(0, -1), "stops"];
      const stops = node.variable ? before.load(node.variable, path) : before.extract(node.operands[0], path);
      replace(before.call("exp2", stops));
    });
    module.removeField("Light", "intensity");
  },
};

const ir = toIr(link([compile(source, { stage: "fragment" })]));
for (const module of Object.values(ir.stages)) runPasses(module, [useStops]);
const program = toProgram(ir);
if (!program.ok) throw new Error(formatDiagnostics(program.diagnostics));
console.log(toGlsl(program).stages.fragment);

const lights = [
  { color: [1, 0, 0], stops: -1 },
  { color: [0, 0.125, 0], stops: 1 },
];
const { pixels } = renderFragment(program, { width: 1, height: 1, uniforms: { lights } });
console.log(`colour: ${pixels.join(" ")}`);
