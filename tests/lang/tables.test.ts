import { describe, expect, test } from "vitest";
import { KEYWORDS } from "../../src/front/glsl/keywords.ts";
import { LAYOUT_RULES } from "../../src/front/glsl/layout-table.ts";
import { builtInForms, builtInType, builtInVariableNames } from "../../src/lang/builtins/declarations.ts";
import { builtInFunctionNames, builtInOverloads, evaluateOverload } from "../../src/lang/builtins/functions.ts";
import { LIMIT_CONSTANTS } from "../../src/lang/builtins/variables.ts";
import { DESKTOP_VERSIONS, ENVIRONMENTS, ES_VERSIONS } from "../../src/lang/dialect.ts";
import { EXTENSIONS, withImplied } from "../../src/lang/extensions.ts";
import { clausesOf, Feature } from "../../src/lang/requirements.ts";
import { STAGES } from "../../src/lang/stages.ts";
import { typeName } from "../../src/lang/types.ts";
import { check, messages } from "../front/support.ts";
import { moduleOf } from "../support/modules.ts";

/** Every name that the parts make. Texture functions have no list: their names follow a pattern. */
function joinings(...parts) {
  return parts.reduce((names, choices) => names.flatMap((name) => choices.map((choice) => name + choice)), [""]);
}

const TEXTURE_NAMES = joinings(
  ["texture", "shadow", "texelFetch", "textureSize", "textureGather"],
  ["", "1D", "2D", "3D", "Cube", "2DRect", "1DArray", "2DArray", "Buffer"],
  ["", "Proj"],
  ["", "Lod", "Grad"],
  ["", "Offset", "Offsets"],
  ["", "ARB", "EXT"],
);
const OVERLOADS = [...new Set([...builtInFunctionNames(), ...TEXTURE_NAMES])].flatMap(builtInOverloads);
const VARIABLE_FORMS = [...builtInVariableNames()].flatMap(builtInForms);
const signatureOf = ({ name, parameters }) => `${name}(${parameters.map(typeName).join(", ")})`;

describe("every condition of a requirement is a known one", () => {
  const KNOWN = new Set([
    ...["desktop", "es", "compat", "webgl", "tolerated"],
    ...DESKTOP_VERSIONS.map(String),
    ...ES_VERSIONS.map((number) => `${number}es`),
    ...ENVIRONMENTS,
    ...STAGES,
    ...EXTENSIONS.keys(),
  ]);

  test.each([
    ["features", Object.values(Feature)],
    ["extensions", [...EXTENSIONS.values()]],
    ["keywords", [...KEYWORDS.values()].flatMap(({ requirement, reserved }) => [requirement, reserved])],
    ["layouts", [...LAYOUT_RULES.values()].flatMap(({ sites }) => Object.values(sites))],
    ["functions", OVERLOADS.map(({ requirement }) => requirement)],
    ["variables", VARIABLE_FORMS.map(({ requirement }) => requirement)],
    ["constants", LIMIT_CONSTANTS.map(([, requirement]) => requirement ?? "")],
  ])("%s", (_name, requirements) => {
    const conditions = [...new Set(requirements)].flatMap((requirement) => clausesOf(requirement).flat(2));
    expect(conditions.length).toBeGreaterThan(10);
    expect(conditions.filter((condition) => !KNOWN.has(condition.replace(/^!/, "")))).toEqual([]);
  });

  test("and so is every extension that another brings", () => {
    expect([...EXTENSIONS.keys()].flatMap(withImplied).filter((name) => !EXTENSIONS.has(name))).toEqual([]);
  });
});

describe("built-in functions", () => {
  test("each listed name has overloads", () => {
    // Texture names are listed by pattern, only as suggestions.
    const names = builtInFunctionNames().filter((name) => !name.startsWith("textureCube"));
    expect(names.filter((name) => builtInOverloads(name).length === 0)).toEqual([]);
  });

  test.each(["constructor", "__proto__", "toString", "textureFoo", "image"])("%s is none", (name) => {
    expect([...builtInOverloads(name), ...builtInForms(name)]).toEqual([]);
  });

  test("each parameter has a mode and, in a texture function, a role", () => {
    const isFaulty = ({ parameters, modes, texture }) =>
      modes.length !== parameters.length || (texture !== null && texture.roles.length !== parameters.length);
    expect(OVERLOADS.filter(isFaulty).map(signatureOf)).toEqual([]);
  });

  test("each that folds gives as many scalars as its result has, of the right kind", () => {
    const isWide = (type) => /64/.test(type.scalar);
    const foldsWrongly = (overload) => {
      const args = overload.parameters.map((type) => Array(type.size).fill(isWide(type) ? 1n : 1));
      const scalars = evaluateOverload(overload, args);
      const kind = isWide(overload.result) ? "bigint" : "number";
      return scalars.length !== overload.result.size || scalars.some((scalar) => typeof scalar !== kind);
    };
    const foldable = OVERLOADS.filter(({ evaluate }) => evaluate !== null);
    expect(foldable.length).toBeGreaterThan(500);
    expect(foldable.filter(foldsWrongly).map(signatureOf)).toEqual([]);
  });

  // Counted from chapter 8 of each specification, for a fragment shader.
  test.each([
    ["100", "mix", 7],
    ["100", "texture2DProj", 4],
    ["300 es", "mix", 11],
    ["300 es", "clamp", 21],
    ["300 es", "texture", 29],
    ["300 es", "textureSize", 15],
    ["300 es", "texelFetch", 9],
    ["300 es", "outerProduct", 9],
  ])("%s has the overloads of %s: %i", (version, name, count) => {
    const { dialect } = moduleOf(`#version ${version}\n`);
    const isKeyword = (type) => dialect.offers(KEYWORDS.get(type.name).requirement);
    const offered = builtInOverloads(name).filter(
      (each) => dialect.offers(each.requirement) && each.parameters.every(isKeyword),
    );
    expect(offered).toHaveLength(count);
  });
});

test("every built-in variable has a type", () => {
  const { dialect } = moduleOf("#version 450 compatibility\n");
  const isFaulty = (form) => !/^\w+(\[\d*\])?$/.test(typeName(builtInType(form, dialect)));
  const isBlock = (form) => builtInType({ ...form, length: undefined }, dialect).kind === "block";
  expect(VARIABLE_FORMS.filter(isFaulty)).toEqual([]);
  expect(new Set(VARIABLE_FORMS.filter(isBlock).map(({ name }) => name))).toEqual(new Set(["gl_in", "gl_out"]));
});

test("no message about a built-in has a hole in it", () => {
  const uses = [...builtInVariableNames(), ...builtInFunctionNames().map((name) => `${name}()`)];
  const dialects = [
    ["100", "fragment"],
    ["110", "vertex"],
    ["450", "compute", "vulkan"],
  ];
  const texts = dialects.flatMap(([version, stage, env]) =>
    uses.map((use) => messages(check(version, `void main() { ${use}; }`, { stage, env }))),
  );
  expect(texts.filter((text) => /undefined|NaN|needs ;|\[object/.test(text))).toEqual([]);
});
