import type { Context, Variable } from "./context.ts";
import { assignment, call, constant, value } from "./expressions.ts";
import { type Part, type Piece, statement, text } from "./pieces.ts";
import { bool, declarator, float, int, isArray, isVector, numeric, partsOf, type Type } from "./types.ts";

/** Where a statement stands. */
export interface Flow {
  /** How much deeper control flow may nest. */
  readonly depth: number;
  /** Of the function. */
  readonly result: Type | null;
  readonly jumps: readonly ("break" | "continue")[];
  /** Names that cannot be declared again here. */
  readonly taken: Set<string>;
}

export function fullValue(context: Context, type: Type, depth: number = context.random.between(1, 2)): Piece {
  return context.fullExpression(() => value(context, type, depth));
}

function nameFor(context: Context, { taken }: Flow): string {
  const { random } = context;
  const outer = context.variables.filter(({ name }) => /^[a-z]\d*$/.test(name) && !taken.has(name));
  const name = outer.length > 0 && random.chance(12) ? random.pick(outer).name : context.freshName("v");
  taken.add(name);
  return name;
}

/** Gives every part of a variable a value, without reading it. */
export function initialization(context: Context, { name, type }: Variable): Part[] {
  if (isArray(type) && (context.isLegacy || context.random.chance(50))) {
    return partsOf(type).map((element, at) => text(`${name}[${at}] = `, fullValue(context, element, 1), ";\n"));
  }
  if (isVector(type) && type.scalar !== null && context.random.chance(40)) {
    const { scalar } = type;
    const letters = [..."xyzw".slice(0, type.rows)];
    return letters.map((letter) => text(`${name}.${letter} = `, fullValue(context, numeric(scalar), 1), ";\n"));
  }
  return [text(`${name} = `, fullValue(context, type), ";\n")];
}

export function declaration(context: Context, flow: Flow): Piece {
  const { random } = context;
  const type = context.anyType();
  const name = nameFor(context, flow);
  const head = context.precisionFor(type) + declarator(type, name);
  const variable = { name, type, isWritable: true };
  if ((context.isLegacy && isArray(type)) || random.chance(12)) {
    context.variables = context.variables.filter((outer) => outer.name !== name);
    const parts = initialization(context, variable);
    context.declare(variable);
    return statement(`${head};\n`, ...parts);
  }
  if (!context.isLegacy && type.scalar === "float" && type.columns === 1 && random.chance(4)) {
    const whole = context.freshName("whole");
    const split = fullValue(context, type);
    context.declare({ ...variable, name: whole });
    context.declare(variable);
    return statement(`${context.precisionFor(type)}${type.name} ${whole};\n${head} = modf(`, split, `, ${whole});`);
  }
  const isConstant = random.chance(8);
  const isPrecise = context.profile.version === "450" && type.scalar === "float" && random.chance(3);
  const initial = isConstant ? constant(context, type) : fullValue(context, type);
  context.declare({ ...variable, isWritable: !isConstant });
  return statement(`${isConstant ? "const " : isPrecise ? "precise " : ""}${head} = `, initial, ";");
}

/** Mostly of a type that some variable has, so that whole structs and arrays are copied too. */
function assignmentStatement(context: Context): Piece | undefined {
  const { random } = context;
  const writable = context.variables.filter(({ isWritable }) => isWritable);
  let type = writable.length > 0 ? random.pick(writable).type : float;
  while ((context.isLegacy && isArray(type)) || (type.rows !== 1 && random.chance(35))) {
    type =
      isVector(type) && type.scalar ? numeric(type.scalar, random.between(1, type.rows)) : random.pick(partsOf(type));
  }
  const assigned = context.fullExpression(() => assignment(context, type, random.between(1, 3)));
  return assigned && statement(assigned, ";");
}

function jump(context: Context, { result, jumps }: Flow): Piece {
  const { random } = context;
  if (jumps.length > 0 && random.chance(75)) return statement(`${random.pick(jumps)};`);
  if (context.stage === "fragment" && random.chance(15)) return statement("discard;");
  return result === null ? statement("return;") : statement("return ", fullValue(context, result, 1), ";");
}

export function statements(context: Context, flow: Flow, count: number): Piece[] {
  return Array.from({ length: count }, () => anyStatement(context, flow));
}

function block(context: Context, flow: Flow, jumpChance: number, taken: readonly string[] = []): Piece {
  const { random } = context;
  const inner = { ...flow, depth: flow.depth - 1, taken: new Set(taken) };
  return context.inScope(() => {
    const ends = random.chance(jumpChance);
    const body = statements(context, inner, random.between(ends ? 0 : 1, 2));
    return text("{\n", ...body, ...(ends ? [jump(context, inner)] : []), "}");
  });
}

function branch(context: Context, flow: Flow): Piece {
  const { random } = context;
  const jumpChance = flow.jumps.length > 0 || flow.result !== null ? 45 : 12;
  const arm = (): Part[] => ["if (", fullValue(context, bool), ") ", block(context, flow, jumpChance)];
  const parts = arm();
  if (random.chance(15)) parts.push(" else ", ...arm());
  if (random.chance(45)) parts.push(" else ", block(context, flow, jumpChance / 2));
  return statement(...parts);
}

/** The only kind that WebGL 1 has. */
function countedLoop(context: Context, flow: Flow, name: string): Piece {
  const { random } = context;
  const rounds = random.pick([0, 1, 2, 2, 3, 3, 3, flow.jumps.length > 0 ? 2 : 9]);
  const precision = context.profile.mixedPrecision && random.chance(30) ? "mediump " : "";
  const headers: readonly (readonly [Type, string, number?])[] = [
    [int, `# = 0; # < ${rounds}; #++`, rounds],
    [int, `# = 0; # != ${rounds}; ++#`, rounds],
    [int, `# = ${rounds - 1}; # >= 0; #--`, rounds],
    [int, `# = -1; # <= ${rounds}; # += 2`],
    [float, `# = 0.5; # < ${rounds}.0; # += 0.75`],
    [float, `# = ${rounds}.0; # > 0.0; #--`],
  ];
  const [type, header, bound] = random.pick(headers);
  context.declare({ name, type, isWritable: false, bound });
  const body = block(context, { ...flow, jumps: ["break", "continue"] }, 4, [name]);
  return statement(`for (${precision}${type.name} ${header.replaceAll("#", name)}) `, body);
}

/** Whatever its condition says, a counter ends it. */
function freeLoop(context: Context, flow: Flow, name: string): Piece {
  const { random } = context;
  const test = fullValue(context, bool, 1);
  const limit = context.purely(() => fullValue(context, int, 0));
  const step = context.fullExpression(() => assignment(context, context.numericType(), 1)) ?? "0";
  context.declare({ name, type: int, isWritable: false });
  const body = block(context, { ...flow, jumps: ["break", "continue"] }, 6, [name]);
  const start = `int ${name} = 0;`;
  const forms: readonly Part[][] = [
    [`for (${start} ${name} < 3 && `, test, "; ", step, `, ${name}++) `, body],
    [`for (${start} ${name} < (`, limit, ` & 3); ${name}++) `, body],
    [`{ ${start} while (${name}++ < 3 && `, test, ") ", body, " }"],
    [`{ ${start} do `, body, " while (", test, ` && ++${name} < 3); }`],
    [`{ ${start} do `, body, " while (false); }"],
    [`{ ${start} while (true) { if (++${name} > 2) break; `, body, " } }"],
  ];
  return statement(...random.pick(forms));
}

function loop(context: Context, flow: Flow): Piece {
  const generate = context.isLegacy || context.random.chance(55) ? countedLoop : freeLoop;
  return context.inScope(() => generate(context, flow, context.freshName("i")));
}

function switchStatement(context: Context, flow: Flow): Piece {
  const selector = fullValue(context, int, 1);
  const labels = context.random.pick([
    ["case 0:", "case 1:", "case 2:"],
    ["case 2:", "default:", "case 0:"],
    ["default:", "case 1: case 3:"],
    ["case 3:", "case 0: case 1:", "default:"],
  ]);
  const inner: Flow = { ...flow, jumps: [...flow.jumps, "break", "break"] };
  const cases = labels.map((label) => statement(`${label} `, block(context, inner, 65)));
  return statement("switch (", selector, " & 3) {\n", ...cases, "}");
}

function anyStatement(context: Context, flow: Flow): Piece {
  const choice = context.random.below(flow.depth > 0 ? 100 : 62);
  if (choice < 10) {
    const called = context.fullExpression(() => call(context, context.routines, 2));
    if (called !== undefined) return statement(called, ";");
  }
  if (choice < 48) return assignmentStatement(context) ?? declaration(context, flow);
  if (choice < 62) return declaration(context, flow);
  if (choice < 76) return loop(context, flow);
  if (choice < 81 && !context.isLegacy) return switchStatement(context, flow);
  return branch(context, flow);
}
