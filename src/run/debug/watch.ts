import type { CodeOptions, CompiledStage } from "../../back/js/contract.ts";
import { createDiagnostic, type Diagnostic } from "../../base/diagnostics.ts";
import { INT, isNumeric, Trait, type Type, typeName } from "../../lang/types.ts";
import type { LinkedProgram } from "../../link/program.ts";
import { cloneModule } from "../../tree/clone.ts";
import { createExpression, createLiteral } from "../../tree/create.ts";
import type { Expression, Module, Variable } from "../../tree/nodes.ts";
import { visitExpression } from "../../tree/visit.ts";
import { ArgumentError, checkKeys, oneOf, wholeNumber, wrongName, wrongValue } from "../arguments.ts";
import { checkPixelCount, MAX_SIDE } from "../bindings/texture-values.ts";
import { rectangleOf } from "../calls/draw-options.ts";
import type { Runnable } from "../calls/session.ts";
import { ownFileOf } from "./files.ts";
import { addIdentifiers, DEBUGGED_STAGES, type DebuggedStage, Identifier } from "./identity.ts";
import { parseAt } from "./parse-expression.ts";
import { addHiddenGlobal, asStatement, probeNode, reference, runFirst, sequence, UNWRITTEN } from "./probe-nodes.ts";
import { callFor, compileProbed, moduleOf, runScene, SCENE_KEYS, sceneOf } from "./scene.ts";
import { isLoop } from "./scopes.ts";
import type { Watch, WatchOptions } from "./types.ts";
import { choosePoint, isControl, valuePlaceOf, type WatchPoint, watchPointsOf } from "./watch-point.ts";
import { MOST_ROWS, PictureWatcher, TableWatcher, WatchSite } from "./watchers.ts";

/** A copy of a stage with the probes of one watch. */
interface Probed extends Pick<Watch, "kind"> {
  readonly module: Module;
  readonly point: WatchPoint;
  readonly type: Type;
  /** By the options of the code. */
  readonly compiled: Map<string, CompiledStage>;
}

/** The latest for each stage, so that watching an animation compiles once. */
const latestProbed = new WeakMap<Module, readonly [key: string, probed: Probed]>();

function filesOf(points: readonly WatchPoint[]): Set<string> {
  return new Set(points.map((point) => point.sources.locate(point).file));
}

function chooseStage(linked: LinkedProgram, { stage, file }: WatchOptions): DebuggedStage {
  if (stage !== undefined) return oneOf(stage, "stage", DEBUGGED_STAGES);
  const modules = linked.stages.map(({ module }) => module).filter((module) => !module.stage.startsWith("tess"));
  const having = modules.filter((module) => file !== undefined && filesOf(watchPointsOf(module)).has(file));
  return oneOf((having.at(-1) ?? modules.at(-1))?.stage, "stage", DEBUGGED_STAGES);
}

function findPoint(module: Module, { file, line, column, expression }: WatchOptions): WatchPoint {
  const wanted = file ?? ownFileOf(module);
  const all = watchPointsOf(module);
  const points = all.filter((point) => point.sources.locate(point).file === wanted);
  if (points.length === 0) throw wrongName(`the ${module.stage} stage has no code in`, wanted, filesOf(all));
  const point = choosePoint(expression === undefined ? points.filter(isControl) : points, line, column);
  if (point !== undefined) return point;
  const what = expression === undefined ? "no `if`, `switch` or loop to watch, so give an expression" : "no statement";
  throw new ArgumentError(`line ${line} of ${wanted} has ${what}`);
}

/** Puts the probes of one watch into a copy of a stage. */
class WatchProbes {
  readonly module: Module;
  private readonly identifiers: readonly Variable[];

  constructor(original: Module) {
    this.module = cloneModule(original);
    this.identifiers = addIdentifiers(this.module);
  }

  private probe(site: number, operands: Expression[]): Expression {
    return probeNode(operands, { site, lanes: "live", passesOn: false, showsPixel: this.module.stage === "fragment" });
  }

  addBegin(): void {
    const shown = this.module.stage === "fragment" ? [] : this.identifiers.map(reference);
    runFirst(this.module, [this.probe(WatchSite.Begin, shown)]);
  }

  /** Has the value of `node`, and runs it once. */
  private shown(site: number, node: Expression): Expression {
    const holder = reference(addHiddenGlobal(this.module, node.type));
    const kept = createExpression("assign", node.type, "=", null, [holder, node], node.start, node.end);
    return sequence(sequence(kept, this.probe(site, [holder])), holder);
  }

  private replaceCondition({ statement, condition }: WatchPoint, replace: (old: Expression) => Expression): void {
    for (const branch of statement?.kind === "if" ? statement.branches : []) {
      if (branch.condition === condition) branch.condition = replace(branch.condition);
    }
  }

  watchControl(point: WatchPoint): Pick<Probed, "kind" | "type"> {
    const { statement, list, index } = point;
    if (statement?.kind === "switch") {
      statement.selector = this.shown(WatchSite.Set, statement.selector);
      return { kind: "value", type: statement.selector.type };
    }
    if (statement !== null && isLoop(statement)) {
      list.splice(index, 0, asStatement(this.probe(WatchSite.Add, [createLiteral(INT, [0], null, UNWRITTEN)])));
      statement.body.unshift(asStatement(this.probe(WatchSite.Round, [])));
      return { kind: "loop", type: INT };
    }
    this.replaceCondition(point, (condition) => this.shown(WatchSite.Add, condition));
    return { kind: "branch", type: INT };
  }

  watchValue(point: WatchPoint, text: string): Pick<Probed, "kind" | "type"> | Diagnostic[] {
    const { module } = this;
    const place = valuePlaceOf(point);
    const { node, diagnostics, callees, refuse } = parseAt(text, module, place);
    if (node === null) return diagnostics;
    const { type } = node;
    if (callees.includes(point.function)) return refuse(`\`${point.function.name}\` cannot be called from itself`);
    if (module.stage === "fragment" ? !isNumeric(type) : type.traits & (Trait.Unsized | Trait.Opaque)) {
      return refuse(`a watch cannot show a \`${typeName(type)}\`; watch a number, a vector or a matrix`);
    }
    for (const callee of callees) point.function.calls.set(callee, UNWRITTEN);
    visitExpression(node, {
      enterExpression(inner) {
        // Its positions are in another table, and it may name a built-in that the shader does not.
        Object.assign(inner, { start: point.start, end: point.end });
        const isNew =
          inner.kind === "variable" && inner.ref.name.startsWith("gl_") && !module.globals.includes(inner.ref);
        if (isNew) module.globals.push(inner.ref);
      },
    });
    const probe = this.probe(WatchSite.Set, [node]);
    if (point.condition === null) place.list.splice(place.index, 0, asStatement(probe));
    else this.replaceCondition(point, (condition) => sequence(probe, condition));
    return { kind: "value", type };
  }
}

function probedStageOf(original: Module, options: WatchOptions, needsBegin: boolean): Probed | Diagnostic[] {
  const { file, line, column, expression } = options;
  const key = JSON.stringify([file, line, column, expression, needsBegin]);
  const [latestKey, latest] = latestProbed.get(original) ?? [];
  if (latest !== undefined && latestKey === key) return latest;
  const probes = new WatchProbes(original);
  const point = findPoint(probes.module, options);
  const watched = expression === undefined ? probes.watchControl(point) : probes.watchValue(point, expression);
  if (Array.isArray(watched)) return watched;
  if (needsBegin) probes.addBegin();
  const probed = { ...watched, module: probes.module, point, compiled: new Map() };
  latestProbed.set(original, [key, probed]);
  return probed;
}

function checkOptions(options: WatchOptions): void {
  checkKeys(options, "options", [...SCENE_KEYS, "line", "column", "file", "stage", "expression", "hit"]);
  const { line, column = 1, hit = 1, file = "", expression = "" } = options;
  wholeNumber(line, "line", 1);
  wholeNumber(column, "column", 1);
  wholeNumber(hit, "hit", 1);
  if (typeof file !== "string") throw wrongValue("file", "a string", file);
  if (typeof expression !== "string") throw wrongValue("expression", "a string", expression);
}

function createWatcher(
  { module, type, kind }: Probed,
  options: WatchOptions,
  isDraw: boolean,
): PictureWatcher | TableWatcher {
  const identifier = new Identifier(module, options.height ?? 0);
  const hit = kind === "value" ? (options.hit ?? 0) : 0;
  if (module.stage !== "fragment") return new TableWatcher(identifier, type, hit);
  const width = wholeNumber(options.width, "width", 1, MAX_SIDE);
  const height = wholeNumber(options.height, "height", 1, MAX_SIDE);
  const area = rectangleOf(options.region ?? { x: 0, y: 0, width, height }, "region");
  checkPixelCount(area.width * area.height * Math.ceil(type.size / 4), "the picture");
  return new PictureWatcher(area, identifier, type, hit, isDraw);
}

export function watchCall(program: Runnable, options: WatchOptions): Watch {
  checkOptions(options);
  const { linked } = program;
  const stage = linked === null ? (options.stage ?? "fragment") : chooseStage(linked, options);
  const failed = { ok: false, stage, kind: "value", type: "", location: null, picture: null, rows: [] } as const;
  if (linked === null) return { ...failed, diagnostics: [...program.diagnostics] };

  const scene = sceneOf(options);
  const isDraw = callFor(linked, scene) === "draw";
  const debugged = stage as DebuggedStage;
  const probed = probedStageOf(moduleOf(linked, debugged), options, isDraw || stage !== "fragment");
  if (Array.isArray(probed)) return { ...failed, diagnostics: [...program.diagnostics, ...probed] };
  const { kind, type, point, module, compiled } = probed;
  const watcher = createWatcher(probed, options, isDraw);
  const compile = (codeOptions: CodeOptions): CompiledStage => {
    const key = JSON.stringify(codeOptions);
    const code = compiled.get(key) ?? compileProbed(module, codeOptions);
    compiled.set(key, code);
    return watcher.attach(code);
  };
  const { ok, diagnostics } = runScene(program, scene, { stage: debugged, compile });
  const common = { ...failed, ok, diagnostics, kind, type: typeName(type), location: point.sources.locate(point) };
  if (watcher instanceof PictureWatcher) return { ...common, picture: watcher.finish() };
  if (watcher.isCut) {
    diagnostics.push(createDiagnostic("warning", "trace-budget", point, `the table stops after ${MOST_ROWS} rows`));
  }
  return { ...common, rows: watcher.finish() };
}
