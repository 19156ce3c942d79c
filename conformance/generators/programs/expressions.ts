import type { Context, Routine, Variable } from "./context.ts";
import { expression, type Part, type Piece, separated, text } from "./pieces.ts";
import { formsFor } from "./templates.ts";
import {
  bool,
  contains,
  float,
  int,
  isArray,
  isVector,
  literal,
  numeric,
  partsOf,
  type Scalar,
  scalarLiteral,
  type Type,
} from "./types.ts";

/** Those that algebraic rules look for. */
const tellingNumbers = [0, 0, 1, 1, 1, -1, 2, 0.5];
const otherNumbers = [0.25, -0.5, 0.75, 1.5, -2, 3, 4, 5, 7, -1.25];
const swizzleSets = ["xyzw", "xyzw", "rgba", "stpq"];

export function constant({ random }: Context, type: Type, isTelling: boolean = random.chance(35)): Piece {
  const next = (): number => random.pick(isTelling || random.chance(25) ? tellingNumbers : otherNumbers);
  return expression(type, literal(type, next, random.chance(isTelling ? 75 : 25)));
}

function index(context: Context, length: number, depth: number): Part {
  const { random } = context;
  const counters = context.variables.filter(({ bound = Infinity }) => bound <= length);
  if (counters.length > 0 && random.chance(65)) {
    const { name } = random.pick(counters);
    return random.chance(75) ? name : `${length - 1} - ${name}`;
  }
  if (context.isLegacy || depth < 0 || random.chance(65)) return String(random.below(length));
  const any = value(context, int, depth - 1);
  return random.chance(50) ? text(any, " & 1") : text("clamp(", any, `, 0, ${length - 1})`);
}

function swizzle({ random }: Context, from: number, count: number, isTarget: boolean): string {
  let letters = random.pick(swizzleSets).slice(0, from);
  let chosen = ".";
  for (let at = 0; at < count; at++) {
    const letter = random.chance(40) ? letters.charAt(at % letters.length) : random.pick([...letters]);
    if (isTarget) letters = letters.replace(letter, "");
    chosen += letter;
  }
  return chosen;
}

/** Members, indices and swizzles that lead from a type to one that it contains. */
function path(context: Context, from: Type, to: Type, depth: number, isTarget: boolean): Part[] {
  const { random } = context;
  if (isVector(from) && (from !== to || random.chance(20))) {
    if (to.rows === 1 && random.chance(20)) return ["[", index(context, from.rows, depth), "]"];
    return [swizzle(context, from.rows, to.rows, isTarget)];
  }
  if (from.name === to.name) return [];
  if (from.element !== null) {
    return ["[", index(context, from.length, depth), "]", ...path(context, from.element, to, depth, isTarget)];
  }
  const field = random.pick(from.fields.filter(({ type }) => contains(type, to)));
  return [`.${field.name}`, ...path(context, field.type, to, depth, isTarget)];
}

function pathInto(context: Context, variable: Variable, to: Type, depth: number, isTarget: boolean): Part[] {
  if (variable.isColor && variable.type !== to) return [swizzle(context, variable.type.rows, to.rows, isTarget)];
  return path(context, variable.type, to, depth, isTarget);
}

/** Favours what was declared last, so that results feed each other. */
function pickVariable({ random }: Context, candidates: readonly Variable[]): Variable | undefined {
  return candidates[Math.max(random.below(candidates.length), random.below(candidates.length))];
}

function read(context: Context, type: Type, depth: number): Piece | undefined {
  const readable = context.variables.filter((each) => context.mayRead(each) && contains(each.type, type));
  const variable = pickVariable(context, readable);
  if (variable === undefined) return undefined;
  context.note("read", variable);
  return expression(type, variable.name, ...pathInto(context, variable, type, depth, false));
}

interface Target {
  readonly variable: Variable;
  readonly piece: Piece;
}

/** Until the caller notes the write, other operands may still read the variable. */
function target(context: Context, type: Type, depth: number): Target | undefined {
  const writable = context.variables.filter((each) => context.mayWrite(each) && contains(each.type, type));
  const variable = pickVariable(context, writable);
  if (variable === undefined) return undefined;
  context.note("read", variable);
  return { variable, piece: text(variable.name, ...pathInto(context, variable, type, depth, true)) };
}

function assignmentOperator({ random, isLegacy }: Context, { scalar, rows, columns }: Type): string {
  if (scalar === null || scalar === "bool" || random.chance(45)) return "=";
  if (scalar !== "float" && !isLegacy && random.chance(40)) return random.pick(["^=", "|=", "&=", "*="]);
  const canMultiply = scalar === "float" && (columns === 1 || columns === rows);
  return random.pick(canMultiply ? ["+=", "+=", "-=", "*="] : ["+=", "-="]);
}

/** Without parentheses around it. */
export function assignment(context: Context, type: Type, depth: number): Piece | undefined {
  const { random } = context;
  const found = target(context, type, depth - 1);
  if (found === undefined) return undefined;
  let parts: Part[];
  if (type.scalar !== null && type.scalar !== "bool" && random.chance(12)) {
    const step = random.pick(["++", "--"]);
    parts = random.chance(60) ? [found.piece, step] : [step, found.piece];
  } else {
    parts = [found.piece, ` ${assignmentOperator(context, type)} `, value(context, type, depth - 1)];
  }
  context.note("written", found.variable);
  return text(...parts);
}

function mayCall(context: Context, { effects }: Routine): boolean {
  return (
    [...effects.read].every((each) => context.mayRead(each)) &&
    [...effects.written].every((each) => context.mayWrite(each))
  );
}

/** An `out` argument may also be an `in` argument, or a global that the callee names: both are defined. */
export function call(context: Context, routines: readonly Routine[], depth: number): Piece | undefined {
  const callable = routines.filter((routine) => mayCall(context, routine));
  if (callable.length === 0) return undefined;
  const { name, parameters, effects } = context.random.pick(callable);
  const targets = parameters.map(({ type, direction }) =>
    direction.endsWith("out") ? target(context, type, -1) : null,
  );
  if (targets.includes(undefined)) return undefined;
  const args = parameters.map(({ type }, at) => targets[at]?.piece ?? value(context, type, depth - 1));
  for (const variable of effects.read) context.note("read", variable);
  for (const variable of effects.written) context.note("written", variable);
  for (const found of targets) if (found) context.note("written", found.variable);
  return text(`${name}(`, ...separated(args), ")");
}

function construct(context: Context, type: Type, depth: number): Piece {
  const { random } = context;
  let types = partsOf(type);
  if (isVector(type) && type.scalar !== null) {
    types = [];
    for (let left = type.rows; left > 0; left -= types.at(-1)?.rows ?? 1) {
      const scalar = type.scalar === "float" && random.chance(12) ? random.pick<Scalar>(["int", "bool"]) : type.scalar;
      types.push(numeric(scalar, random.chance(60) ? 1 : random.between(1, left)));
    }
  }
  const args = types.map((part) => value(context, part, depth - 1 - random.below(2)));
  return expression(type, `${type.name}(`, ...separated(args), ")");
}

function fromForm(context: Context, type: Type, scalar: Scalar, depth: number): Piece {
  const { random } = context;
  const form = random.pick(formsFor(type, context.profile));
  const size = random.between(2, 4);
  const types: Readonly<Record<string, Type>> = {
    S: numeric(scalar),
    k: numeric(scalar === "bool" ? "float" : scalar),
    F: numeric("float", type.rows),
    I: numeric("int", type.rows),
    U: numeric("uint", type.rows),
    B: numeric("bool", type.rows),
    M: numeric("float", type.rows, type.rows),
    V: numeric("float", size),
    v: numeric("float", random.chance(20) ? 1 : size),
    W: numeric("int", size),
    f: float,
    x: float,
    y: float,
    i: int,
    b: bool,
  };
  const repeated = new Map<string, Piece>();
  const fill = (hole: string): Part => {
    const letter = hole.charAt(1);
    const wanted = types[letter] ?? type;
    if (hole.startsWith("#")) return wanted.name;
    if (letter === "K" || letter === "k") return constant(context, wanted, random.chance(80));
    if (!"XYxy".includes(letter)) return value(context, wanted, depth - 1);
    const piece = repeated.get(letter) ?? context.purely(() => value(context, wanted, depth - 1));
    repeated.set(letter, piece);
    return piece;
  };
  return expression(type, ...form.map((part, at) => (at % 2 === 0 ? part : fill(part))));
}

/** `?:`, `&&`, `||` and the comma. WebGL allows none of them on structs or arrays. */
function sequenced(context: Context, type: Type, depth: number): Piece {
  const { random } = context;
  const operand = (of: Type) => (): Piece => value(context, of, depth - 1);
  if (type === bool && random.chance(80)) {
    const [left, right] = context.inOrder([operand(bool), operand(bool)]);
    return expression(type, "(", left, random.pick([" && ", " || "]), right, ")");
  }
  if (random.chance(20)) {
    const effect = (): Piece => assignment(context, context.numericType(), depth - 1) ?? operand(int)();
    const [first, second] = context.inOrder([effect, operand(type)]);
    return expression(type, "(", first, ", ", second, ")");
  }
  const [test, whenTrue, whenFalse] = context.inOrder([operand(bool), operand(type), operand(type)]);
  return expression(type, "(", test, " ? ", whenTrue, " : ", whenFalse, ")");
}

function resultOfCall(context: Context, type: Type, depth: number): Piece | undefined {
  const fitting = context.routines.filter(({ result }) => result !== null && contains(result, type));
  const routine = fitting.length > 0 ? context.random.pick(fitting) : undefined;
  const called = routine && call(context, [routine], depth);
  if (!routine?.result || called === undefined) return undefined;
  return expression(type, called, ...path(context, routine.result, type, -1, false));
}

/** With an explicit level, which is defined in any control flow. */
function sample(context: Context, type: Type, depth: number): Piece | undefined {
  const hasLevels = !context.isLegacy || context.stage === "vertex";
  if (context.sampler === null || !hasLevels || type.scalar !== "float" || type.columns > 1) return undefined;
  const name = context.isLegacy ? "texture2DLod" : "textureLod";
  const level = scalarLiteral("float", context.random.below(2));
  const at = value(context, numeric("float", 2), depth - 1);
  return expression(type, `${name}(${context.sampler}, `, at, `, ${level})`, swizzle(context, 4, type.rows, false));
}

function comparisonOfWholes(context: Context, depth: number): Piece {
  const type = context.valueType();
  const [left, right] = [value(context, type, depth - 2), value(context, type, depth - 2)];
  return expression(bool, "(", left, context.random.pick([" == ", " != "]), right, ")");
}

function compound(context: Context, type: Type, depth: number): Piece | undefined {
  const choice = context.random.below(100);
  const { scalar } = type;
  if (choice < 18) return resultOfCall(context, type, depth);
  if (scalar === null) return choice < 50 ? construct(context, type, depth) : undefined;
  if (choice < 24) {
    const assigned = assignment(context, type, depth);
    return assigned && expression(type, "(", assigned, ")");
  }
  if (choice < (type === bool ? 44 : 32)) return sequenced(context, type, depth);
  if (choice < 47 && type.rows > 1) return construct(context, type, depth);
  if (choice < 47 && type === bool) return comparisonOfWholes(context, depth);
  if (choice >= 47 && choice < 50) return sample(context, type, depth);
  if (choice >= 50 && choice < 55 && type.columns === 1) {
    const rows = context.random.between(2, 4);
    const whole = value(context, numeric(scalar, rows), depth - 1);
    return expression(type, whole, swizzle(context, rows, type.rows, false));
  }
  return fromForm(context, type, scalar, depth);
}

/** It needs no parentheses to be an operand. ES 1.00 has no values that are arrays. */
export function value(context: Context, type: Type, depth: number): Piece {
  const { random } = context;
  const made = depth > 0 && random.chance(85) ? compound(context, type, depth) : undefined;
  if (made !== undefined) return made;
  const named = random.chance(type === bool ? 95 : 82) ? read(context, type, depth) : undefined;
  if (named !== undefined) return named;
  if (depth >= 0 && type.scalar === "bool") return fromForm(context, type, "bool", 0);
  return depth >= 0 && (type.rows > 1 || isArray(type)) && random.chance(50)
    ? construct(context, type, 0)
    : constant(context, type);
}
