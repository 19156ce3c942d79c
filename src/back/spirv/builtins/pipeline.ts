import type { Address } from "../../../ssa/nodes.ts";
import { Capability, Scope, Semantics } from "../enums.ts";
import type { FunctionWriter } from "../function-writer.ts";
import { pointerTo } from "../memory.ts";
import { Glsl, Op } from "../opcodes.ts";
import { argumentIds, type BuiltInWriter, direct, type WriterTable } from "./table.ts";

/** Derivatives, interpolation, primitives, barriers and clocks. */

const { UniformMemory, WorkgroupMemory, ImageMemory, AtomicCounterMemory } = Semantics;
export const ALL_MEMORY = UniformMemory | WorkgroupMemory | ImageMemory | AtomicCounterMemory;

function interpolation(instruction: number): BuiltInWriter {
  return (writer, node) => {
    writer.context.assembler.require(Capability.InterpolationFunction);
    const input = pointerTo(writer, node.operands[0] as Address).id;
    return writer.extended(instruction, node.type, [input, ...argumentIds(writer, node, 1)]);
  };
}

/** In Vulkan, atomic counters have become a buffer. */
function semanticsOf({ context }: FunctionWriter, memory: number): number {
  const hasCounters = context.settings.vulkan && (memory & AtomicCounterMemory) !== 0;
  const kinds = hasCounters ? (memory & ~AtomicCounterMemory) | UniformMemory : memory;
  if (kinds === AtomicCounterMemory) context.assembler.require(Capability.AtomicStorage);
  return context.constants.uint(kinds === 0 ? 0 : kinds | Semantics.AcquireRelease);
}

export function memoryBarrier(scope: number, memory: number): BuiltInWriter {
  return (writer) => {
    writer.body.add(Op.MemoryBarrier, [writer.context.constants.uint(scope), semanticsOf(writer, memory)]);
    return null;
  };
}

export function controlBarrier(writer: FunctionWriter, waiting: number, scope: number, memory: number): null {
  const { constants } = writer.context;
  writer.body.add(Op.ControlBarrier, [constants.uint(waiting), constants.uint(scope), semanticsOf(writer, memory)]);
  return null;
}

/** In a control shader it orders the outputs, which takes no semantics. */
function barrier(writer: FunctionWriter): null {
  if (writer.context.module.stage === "compute")
    return controlBarrier(writer, Scope.Workgroup, Scope.Workgroup, WorkgroupMemory);
  return controlBarrier(writer, Scope.Workgroup, Scope.Invocation, 0);
}

function interlock(op: number): BuiltInWriter {
  return (writer, node) => {
    writer.context.usesInterlock = true;
    return direct(op)(writer, node);
  };
}

function clock(scope: number): BuiltInWriter {
  return (writer, node) => {
    writer.context.assembler.require(Capability.ShaderClockKHR);
    return writer.emit(Op.ReadClockKHR, node.type, [writer.context.constants.uint(scope)]);
  };
}

export const PIPELINE_WRITERS: WriterTable = [
  ["dFdx", direct(Op.DPdx)],
  ["dFdy", direct(Op.DPdy)],
  ["fwidth", direct(Op.Fwidth)],
  ["dFdxFine", direct(Op.DPdxFine, Capability.DerivativeControl)],
  ["dFdyFine", direct(Op.DPdyFine, Capability.DerivativeControl)],
  ["fwidthFine", direct(Op.FwidthFine, Capability.DerivativeControl)],
  ["dFdxCoarse", direct(Op.DPdxCoarse, Capability.DerivativeControl)],
  ["dFdyCoarse", direct(Op.DPdyCoarse, Capability.DerivativeControl)],
  ["fwidthCoarse", direct(Op.FwidthCoarse, Capability.DerivativeControl)],
  ["interpolateAtCentroid", interpolation(Glsl.InterpolateAtCentroid)],
  ["interpolateAtSample", interpolation(Glsl.InterpolateAtSample)],
  ["interpolateAtOffset", interpolation(Glsl.InterpolateAtOffset)],
  ["EmitVertex", direct(Op.EmitVertex)],
  ["EndPrimitive", direct(Op.EndPrimitive)],
  ["EmitStreamVertex", direct(Op.EmitStreamVertex, Capability.GeometryStreams)],
  ["EndStreamPrimitive", direct(Op.EndStreamPrimitive, Capability.GeometryStreams)],
  ["barrier", barrier],
  ["memoryBarrier", memoryBarrier(Scope.Device, ALL_MEMORY)],
  ["memoryBarrierAtomicCounter", memoryBarrier(Scope.Device, AtomicCounterMemory)],
  ["memoryBarrierBuffer", memoryBarrier(Scope.Device, UniformMemory)],
  ["memoryBarrierImage", memoryBarrier(Scope.Device, ImageMemory)],
  ["memoryBarrierShared", memoryBarrier(Scope.Device, WorkgroupMemory)],
  ["groupMemoryBarrier", memoryBarrier(Scope.Workgroup, ALL_MEMORY)],
  ["beginInvocationInterlock", interlock(Op.BeginInvocationInterlockEXT)],
  ["endInvocationInterlock", interlock(Op.EndInvocationInterlockEXT)],
  ["helperInvocation", direct(Op.IsHelperInvocationEXT, Capability.DemoteToHelperInvocation)],
  ["clock", clock(Scope.Subgroup)],
  ["clock2x32", clock(Scope.Subgroup)],
  ["clockRealtime", clock(Scope.Device)],
  ["clockRealtime2x32", clock(Scope.Device)],
];
