import type { Span } from "../../base/sources.ts";
import { builtInForms, builtInLengthLimit, perVertexBlock } from "../../lang/builtins/declarations.ts";
import { PER_VERTEX_ROWS } from "../../lang/builtins/variables.ts";
import { AUXILIARY_FLAGS, Flag, INTERPOLATION_FLAGS, type Storage } from "../../lang/qualifiers.ts";
import type { Requirement } from "../../lang/requirements.ts";
import { INT, innermost, type StructType, sameType, type Type, UNSIZED } from "../../lang/types.ts";
import type { Declarator, Variable } from "../../tree/nodes.ts";
import { isPoisoned, quoted } from "../check/checker.ts";
import { BUILT_IN_DEPTH, createBinding } from "../check/scopes.ts";
import { checkFeedback, withOutputDefaults } from "./feedback.ts";
import { reportUnknownName } from "./hints.ts";
import { checkInvariant } from "./interface.ts";
import { SITES, type Site } from "./layout-table.ts";
import { resolveLayout } from "./layouts.ts";
import { lookUp, reportMisuse } from "./names.ts";
import type { Name, Parser } from "./parser.ts";
import { declaredFlags } from "./precision.ts";
import { type Qualifiers, refuseFlags, refuseStorage } from "./qualifiers.ts";
import { sizePerVertexArray } from "./stage-layout.ts";

/** Declarations that change something that exists: a built-in, an array with no size, a variable's invariance. */

/** The built-ins that may be declared again, and where. */
const REDECLARABLE: readonly (readonly [RegExp, Requirement])[] = [
  [/^gl_(TexCoord|ClipDistance|CullDistance|LastFragData)$/, ""],
  [/^gl_FragCoord$/, "150 ARB_fragment_coord_conventions"],
  [/^gl_FragDepth$/, "420 ARB_conservative_depth EXT_conservative_depth"],
  [/^gl_(Front|Back)?(Secondary)?Color$/, "130 EXT_gpu_shader4"],
  [/^gl_Layer$/, "NV_viewport_array2"],
  [/^gl_(Position|PointSize)$/, "EXT_separate_shader_objects ARB_separate_shader_objects&!150"],
  [/^gl_SampleMask(In)?$/, "desktop"],
];

export function isRedeclarable({ word }: Name): boolean {
  return word.text.startsWith("gl_") && REDECLARABLE.some(([pattern]) => pattern.test(word.text));
}

/** Whether a variable's type may become `type`: the same, or the same but for a size that it lacked. */
function checkNewType(parser: Parser, name: string, old: Type, type: Type, highest: number, span: Span): boolean {
  if (sameType(old, type)) return true;
  if (
    old.kind !== "array" ||
    type.kind !== "array" ||
    !sameType(old.element, type.element) ||
    (old.length !== UNSIZED && type.length !== UNSIZED)
  ) {
    if (!isPoisoned({ type }))
      parser.error("bad-redeclaration", span, `\`${name}\` must be ${quoted(old)}, not ${quoted(type)}`);
    return false;
  }
  if (type.length === UNSIZED) return false;
  const limit = builtInLengthLimit(name);
  const most = limit === undefined ? type.length : parser.dialect.device.limits[limit];
  if (type.length <= highest)
    parser.error("array-size", span, `\`${name}[${highest}]\` is used above, so this size is too small`);
  if (type.length > most) parser.error("array-size", span, `\`${name}\` may have at most ${most} elements`);
  return true;
}

function changeType(parser: Parser, variable: Variable, type: Type, span: Span): void {
  const highest = variable.highestIndices?.get("") ?? -1;
  if (checkNewType(parser, variable.name, variable.type, type, highest, span)) variable.type = type;
}

/** On the desktop, an array with no size can be declared again with one. `null` if this is no such declaration. */
export function resizeArray(parser: Parser, storage: Storage, name: Name, type: Type): Variable | null {
  const binding = parser.scopes.own(name.word);
  const variable = binding?.field === null ? binding.variable : null;
  if (variable === null || variable.storage !== storage || parser.dialect.es) return null;
  const old = variable.type;
  if (old.kind !== "array" || old.length !== UNSIZED || type.kind !== "array" || type.length === UNSIZED) return null;
  changeType(parser, variable, type, name);
  if (parser.perVertexArrays.has(variable)) sizePerVertexArray(parser, variable, name);
  return variable;
}

function checkLayoutChange(parser: Parser, variable: Variable, layout: Variable["layout"], name: Name): void {
  const keysOf = (source: Variable["layout"]): string => Object.entries(source).sort().join();
  if (!(variable.flags & Flag.Redeclared)) {
    if (variable.flags & Flag.Used)
      parser.error("bad-redeclaration", name, `\`${variable.name}\` must be redeclared before it is used`);
  } else if (keysOf(variable.layout) !== keysOf(layout)) {
    parser.error("bad-redeclaration", name, `\`${variable.name}\` was redeclared with another layout`);
  }
}

export function redeclareBuiltIn(
  parser: Parser,
  qualifiers: Qualifiers,
  storage: Storage,
  name: Name,
  type: Type,
): Declarator | null {
  const { text } = name.word;
  const variable = lookUp(parser, name)?.variable ?? null;
  if (variable === null) {
    reportUnknownName(parser, name, "variable");
    return null;
  }
  parser.require(REDECLARABLE.find(([pattern]) => pattern.test(text))?.[1] ?? "", name, `redeclaring \`${text}\``);
  if (storage === "out" && isPerVertexField(text) && parser.blocks.has("out gl_PerVertex")) {
    parser.error(
      "bad-redeclaration",
      name,
      `\`${text}\` can be redeclared only inside \`gl_PerVertex\`, now that the block is`,
    );
  }
  // `gl_LastFragData` has no storage qualifier to write.
  if (storage !== (text === "gl_LastFragData" ? "global" : variable.storage)) {
    parser.error("bad-redeclaration", name, `\`${text}\` must keep its storage, \`${variable.storage}\``);
  }
  const mayInterpolate =
    /Color|TexCoord|Distance/.test(text) && (storage === "out" || parser.dialect.stage === "fragment");
  const allowed = Flag.invariant | Flag.precise | (mayInterpolate ? INTERPOLATION_FLAGS | AUXILIARY_FLAGS : 0);
  refuseFlags(parser, qualifiers, ~allowed, `\`${text}\``);
  const isOutput = storage === "out" && parser.dialect.stage !== "fragment";
  const layout = resolveLayout(parser, qualifiers.layout, [
    ...(text in SITES ? [text as Site] : []),
    ...(isOutput ? ["output" as const] : []),
  ]);
  if (type.kind !== "array" && !/Color/.test(text)) checkLayoutChange(parser, variable, layout, name);
  changeType(parser, variable, type, name);
  const isFirst = !(variable.flags & Flag.Redeclared);
  variable.flags |= declaredFlags(qualifiers) | Flag.Redeclared;
  variable.layout = isOutput ? withOutputDefaults(parser, layout) : layout;
  variable.precision = qualifiers.precision ?? variable.precision;
  checkFeedback(parser, variable.layout, variable.type, name);
  return isFirst ? { variable, initializer: null } : null;
}

/** `invariant name;` or `precise name;`. */
export function requalify(parser: Parser, qualifiers: Qualifiers, name: Name): void {
  const place = "a variable that is already declared";
  refuseFlags(parser, qualifiers, ~(Flag.invariant | Flag.precise), place);
  refuseStorage(parser, qualifiers, place);
  resolveLayout(parser, qualifiers.layout, []);
  if (qualifiers.precision !== null) parser.error("bad-qualifier", qualifiers, `a precision cannot qualify ${place}`);
  const binding = lookUp(parser, name);
  if (binding === null || binding.variable === null) {
    if (binding === null) reportUnknownName(parser, name, "variable");
    else reportMisuse(parser, name, binding, "variable");
    return;
  }
  const { variable } = binding;
  const { storage } = variable;
  let fault: string | undefined;
  if (variable.flags & Flag.Used && !parser.dialect.webgl) fault = "must be qualified before it is used";
  if (qualifiers.flags & Flag.invariant) {
    if (parser.function !== null) fault = "can be made `invariant` only outside functions";
    else if (storage !== "in" && storage !== "out") fault = "is not an output, so it cannot be `invariant`";
    else if (variable.name === "gl_FrontFacing" && parser.dialect.es) fault = "cannot be `invariant`";
    else checkInvariant(parser, storage, name);
  } else if (
    parser.function !== null &&
    parser.scopes.own(name.word) === null &&
    storage !== "local" &&
    storage !== "parameter"
  ) {
    fault = "can be made `precise` only in its own scope";
  }
  if (fault !== undefined && !isPoisoned(variable))
    parser.error("bad-qualifier", name, `\`${name.word.text}\` ${fault}`);
  // A field is never changed once its block's type is out of the parser's hands.
  const block = innermost(variable.type);
  const whole = block.kind === "block" ? block.fields : [variable];
  const subjects: readonly { flags: number }[] = binding.field === null ? whole : [binding.field];
  for (const subject of subjects) subject.flags |= qualifiers.flags;
}

/** Whether a redeclared output `gl_PerVertex` has left this built-in out. */
export function isHiddenByPerVertex(parser: Parser, name: string): boolean {
  const block = parser.blocks.get("out gl_PerVertex");
  if (block === undefined || block.name !== "" || !isPerVertexField(name)) return false;
  return (block.type as StructType).fields.every((field) => field.name !== name);
}

function isPerVertexField(name: string): boolean {
  return PER_VERTEX_ROWS.some(([declaration]) => declaration.split(" ").includes(name));
}

/** Checks a field of a redeclared `gl_PerVertex` against the built-in one. */
export function checkPerVertexField(parser: Parser, name: Name, type: Type): void {
  const { text } = name.word;
  const { dialect } = parser;
  // Some extensions let the vertex stages write these two, and so list them here.
  const isExtra =
    /^gl_(Layer|ViewportIndex)$/.test(text) && builtInForms(text).some((form) => dialect.offers(form.requirement));
  const builtIn = isExtra ? { type: INT } : perVertexBlock(dialect).fields.find((field) => field.name === text);
  if (builtIn === undefined) parser.error("bad-redeclaration", name, `\`gl_PerVertex\` has no field \`${text}\` here`);
  else checkNewType(parser, text, builtIn.type, type, -1, name);
}

/** Makes a redeclared `gl_PerVertex` take the place of the built-in one. */
export function redeclarePerVertex(parser: Parser, block: Variable, span: Span): void {
  const { stage } = parser.dialect;
  const { words } = parser.preprocessor;
  const instance = block.storage === "in" ? "gl_in" : stage === "tess-control" ? "gl_out" : "";
  if (block.name !== instance || stage === "fragment" || (block.storage !== "in" && block.storage !== "out")) {
    const form =
      instance === "" ? "`out gl_PerVertex { … };`" : `\`${block.storage} gl_PerVertex { … } ${instance}[];\``;
    parser.error(
      "bad-redeclaration",
      span,
      stage === "fragment" ? "a fragment shader has no `gl_PerVertex`" : `write ${form}`,
    );
    return;
  }
  const isReplaced = (name: string): boolean => (instance === "" ? isPerVertexField(name) : name === instance);
  const used = parser.module.globals.find(({ name, flags }) => flags & Flag.BuiltIn && isReplaced(name));
  if (used !== undefined)
    parser.error("bad-redeclaration", span, `\`gl_PerVertex\` must be redeclared before \`${used.name}\` appears`);
  block.flags |= Flag.BuiltIn | Flag.Redeclared;
  if (instance !== "") {
    const word = words.get(instance);
    word.binding = createBinding(word, BUILT_IN_DEPTH, span);
    word.binding.variable = block;
    return;
  }
  for (const field of (innermost(block.type) as StructType).fields) {
    const variable = lookUp(parser, { word: words.get(field.name), start: field.start, end: field.end })?.variable;
    if (!variable) continue;
    variable.type = field.type;
    variable.flags |= field.flags;
    variable.layout = field.layout;
  }
}
