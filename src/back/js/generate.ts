import type { Located } from "../../base/sources.ts";
import type { Overload } from "../../lang/overloads.ts";
import { arrayType, DOUBLE } from "../../lang/types.ts";
import type { SsaFunction, SsaModule } from "../../ssa/nodes.ts";
import type { Context } from "./context.ts";
import type { CodeOptions } from "./contract.ts";
import { largestGroup, type Schedule, writeRun, writeRunRow } from "./entry.ts";
import { Flow, type Frame } from "./flow.ts";
import { isLow, roundInPlace } from "./halves.ts";
import { Exchange } from "./machine.ts";
import { Memory } from "./memory.ts";
import { copy, type Place } from "./places.ts";
import { Segments } from "./segments.ts";
import { choosesLevel, isDerivative, Plan, surveyUsage, type Usage } from "./survey.ts";
import { Values } from "./values.ts";
import { Writer } from "./writer.ts";

/** The functions of one stage as text, with what they need in order to run. */
export interface GeneratedCode {
  readonly functions: string;
  readonly memory: Memory;
  readonly sites: readonly Located[];
  readonly laneCount: number;
  readonly hasSideEffects: boolean;
  readonly hasRunRow: boolean;
}

/** Which invocations wait for each other. */
interface Teamwork {
  readonly hasQuads: boolean;
  readonly hasBarriers: boolean;
}

const ALONE: Teamwork = { hasQuads: false, hasBarriers: false };

const needsQuad = (overload: Overload): boolean =>
  isDerivative(overload) || choosesLevel(overload) || overload.operation.startsWith("subgroupQuad");
const isBarrier = (overload: Overload): boolean => overload.operation === "barrier";

function teamworkOf(module: SsaModule, { builtIns }: Usage): Teamwork {
  const canHaveQuads = module.stage === "fragment" || module.settings.inputLayout.derivativeGroup !== undefined;
  return {
    hasQuads: canHaveQuads && builtIns.some(needsQuad),
    hasBarriers: largestGroup(module) > 1 && builtIns.some(isBarrier),
  };
}

function createContext(module: SsaModule, options: CodeOptions, usage: Usage, teamwork: Teamwork): Context {
  const { hasQuads, hasBarriers } = teamwork;
  const hasLanes = hasQuads || hasBarriers;
  const isWait = (overload: Overload): boolean =>
    (hasQuads && needsQuad(overload)) || (hasBarriers && isBarrier(overload));
  const writer = new Writer();
  const memory = new Memory(module, hasLanes);
  // The machine expects the exchange at the start of a lane.
  const exchange = memory.allocate(arrayType(DOUBLE, Exchange.Size));
  const budget = memory.allocate(DOUBLE);
  for (const variable of module.globals) memory.declare(variable, usage.variables.has(variable));
  const plan = new Plan(usage.functions, isWait);
  const values = new Values(writer, memory);
  const segments = new Segments(writer, hasLanes);
  return { module, options, plan, writer, memory, values, segments, ...teamwork, budget, exchange, sites: [] };
}

/** Gives the frames of the roots. */
function writeFunctions(flow: Flow, { plan }: Context, usage: Usage, roots: readonly SsaFunction[]): Frame[] {
  const written = usage.functions.filter((subject) => roots.includes(subject) || !plan.isInlined(subject));
  const frames = new Map(written.map((subject) => [subject, flow.writeFunction(subject)]));
  return roots.map((root) => frames.get(root) as Frame);
}

function finish(
  { writer, memory, sites }: Context,
  usage: Usage,
  laneCount: number,
  hasRunRow: boolean = false,
): GeneratedCode {
  return { functions: writer.text(), memory, sites, laneCount, hasSideEffects: usage.hasSideEffects, hasRunRow };
}

/** Whether a fragment stage has quads only to choose the levels of textures, which many textures do not have. */
export function hasQuadsOnlyForLevels(module: SsaModule, main: SsaFunction): boolean {
  // With Vulkan's separate samplers, what a texture needs is not known before the shader runs.
  if (module.stage !== "fragment" || module.dialect.vulkan) return false;
  const uses = surveyUsage([main]).builtIns.filter(needsQuad);
  return uses.length > 0 && uses.every(({ texture }) => texture?.action === "sample");
}

/** Without `mayWait`, each invocation runs by itself whatever it calls. */
export function generateStage(
  module: SsaModule,
  main: SsaFunction,
  options: CodeOptions,
  mayWait: boolean = true,
): GeneratedCode {
  const usage = surveyUsage([main]);
  const context = createContext(module, options, usage, mayWait ? teamworkOf(module, usage) : ALONE);
  const flow = new Flow(context);
  const [{ name }] = writeFunctions(flow, context, usage, [main]);
  if (context.plan.waits(main)) {
    writeRun(context, "together", () => context.writer.line(`${name}(0, count);`));
    return finish(context, usage, module.stage === "fragment" ? 4 : largestGroup(module));
  }
  const schedule: Schedule = largestGroup(module) > 1 ? "in turn" : "single";
  writeRun(context, schedule, () => context.writer.line(`${flow.callOnLane(main)};`));
  // The pipeline must know which pixel is running in order to interpolate at an offset from it.
  const suitsRows = module.stage === "fragment" && !usage.builtIns.some(({ name }) => name === "interpolateAtOffset");
  return finish(context, usage, 1, suitsRows && writeRunRow(context, flow.callOnLane(main)));
}

export interface GeneratedCall extends GeneratedCode {
  /** In the heap: the parameters that are copied in. */
  readonly args: readonly Place[];
  /** The returned value, and then the parameters that are copied out. */
  readonly results: readonly Place[];
}

/** Code for one invocation that only calls a function. */
export function generateCall(module: SsaModule, callee: SsaFunction, options: CodeOptions): GeneratedCall {
  const startup = callee === module.main ? null : module.startup;
  const roots = startup === null ? [callee] : [callee, startup];
  const usage = surveyUsage(roots);
  const context = createContext(module, options, usage, ALONE);
  const { writer, memory } = context;
  const flow = new Flow(context);
  const [{ parameters, results }] = writeFunctions(flow, context, usage, roots);
  // The initializer of a global may call the function too, so the arguments wait apart from its parameters.
  const args = parameters.map((parameter) => memory.allocate(parameter.type));
  writeRun(context, "single", () => {
    if (startup !== null) writer.line(`${flow.callOnLane(startup)};`);
    for (const [index, parameter] of parameters.entries()) copy(writer, parameter, args[index]);
    writer.line(`${flow.callOnLane(callee)};`);
    if (options.mediump === 16 && isLow(callee.precision)) roundInPlace(context, results[0]);
  });
  return { ...finish(context, usage, 1), args, results };
}
