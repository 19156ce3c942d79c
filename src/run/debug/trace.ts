import type { CodeOptions, CompiledStage } from "../../back/js/contract.ts";
import { withTracer } from "../../back/js/probes.ts";
import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import type { Located } from "../../base/sources.ts";
import type { Module } from "../../tree/nodes.ts";
import { findMain } from "../../tree/queries.ts";
import { checkKeys, wholeNumber } from "../arguments.ts";
import type { Bindings } from "../bindings/bindings.ts";
import type { Runnable } from "../calls/session.ts";
import { chooseInvocation, INVOCATION_KEYS } from "./choose-invocation.ts";
import { Evaluator } from "./evaluator.ts";
import { invocationText } from "./identity.ts";
import { InvocationTracer, probedStageOf } from "./invocation-tracer.ts";
import { UNWRITTEN } from "./probe-nodes.ts";
import type { Recording } from "./recording.ts";
import { createTrace } from "./replay.ts";
import { compileProbed, moduleOf, runScene, SCENE_KEYS, sceneOf } from "./scene.ts";
import type { Invocation, Trace, TraceOptions } from "./types.ts";

const DEFAULT_STEP_BUDGET = 100_000;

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
