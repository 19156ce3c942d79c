import type { CompiledStage } from "../../back/js/contract.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { assemble, type PrimitiveMode, type PrimitiveSink, type Vertex } from "./assembly.ts";
import { copyVertex, findPort, Outputs, portsOf, setPort } from "./ports.ts";
import type { DrawState } from "./state.ts";

function outputMode(stage: CompiledStage): PrimitiveMode {
  const { primitive } = stage.outputLayout;
  if (primitive === "triangle_strip") return "triangle-strip";
  return primitive === "line_strip" ? "line-strip" : "points";
}

/** Runs a geometry stage on each primitive, and passes on the strips that it emits as separate primitives. */
export function geometrySink(
  previous: CompiledStage,
  stage: CompiledStage,
  bindings: Bindings,
  state: DrawState,
  next: PrimitiveSink,
): PrimitiveSink {
  const mode = outputMode(stage);
  /** The unfinished strip of each stream. */
  const strips = new Map<number, Vertex[]>();
  let emitted = 0;
  let currentId = 0;

  const emitVertex = (stream: number): void => {
    if (emitted++ >= (stage.outputLayout.max_vertices ?? 0)) return;
    const strip = strips.get(stream) ?? [];
    strip.push(instance.outputs.slice());
    strips.set(stream, strip);
  };
  const endPrimitive = (stream: number): void => {
    const strip = strips.get(stream) ?? [];
    strips.delete(stream);
    for (const group of assemble(mode, strip.length)) {
      const vertices = group.pieces[0].map((index) => strip[index]);
      next({ vertices, provoking: strip[group[state.provokingVertex]], id: currentId, stream });
    }
  };

  const instance = stage.instantiate({ ...bindings.resourcesFor(stage), emitVertex, endPrimitive });
  const inputs = portsOf(stage, "in");
  const wires = new Outputs(previous).wiresToAll(inputs);
  const primitiveId = findPort(inputs, "gl_PrimitiveIDIn");
  const invocationId = findPort(inputs, "gl_InvocationID");

  return ({ vertices, id }) => {
    currentId = id;
    for (const [index, vertex] of vertices.entries()) copyVertex(wires, vertex, instance.inputs, index);
    setPort(instance.inputs, primitiveId, id);
    for (let invocation = 0; invocation < (stage.inputLayout.invocations ?? 1); invocation++) {
      setPort(instance.inputs, invocationId, invocation);
      emitted = 0;
      instance.run(1);
      for (const stream of [...strips.keys()]) endPrimitive(stream);
    }
  };
}
