import type { CompiledStage } from "../../back/js/contract.ts";
import type { Bindings } from "../bindings/bindings.ts";
import type { PrimitiveSink } from "./assembly.ts";
import { copyVertex, findPort, Outputs, type Port, portsOf, setPort } from "./ports.ts";
import type { DrawState } from "./state.ts";
import { tessellate } from "./tessellator.ts";

/** A patch as the evaluation stage gets it. */
interface Patch {
  /** For each vertex, the slots that hold it. */
  readonly vertices: readonly Float64Array[];
  readonly outer: readonly number[];
  readonly inner: readonly number[];
}

type ControlStep = (vertices: readonly Float64Array[], id: number) => Patch;

function levelsAt(slots: Float64Array, port: Port | undefined, count: number): number[] {
  return Array.from({ length: count }, (_, index) => (port === undefined ? 0 : slots[port.slot + index]));
}

function controlStep(previous: CompiledStage, stage: CompiledStage, bindings: Bindings): ControlStep {
  const instance = stage.instantiate(bindings.resourcesFor(stage));
  const inputs = portsOf(stage, "in");
  const wires = new Outputs(previous).wiresToAll(inputs);
  const vertexCount = findPort(inputs, "gl_PatchVerticesIn");
  const primitiveId = findPort(inputs, "gl_PrimitiveID");
  const outputs = new Outputs(stage);
  const outputVertices = Array<Float64Array>(stage.outputLayout.vertices ?? 1).fill(instance.outputs);
  return (vertices, id) => {
    for (const [index, vertex] of vertices.entries()) copyVertex(wires, vertex, instance.inputs, index);
    setPort(instance.inputs, vertexCount, vertices.length);
    setPort(instance.inputs, primitiveId, id);
    instance.run(1);
    return {
      vertices: outputVertices,
      outer: levelsAt(instance.outputs, outputs.find("gl_TessLevelOuter"), 4),
      inner: levelsAt(instance.outputs, outputs.find("gl_TessLevelInner"), 2),
    };
  };
}

/** Takes patches, and passes on what the evaluation stage makes of them. */
export function tessellationSink(
  previous: CompiledStage,
  control: CompiledStage | undefined,
  evaluation: CompiledStage,
  bindings: Bindings,
  state: DrawState,
  next: PrimitiveSink,
): PrimitiveSink {
  const runControl: ControlStep = control
    ? controlStep(previous, control, bindings)
    : (vertices) => ({ vertices, outer: state.outerLevels, inner: state.innerLevels });
  const instance = evaluation.instantiate(bindings.resourcesFor(evaluation));
  const inputs = portsOf(evaluation, "in");
  const wires = new Outputs(control ?? previous).wiresToAll(inputs);
  const vertexCount = findPort(inputs, "gl_PatchVerticesIn");
  const primitiveId = findPort(inputs, "gl_PrimitiveID");
  const coordinate = findPort(inputs, "gl_TessCoord");
  const outer = findPort(inputs, "gl_TessLevelOuter");
  const inner = findPort(inputs, "gl_TessLevelInner");

  return ({ vertices, id }) => {
    const patch = runControl(vertices, id);
    for (const [index, vertex] of patch.vertices.entries()) copyVertex(wires, vertex, instance.inputs, index);
    setPort(instance.inputs, vertexCount, patch.vertices.length);
    setPort(instance.inputs, primitiveId, id);
    if (outer) instance.inputs.set(patch.outer.map(Math.fround), outer.slot);
    if (inner) instance.inputs.set(patch.inner.map(Math.fround), inner.slot);

    const mesh = tessellate(evaluation.inputLayout, patch.outer, patch.inner);
    const evaluated = mesh.points.map((point) => {
      if (coordinate) instance.inputs.set(point, coordinate.slot);
      instance.run(1);
      return instance.outputs.slice();
    });
    for (const corners of mesh.primitives) {
      const provoking = evaluated[corners[state.provokingVertex === "first" ? 0 : corners.length - 1]];
      next({ vertices: corners.map((corner) => evaluated[corner]), provoking, id, stream: 0 });
    }
  };
}
