import { numericType, type Type } from "../../../lang/types.ts";
import type { Translation } from "./context.ts";

/** Functions in plain GLSL that stand in for built-ins and operators which a target lacks. */

const PARAMETER_NAMES = ["x", "y", "z"];
const AXES = "xyzw";

interface Call {
  readonly result: Type;
  readonly parameters: readonly Type[];
  /** Asks for another polyfill, and gives its name. */
  use(operation: string, result: Type, parameters: readonly Type[]): string;
}

/** Gives the statements of the function, or `undefined` if it has no form for these types. */
type Polyfill = (call: Call) => string | undefined;

function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function onFloats(expression: string): Polyfill {
  return ({ parameters: [type] }) =>
    type.scalar === "float" ? `return ${expression.replaceAll("T", type.name)};` : undefined;
}

/** Applies the form for scalars to each component. */
function byComponent(operation: string, expression: string): Polyfill {
  return ({ result, parameters, use }) => {
    if (result.kind === "scalar") return `return ${expression};`;
    const scalarOf = (type: Type): Type => numericType(type.scalar ?? "float");
    const name = use(operation, scalarOf(result), parameters.map(scalarOf));
    const calls = range(result.rows).map((row) => {
      const args = parameters.map(
        (type, index) => PARAMETER_NAMES[index] + (type.kind === "scalar" ? "" : `.${AXES[row]}`),
      );
      return `${name}(${args.join(", ")})`;
    });
    return `return ${result.name}(${calls.join(", ")});`;
  };
}

function matrixOf(type: Type, element: (column: number, row: number) => string): string {
  const elements = range(type.columns).flatMap((column) => range(type.rows).map((row) => element(column, row)));
  return `${type.name}(${elements.join(", ")})`;
}

/** Of the part of `x` that has these columns and rows. */
function minor(columns: readonly number[], rows: readonly number[]): string {
  const [column, ...otherColumns] = columns;
  if (otherColumns.length === 0) return `x[${column}][${rows[0]}]`;
  const terms = rows.map((row, index) => {
    const rest = minor(
      otherColumns,
      rows.filter((other) => other !== row),
    );
    return `${index === 0 ? "" : index % 2 === 0 ? " + " : " - "}x[${column}][${row}] * ${rest}`;
  });
  return `(${terms.join("")})`;
}

function inverse({ result, use }: Call): string {
  const without = (left: number): number[] => range(result.rows).filter((index) => index !== left);
  const adjugate = matrixOf(
    result,
    (column, row) => ((column + row) % 2 === 0 ? "" : "-") + minor(without(row), without(column)),
  );
  return `return ${adjugate} / ${use("determinant", numericType(result.scalar ?? "float"), [result])}(x);`;
}

const POLYFILLS = new Map<string, Polyfill>([
  ["trunc", onFloats("sign(x) * floor(abs(x))")],
  ["truncate", onFloats("sign(x) * floor(abs(x))")],
  // Which way a half goes is the implementation's choice.
  ["round", onFloats("floor(x) + step(0.5, fract(x))")],
  [
    "roundEven",
    byComponent("roundEven", "fract(x) == 0.5 ? 2.0 * floor(x * 0.5 + 0.5) : floor(x) + step(0.5, fract(x))"),
  ],
  ["sinh", onFloats("0.5 * (exp(x) - exp(-x))")],
  ["cosh", onFloats("0.5 * (exp(x) + exp(-x))")],
  ["tanh", onFloats("sign(x) * (2.0 / (1.0 + exp(-2.0 * abs(x))) - 1.0)")],
  ["asinh", onFloats("sign(x) * log(abs(x) + sqrt(x * x + 1.0))")],
  ["acosh", onFloats("log(x + sqrt(x * x - 1.0))")],
  ["atanh", onFloats("0.5 * log((1.0 + x) / (1.0 - x))")],
  ["fma", onFloats("x * y + z")],
  ["modf", ({ result }) => (result.scalar === "float" ? "y = sign(x) * floor(abs(x)); return x - y;" : undefined)],
  ["isnan", byComponent("isnan", "!(x < 0.0 || x >= 0.0)")],
  ["isinf", byComponent("isinf", "abs(x) > 1.0 && x * 0.5 == x")],
  ["mix", byComponent("mix", "z ? y : x")],
  ["abs", byComponent("abs", "x < 0 ? -x : x")],
  ["sign", byComponent("sign", "x < 0 ? -1 : x > 0 ? 1 : 0")],
  ["min", byComponent("min", "y < x ? y : x")],
  ["max", byComponent("max", "x < y ? y : x")],
  ["clamp", byComponent("clamp", "x < y ? y : x > z ? z : x")],
  ["min3", () => "return min(min(x, y), z);"],
  ["max3", () => "return max(max(x, y), z);"],
  ["mid3", () => "return clamp(z, min(x, y), max(x, y));"],
  ["remainder", () => "return x - x / y * y;"],
  ["transpose", ({ result }) => `return ${matrixOf(result, (column, row) => `x[${row}][${column}]`)};`],
  [
    "outerProduct",
    ({ result }) => `return ${matrixOf(result, (column, row) => `x.${AXES[row]} * y.${AXES[column]}`)};`,
  ],
  ["determinant", ({ parameters: [{ rows }] }) => `return ${minor(range(rows), range(rows))};`],
  ["inverse", inverse],
  ...[1, 2, 3, 4].map((count): [string, Polyfill] => [`noise${count}`, ({ result }) => `return ${result.name}(0.0);`]),
  ...[2, 3, 4].map((size): [string, Polyfill] => [
    `toMat${size}`,
    ({ result, parameters: [from] }) => {
      const element = (column: number, row: number): string =>
        column < from.columns && row < from.rows ? `x[${column}][${row}]` : `${Number(column === row)}.0`;
      return `return ${matrixOf(result, element)};`;
    },
  ]),
]);

/** Adds a polyfill to the shader and gives its name; `undefined` if there is none. */
export function polyfill(
  translation: Translation,
  operation: string,
  result: Type,
  parameters: readonly Type[],
): string | undefined {
  const use: Call["use"] = (...args) => polyfill(translation, ...args) ?? "";
  const body = POLYFILLS.get(operation)?.({ result, parameters, use });
  if (body === undefined) return undefined;
  const name = `tepui_${operation}`;
  const declared = parameters.map(
    (type, index) => `${operation === "modf" && index === 1 ? "out " : ""}${type.name} ${PARAMETER_NAMES[index]}`,
  );
  translation.polyfills.add(`${result.name} ${name}(${declared.join(", ")}) { ${body} }`);
  return name;
}
