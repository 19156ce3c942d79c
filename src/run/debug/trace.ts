import type { CodeOptions, CompiledStage } from "../../back/js/contract.ts";
import { type Tracer, withTracer } from "../../back/js/probes.ts";
import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import type { Located } from "../../base/sources.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { innermost } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import { cloneModule } from "../../tree/clone.ts";
import type { Module, Variable } from "../../tree/nodes.ts";
import { findMain } from "../../tree/queries.ts";
import { ArgumentError, checkKeys, isList, wholeNumber, wrongValue } from "../arguments.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { MAX_SIDE } from "../bindings/texture-values.ts";
import type { Runnable } from "../calls/session.ts";
import { Evaluator } from "./evaluator.ts";
import { addIdentifiers, type DebuggedStage, Identifier, invocationText } from "./identity.ts";
import { probeNode, readShown, reference, runFirst, slotsFor, UNWRITTEN } from "./probe-nodes.ts";
import { Recorder } from "./recorder.ts";
import { Recording } from "./recording.ts";
import { createTrace } from "./replay.ts";
import { compileProbed, moduleOf, runScene, SCENE_KEYS, sceneOf } from "./scene.ts";
import { addProbes, type Probes } from "./statement-probes.ts";
import type { Invocation, Trace, TraceOptions } from "./types.ts";

const DEFAULT_STEP_BUDGET = 100_000;
const LARGEST_MATRIX = 16;
const INVOCATION_KEYS = ["pixel", "vertex", "primitive", "instance", "invocation"];
/** The site of the probe that every invocation meets first. */
const BEGIN = -1;

/** A stage with probes. It lives as long as its program, so that tracing the next pixel is quick. */
interface Probed extends Probes {
  /** Without probes, but with the same variables. */
  readonly plain: Module;
  readonly module: Module;
  /** By the bits of `mediump`. */
  readonly compiled: Map<CodeOptions["mediump"], CompiledStage>;
}

const probedStages = new WeakMap<Module, Probed>();

/** Uniforms and buffers are read from the bindings instead. */
function isShownAtStart({ storage, flags }: Variable): boolean {
  return storage === "in" || storage === "shared" || (storage === "out" && (flags & Flag.in) !== 0);
}

function probedStageOf(original: Module): Probed {
  const known = probedStages.get(original);
  if (known !== undefined) return known;
  const plain = { ...original, globals: [...original.globals] };
  const identifiers = addIdentifiers(plain).map(reference);
  const module = cloneModule(plain, { variable: (variable) => variable });
  const [probes, starts] = addProbes(module, isShownAtStart);
  const showsPixel = module.stage === "fragment";
  runFirst(module, [probeNode(identifiers, { site: BEGIN, lanes: "live", passesOn: false, showsPixel }), ...starts]);
  const probed = { ...probes, plain, module, compiled: new Map() };
  probedStages.set(original, probed);
  return probed;
}

function coordinates(value: unknown, path: string, limits: readonly number[], least: number): number[] {
  const list = typeof value === "number" && least === 1 ? [value] : value;
  if (!isList(list) || list.length < least || list.length > limits.length) {
    throw wrongValue(path, least === 1 ? "one to three numbers" : "`[x, y]`", value);
  }
  return limits.map((limit, axis) => wholeNumber(list[axis] ?? 0, `${path}[${axis}]`, 0, limit - 1));
}

function chooseInvocation(linked: LinkedProgram | null, options: TraceOptions): [DebuggedStage, Invocation] {
  const { pixel, vertex, primitive, instance = 0, invocation = 0 } = options;
  const allow = (stage: DebuggedStage, keys: readonly string[], wanted: Invocation): [DebuggedStage, Invocation] => {
    const given = Object.entries(options).filter(
      ([key, value]) => INVOCATION_KEYS.includes(key) && value !== undefined,
    );
    const [surplus] = given.find(([key]) => !keys.includes(key)) ?? [];
    if (surplus !== undefined) throw new ArgumentError(`\`${surplus}\` does not go with \`${keys[0]}\``);
    return [stage, wanted];
  };
  if (pixel !== undefined) {
    const size = [wholeNumber(options.width, "width", 1, MAX_SIDE), wholeNumber(options.height, "height", 1, MAX_SIDE)];
    const choice = primitive === undefined ? {} : { primitive: wholeNumber(primitive, "primitive") };
    return allow("fragment", ["pixel", "primitive"], { pixel: coordinates(pixel, "pixel", size, 2), ...choice });
  }
  wholeNumber(instance, "instance");
  if (vertex !== undefined) {
    return allow("vertex", ["vertex", "instance"], { vertex: wholeNumber(vertex, "vertex"), instance });
  }
  if (primitive !== undefined) {
    const wanted = { primitive: wholeNumber(primitive, "primitive"), instance };
    const keys = ["primitive", "instance", "invocation"];
    return allow("geometry", keys, { ...wanted, invocation: wholeNumber(invocation, "invocation") });
  }
  if (linked !== null && linked.stages[0].module.stage !== "compute") {
    throw new ArgumentError("say what to trace: a `pixel`, a `vertex` or the `primitive` of a geometry stage");
  }
  const id = coordinates(invocation, "invocation", Array(3).fill(2 ** 31), 1);
  return allow("compute", ["invocation"], { invocation: id });
}

interface Run {
  readonly invocation: Invocation;
  readonly recorder: Recorder;
}

/** Waits for the wanted invocation, and hands what its probes show to a recorder. */
class InvocationTracer implements Tracer {
  readonly shown: Float64Array;
  tracedLane = -1;
  /** A pixel may be shaded several times. */
  latest: Run | null = null;
  written: Run | null = null;
  bindings: Bindings | null = null;
  stage: CompiledStage | null = null;
  private readonly probed: Probed;
  private readonly wanted: readonly (readonly [key: string, text: string])[];
  private readonly identifier: Identifier;
  private readonly stepBudget: number;

  constructor(probed: Probed, wanted: Invocation, height: number, stepBudget: number) {
    this.probed = probed;
    this.wanted = Object.entries(wanted).map(([key, value]) => [key, String(value)]);
    this.identifier = new Identifier(probed.plain, height);
    this.stepBudget = stepBudget;
    this.shown = new Float64Array(probed.sites.reduce((most, { types }) => Math.max(most, slotsFor(types)), 8));
  }

  private begin(lane: number): void {
    const invocation = this.identifier.read(this.shown);
    const isWanted = this.wanted.every(([key, text]) => String(invocation[key as keyof Invocation]) === text);
    if (!isWanted || (this.latest !== null && invocation.pixel === undefined)) return;
    const recording = new Recording(this.stepBudget);
    const bindings = this.bindings as Bindings;
    const uniforms = bindings.uniformsOf(this.stage as CompiledStage);
    for (const variable of this.probed.plain.globals) {
      const { storage, type, name } = variable;
      if (storage !== "uniform" && storage !== "buffer") continue;
      const block = innermost(type).kind === "block" && bindings.blocks.get(`${storage} ${innermost(type).name}`);
      recording.history.beginFrom(variable, block ? block.place : uniforms.find(name)[0]);
    }
    this.latest = { invocation, recorder: new Recorder(recording) };
    this.tracedLane = lane;
  }

  reach(site: number, lane: number): void {
    if (site === BEGIN) {
      this.begin(lane);
      return;
    }
    const { recorder } = this.latest as Run;
    const { types, listener } = this.probed.sites[site];
    for (const { size } of types) if (size > LARGEST_MATRIX) recorder.recording.largeValueSize += size;
    listener(recorder, readShown(types, this.shown));
    if (recorder.recording.outcome !== null) this.tracedLane = -1;
  }

  onWrite(x: number, y: number): void {
    if (String(this.latest?.invocation.pixel) === `${x},${y}`) this.written = this.latest;
  }

  onBind(bindings: Bindings): void {
    this.bindings = bindings;
    bindings.outOfRange = (place, index, length, lane): void => {
      const message = (): string => `the index ${index} is out of range: the length is ${length}`;
      if (lane !== this.tracedLane) return;
      this.latest?.recorder.recording.report([{ code: "index-out-of-range", operation: "[]", message }], place);
    };
  }
}

function cutWarning({ details, hasTooManyNumbers, cellBudget }: Recording): Diagnostic {
  const spent = hasTooManyNumbers ? `${cellBudget} numbers` : `${details.length} steps`;
  const message = `the trace stops here, at its budget of ${spent}`;
  const { site } = details[details.length - 1];
  return createDiagnostic("warning", "trace-budget", site, message, ["to see more, raise the step budget"]);
}

function absentError(module: Module, wanted: Invocation): Diagnostic {
  const where: Located = findMain(module) ?? { sources: module.sources, ...UNWRITTEN };
  const reason = wanted.pixel ? "nothing that passes the depth test covers" : "this run does not have";
  return createDiagnostic("error", "not-run", where, `there is nothing to trace: ${reason} ${invocationText(wanted)}`);
}

export function traceCall(program: Runnable, options: TraceOptions): Trace {
  checkKeys(options, "options", [...SCENE_KEYS, ...INVOCATION_KEYS, "stepBudget"]);
  const stepBudget = wholeNumber(options.stepBudget ?? DEFAULT_STEP_BUDGET, "stepBudget", 1);
  const [stage, wanted] = chooseInvocation(program.linked, options);
  const empty = { ok: false, stage, invocation: wanted, steps: [], color: null, findings: [], firstNonFinite: null };
  const absent = (diagnostics: Diagnostic[]): Trace => createTrace({ ...empty, diagnostics, outcome: "absent" }, null);
  if (program.linked === null) return absent([...program.diagnostics]);

  const probed = probedStageOf(moduleOf(program.linked, stage));
  const tracer = new InvocationTracer(probed, wanted, options.height ?? 0, stepBudget);
  const compile = ({ mediump }: CodeOptions): CompiledStage => {
    const compiled = probed.compiled.get(mediump) ?? compileProbed(probed.module, { mediump, reportIndices: true });
    probed.compiled.set(mediump, compiled);
    tracer.stage = { ...withTracer(compiled, tracer), onWrite: (x, y) => tracer.onWrite(x, y) };
    return tracer.stage;
  };
  const onBind = (bindings: Bindings): void => tracer.onBind(bindings);
  const { ok, diagnostics, color } = runScene(program, sceneOf(options), {
    stage,
    pixel: wanted.pixel,
    compile,
    onBind,
  });
  const run = tracer.written ?? tracer.latest;
  if (run === null) return absent(ok ? [...diagnostics, absentError(probed.plain, wanted)] : diagnostics);

  const { recording } = run.recorder;
  const { steps, findings, history } = recording;
  if (recording.outcome === "cut") diagnostics.push(cutWarning(recording));
  const isHidden = stage === "fragment" && recording.outcome === "ended" && tracer.written === null;
  const outcome = isHidden ? "hidden" : (recording.outcome ?? "cut");
  const firstNonFinite = findings.find(({ code }) => code === "nan" || code === "infinity") ?? null;
  const resources = (tracer.bindings as Bindings).resourcesFor(tracer.stage as CompiledStage);
  const evaluator = new Evaluator(probed.plain, history, resources, { mediump: options.mediump });
  return createTrace(
    { ok, diagnostics, stage, invocation: run.invocation, steps, outcome, color, findings, firstNonFinite },
    { module: probed.plain, recording, stepSites: probed.stepSites, evaluator },
  );
}
