import type { ReflectedVariable, Reflection } from "../../link/reflection.ts";
import { rootOf } from "./own.ts";
import { ValueTypes } from "./values.ts";

/** TypeScript declarations of what a host sets in a program. */

export interface TypedProgram {
  /** Starts the name of each type: `mesh` gives `MeshUniforms`. */
  readonly name?: string;
  /** One for each variant. What is not active in all of them is optional. */
  readonly reflections: readonly Reflection[];
}

/** A variable, a field or a block, put together again from the flat names that reflection has. */
class Member {
  /** The levels of arrays around its fields or its `types`. */
  depth = 0;
  readonly fields = new Map<string, Member>();
  readonly types = new Set<string>();
  readonly activeIn = new Set<Reflection>();

  field(name: string): Member {
    const field = this.fields.get(name) ?? new Member();
    this.fields.set(name, field);
    return field;
  }
}

/** `path` is like `lights[1].weights[0]`. */
function addUniform(
  root: Member,
  path: string,
  uniform: ReflectedVariable,
  variant: Reflection,
  values: ValueTypes,
): void {
  let member = root;
  for (const step of path.split(".")) {
    member = member.field(rootOf(step));
    member.depth = step.split("[").length - 1;
    if (uniform.active) member.activeIn.add(variant);
  }
  const isArray = member.depth > 0;
  if (isArray) member.depth--;
  member.types.add(values.uniform(uniform.type, isArray));
}

function bodyText(parent: Member, variantCount: number, indent = ""): string {
  const lines = [...parent.fields].map(([name, member]) => {
    const struct = member.fields.size === 0 ? [] : [bodyText(member, variantCount, `${indent}  `)];
    let type = [...member.types, ...struct].join(" | ");
    for (let level = 0; level < member.depth; level++) type = `ReadonlyArray<${type}>`;
    const key = /^\w+$/.test(name) ? name : JSON.stringify(name);
    return `${indent}  ${key}${member.activeIn.size === variantCount ? "" : "?"}: ${type};\n`;
  });
  return lines.length === 0 ? "{}" : `{\n${lines.join("")}${indent}}`;
}

function addFlat(root: Member, { name, active }: ReflectedVariable, type: string, variant: Reflection): void {
  const member = root.field(name);
  member.types.add(type);
  if (active) member.activeIn.add(variant);
}

function isSetByHost({ name, type }: ReflectedVariable): boolean {
  return !name.startsWith("gl_") && type !== "atomic_uint";
}

function programText(prefix: string, reflections: readonly Reflection[], values: ValueTypes): string {
  const [uniforms, blocks, attributes, uniformTypes, attributeTypes] = Array.from({ length: 5 }, () => new Member());
  for (const variant of reflections) {
    for (const uniform of variant.uniforms.filter(isSetByHost)) {
      const block = variant.uniformBlocks[uniform.blockIndex];
      if (block === undefined) {
        addUniform(uniforms, uniform.name, uniform, variant, values);
        addFlat(uniformTypes, { ...uniform, active: true }, JSON.stringify(uniform.type), variant);
        continue;
      }
      // A member's name starts with its block's only if that has an instance name.
      const blockName = rootOf(block.name);
      const memberName = uniform.name.startsWith(`${blockName}.`)
        ? uniform.name.slice(blockName.length + 1)
        : uniform.name;
      addUniform(blocks, `${block.name}.${memberName}`, uniform, variant, values);
    }
    for (const attribute of variant.attributes.filter(isSetByHost)) {
      addFlat(attributes, attribute, values.attribute(attribute.type), variant);
      addFlat(attributeTypes, { ...attribute, active: true }, JSON.stringify(attribute.type), variant);
    }
  }
  const declare = (comment: string, name: string, root: Member): string => {
    const body = bodyText(root, reflections.length);
    const parameter = /[ <]Texture[[;>]/.test(body) ? "<Texture = object | number>" : "";
    // An empty interface would accept anything.
    const definition = root.fields.size === 0 ? "Record<string, never>" : body;
    return `/** ${comment} */\nexport type ${prefix}${name}${parameter} = ${definition};\n`;
  };
  return [
    declare("The value of each uniform outside a block. One that may be unused is optional.", "Uniforms", uniforms),
    declare("The members of each uniform block.", "UniformBlocks", blocks),
    declare("The data of each attribute.", "Attributes", attributes),
    declare("The GLSL type of each uniform, by its name for `getUniformLocation`.", "UniformTypes", uniformTypes),
    declare("The GLSL type of each attribute.", "AttributeTypes", attributeTypes),
  ].join("\n");
}

/** `PostBlur2` for `post/blur-2`. */
function prefixOf(name: string): string {
  const words = name.match(/[\p{L}\d]+/gu) ?? [];
  const prefix = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  return /^\p{ID_Start}\p{ID_Continue}*$|^$/u.test(prefix) ? prefix : `_${prefix.replace(/\P{ID_Continue}/gu, "")}`;
}

/** A module that holds only types, and so may be saved as `.ts` or as `.d.ts`. */
export function typingsOf(programs: readonly TypedProgram[]): string {
  const values = new ValueTypes();
  const taken = new Set<string>();
  const texts = programs.map(({ name = "", reflections }) => {
    let prefix = prefixOf(name);
    for (let number = 2; taken.has(prefix); number++) prefix = `${prefixOf(name)}_${number}`;
    taken.add(prefix);
    return programText(prefix, reflections, values);
  });
  const aliases = values.declarations().map((line) => `${line}\n`);
  return ["// Generated by tepui. Do not edit.\n", aliases.join(""), ...texts].filter((text) => text !== "").join("\n");
}
