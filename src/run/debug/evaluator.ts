import { compileFunction } from "../../back/js/compile-stage.ts";
import { type CodeOptions, ShaderFault, type StageResources } from "../../back/js/contract.ts";
import type { Diagnostic } from "../../base/diagnostics.ts";
import type { Constant } from "../../lang/constants.ts";
import { NO_LAYOUT } from "../../lang/qualifiers.ts";
import { arrayType, type Type } from "../../lang/types.ts";
import { lower } from "../../ssa/lower/module.ts";
import type { SsaFunction } from "../../ssa/nodes.ts";
import { Cloner } from "../../tree/clone.ts";
import { createFunction, createModule } from "../../tree/create.ts";
import type { Expression, Module, Variable } from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";
import { writeAll } from "../bindings/places.ts";
import { SlotPlace } from "../bindings/slots.ts";
import { outOfRangeText } from "./hazards.ts";
import type { History } from "./history.ts";
import { type ParsedExpression, parseAt } from "./parse-expression.ts";
import { readShown, UNWRITTEN } from "./probe-nodes.ts";
import type { StepSite } from "./recording.ts";
import { visibleVariables } from "./scopes.ts";

const ENTRY_NAME = "the expression";

type Compiled = (time: number) => Constant;

export type Outcome = { readonly type: Type; readonly scalars: Constant } | { readonly diagnostics: Diagnostic[] };

/** Runs expressions in the executor. Each variable that one names becomes an input, filled from the history. */
export class Evaluator {
  private readonly module: Module;
  private readonly history: History;
  private readonly resources: StageResources;
  private readonly options: CodeOptions;
  private readonly parsed = new Map<StepSite, Map<string, ParsedExpression>>();
  private readonly compiled = new Map<Expression, Compiled>();

  constructor(module: Module, history: History, resources: StageResources, options: CodeOptions) {
    this.module = module;
    this.history = history;
    this.resources = resources;
    this.options = options;
  }

  private parseAnew(text: string, site: StepSite): ParsedExpression {
    const parsed = parseAt(text, this.module, site);
    const known = new Set(visibleVariables(this.module, site.scope));
    const isUnknown = (node: Expression): boolean =>
      node.kind === "variable" && node.constant === null && !known.has(node.ref);
    const unknown = parsed.node && (findExpression(parsed.node, isUnknown)?.ref as Variable | undefined);
    if (!unknown) return parsed;
    const diagnostics = parsed.refuse(`\`${unknown.name}\` was not recorded, since the shader does not name it`);
    return { ...parsed, node: null, diagnostics };
  }

  parse(text: string, site: StepSite): ParsedExpression {
    const known = this.parsed.get(site) ?? new Map<string, ParsedExpression>();
    const parsed = known.get(text) ?? this.parseAnew(text, site);
    this.parsed.set(site, known.set(text, parsed));
    return parsed;
  }

  private compile(node: Expression, { callees, refuse }: ParsedExpression): Compiled {
    const { history, module: original } = this;
    const module = createModule(original.dialect, original.sources);
    const recorded: Variable[] = [];
    const toInput = (variable: Variable): Variable | undefined => {
      if (variable.constant !== null && variable.storage !== "uniform") return undefined;
      const name = `input ${recorded.push(variable)}`;
      const type = history.typeOf(variable);
      const input: Variable = { ...variable, name, type, storage: "in", flags: 0, layout: NO_LAYOUT, constant: null };
      module.globals.push(input);
      return input;
    };
    const globals = new Set(original.globals);
    const ofCallees = new Cloner({ variable: (variable) => (globals.has(variable) ? toInput(variable) : undefined) });
    for (const callee of callees) module.functions.push(ofCallees.defineFunction(callee));
    const value = new Cloner({ variable: toInput, function: (callee) => ofCallees.function(callee) }).expression(node);
    const result = { type: value.type, precision: null, flags: 0 };
    const entry = createFunction(ENTRY_NAME, result, [], { sources: module.sources, ...UNWRITTEN });
    entry.body = [{ kind: "return", value, ...UNWRITTEN }];
    for (const callee of module.functions) entry.calls.set(callee, UNWRITTEN);
    module.functions.push(entry);

    const lowered = lower(module, { everyFunction: true });
    const callee = lowered.functions.find(({ name }) => name === ENTRY_NAME) as SsaFunction;
    const code = compileFunction(lowered, callee, { ...this.options, reportIndices: true });
    const interpolateAt = (slot: number): number => instance.inputs[slot];
    const outOfRange: StageResources["outOfRange"] = (_place, index, length) => {
      throw new ShaderFault(refuse(outOfRangeText(index, length))[0]);
    };
    const instance = code.instantiate({ ...this.resources, uniforms: new Float64Array(0), interpolateAt, outOfRange });
    return (time) => {
      for (const [index, variable] of recorded.entries()) {
        const { type, slot } = code.inputs.variables[index];
        writeAll(new SlotPlace(type, instance.inputs, slot), history.contents(variable, time).scalars);
      }
      instance.run(1);
      return readShown([value.type], code.results[0])[0];
    };
  }

  /** `node` is the parsed expression or a part of it. */
  run(node: Expression, parsed: ParsedExpression, time: number): Outcome {
    const type = node.kind === "variable" ? this.history.typeOf(node.ref) : node.type;
    if (node.constant !== null) return { type, scalars: node.constant };
    try {
      const compiled = this.compiled.get(node) ?? this.compile(node, parsed);
      this.compiled.set(node, compiled);
      const scalars = compiled(time);
      const isRunTimeArray = type.kind === "array" && type.length < 0;
      return { type: isRunTimeArray ? arrayType(type.element, scalars.length / type.element.size) : type, scalars };
    } catch (error) {
      if (!(error instanceof ShaderFault)) throw error;
      return { diagnostics: [error.diagnostic] };
    }
  }
}
