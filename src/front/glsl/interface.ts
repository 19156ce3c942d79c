import type { Span } from "../../base/sources.ts";
import { AUXILIARY_FLAGS, Flag, INTERPOLATION_FLAGS, type Layout } from "../../lang/qualifiers.ts";
import { Feature, NEVER, type Requirement } from "../../lang/requirements.ts";
import { isPerVertex } from "../../lang/stages.ts";
import { innermost, isNumeric, Trait, type Type } from "../../lang/types.ts";
import type { Variable } from "../../tree/nodes.ts";
import { quoted } from "../check/checker.ts";
import { checkFeedback, withOutputDefaults } from "./feedback.ts";
import { SITES, type Site } from "./layout-table.ts";
import { resolveLayout } from "./layouts.ts";
import type { Parser } from "./parser.ts";
import { type Qualifiers, refuseFlags } from "./qualifiers.ts";
import { sizePerVertexArray } from "./stage-layout.ts";

/** The rules for a stage's inputs and outputs. */

type Role = "attribute" | "color" | "varying";
type TypeRule = readonly [test: (type: Type) => boolean, description: string, requirement: Requirement];

const holds =
  (trait: number) =>
  (type: Type): boolean =>
    (type.traits & trait) !== 0;
const isArrayOfArrays = (type: Type): boolean => type.kind === "array" && type.element.kind === "array";
const isNested = (type: Type): boolean =>
  type.kind === "struct"
    ? type.fields.some((field) => (field.type.traits & (Trait.Array | Trait.Struct)) !== 0)
    : type.kind === "array" && (type.traits & Trait.Struct) !== 0;

const NO_BOOLEANS: TypeRule = [holds(Trait.Bool), "a boolean", NEVER];
const INTEGERS: TypeRule = [holds(Trait.Integer), "an integer", Feature.integerOperators];
const NO_STRUCTS: TypeRule = [holds(Trait.Struct), "a struct", NEVER];

const TYPE_RULES: Readonly<Record<Role, readonly TypeRule[]>> = {
  attribute: [
    NO_BOOLEANS,
    NO_STRUCTS,
    INTEGERS,
    [holds(Trait.Array), "an array", "150"],
    [(type) => innermost(type).scalar === "double", "a double", "410 ARB_vertex_attrib_64bit"],
  ],
  color: [
    NO_BOOLEANS,
    NO_STRUCTS,
    [holds(Trait.Matrix), "a matrix", NEVER],
    [holds(Trait.Wide | Trait.Opaque), "64 bits wide", NEVER],
    [isArrayOfArrays, "an array of arrays", "desktop"],
  ],
  varying: [
    NO_BOOLEANS,
    INTEGERS,
    [holds(Trait.Struct), "a struct", "150 300es"],
    [isArrayOfArrays, "an array of arrays", "desktop"],
    [isNested, "a struct that is in an array or holds an array or a struct", "desktop"],
  ],
};

export function roleOf(parser: Parser, storage: "in" | "out"): Role {
  const { stage } = parser.dialect;
  if (stage === "vertex" && storage === "in") return "attribute";
  return stage === "fragment" && storage === "out" ? "color" : "varying";
}

function checkType(parser: Parser, role: Role, type: Type, span: Span): void {
  const [, description, requirement] =
    TYPE_RULES[role].find(([test, , where]) => test(type) && !parser.dialect.offers(where)) ?? [];
  if (requirement === NEVER) parser.error("bad-type", span, `${SITES[role]} cannot be ${description}`);
  else if (requirement !== undefined) parser.require(requirement, span, `${SITES[role]} that is ${description}`);
}

/** What cannot be interpolated must say so where it would be. */
export function checkFlat(parser: Parser, storage: "in" | "out", flags: number, type: Type, span: Span): void {
  const { dialect } = parser;
  const isInterpolated = storage === "in" ? dialect.stage === "fragment" : dialect.offers("vertex, 300es&!310es");
  if (isInterpolated && !(flags & Flag.flat) && type.traits & (Trait.Integer | Trait.Wide | Trait.Opaque)) {
    parser.error("bad-qualifier", span, `a ${quoted(type)} cannot be interpolated`, "declare it `flat`");
  }
}

export function checkInvariant(parser: Parser, storage: "in" | "out", span: Span): void {
  if (storage === "in") parser.require("!420&!300es, !vertex", span, "an `invariant` input");
  else if (parser.dialect.stage === "fragment") parser.require("130 es", span, "an `invariant` fragment output");
}

/** For a variable, a block or a field of one. */
export function checkInterfaceFlags(parser: Parser, qualifiers: Qualifiers, storage: "in" | "out"): void {
  const role = roleOf(parser, storage);
  const { flags } = qualifiers;
  if (parser.dialect.stage === "compute")
    parser.error("bad-qualifier", qualifiers, `a compute shader has no \`${storage}\` variables`);
  if (role !== "varying") refuseFlags(parser, qualifiers, INTERPOLATION_FLAGS | AUXILIARY_FLAGS, SITES[role]);
  if (flags & Flag.patch)
    parser.require(storage === "in" ? "tess-evaluation" : "tess-control", qualifiers, `\`patch ${storage}\``);
  if (flags & Flag.invariant) checkInvariant(parser, storage, qualifiers);
  if (
    flags & Flag.LegacyStorage &&
    flags & (INTERPOLATION_FLAGS | Flag.sample) &&
    !parser.dialect.offers("EXT_gpu_shader4")
  ) {
    refuseFlags(parser, qualifiers, INTERPOLATION_FLAGS | Flag.sample, "`varying`; write `in` or `out`");
  }
}

/** `hasLocation` is whether it has one of its own or from its block. */
export function checkComponent(parser: Parser, layout: Layout, type: Type, hasLocation: boolean, span: Span): void {
  const { component } = layout;
  if (component === undefined) return;
  const element = innermost(type);
  const width = element.traits & Trait.Wide ? 2 : 1;
  let fault: string | undefined;
  if (!hasLocation) fault = "`component` needs a `location`";
  else if (!isNumeric(element) || element.kind === "matrix") fault = `a ${quoted(element)} cannot have a \`component\``;
  else if (component + width * element.rows > 4)
    fault = `a ${quoted(element)} does not fit from component ${component} on`;
  else if (component % width !== 0) fault = `a ${quoted(element)} must start at component 0 or 2`;
  if (fault !== undefined) parser.error("bad-layout", span, fault);
}

function checkColorOutput(parser: Parser, variable: Variable): void {
  const { index, location, noncoherent } = variable.layout;
  if (index !== undefined && (index > 1 || location === undefined)) {
    parser.error("bad-layout", variable, "`index` must be 0 or 1, and needs a `location`");
  }
  if (variable.flags & Flag.in) {
    if (!noncoherent) parser.require("EXT_shader_framebuffer_fetch", variable, "an `inout` that is not `noncoherent`");
  } else if (noncoherent) {
    parser.error("bad-layout", variable, "`noncoherent` is only for an `inout` variable");
  }
}

/** Sizes a variable or block that has an element to each vertex, and returns the type of one vertex's share. */
export function typeOfOneVertex(parser: Parser, variable: Variable, storage: "in" | "out"): Type {
  const { stage } = parser.dialect;
  const { type } = variable;
  if (!isPerVertex(stage, storage) || variable.flags & Flag.patch) return type;
  if (type.kind === "array") sizePerVertexArray(parser, variable, variable);
  else
    parser.error(
      "bad-type",
      variable,
      `an \`${storage}\` of a ${stage} shader must be an array, with an element to each vertex`,
    );
  return type.kind === "array" ? type.element : type;
}

export function checkInterfaceVariable(parser: Parser, qualifiers: Qualifiers, variable: Variable): void {
  const storage = variable.storage as "in" | "out";
  const role = roleOf(parser, storage);
  const isOutput = storage === "out" && role === "varying";
  const sites: Site[] = isOutput ? [role, "output"] : [role];
  if (variable.type.traits & Trait.Image) sites.push("image");
  if (qualifiers.storage === "inout") variable.flags |= Flag.in | Flag.out;
  variable.layout = resolveLayout(parser, qualifiers.layout, sites);
  if (qualifiers.layout.length > 0 && (qualifiers.storage === "attribute" || qualifiers.storage === "varying")) {
    parser.require(
      "ARB_separate_shader_objects EXT_separate_shader_objects 410",
      qualifiers,
      `a layout with \`${qualifiers.storage}\``,
    );
  }
  checkInterfaceFlags(parser, qualifiers, storage);
  const type = typeOfOneVertex(parser, variable, storage);
  checkType(parser, role, type, variable);
  checkFlat(parser, storage, variable.flags, type, variable);
  checkComponent(parser, variable.layout, type, variable.layout.location !== undefined, variable);
  const { maxVertexAttribs } = parser.dialect.device.limits;
  if (role === "attribute" && parser.dialect.webgl && (variable.layout.location ?? 0) >= maxVertexAttribs) {
    parser.error("bad-layout", variable, `this location is out of range: \`maxVertexAttribs\` is ${maxVertexAttribs}`);
  }
  if (role === "color") checkColorOutput(parser, variable);
  if (isOutput) {
    variable.layout = withOutputDefaults(parser, variable.layout);
    checkFeedback(parser, variable.layout, type, variable);
  }
  if (parser.dialect.vulkan && qualifiers.layout.every(({ name }) => name !== "location")) {
    parser.error("missing-layout", variable, `in Vulkan, \`${variable.name}\` needs \`layout(location = …)\``);
  }
}

/** A field of an input or output block. */
export function checkInterfaceField(parser: Parser, type: Type, span: Span): void {
  if (type.traits & Trait.Bool) checkType(parser, "varying", type, span);
}
