import type { CompiledStage, SlotVariable } from "../../back/js/contract.ts";
import type { Scalar } from "../../lang/constants.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { isPerVertex } from "../../lang/stages.ts";
import { hasFields, isNumeric, isTexture, type NumericType, UNSIZED } from "../../lang/types.ts";
import type { Reflection } from "../../link/reflection.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { BytePlace } from "../bindings/blocks.ts";
import { NamedValues } from "../bindings/by-name.ts";
import { leavesOf, type Place, rootOf } from "../bindings/places.ts";
import { SlotPlace } from "../bindings/slots.ts";
import { attributePorts } from "../calls/attributes.ts";
import { passThroughStage } from "../pipeline/stand-ins.ts";
import type { Attribute } from "../pipeline/vertex.ts";
import type { Seeded } from "./seeded.ts";

export type FixedUniforms = Readonly<Record<string, number | boolean | ArrayLike<number | boolean>>>;

const RUNTIME_ARRAY_LENGTH = 16;

/** For a program that starts later than the vertex stage: one that hands its attributes to that stage. */
export function vertexStageFor(first: CompiledStage): CompiledStage {
  const inputs = first.inputs.variables.filter(({ name }) => !/^gl_(?!TexCoord|Fog)/.test(name));
  const ofOneVertex = (variable: SlotVariable): SlotVariable => {
    const { type, flags } = variable;
    const isArrayed = type.kind === "array" && isPerVertex(first.stage, "in") && (flags & Flag.patch) === 0;
    return isArrayed ? { ...variable, type: type.element } : variable;
  };
  return passThroughStage(inputs.map(ofOneVertex));
}

/** Gives a program's uniforms, buffers, textures and attributes the values of one round. */
export class Inputs {
  readonly named: NamedValues;
  /** The uniforms that got numbers, for a report. */
  readonly uniforms = new Map<string, readonly Scalar[]>();
  private readonly bindings: Bindings;
  private readonly seeded: Seeded;

  constructor(bindings: Bindings, seeded: Seeded) {
    this.bindings = bindings;
    this.seeded = seeded;
    this.named = new NamedValues(bindings);
  }

  setAll(reflection: Reflection, fixed: FixedUniforms): void {
    const { bindings } = this;
    for (const stage of bindings.stages) {
      const scope = bindings.uniformsOf(stage);
      for (const { name, active } of stage.uniforms.variables) {
        if (active) this.set(scope.find(name)[0], name);
      }
      this.setSubroutines(stage, reflection);
    }
    // By the block's name: that of its instance is private, and may have changed.
    for (const { name, place } of bindings.blocks.values()) this.set(place, name);
    for (const [name, value] of Object.entries(fixed)) {
      if (!bindings.uniforms.roots.has(rootOf(name))) continue;
      const numbers = typeof value === "object" ? Array.from(value) : [value];
      this.named.setUniforms({ [name.replace(/\[0\]$/, "")]: numbers });
      this.uniforms.set(name, numbers.map(Number));
    }
  }

  private set(place: Place, path: string): void {
    const { type } = place;
    if (isNumeric(type)) {
      const numbers = this.seeded.numbers(path, type);
      place.write(numbers);
      this.uniforms.set(path, numbers);
    } else if (hasFields(type)) {
      for (const [index, { name }] of type.fields.entries()) this.set(place.part(index), `${path}.${name}`);
    } else if (type.kind === "array") {
      if (type.length === UNSIZED && place instanceof BytePlace) place.resize(RUNTIME_ARRAY_LENGTH);
      for (let index = 0; index < place.partCount; index++) this.set(place.part(index), `${path}[${index}]`);
    } else if (isTexture(type)) {
      this.named.setUniforms({ [path]: this.seeded.texture(path, type) });
    } else if (type.kind === "samplerState") {
      this.named.setUniforms({ [path]: { wrap: "repeat" } });
    }
  }

  private setSubroutines(stage: CompiledStage, reflection: Reflection): void {
    const { functions = [], uniforms = [] } = reflection.subroutines.find((each) => each.stage === stage.stage) ?? {};
    for (const { name, compatible } of uniforms) {
      const choices = functions.filter(({ index }) => compatible.includes(index)).map((choice) => choice.name);
      choices.sort((a, b) => (this.seeded.publicName(a) < this.seeded.publicName(b) ? -1 : 1));
      const places = this.bindings.uniformsOf(stage).roots.get(rootOf(name))?.flatMap(leavesOf) ?? [];
      for (const [index, fraction] of this.seeded.fractions(name, places.length).entries()) {
        const choice = choices[Math.floor(fraction * choices.length)];
        places[index].write([stage.subroutines.get(choice) ?? 0]);
      }
    }
  }

  attributes(vertex: CompiledStage, count: number): Attribute[] {
    const slots = new Float64Array(vertex.inputs.size);
    return attributePorts(vertex).flatMap((port) => {
      const leaves = leavesOf(new SlotPlace(port.type, slots, port.slot)) as SlotPlace[];
      return leaves
        .filter(({ type }) => isNumeric(type))
        .map(({ slot, type }, index) => {
          const { scalar, size } = type as NumericType;
          const data = this.seeded.numbers(`${port.name} ${index}`, type as NumericType, count);
          return { slot, scalar, data, size, offset: 0, stride: this.seeded.isFlat ? 0 : size, divisor: 0 };
        });
    });
  }
}
