import type { SsaModule } from "../../ssa/nodes.ts";
import type { Context } from "./context.ts";
import { slotCount } from "./contract.ts";
import { LaneState } from "./machine.ts";
import { clear, loadScalars, storeScalars, writeScalar } from "./places.ts";
import { range } from "./scalars.ts";

/** Writes `run`, which starts the invocations of one vertex, quad, patch or work group. */

/** The most invocations in a group whose size is chosen at dispatch. */
const LARGEST_VARIABLE_GROUP = 1024;

/** `runRow` has a few variables for each input slot. */
const MOST_ROW_INPUTS = 256;

/** How the invocations of one run share the lanes. */
export type Schedule =
  /** One, on lane 0. */
  | "single"
  /** One after another, each on lane 0. */
  | "in turn"
  /** Each on a lane of its own. */
  | "together";

function declaredGroupSize({ settings: { inputLayout } }: SsaModule): number[] {
  return [inputLayout.local_size_x ?? 1, inputLayout.local_size_y ?? 1, inputLayout.local_size_z ?? 1];
}

/** The most invocations that one run of a compute or tessellation control stage starts; 1 for other stages. */
export function largestGroup(module: SsaModule): number {
  if (module.stage === "tess-control") return module.settings.outputLayout.vertices ?? 1;
  if (module.stage !== "compute") return 1;
  if (module.settings.inputLayout.local_size_variable) return LARGEST_VARIABLE_GROUP;
  return declaredGroupSize(module).reduce((product, size) => product * size);
}

function groupSize({ module, memory, writer }: Context): string[] {
  if (!module.settings.inputLayout.local_size_variable) return declaredGroupSize(module).map(String);
  return loadScalars(writer, memory.builtIn("inputs", "gl_LocalGroupSizeARB", "uvec3"));
}

function localId(context: Context, [width, height]: readonly string[]): string[] {
  const layer = `invocation / (${width} * ${height}) >>> 0`;
  if (context.module.settings.inputLayout.derivativeGroup !== "derivative_group_quadsnv") {
    return [`invocation % ${width}`, `(invocation / ${width} >>> 0) % ${height}`, layer];
  }
  // Four lanes in a row must make a square.
  const x = `(invocation >> 2) * 2 % ${width} + (invocation & 1)`;
  const y = `(invocation / (2 * ${width}) >>> 0) * 2 % ${height} + (invocation >> 1 & 1)`;
  return [x, y, layer];
}

function computeInput(context: Context, name: string): string[] {
  const { writer, memory } = context;
  const size = groupSize(context);
  const local = localId(context, size).map((expression) => writer.constant(expression));
  if (name === "gl_LocalInvocationID") return local;
  if (name === "gl_NumSubgroups") return [size.join(" * ")];
  if (name !== "gl_GlobalInvocationID") return [`(${local[2]} * ${size[1]} + ${local[1]}) * ${size[0]} + ${local[0]}`];
  const group = loadScalars(writer, memory.builtIn("inputs", "gl_WorkGroupID", "uvec3"));
  return range(3).map((axis) => `${group[axis]} * ${size[axis]} + ${local[axis]}`);
}

/** Each invocation is a subgroup of its own. */
function suppliedInput(context: Context, name: string): string[] {
  if (name === "gl_HelperInvocation") return ["!machine.isLive(lane)"];
  if (name === "gl_InvocationID") return ["invocation"];
  if (/^gl_Sub[gG]roupSize/.test(name)) return ["1"];
  if (/^gl_Sub[gG]roupInvocation/.test(name)) return ["0"];
  const mask = /Gt|Lt/.test(name) ? "0" : "1";
  if (name.endsWith("MaskARB")) return [`${mask}n`];
  if (name.endsWith("Mask")) return [mask, "0", "0", "0"];
  return computeInput(context, name);
}

function writePrepare(context: Context): void {
  const { writer, memory, segments, module } = context;
  segments.openLaneFunction("prepare", "lane, invocation");
  writer.line(`states[lane] = ${LaneState.Active};`);
  writer.line(writeScalar(context.budget, "loopBudget"));
  for (const place of memory.privateGlobals) clear(writer, place);
  if (module.stage !== "tess-control") for (const place of memory.blankOutputs()) clear(writer, place);
  for (const [name, place] of memory.supplied) storeScalars(writer, place, suppliedInput(context, name));
}

function writeGuarded({ writer }: Context, write: () => void): void {
  writer.line("try {");
  write();
  writer.line("} catch (error) { throw machine.explain(error); }");
}

function invocationCount(context: Context): string {
  const { module } = context;
  if (module.stage === "fragment") return "4";
  if (module.stage !== "compute") return String(largestGroup(module));
  return context.writer.constant(`min(${groupSize(context).join(" * ")}, ${largestGroup(module)})`);
}

/** `writeInvocation` writes the call of the entry: for the lanes up to `count` if they run together, else for `lane`. */
export function writeRun(context: Context, schedule: Schedule, writeInvocation: () => void): void {
  const { writer, memory, module } = context;
  writePrepare(context);
  writer.open("run", "live");
  writer.line("const lane = 0;");
  writer.line("machine.live = live;");
  if (memory.sharedSize > 0) writer.line("shared.fill(0);");
  if (module.stage === "tess-control") for (const place of memory.blankOutputs()) clear(writer, place);
  if (schedule === "single") {
    writer.line("prepare(lane, 0);");
  } else {
    writer.line(`const count = ${invocationCount(context)};`);
    writer.line("for (let invocation = 0; invocation < count; invocation++) {");
    writer.line(schedule === "together" ? "prepare(invocation, invocation);\n}" : "prepare(lane, invocation);");
  }
  writeGuarded(context, writeInvocation);
  if (schedule === "in turn") writer.line("}");
  writer.line("machine.checkBudget();");
  writer.line("return machine.live;");
}

/** Writes `StageInstance.runRow` around the code that calls `main`. Returns whether it could. */
export function writeRunRow(context: Context, callMain: string): boolean {
  const { writer, memory } = context;
  const { variables, size } = memory.table("inputs");
  if (size > MOST_ROW_INPUTS) return false;
  writer.open("runRow", "planes, y, left, right, colorSlot, pixels, at");
  const active = variables.filter((variable) => variable.active);
  const slots = active.flatMap(({ slot, type }) => range(slotCount(type)).map((index) => slot + index));
  const loads = slots.map((slot) => {
    const [dx, dy, base] = range(3).map((part) => writer.constant(`planes[${3 * slot + part}]`));
    const varies = writer.constant(`${dx} !== 0 || ${dy} !== 0`);
    return `if (${varies}) inputs[${slot}] = fround(${dx} * x + ${writer.constant(`${dy} * y`)} + ${base});`;
  });
  writer.line("const lane = 0;");
  writeGuarded(context, () => {
    writer.line("for (let x = left; x < right; x++, at += 4) {");
    for (const load of loads) writer.line(load);
    writer.line("machine.live = 1;");
    writer.line("prepare(lane, 0);");
    writer.line(`${callMain};`);
    writer.line("machine.checkBudget();");
    writer.line("if (machine.live === 0) continue;");
    for (const channel of range(4)) writer.line(`pixels[at + ${channel}] = outputs[colorSlot + ${channel}];`);
    writer.line("}");
  });
  return true;
}
