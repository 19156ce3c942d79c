import type { Span } from "../../base/sources.ts";
import type { Limits } from "../../lang/device.ts";
import { Flag, type Layout } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import type { Field } from "../../lang/types.ts";
import { elementCount, innermost, type TextureType, Trait, type Type } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import { quoted } from "../check/checker.ts";
import type { Site } from "./layout-table.ts";
import { resolveLayout } from "./layouts.ts";
import type { Parser } from "./parser.ts";
import type { Qualifiers } from "./qualifiers.ts";

/** The rules for uniforms outside blocks: samplers, images, atomic counters and their bindings. */

const COUNTER_SIZE = 4;
const PLAIN_DATA = Trait.Bool | Trait.Integer | Trait.Floating;

const SITES_BY_KIND = new Map<Type["kind"], readonly Site[]>([
  ["sampler", ["uniform", "sampler"]],
  ["image", ["uniform", "image"]],
  ["atomic", ["counter"]],
  ["subpass", ["subpass"]],
  ["texture", ["separate"]],
  ["samplerState", ["separate"]],
  ["subroutine", ["subroutineUniform"]],
]);

/** An array takes one binding for each element, except in Vulkan, which has no fixed limits either. */
export function checkBinding(
  parser: Parser,
  variable: Variable,
  limit: keyof Limits,
  count = elementCount(variable.type),
): void {
  const { binding, push_constant } = variable.layout;
  const { dialect } = parser;
  if (dialect.vulkan) {
    if (binding === undefined && !push_constant)
      parser.error("missing-layout", variable, "in Vulkan, this needs `layout(binding = …)`");
  } else if (binding !== undefined && binding + count > Number(dialect.device.limits[limit])) {
    const message = `binding ${binding + count - 1} is out of range: \`${limit}\` is ${dialect.device.limits[limit]}`;
    parser.error("bad-layout", variable, message);
  }
}

/** Takes the next `size` bytes of the counters' buffer, or those that the layout names, and returns their offset. */
export function placeCounter(parser: Parser, layout: Readonly<Layout>, size: number, span: Span): number {
  const { binding = 0, offset = parser.counterOffsets.get(binding) ?? 0 } = layout;
  const bindings = parser.dialect.device.limits.maxAtomicCounterBindings;
  if (binding >= bindings) {
    parser.error("bad-layout", span, `binding ${binding} is out of range: \`maxAtomicCounterBindings\` is ${bindings}`);
  }
  if (offset % COUNTER_SIZE !== 0)
    parser.error("bad-layout", span, `an atomic counter's offset must be a multiple of ${COUNTER_SIZE}`);
  parser.counterOffsets.set(binding, offset + size);
  return offset;
}

function checkCounter(parser: Parser, variable: Variable): void {
  if (variable.layout.binding === undefined)
    parser.error("missing-layout", variable, "an atomic counter needs `layout(binding = …)`");
  if (variable.type.traits & Trait.Unsized)
    parser.error("array-size", variable, "an array of atomic counters needs a size");
  const offset = placeCounter(parser, variable.layout, COUNTER_SIZE * elementCount(variable.type), variable);
  variable.layout = { ...variable.layout, offset };
}

export function checkImageFormat(parser: Parser, declared: Variable | Field, image: TextureType): void {
  const { dialect } = parser;
  const { flags } = declared;
  const { format } = declared.layout;
  if (format === undefined) {
    const mayOmit = !dialect.es && (flags & Flag.writeonly || dialect.offers("EXT_shader_image_load_formatted"));
    if (!mayOmit) parser.error("missing-layout", declared, "this image needs a format, such as `layout(rgba8)`");
  } else if (image.scalar !== (format.endsWith("ui") ? "uint" : format.endsWith("i") ? "int" : "float")) {
    parser.error("bad-layout", declared, `the format \`${format}\` does not suit a ${quoted(image)}`);
  } else if (dialect.es && !format.startsWith("r32") && !(flags & (Flag.readonly | Flag.writeonly))) {
    parser.error("bad-qualifier", declared, `an image of format \`${format}\` must be \`readonly\` or \`writeonly\``);
  }
}

function checkBindless(parser: Parser, variable: Variable): void {
  const { samplerBinding, imageBinding } = variable.layout;
  const { traits } = variable.type;
  const misfit =
    (traits & Trait.Sampler ? undefined : samplerBinding) ?? (traits & Trait.Image ? undefined : imageBinding);
  if (misfit !== undefined)
    parser.error("bad-layout", variable, `\`${misfit}\` does not suit a ${quoted(variable.type)}`);
  const defaults = parser.defaults.uniform;
  if (traits & Trait.Sampler && defaults.samplerBinding)
    variable.layout = { samplerBinding: defaults.samplerBinding, ...variable.layout };
  if (traits & Trait.Image && defaults.imageBinding)
    variable.layout = { imageBinding: defaults.imageBinding, ...variable.layout };
}

export function checkUniform(parser: Parser, qualifiers: Qualifiers, variable: Variable): void {
  const { dialect } = parser;
  const element = innermost(variable.type);
  const holdsSamplers = element.kind === "struct" && element.traits & Trait.Opaque;
  const sites = SITES_BY_KIND.get(element.kind) ?? (holdsSamplers && dialect.vulkan ? ["separate"] : ["uniform"]);
  variable.layout = resolveLayout(parser, qualifiers.layout, sites);
  if ((element.kind === "subroutine") !== (qualifiers.subroutine?.length === 0)) {
    parser.error("bad-qualifier", variable, "`subroutine uniform` goes with a subroutine type, and only with one");
  }
  if (dialect.offers(Feature.bindless)) checkBindless(parser, variable);
  if (element.kind === "atomic") {
    checkCounter(parser, variable);
  } else if (element.kind === "image") {
    checkImageFormat(parser, variable, element);
    checkBinding(parser, variable, "maxImageUnits");
  } else if (element.traits & Trait.Opaque && !(dialect.vulkan && element.traits & PLAIN_DATA)) {
    checkBinding(parser, variable, "maxCombinedTextureImageUnits");
  } else if (dialect.vulkan) {
    parser.error("bad-qualifier", variable, `in Vulkan, a ${quoted(variable.type)} uniform must be inside a block`);
  }
  if (element.kind === "subpass" && parser.require("fragment", variable, "a subpass input")) {
    const hasIndex = variable.layout.input_attachment_index !== undefined;
    if (!hasIndex)
      parser.error("missing-layout", variable, "a subpass input needs `layout(input_attachment_index = …)`");
  }
}
