import type { Evaluator } from "../overloads.ts";
import { Feature, type Requirement } from "../requirements.ts";
import type { Operation, OperationTable } from "./signatures.ts";

/** The functions that reach beyond their arguments: to other invocations, to memory or to the pipeline. */

const { atomicCounters, compute, images } = Feature;
const MEMORY_ATOMICS = `${Feature.storageBlocks} ARB_compute_shader`;
const WIDE_ATOMICS = `NV_shader_atomic_int64, ${Feature.int64}`;

function form(requirement: Requirement, signature = "void()"): Operation {
  return { forms: { [requirement]: signature } };
}

function highp(requirement: Requirement, signature: string): Operation {
  return { ...form(requirement, signature), precision: "highp" };
}

/** A constant does not vary, so its derivative is zero. */
const zero: Evaluator = ([argument]) => argument.map(() => 0);

function derivative(requirement: Requirement): Operation {
  return { ...form(`${requirement}, ${Feature.derivatives}`, "genF(genF)"), evaluate: zero };
}

function interpolation(extraParameter: string): Operation {
  return { ...form(`${Feature.interpolateAt}, fragment`, `genF(input genF${extraParameter})`), precision: "first" };
}

function atomic(operands = "*", hasFloatForm = false): Operation {
  const signature = `*(atomic *, ${operands})`;
  const forms = { [MEMORY_ATOMICS]: `I U: ${signature}`, [WIDE_ATOMICS]: `I64 U64: ${signature}` };
  return { forms: hasFloatForm ? { ...forms, NV_shader_atomic_float: `F: ${signature}` } : forms, precision: "highp" };
}

/** Functions that became core in 4.60 by dropping their suffix. */
function promoted(extension: string, signatures: Readonly<Record<string, string>>): OperationTable {
  const entries = Object.entries(signatures).flatMap(([name, signature]) => [
    [name, highp("460", signature)],
    [`${name}ARB`, highp(extension, signature)],
  ]);
  return Object.fromEntries(entries);
}

const BASIC_DERIVATIVES = "desktop 300es OES_standard_derivatives";
const DERIVATIVE_CONTROL = "450 ARB_derivative_control";
const NOISE = "desktop&!vulkan";
const COUNTER_UPDATE = "uint(atomic_uint, uint)";
const SUBPASS = "vulkan, fragment";

export const PIPELINE_FUNCTIONS: OperationTable = {
  dFdx: derivative(BASIC_DERIVATIVES),
  dFdy: derivative(BASIC_DERIVATIVES),
  fwidth: derivative(BASIC_DERIVATIVES),
  dFdxFine: derivative(DERIVATIVE_CONTROL),
  dFdyFine: derivative(DERIVATIVE_CONTROL),
  fwidthFine: derivative(DERIVATIVE_CONTROL),
  dFdxCoarse: derivative(DERIVATIVE_CONTROL),
  dFdyCoarse: derivative(DERIVATIVE_CONTROL),
  fwidthCoarse: derivative(DERIVATIVE_CONTROL),
  interpolateAtCentroid: interpolation(""),
  interpolateAtSample: interpolation(", int"),
  interpolateAtOffset: interpolation(", vec2"),

  noise1: form(NOISE, "float(genF)"),
  noise2: form(NOISE, "vec2(genF)"),
  noise3: form(NOISE, "vec3(genF)"),
  noise4: form(NOISE, "vec4(genF)"),
  ftransform: form("compat, vertex", "vec4()"),

  EmitVertex: form("geometry"),
  EndPrimitive: form("geometry"),
  EmitStreamVertex: form(`${Feature.streams}, geometry`, "void(const int)"),
  EndStreamPrimitive: form(`${Feature.streams}, geometry`, "void(const int)"),

  barrier: form("tess-control compute"),
  memoryBarrier: form(images),
  memoryBarrierAtomicCounter: form(`${compute}, !vulkan`),
  memoryBarrierBuffer: form(compute),
  memoryBarrierImage: form(compute),
  memoryBarrierShared: form("compute"),
  groupMemoryBarrier: form("compute"),
  beginInvocationInterlockARB: form("ARB_fragment_shader_interlock, fragment"),
  endInvocationInterlockARB: form("ARB_fragment_shader_interlock, fragment"),

  atomicAdd: atomic("*", true),
  atomicMin: atomic(),
  atomicMax: atomic(),
  atomicAnd: atomic(),
  atomicOr: atomic(),
  atomicXor: atomic(),
  atomicExchange: atomic("*", true),
  atomicCompSwap: atomic("*, *"),
  atomicCounter: highp(atomicCounters, "uint(atomic_uint)"),
  atomicCounterIncrement: highp(atomicCounters, "uint(atomic_uint)"),
  atomicCounterDecrement: highp(atomicCounters, "uint(atomic_uint)"),
  ...promoted("ARB_shader_atomic_counter_ops", {
    atomicCounterAdd: COUNTER_UPDATE,
    atomicCounterSubtract: COUNTER_UPDATE,
    atomicCounterMin: COUNTER_UPDATE,
    atomicCounterMax: COUNTER_UPDATE,
    atomicCounterAnd: COUNTER_UPDATE,
    atomicCounterOr: COUNTER_UPDATE,
    atomicCounterXor: COUNTER_UPDATE,
    atomicCounterExchange: COUNTER_UPDATE,
    atomicCounterCompSwap: "uint(atomic_uint, uint, uint)",
  }),

  ...promoted("ARB_shader_group_vote", {
    anyInvocation: "bool(bool)",
    allInvocations: "bool(bool)",
    allInvocationsEqual: "bool(bool)",
  }),
  ballotARB: form("ARB_shader_ballot", "uint64_t(bool)"),
  readInvocationARB: form("ARB_shader_ballot", "F I U: gen*(gen*, uint)"),
  readFirstInvocationARB: form("ARB_shader_ballot", "F I U: gen*(gen*)"),
  subpassLoad: {
    ...form(
      SUBPASS,
      "vec4(subpassInput); ivec4(isubpassInput); uvec4(usubpassInput);" +
        "vec4(subpassInputMS, int); ivec4(isubpassInputMS, int); uvec4(usubpassInputMS, int)",
    ),
    precision: "first",
  },
  helperInvocationEXT: form("EXT_demote_to_helper_invocation, fragment", "bool()"),
  clock2x32ARB: highp("ARB_shader_clock", "uvec2()"),
  clockARB: highp(`ARB_shader_clock, ${Feature.int64}`, "uint64_t()"),
  clockRealtime2x32EXT: highp("EXT_shader_realtime_clock", "uvec2()"),
  clockRealtimeEXT: highp(`EXT_shader_realtime_clock, ${Feature.int64}`, "uint64_t()"),
};
