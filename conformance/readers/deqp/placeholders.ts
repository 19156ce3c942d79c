/** Writes the code that dEQP's placeholders stand for, and the other stage of a `both` case. */
import { type ShaderSource, type Version, versionDirective } from "../stages.ts";
import type { DeclaredValue } from "./parse.ts";

export const positionAttribute = "dEQP_Position";
export const maxPatchVertices = 32;

export interface CaseShape {
  readonly version: Version;
  readonly values: readonly DeclaredValue[];
}

type Placeholders = Readonly<Record<string, string>>;

/** The type in which a value is an attribute or a varying: always made of floats. */
export function carrierType(value: DeclaredValue): string {
  if (/^(int|uint|bool)$/.test(value.type)) return "float";
  return value.type.replace(/^[iub]vec/, "vec");
}

export function attributeName(value: DeclaredValue): string {
  return isFloat(value) ? value.name : `a_${value.name}`;
}

export function referenceName(value: DeclaredValue): string {
  return `ref_${value.name}`;
}

/** The program that tries a `both` source as its vertex shader. */
export function vertexProgram(template: string, shape: CaseShape): ShaderSource[] {
  const outputs = valuesOf(shape, "output");
  const converted = outputs.filter((value) => !isFloat(value));
  const vertex = expand(template, shape, {
    DECLARATIONS: attributes(shape) + varyings(shape, outputs, "out") + globals(converted),
    SETUP: convertAttributes(shape),
    OUTPUT: positionOutput + lines(converted, (value) => `v_${value.name} = ${carrierType(value)}(${value.name});`),
    POSITION_FRAG_COLOR: "gl_Position",
  });
  const declarations = colourOutput(shape) + varyings(shape, outputs, "in") + references(shape);
  const fragment = partnerShader(shape, declarations, convertVaryings(outputs) + comparison(shape));
  return [
    { stage: "vertex", source: vertex },
    { stage: "fragment", source: fragment },
  ];
}

/** The program that tries a `both` source as its fragment shader. */
export function fragmentProgram(template: string, shape: CaseShape): ShaderSource[] {
  const inputs = valuesOf(shape, "input");
  const attributeLines = lines(inputs, (value) => `${attributeKeyword(shape)} ${carrierType(value)} a_${value.name};`);
  const copies = lines(inputs, (value) => `${varyingName(value)} = a_${value.name};`);
  const declarations = positionInput(shape) + attributeLines + varyings(shape, inputs, "out");
  const fragment = expand(template, shape, {
    DECLARATIONS: fragmentOutputs(shape) + varyings(shape, inputs, "in"),
    SETUP: convertVaryings(inputs),
    OUTPUT: comparison(shape),
    POSITION_FRAG_COLOR: colourName(shape),
  });
  return [
    { stage: "vertex", source: partnerShader(shape, declarations, positionOutput + copies) },
    { stage: "fragment", source: fragment },
  ];
}

/** A source that was written for one stage. */
export function expandStage(template: string, shape: CaseShape): string {
  const declared = valuesOf(shape, "uniform").filter((value) => !value.name.includes("."));
  const uniforms = lines(declared, (value) => `uniform ${value.type} ${value.name};`);
  const levels = ["Inner[0]", "Inner[1]", "Outer[0]", "Outer[1]", "Outer[2]", "Outer[3]"];
  const corners = [0, 1, 2].map((corner) => `gl_TessCoord[${corner}] * gl_in[${corner}].gl_Position`);
  const controlPoint = "gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;\n";
  return expand(template, shape, {
    VERTEX_DECLARATIONS: attributes(shape) + uniforms,
    VERTEX_SETUP: convertAttributes(shape),
    VERTEX_OUTPUT: positionOutput,
    TESSELLATION_CONTROL_DECLARATIONS: `layout(vertices = 3) out;\n${uniforms}`,
    TESSELLATION_CONTROL_OUTPUT: controlPoint + lines(levels, (level) => `gl_TessLevel${level} = 2.0;`),
    TESSELLATION_EVALUATION_DECLARATIONS: `layout(triangles) in;\n${uniforms}`,
    TESSELLATION_EVALUATION_OUTPUT: `gl_Position = ${corners.join(" + ")};\n`,
    GEOMETRY_DECLARATIONS: `layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\n${uniforms}`,
    FRAGMENT_DECLARATIONS: fragmentOutputs(shape) + uniforms,
    FRAGMENT_OUTPUT: comparison(shape),
    GL_MAX_PATCH_VERTICES: String(maxPatchVertices),
  });
}

function expand(template: string, shape: CaseShape, placeholders: Placeholders): string {
  const texts = new Map(Object.entries(placeholders)).set("FRAG_COLOR", colourName(shape));
  return template.replace(/\$\{(\w+)(:single-line)?\}/g, (placeholder, name: string, singleLine?: string) => {
    const text = texts.get(name);
    if (text === undefined) throw new Error(`unknown placeholder ${placeholder}`);
    return singleLine === undefined ? text : text.replaceAll("\n", " ");
  });
}

const positionOutput = `gl_Position = ${positionAttribute};\n`;

function partnerShader(shape: CaseShape, declarations: string, body: string): string {
  const precision = "precision highp float;\nprecision highp int;\n";
  return `${versionDirective(shape.version)}${precision}${declarations}void main() {\n${body}}\n`;
}

function attributeKeyword(shape: CaseShape): string {
  return isEs100(shape) ? "attribute" : "in";
}

function positionInput(shape: CaseShape): string {
  return `${attributeKeyword(shape)} highp vec4 ${positionAttribute};\n`;
}

function attributes(shape: CaseShape): string {
  const declare = (value: DeclaredValue): string =>
    `${attributeKeyword(shape)} ${carrierType(value)} ${attributeName(value)};`;
  return positionInput(shape) + lines(valuesOf(shape, "input"), declare);
}

function convertAttributes(shape: CaseShape): string {
  const converted = valuesOf(shape, "input").filter((value) => !isFloat(value));
  return lines(converted, ({ type, name }) => `${type} ${name} = ${type}(a_${name});`);
}

function varyingName(value: DeclaredValue): string {
  return isFloat(value) ? value.name : `v_${value.name}`;
}

function varyings(shape: CaseShape, values: readonly DeclaredValue[], direction: "in" | "out"): string {
  const keyword = isEs100(shape) ? "varying" : direction;
  return lines(values, (value) => `${keyword} ${carrierType(value)} ${varyingName(value)};`);
}

/** Interpolation may leave 3.0 as 2.9999, so varyings are rounded before they become integers or booleans. */
function convertVaryings(values: readonly DeclaredValue[]): string {
  const converted = values.filter((value) => !isFloat(value));
  return lines(converted, ({ type, name }) => `${type} ${name} = ${type}(floor(v_${name} + 0.5));`);
}

function globals(values: readonly DeclaredValue[]): string {
  return lines(values, (value) => `${value.type} ${value.name};`);
}

function references(shape: CaseShape): string {
  return lines(valuesOf(shape, "output"), (value) => `uniform ${value.type} ${referenceName(value)};`);
}

function colourName(shape: CaseShape): string {
  return isEs100(shape) ? "gl_FragColor" : "dEQP_FragColor";
}

function colourOutput(shape: CaseShape): string {
  return isEs100(shape) ? "" : "layout(location = 0) out mediump vec4 dEQP_FragColor;\n";
}

function fragmentOutputs(shape: CaseShape): string {
  return colourOutput(shape) + references(shape) + globals(valuesOf(shape, "output"));
}

/** White if every output matches its reference, else black. */
function comparison(shape: CaseShape): string {
  const conditions = valuesOf(shape, "output").flatMap(matchConditions);
  return `${colourName(shape)} = vec4(vec3(${conditions.join(" && ") || "true"}), 1.0);\n`;
}

function matchConditions(value: DeclaredValue): string[] {
  const reference = referenceName(value);
  if (!isFloat(value)) return [`${value.name} == ${reference}`];
  const columnCount = Number(/^mat(\d)/.exec(value.type)?.[1] ?? 0);
  const parts = columnCount === 0 ? [""] : Array.from({ length: columnCount }, (_, column) => `[${column}]`);
  return parts.map((part) => {
    const error = `abs(${value.name}${part} - ${reference}${part})`;
    const tolerance = `0.05 * abs(${reference}${part}) + 0.05`;
    return value.type === "float" ? `${error} <= ${tolerance}` : `all(lessThanEqual(${error}, ${tolerance}))`;
  });
}

function isEs100(shape: CaseShape): boolean {
  return shape.version.number === 100;
}

function isFloat(value: DeclaredValue): boolean {
  return carrierType(value) === value.type;
}

function valuesOf(shape: CaseShape, role: DeclaredValue["role"]): DeclaredValue[] {
  return shape.values.filter((value) => value.role === role);
}

function lines<Item>(items: readonly Item[], write: (item: Item) => string): string {
  return items.map((item) => `${write(item)}\n`).join("");
}
