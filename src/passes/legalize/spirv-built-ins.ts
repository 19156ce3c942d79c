import { builtInOverloads } from "../../lang/builtins/functions.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { arrayType, FLOAT, numericType } from "../../lang/types.ts";
import { isBuiltIn } from "../../link/declarations.ts";
import { Builder } from "../../ssa/builder.ts";
import type { SsaModule, Value } from "../../ssa/nodes.ts";
import { addressOf, constantNumber, forEachInstruction } from "../../ssa/queries.ts";
import type { Variable } from "../../tree/nodes.ts";
import { type Rewriter, rewrite } from "./rewrite.ts";

/** The built-in variables that SPIR-V, or Vulkan, has in another form. */

export interface BuiltInChoices {
  readonly vulkan: boolean;
  /** Clip depth and `gl_PointCoord` are to behave in Vulkan as they do in GL. */
  readonly glCoordinates: boolean;
}

type Adjustment = (builder: Builder, read: Value) => Value;

const VEC2 = numericType("float", 2);
export const COLOR_OUTPUT = /^gl_(Secondary)?Frag(Color|Data)/;
const WIDE_MASK = /^gl_SubGroup..MaskARB$/;

/** The output that stands for `gl_FragColor` and its like. */
export function colorOutputName(builtIn: string): string {
  return builtIn.replace("gl_", "tepui_").replace(/EXT$/, "");
}

/** `gl_FragData` is as long as the device has draw buffers, but Vulkan wants an attachment for each element. */
function usedLength(module: SsaModule, variable: Variable, declared: number): number {
  let length = 1;
  for (const subject of module.functions) {
    forEachInstruction(subject.body, (node) => {
      if (node.kind !== "address" || node.ref !== variable) return;
      const index = node.operands.length === 0 ? null : constantNumber(node.operands[0]);
      length = Math.max(length, index === null ? declared : index + 1);
    });
  }
  return Math.min(length, declared);
}

function colorOutput(module: SsaModule, variable: Variable): Variable {
  const { name, type, flags } = variable;
  return {
    ...variable,
    name: colorOutputName(name),
    type: type.kind === "array" ? arrayType(type.element, usedLength(module, variable, type.length)) : type,
    // Drivers keep what is written here in full, and shaders that draw to float targets count on that.
    precision: "highp",
    flags: flags & ~Flag.BuiltIn,
    layout: name.includes("Secondary") ? { location: 0, index: 1 } : { location: 0 },
  };
}

function modernName(name: string, vulkan: boolean): string {
  if (name.startsWith("gl_InstanceID")) return vulkan ? "gl_InstanceIndex" : "gl_InstanceID";
  if (name === "gl_VertexID") return vulkan ? "gl_VertexIndex" : name;
  return /^gl_(DrawID|Base)/.test(name) ? name.replace(/ARB$/, "") : name;
}

function replacementOf(module: SsaModule, variable: Variable, { vulkan }: BuiltInChoices): Variable {
  const { name } = variable;
  if (COLOR_OUTPUT.test(name)) {
    const output = colorOutput(module, variable);
    return variable.flags & Flag.Written ? output : { ...output, storage: "global" };
  }
  if (WIDE_MASK.test(name)) return { ...variable, type: numericType("uint", 4) };
  // It is only a hint for tiled renderers.
  if (name.startsWith("gl_BoundingBox")) return { ...variable, name: "boundingBox", storage: "global", flags: 0 };
  const modern = modernName(name, vulkan);
  return modern === name ? variable : { ...variable, name: modern };
}

/** What turns the value that SPIR-V gives into the one that the shader expects. */
function adjustmentOf(
  { name, layout }: Variable,
  choices: BuiltInChoices,
  baseInstance: Variable | undefined,
): Adjustment | null {
  if (WIDE_MASK.test(name)) {
    return (builder, read) => builder.builtIn(builtInOverloads("packUint2x32")[0], [builder.swizzle(read, [0, 1])]);
  }
  if (!choices.vulkan) return null;
  if (name.startsWith("gl_InstanceID") && baseInstance !== undefined) {
    return (builder, read) => builder.binary("-", read, builder.load(builder.address(baseInstance)));
  }
  if (name === "gl_FragCoord" && layout.pixel_center_integer) {
    return (builder, read) => builder.binary("-", read, builder.constant(read.type, [0.5, 0.5, 0, 0]));
  }
  if (name !== "gl_PointCoord" || !choices.glCoordinates) return null;
  return (builder, read) =>
    builder.binary("+", builder.binary("*", read, builder.constant(VEC2, [1, -1])), builder.constant(VEC2, [0, 1]));
}

export function adaptBuiltIns(module: SsaModule, choices: BuiltInChoices): void {
  const byName = new Map<string, Variable>();
  const replacements = new Map<Variable, Variable>();
  const builtIns = module.globals.filter((variable) => isBuiltIn(variable) && variable.name !== "");
  for (const variable of builtIns) {
    const replacement = replacementOf(module, variable, choices);
    const shared = byName.get(replacement.name) ?? replacement;
    byName.set(shared.name, shared);
    if (shared !== variable) replacements.set(variable, shared);
  }
  const adjustments = new Map<Variable, Adjustment>();
  for (const variable of builtIns) {
    const adjustment = adjustmentOf(variable, choices, byName.get("gl_BaseInstance"));
    if (adjustment !== null) adjustments.set(replacements.get(variable) ?? variable, adjustment);
  }
  // They would share its location. The linker lets a shader write only one of the two kinds.
  const writesBuiltInColor = builtIns.some(({ name, flags }) => COLOR_OUTPUT.test(name) && flags & Flag.Written);
  for (const output of writesBuiltInColor
    ? module.globals.filter((each) => each.storage === "out" && !isBuiltIn(each))
    : []) {
    replacements.set(output, { ...output, storage: "global" });
  }
  if (replacements.size + adjustments.size === 0) return;
  module.globals = [...new Set(module.globals.map((variable) => replacements.get(variable) ?? variable))];
  rewrite(module, (node, rewriter: Rewriter) => {
    if (node.kind === "address") node.ref = replacements.get(node.ref) ?? node.ref;
    if (node.kind !== "load") return;
    const { ref: variable, operands: path } = addressOf(node);
    const adjust = adjustments.get(variable);
    if (adjust === undefined) return;
    const whole = adjust(rewriter, rewriter.before(node).load(rewriter.address(variable)));
    rewriter.replace(node, [path.length === 0 ? whole : rewriter.extract(whole, path)]);
  });
}

/** In the last stage before the rasterizer: takes clip depth from GL's range, -w to w, to Vulkan's, 0 to w. */
export function remapClipDepth(module: SsaModule): void {
  const position = module.globals.find(({ name, storage }) => name === "gl_Position" && storage === "out");
  if (position === undefined) return;
  rewrite(module, (node, rewriter) => {
    const emits = node.kind === "builtin" && node.ref.name.startsWith("Emit");
    const ends = node.kind === "return" && rewriter.function === module.main && module.stage !== "geometry";
    if (!emits && !ends) return;
    const address = rewriter.before(node).address(position);
    const clip = rewriter.load(address);
    const sum = rewriter.binary("+", rewriter.swizzle(clip, [2]), rewriter.swizzle(clip, [3]));
    const depth = rewriter.binary("*", sum, rewriter.constant(FLOAT, [0.5]));
    rewriter.store(address, depth, [2]);
    // Shaders count on an output to last beyond `EmitVertex`, though GLSL does not promise it.
    if (emits) rewriter.after(node).store(address, clip);
  });
}

/** WebGL promises that an output is zero until it is written. */
export function clearOutputs(module: SsaModule): void {
  const { main } = module;
  if (main === null) return;
  const outputs = new Set(
    module.globals.filter(({ storage, name }) => storage === "out" && !/^gl_(?!Position)/.test(name)),
  );
  const read = new Set<Variable>();
  let returnCount = 0;
  for (const subject of module.functions) {
    forEachInstruction(subject.body, (node) => {
      if (node.kind === "load") read.add(addressOf(node).ref);
      if (node.kind === "return" && subject === main) returnCount++;
    });
  }
  // What `main` is sure to write as a whole needs no clearing.
  for (let node = main.body.first; node !== null && returnCount === 1; node = node.next) {
    const isWhole = node.kind === "store" && node.ref === null && addressOf(node).operands.length === 0;
    if (isWhole && main.body.last?.kind === "return" && !read.has(addressOf(node).ref))
      outputs.delete(addressOf(node).ref);
  }
  const builder = new Builder(module, main).atStart(main.body);
  for (const output of outputs)
    builder.store(builder.address(output), builder.undefined(output.type, output.precision));
}
