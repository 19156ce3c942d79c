import { coordinateCount } from "../../../lang/named-types.ts";
import type { TextureCall, TextureRole } from "../../../lang/overloads.ts";
import type { TextureShape, TextureType } from "../../../lang/types.ts";
import type { BuiltIn } from "../../../ssa/nodes.ts";
import type { Context } from "../context.ts";
import { readScalar, stepInto } from "../places.ts";
import { range } from "../scalars.ts";
import { choosesLevel } from "../survey.ts";
import { Sampling } from "../texture-request.ts";
import { differentiate, type Gradients } from "./derivatives.ts";
import type { Procedure, Vector } from "./formula.ts";

const AXES = ["s", "t", "r"];
const OFFSETS = ["offsetX", "offsetY", "offsetZ"];

export const TEXEL: Vector = range(4).map((channel) => `texel[${channel}]`);

export function shapeOf(node: BuiltIn): TextureShape {
  return (node.ref.parameters[0] as TextureType).shape;
}

/** `x`, `y` and `z` of a texel. The layer of a 1D array is its `z`. */
export function texelAddress(coordinate: Vector, shape: TextureShape): string {
  const [x, y = "0", z = "0"] = coordinate;
  return (shape.dimension === "1D" ? [x, "0", y] : [x, y, z]).join(", ");
}

/** The result of a size query, from the width, height and depth in `texel`. */
export function sizeResult(shape: TextureShape): Vector {
  if (shape.dimension === "1D") return [TEXEL[0], TEXEL[2]];
  return shape.dimension === "Cube" ? [TEXEL[0], TEXEL[1], `${TEXEL[2]} / 6`] : TEXEL;
}

/** Writes one call of a texture function. Operands are fetched late, since a wait may come between. */
class TextureWriter {
  private readonly context: Context;
  private readonly node: BuiltIn;
  private readonly call: TextureCall;
  private readonly shape: TextureShape;

  constructor(context: Context, node: BuiltIn, call: TextureCall) {
    this.context = context;
    this.node = node;
    this.call = call;
    this.shape = shapeOf(node);
  }

  /** Empty if the call has no such argument. */
  private argument(role: TextureRole): Vector {
    const index = this.call.roles.indexOf(role);
    return index < 0 ? [] : this.context.values.scalars(this.node.operands[index]);
  }

  private texture(): string {
    const { values, writer } = this.context;
    const [handle] = this.node.operands;
    if (!values.isFixed(handle)) return `(textures[${values.scalar(handle)}] ?? UNBOUND)`;
    return writer.keep(`textures[${(values.peek(handle) as Vector)[0]}] ?? UNBOUND`);
  }

  private invoke(method: string, ...args: readonly (string | number)[]): void {
    this.context.writer.line(`${this.texture()}.${method}(${["request", ...args].join(", ")});`);
  }

  private set(fields: readonly string[], values: Vector): void {
    for (const [index, value] of values.entries()) this.context.writer.line(`request.${fields[index]} = ${value};`);
  }

  private coordinate(): Vector {
    const coordinate = this.argument("coordinate");
    if (!this.call.projective) return coordinate;
    return coordinate.slice(0, -1).map((scalar) => `fround(${scalar} / ${coordinate.at(-1)})`);
  }

  private position(): Vector {
    return this.coordinate().slice(0, coordinateCount(this.shape));
  }

  /** Sets the position, with any layer, reference and offset, and returns their bits of the mode. */
  private setPosition(): number {
    const { shape } = this;
    const coordinate = this.coordinate();
    const count = coordinateCount(shape);
    const offset = this.argument("offset");
    this.set(AXES, this.position());
    this.set(OFFSETS, offset);
    if (shape.arrayed) this.set(["layer"], [coordinate[count]]);
    if (shape.shadow) {
      const [reference = coordinate[Math.max(count + Number(shape.arrayed), 2)]] = this.argument("compare");
      this.set(["reference"], [reference]);
    }
    return (offset.length > 0 ? Sampling.Offset : 0) | (shape.shadow ? Sampling.Compare : 0);
  }

  private setGradients({ alongX, alongY }: Gradients): void {
    this.set(["dsdx", "dtdx", "drdx"], alongX);
    this.set(["dsdy", "dtdy", "drdy"], alongY);
  }

  private sample(): Vector {
    const { context } = this;
    let gradients: Gradients | null = null;
    if (this.call.roles.includes("dPdx")) {
      gradients = { alongX: this.argument("dPdx"), alongY: this.argument("dPdy") };
    } else if (context.hasQuads && choosesLevel(this.node.ref)) {
      gradients = differentiate(context, this.position(), false, "machine.needsGradients");
    }
    if (gradients !== null) this.setGradients(gradients);
    this.set(["lod"], [this.argument("lod")[0] ?? this.argument("bias")[0] ?? "0"]);
    this.invoke("sample", this.setPosition() | (gradients === null ? 0 : Sampling.Gradients));
    return TEXEL;
  }

  private gather(): Vector {
    const mode = this.setPosition();
    const [channel = "0"] = this.argument("component");
    const offsets = this.argument("offsets");
    if (offsets.length === 0) {
      this.invoke("gather", mode, channel);
      return TEXEL;
    }
    return range(4).map((corner) => {
      this.set(OFFSETS, offsets.slice(2 * corner, 2 * corner + 2));
      this.invoke("gather", mode | Sampling.Offset, channel);
      // The last of a gather is the texel at the offset itself.
      return this.context.writer.constant(TEXEL[3]);
    });
  }

  private fetch(): Vector {
    const offset = this.argument("offset");
    const moved = this.argument("coordinate").map((x, axis) => (axis < offset.length ? `${x} + ${offset[axis]}` : x));
    this.invoke(
      "fetch",
      texelAddress(moved, this.shape),
      this.argument("lod")[0] ?? 0,
      this.argument("sample")[0] ?? 0,
    );
    return TEXEL;
  }

  write(): Vector {
    switch (this.call.action) {
      case "sample":
        return this.sample();
      case "gather":
        return this.gather();
      case "fetch":
        return this.fetch();
      case "size":
        this.invoke("size", this.argument("lod")[0] ?? 0);
        return sizeResult(this.shape);
      case "queryLod":
        this.setGradients(differentiate(this.context, this.position(), false));
        this.set(AXES, this.position());
        this.invoke("queryLod");
        return TEXEL;
      case "queryLevels":
        return [`${this.texture()}.levelCount`];
      case "samples":
        return [`${this.texture()}.sampleCount`];
      case "samplesIdentical":
        // False says only that they may differ.
        return ["false"];
    }
  }
}

export const writeTextureCall: Procedure = (context, node) =>
  new TextureWriter(context, node, node.ref.texture as TextureCall).write();

export const writeSubpassLoad: Procedure = ({ memory, values, writer }, { operands }) => {
  const pixel = memory.builtIn("inputs", "gl_FragCoord", "vec4");
  const [x, y] = [0, 1].map((axis) => `${readScalar(stepInto(pixel, axis))} | 0`);
  const [input, sample = "0"] = operands.map((operand) => values.scalar(operand));
  writer.line(`(textures[${input}] ?? UNBOUND).fetch(request, ${x}, ${y}, 0, 0, ${sample});`);
  return TEXEL;
};
