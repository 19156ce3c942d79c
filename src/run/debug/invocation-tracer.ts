import type { CodeOptions, CompiledStage } from "../../back/js/contract.ts";
import type { Tracer } from "../../back/js/probes.ts";
import { Flag } from "../../lang/qualifiers.ts";
import { innermost } from "../../lang/types.ts";
import { cloneModule } from "../../tree/clone.ts";
import type { Module, Variable } from "../../tree/nodes.ts";
import type { Bindings } from "../bindings/bindings.ts";
import { outOfRangeText } from "./hazards.ts";
import { addIdentifiers, Identifier } from "./identity.ts";
import { probeNode, readShown, reference, runFirst, slotsFor } from "./probe-nodes.ts";
import { Recorder } from "./recorder.ts";
import { Recording } from "./recording.ts";
import { addProbes, type Probes } from "./statement-probes.ts";
import type { Invocation } from "./types.ts";

/** Puts the probes of a trace into a stage, and listens to them while it runs. */

const LARGEST_MATRIX = 16;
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

export function probedStageOf(original: Module): Probed {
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

interface Run {
  readonly invocation: Invocation;
  readonly recorder: Recorder;
}

/** Waits for the wanted invocation, and hands what its probes show to a recorder. */
export class InvocationTracer implements Tracer {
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
      const message = (): string => outOfRangeText(index, length);
      if (lane !== this.tracedLane) return;
      this.latest?.recorder.recording.report([{ code: "index-out-of-range", operation: "[]", message }], place);
    };
  }
}
