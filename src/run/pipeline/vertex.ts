import { type CompiledStage, type StageInstance, slotCount } from "../../back/js/contract.ts";
import type { Scalar } from "../../lang/constants.ts";
import { innermost, type ScalarKind } from "../../lang/types.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { writeScalar } from "../bindings/slots.ts";
import type { Vertex } from "./assembly.ts";
import { findPort, type Port, portsOf, setPort } from "./ports.ts";

/** An array that feeds some input slots of the vertex stage. */
export interface Attribute {
  readonly slot: number;
  readonly scalar: ScalarKind;
  readonly data: ArrayLike<Scalar>;
  /** Scalars to copy for each vertex, where the first lies in `data`, and how far the next vertex is; 0 repeats it. */
  readonly size: number;
  readonly offset: number;
  readonly stride: number;
  /** 0 advances with each vertex, and n with every nth instance. */
  readonly divisor: number;
}

/** The numbers of a draw that a shader can read. */
export interface DrawParameters {
  readonly baseVertex: number;
  readonly baseInstance: number;
}

const MOST_VERTICES_KEPT = 2 ** 14;

/** What no array feeds is (0, 0, 0, 1), but for two legacy attributes. */
function setDefaults(inputs: Float64Array, port: Port): void {
  const vector = innermost(port.type);
  if (port.name === "gl_Color") inputs.fill(1, port.slot, port.slot + 4);
  if (port.name === "gl_Normal") inputs[port.slot + 2] = 1;
  if (vector.rows !== 4 || vector.scalar === null || slotCount(vector) !== vector.size) return;
  for (let last = 3; last < port.type.size; last += 4) inputs[port.slot + last] = 1;
}

/** Fetches vertices and runs the vertex stage on them. */
export class VertexShading {
  private readonly instance: StageInstance;
  private readonly attributes: readonly Attribute[];
  private readonly inputs: readonly Port[];
  private readonly vertexId: Port | undefined;
  private readonly baseInstance: number;
  private instanceId = 0;
  /** By vertex number, for the current instance. */
  private readonly shaded = new Map<number, Vertex>();

  constructor(stage: CompiledStage, bindings: Bindings, attributes: readonly Attribute[], draw: DrawParameters) {
    this.instance = stage.instantiate(bindings.resourcesFor(stage));
    this.attributes = attributes;
    this.inputs = portsOf(stage, "in");
    this.vertexId = findPort(this.inputs, "gl_VertexID", "gl_VertexIndex");
    this.baseInstance = draw.baseInstance;
    for (const port of this.inputs) setDefaults(this.instance.inputs, port);
    this.setAll(["gl_BaseVertex", "gl_BaseVertexARB"], draw.baseVertex);
    this.setAll(["gl_BaseInstance", "gl_BaseInstanceARB"], draw.baseInstance);
  }

  private setAll(names: readonly string[], value: number): void {
    for (const name of names) setPort(this.instance.inputs, findPort(this.inputs, name), value);
  }

  beginInstance(instanceId: number): void {
    this.instanceId = instanceId;
    this.shaded.clear();
    this.setAll(["gl_InstanceID", "gl_InstanceIDARB", "gl_InstanceIDEXT"], instanceId);
    this.setAll(["gl_InstanceIndex"], this.baseInstance + instanceId);
  }

  shade(vertexId: number): Vertex {
    let vertex = this.shaded.get(vertexId);
    if (vertex === undefined) {
      if (this.shaded.size === MOST_VERTICES_KEPT) this.shaded.clear();
      vertex = this.run(vertexId);
      this.shaded.set(vertexId, vertex);
    }
    return vertex;
  }

  private run(vertexId: number): Vertex {
    const { inputs, outputs } = this.instance;
    for (const { slot, scalar, data, size, offset, stride, divisor } of this.attributes) {
      const element = divisor === 0 ? vertexId : this.baseInstance + Math.floor(this.instanceId / divisor);
      const start = offset + element * stride;
      let at = slot;
      for (let index = 0; index < size; index++) at = writeScalar(inputs, at, scalar, data[start + index] ?? 0);
    }
    setPort(inputs, this.vertexId, vertexId);
    this.instance.run(1);
    return outputs.slice();
  }
}
