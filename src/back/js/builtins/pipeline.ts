import { addressOf } from "../../../ssa/queries.ts";
import { resolveAddress } from "../access.ts";
import { matrixProduct } from "../operators.ts";
import { indexOf, loadScalars, scalarPlaces } from "../places.ts";
import { range } from "../scalars.ts";
import { giving, type Procedure } from "./formula.ts";
import { writeSubpassLoad } from "./textures.ts";

/** As OpenGL 4.4 and later define it. */
const noise: Procedure = (_context, { type }) => range(type.size).map(() => "0");

function callPipeline(method: string): Procedure {
  return ({ writer, values }, { operands }) => {
    writer.line(`resources.${method}(${operands.length === 0 ? 0 : values.scalar(operands[0])});`);
    return [];
  };
}

/** A pixel has one sample, at its centre. */
const atCentre: Procedure = (context, node) => loadScalars(context.writer, resolveAddress(context, addressOf(node)));

const atOffset: Procedure = (context, node) => {
  const offset = context.values.scalars(node.operands[1]).join(", ");
  const inputs = scalarPlaces({ ...resolveAddress(context, addressOf(node)), laneStart: "" });
  return inputs.map((input) => `resources.interpolateAt(${indexOf(input)}, lane, ${offset})`);
};

const ftransform: Procedure = ({ memory, writer }) => {
  const matrix = memory.builtIn("uniforms", "gl_ModelViewProjectionMatrix", "mat4");
  const vertex = memory.builtIn("inputs", "gl_Vertex", "vec4");
  return matrixProduct(loadScalars(writer, matrix), matrix.type, loadScalars(writer, vertex), vertex.type);
};

const barrier: Procedure = ({ hasBarriers, segments }) => {
  if (hasBarriers) segments.wait();
  return [];
};

export const PIPELINE_PROCEDURES: Readonly<Record<string, Procedure>> = {
  interpolateAtCentroid: atCentre,
  interpolateAtSample: atCentre,
  interpolateAtOffset: atOffset,
  noise1: noise,
  noise2: noise,
  noise3: noise,
  noise4: noise,
  ftransform,
  EmitVertex: callPipeline("emitVertex"),
  EmitStreamVertex: callPipeline("emitVertex"),
  EndPrimitive: callPipeline("endPrimitive"),
  EndStreamPrimitive: callPipeline("endPrimitive"),
  barrier,

  subpassLoad: writeSubpassLoad,
  helperInvocation: giving("!machine.isLive(lane)"),
  clock2x32: giving("machine.tick()", "0"),
  clockRealtime2x32: giving("machine.tick()", "0"),
  clock: giving("machine.tick()"),
  clockRealtime: giving("machine.tick()"),
};

/** Invocations take turns and see one memory, so these have nothing to order. */
export const ORDERING = /[mM]emoryBarrier|^subgroupBarrier$|InvocationInterlock$/;
