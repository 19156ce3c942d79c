import { roundEven } from "../arithmetic.ts";
import type { Scalar } from "../constants.ts";
import type { Evaluator } from "../overloads.ts";
import { Feature, type Requirement } from "../requirements.ts";
import {
  byComponent,
  clamp,
  cross,
  determinant,
  dot,
  inverse,
  ldexp,
  length,
  maximum,
  minimum,
  onVectors,
  reflect,
  refract,
  smoothstep,
  transpose,
} from "./evaluators.ts";
import type { Operation, OperationTable } from "./signatures.ts";
import { rgbToYuv, yuvToRgb } from "./yuv.ts";

const { modern, doubles, int64, integerFunctions } = Feature;
const INTEGER_MIX = "450 310es ARB_ES3_1_compatibility EXT_shader_integer_mix&130 EXT_shader_integer_mix&300es";

function onFloats(compute: (x: number) => number, requirement: Requirement = ""): Operation {
  return { forms: { [requirement]: "genF(genF)" }, evaluate: byComponent(compute) };
}

/** For floats and, where the dialect has them, doubles. */
function onReals(signature: string, evaluate?: Evaluator, requirement: Requirement = ""): Operation {
  return { forms: { [requirement]: `F: ${signature}`, [doubles]: `D: ${signature}` }, evaluate };
}

function rounding(compute: (x: number) => number, requirement: Requirement = ""): Operation {
  return onReals("gen*(gen*)", byComponent(compute), requirement);
}

function onNumbers(signature: string, evaluate: Evaluator, signedOnly = false): Operation {
  const forms = {
    ...onReals(signature).forms,
    [`${Feature.integerOperators} tolerated`]: `${signedOnly ? "I" : "I U"}: ${signature}`,
    [int64]: `${signedOnly ? "I64" : "I64 U64"}: ${signature}`,
  };
  return { forms, evaluate };
}

function comparison(compare: (x: Scalar, y: Scalar) => boolean, kinds = "F I"): Operation {
  const forms = {
    "": `${kinds}: vecB(vec*, vec*)`,
    [Feature.unsigned]: "vecB(vecU, vecU)",
    [doubles]: "vecB(vecD, vecD)",
    [int64]: "I64 U64: vecB(vec*, vec*)",
  };
  return { forms, evaluate: byComponent<Scalar>(compare) };
}

function trinary(compute: (x: number, y: number, z: number) => number): Operation {
  return { forms: { AMD_shader_trinary_minmax: "F I U: gen*(gen*, gen*, gen*)" }, evaluate: byComponent(compute) };
}

const SMALLEST_NORMAL_FLOAT = 2 ** -126;

/** GLSL lets a float that comes out subnormal be flushed to zero, and GPUs do that. */
const flushedLdexp: Evaluator = (args, overload) => {
  const smallest = overload.result.scalar === "float" ? SMALLEST_NORMAL_FLOAT : 0;
  const flush = (x: number): number => (Math.abs(x) < smallest ? x * 0 : x);
  return byComponent((x, exponent) => flush(ldexp(x, exponent)))(args, overload);
};

const blend = byComponent((x, y, a) => x * (1 - a) + y * a);
const select = byComponent<Scalar>((x, y, a) => (a === 0 ? x : y));

export const MATH_FUNCTIONS: OperationTable = {
  radians: onFloats((x) => x * (Math.PI / 180)),
  degrees: onFloats((x) => x * (180 / Math.PI)),
  sin: onFloats(Math.sin),
  cos: onFloats(Math.cos),
  tan: onFloats(Math.tan),
  asin: onFloats(Math.asin),
  acos: onFloats(Math.acos),
  atan: {
    forms: { "": "genF(genF); genF(genF, genF)" },
    evaluate: byComponent((y, x = 1) => Math.atan2(y, x)),
  },
  sinh: onFloats(Math.sinh, modern),
  cosh: onFloats(Math.cosh, modern),
  tanh: onFloats(Math.tanh, modern),
  asinh: onFloats(Math.asinh, modern),
  acosh: onFloats(Math.acosh, modern),
  atanh: onFloats(Math.atanh, modern),

  pow: { forms: { "": "genF(genF, genF)" }, evaluate: byComponent((x, y) => x ** y) },
  exp: onFloats(Math.exp),
  log: onFloats(Math.log),
  exp2: onFloats((x) => 2 ** x),
  log2: onFloats(Math.log2),
  sqrt: onReals("gen*(gen*)", byComponent(Math.sqrt)),
  inversesqrt: onReals(
    "gen*(gen*)",
    byComponent((x) => 1 / Math.sqrt(x)),
  ),

  abs: onNumbers(
    "gen*(gen*)",
    byComponent<Scalar>((x) => (typeof x === "number" ? Math.abs(x) : maximum(x, -x))),
    true,
  ),
  sign: onNumbers(
    "gen*(gen*)",
    byComponent<Scalar>((x) => Number(x > 0) - Number(x < 0)),
    true,
  ),
  floor: rounding(Math.floor),
  ceil: rounding(Math.ceil),
  trunc: rounding(Math.trunc, modern),
  truncate: onFloats(Math.trunc, "EXT_gpu_shader4"),
  round: rounding(roundEven, Feature.integerOperators),
  roundEven: rounding(roundEven, modern),
  fract: rounding((x) => x - Math.floor(x)),
  mod: onReals(
    "gen*(gen*, gen*|*)",
    byComponent((x, y) => x - y * Math.floor(x / y)),
  ),
  modf: onReals("gen*(gen*, out gen*)", undefined, modern),
  min: onNumbers("gen*(gen*, gen*|*)", byComponent<Scalar>(minimum)),
  max: onNumbers("gen*(gen*, gen*|*)", byComponent<Scalar>(maximum)),
  clamp: onNumbers("gen*(gen*, gen*|*, gen*|*)", byComponent<Scalar>(clamp)),
  min3: trinary((x, y, z) => minimum(minimum(x, y), z)),
  max3: trinary((x, y, z) => maximum(maximum(x, y), z)),
  mid3: trinary((x, y, z) => clamp(z, minimum(x, y), maximum(x, y))),
  mix: {
    forms: {
      "": "genF(genF, genF, genF|float)",
      [modern]: "genF(genF, genF, genB)",
      [doubles]: "genD(genD, genD, genD|double); genD(genD, genD, genB)",
      [INTEGER_MIX]: "I U B: gen*(gen*, gen*, genB)",
      [int64]: "I64 U64: gen*(gen*, gen*, genB)",
    },
    evaluate: (args, overload) => (overload.parameters[2].scalar === "bool" ? select : blend)(args, overload),
  },
  step: onReals(
    "gen*(gen*|*, gen*)",
    byComponent((edge, x) => (x < edge ? 0 : 1)),
  ),
  smoothstep: onReals("gen*(gen*|*, gen*|*, gen*)", byComponent(smoothstep)),
  isnan: onReals("genB(gen*)", byComponent(Number.isNaN), modern),
  isinf: onReals(
    "genB(gen*)",
    byComponent((x) => Math.abs(x) === Infinity),
    modern,
  ),
  fma: onReals(
    "gen*(gen*, gen*, gen*)",
    byComponent((a, b, c) => a * b + c),
    Feature.gpuShader5,
  ),
  frexp: { ...onReals("gen*(gen*, out genI)", undefined, integerFunctions), precision: "highp" },
  ldexp: { ...onReals("gen*(gen*, genI)", flushedLdexp, integerFunctions), precision: "highp" },

  length: onReals("*(gen*)", onVectors(length)),
  distance: onReals(
    "*(gen*, gen*)",
    onVectors((a, b) => length(a.map((x, index) => x - b[index]))),
  ),
  dot: onReals("*(gen*, gen*)", onVectors(dot)),
  cross: { forms: { "": "vec3(vec3, vec3)", [doubles]: "dvec3(dvec3, dvec3)" }, evaluate: onVectors(cross) },
  normalize: onReals(
    "gen*(gen*)",
    onVectors((a) => a.map((x) => x / length(a))),
  ),
  faceforward: onReals(
    "gen*(gen*, gen*, gen*)",
    onVectors((normal, incident, reference) => (dot(reference, incident) < 0 ? normal : normal.map((x) => -x))),
  ),
  reflect: onReals("gen*(gen*, gen*)", onVectors(reflect)),
  refract: onReals("gen*(gen*, gen*, *)", onVectors(refract)),

  matrixCompMult: onReals(
    "mat*(mat*, mat*)",
    byComponent((x, y) => x * y),
  ),
  outerProduct: onReals(
    "mat*(vec*, row*)",
    onVectors((column, row) => row.flatMap((y) => column.map((x) => x * y))),
    Feature.nonSquareMatrices,
  ),
  transpose: onReals("transposed*(mat*)", transpose, Feature.nonSquareMatrices),
  determinant: onReals("*(square*)", onVectors(determinant), "150 300es"),
  inverse: onReals("square*(square*)", onVectors(inverse), "140 300es"),

  rgb_2_yuv: { forms: { EXT_YUV_target: "vec3(vec3, yuvCscStandardEXT)" }, evaluate: onVectors(rgbToYuv) },
  yuv_2_rgb: { forms: { EXT_YUV_target: "vec3(vec3, yuvCscStandardEXT)" }, evaluate: onVectors(yuvToRgb) },

  lessThan: comparison((x, y) => x < y),
  lessThanEqual: comparison((x, y) => x <= y),
  greaterThan: comparison((x, y) => x > y),
  greaterThanEqual: comparison((x, y) => x >= y),
  equal: comparison((x, y) => x === y, "F I B"),
  notEqual: comparison((x, y) => x !== y, "F I B"),
  any: { forms: { "": "bool(vecB)" }, evaluate: onVectors((flags) => Number(flags.includes(1))) },
  all: { forms: { "": "bool(vecB)" }, evaluate: onVectors((flags) => Number(!flags.includes(0))) },
  not: { forms: { "": "vecB(vecB)" }, evaluate: byComponent((x) => x === 0) },
};
