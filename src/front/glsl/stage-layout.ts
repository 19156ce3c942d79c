import type { Span } from "../../base/sources.ts";
import { type InputPrimitive, type Layout, layoutEntryText, VERTICES_PER_PRIMITIVE } from "../../lang/qualifiers.ts";
import { Feature } from "../../lang/requirements.ts";
import { arrayType, UNSIZED } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import { recordStride } from "./feedback.ts";
import { type LayoutEntry, resolveLayout } from "./layouts.ts";
import type { Parser } from "./parser.ts";
import { NO_QUALIFIERS, type Qualifiers, refuseFlags } from "./qualifiers.ts";

/** Declarations that are only qualifiers, such as `layout(triangles) in;`, and the arrays that they size. */

/** How many vertices a per-vertex array has; `undefined` while no layout says. */
function vertexCount({ dialect, module }: Parser, variable: Variable): number | undefined {
  if (variable.storage === "out") return module.outputLayout.vertices;
  if (dialect.stage !== "geometry") return dialect.device.limits.maxPatchVertices;
  return VERTICES_PER_PRIMITIVE[module.inputLayout.primitive as InputPrimitive];
}

function fitToVertices(parser: Parser, variable: Variable, span: Span): void {
  const { type, name } = variable;
  if (type.kind !== "array") return;
  const count = vertexCount(parser, variable);
  if (type.length === UNSIZED) {
    if (count === undefined) return;
    const highest = variable.highestIndices?.get("") ?? 0;
    if (highest >= count)
      parser.error("index-range", span, `\`${name}[${highest}]\` is used, but there are only ${count} vertices`);
    variable.type = arrayType(type.element, count);
    return;
  }
  const expected = count ?? parser.firstVertexCounts.get(variable.storage) ?? type.length;
  parser.firstVertexCounts.set(variable.storage, expected);
  if (expected !== type.length) {
    parser.error(
      "array-size",
      span,
      `\`${name}\` has ${type.length} elements, but there are ${expected} vertices`,
      "leave its size out",
    );
  }
}

/** Sizes or checks an array that has an element to each vertex: now if that can be done, or else when a layout comes. */
export function sizePerVertexArray(parser: Parser, variable: Variable, span: Span): void {
  parser.perVertexArrays.add(variable);
  fitToVertices(parser, variable, span);
}

const AXES = ["local_size_x", "local_size_y", "local_size_z"] as const;

function checkWorkGroup(parser: Parser, written: Readonly<Layout>, span: Span): void {
  const { limits } = parser.dialect.device;
  const layout = parser.module.inputLayout;
  const sizesOf = (source: Readonly<Layout>): number[] => AXES.map((axis) => source[axis] ?? 1);
  const hasSize = (source: Readonly<Layout>): boolean => AXES.some((axis) => axis in source);
  const sizes = sizesOf(written);
  const axis = sizes.findIndex((size, index) => size > limits.maxComputeWorkGroupSize[index]);
  let fault: string | undefined;
  if (hasSize(written) && hasSize(layout) && sizes.join() !== sizesOf(layout).join() && !parser.dialect.vulkan) {
    fault = `the work group's size is already ${sizesOf(layout).join(" × ")}`;
  } else if ((hasSize(written) || hasSize(layout)) && (written.local_size_variable || layout.local_size_variable)) {
    fault = "a work group's size cannot be both fixed and variable";
  } else if (axis >= 0) {
    fault = `\`${AXES[axis]}\` must be at most ${limits.maxComputeWorkGroupSize[axis]}`;
  } else if (sizes[0] * sizes[1] * sizes[2] > limits.maxComputeWorkGroupInvocations) {
    fault = `a work group may have at most ${limits.maxComputeWorkGroupInvocations} invocations`;
  }
  if (fault !== undefined) parser.error("bad-layout", span, fault);
}

function checkDerivativeGroups(parser: Parser, span: Span): void {
  const layout = parser.module.inputLayout;
  if (layout.derivativeGroup === undefined || !AXES.some((axis) => axis in layout)) return;
  const [x, y, z] = AXES.map((axis) => layout[axis] ?? 1);
  const divides = layout.derivativeGroup.includes("quads") ? x % 2 === 0 && y % 2 === 0 : (x * y * z) % 4 === 0;
  if (!divides)
    parser.error("bad-layout", span, `a work group of ${x} × ${y} × ${z} does not divide into these groups of four`);
}

/** A shader's samplers are either bindless or bound by default, and so are its images. */
function recordBindingModes(parser: Parser, layout: Readonly<Layout>, span: Span): void {
  for (const key of ["samplerBinding", "imageBinding"] as const) {
    const mode = layout[key];
    const earlier = parser.defaults.uniform[key] ?? mode;
    if (mode !== undefined) parser.module.layoutPlaces.set(`uniform ${mode}`, parser.locate(span));
    if (mode !== undefined && earlier !== mode)
      parser.error("bad-layout", span, `\`${mode}\` contradicts \`${earlier}\``);
  }
}

/** What describes a stage may be said again, but not differently. */
function mergeIntoStage(
  parser: Parser,
  storage: "in" | "out",
  key: string,
  value: LayoutEntry["value"],
  span: Span,
): void {
  const { module } = parser;
  const layout = (storage === "in" ? module.inputLayout : module.outputLayout) as Record<string, LayoutEntry["value"]>;
  const earlier = module.layoutPlaces.get(`${storage} ${key}`);
  if (earlier === undefined) {
    layout[key] = value;
    module.layoutPlaces.set(`${storage} ${key}`, parser.locate(span));
  } else if (layout[key] !== value) {
    const message = `\`${layoutEntryText(key, value)}\` contradicts \`${layoutEntryText(key, layout[key])}\``;
    parser.error("bad-layout", span, message, parser.reporter.note(earlier, "which is here"));
  }
}

function applyStageLayout(parser: Parser, storage: "in" | "out", qualifiers: Qualifiers): void {
  const layout = resolveLayout(parser, qualifiers.layout, [`${storage}Default`]);
  const { stream, xfb_buffer, xfb_stride, ...ofStage } = layout;
  const { defaults, dialect } = parser;
  if (stream !== undefined) defaults.out.stream = stream;
  if (xfb_buffer !== undefined) defaults.out.xfb_buffer = xfb_buffer;
  recordStride(parser, { xfb_buffer: defaults.out.xfb_buffer, xfb_stride }, qualifiers);
  if (dialect.stage === "compute") checkWorkGroup(parser, layout, qualifiers);
  const mostVertices = dialect.device.limits.maxGeometryOutputVertices;
  if ((layout.max_vertices ?? 0) > mostVertices)
    parser.error("bad-layout", qualifiers, `\`max_vertices\` must be at most ${mostVertices}`);
  for (const [key, value] of Object.entries(ofStage))
    mergeIntoStage(parser, storage, key, value as LayoutEntry["value"], qualifiers);
  if (dialect.stage === "compute") checkDerivativeGroups(parser, qualifiers);
  for (const variable of parser.perVertexArrays) fitToVertices(parser, variable, qualifiers);
}

export function applyDefaultLayout(parser: Parser, qualifiers: Qualifiers): null {
  const { storage } = qualifiers;
  refuseFlags(parser, qualifiers, ~0, "a declaration that has no type");
  if (parser.function !== null || qualifiers.precision !== null || qualifiers.layout === NO_QUALIFIERS.layout) {
    parser.error("syntax", qualifiers, "this declaration has no type and no name");
  } else if (storage === "in" || storage === "out") {
    applyStageLayout(parser, storage, qualifiers);
  } else if (storage === "uniform" || storage === "buffer") {
    parser.require(
      `${Feature.uniformBlocks} ${Feature.storageBlocks} ${Feature.bindless}`,
      qualifiers,
      "a default layout",
    );
    const layout = resolveLayout(parser, qualifiers.layout, [`${storage}Default`]);
    recordBindingModes(parser, layout, qualifiers);
    Object.assign(parser.defaults[storage], layout);
  } else {
    parser.error("bad-layout", qualifiers, "a default layout needs `in`, `out`, `uniform` or `buffer`");
  }
  return null;
}
