import type { Span } from "../../base/sources.ts";
import { VOID } from "../../lang/types.ts";
import { createVariable } from "../../tree/create.ts";
import type {
  Declaration,
  Declarator,
  Expression,
  FunctionStatement,
  Loop,
  Module,
  Return,
  Statement,
  Variable,
} from "../../tree/nodes.ts";
import { ExpressionProbes, type Listener, type Site } from "./expression-probes.ts";
import { ALWAYS, asStatement, atStartup, followedBy, reference, sequence } from "./probe-nodes.ts";
import type { StepSite } from "./recording.ts";
import { bodiesOf, declaredIn, functionScope, isLoop, loopBodyScope, type Scope, scopeAfter } from "./scopes.ts";

/** Puts a probe before each step of a module, which must be a copy. */

export interface Probes {
  readonly sites: readonly Site[];
  readonly stepSites: readonly StepSite[];
}

class StatementProbes {
  readonly expressions: ExpressionProbes;
  readonly stepSites: StepSite[] = [];
  private readonly module: Module;
  /** `null` among the initializers of globals. */
  private definition: FunctionStatement | null = null;
  private returned: Variable | undefined;

  constructor(module: Module) {
    this.module = module;
    this.expressions = new ExpressionProbes(module);
  }

  private site(kind: StepSite["kind"], { start, end }: Span, scope: Scope, returned?: Variable): StepSite {
    const functionName = this.definition?.function.name ?? "main";
    const site = { kind, functionName, scope, returned, sources: this.expressions.sources, start, end };
    this.stepSites.push(site);
    return site;
  }

  private step(kind: StepSite["kind"], span: Span, scope: Scope): Expression {
    const site = this.site(kind, span, scope);
    return this.expressions.tell(({ recording }) => recording.addStep(site));
  }

  private initialization({ variable, initializer }: Declarator): Expression {
    const listener: Listener = (recorder, [scalars]) => recorder.initialize(variable, initializer, scalars);
    return this.expressions.tell(listener, [reference(variable)]);
  }

  private declaration(statement: Declaration): Statement[] {
    return statement.declarators.flatMap((declarator) => {
      const { variable, initializer } = declarator;
      if (variable.constant !== null) return [{ ...statement, declarators: [declarator] }];
      const declarators = [{ variable, initializer: initializer && this.expressions.value(initializer) }];
      return [{ ...statement, declarators }, asStatement(this.initialization(declarator))];
    });
  }

  private decision(condition: Expression): Expression {
    return this.expressions.show(this.expressions.value(condition), (recorder, [flag]) => recorder.decide(flag !== 0));
  }

  private loop(loop: Loop, scope: Scope): Statement[] {
    const { expressions } = this;
    const { conditionVariable: variable, condition, step } = loop;
    const bodyScope = loopBodyScope(scope, loop);
    const initializer = this.statements(loop.initializer, scope);
    const site = this.site("loop", condition ?? { ...loop, end: loop.start }, scopeAfter(scope, loop.initializer));
    const test = expressions.tell((recorder) => recorder.testLoop(loop, site));
    const declared = variable === null ? [] : [asStatement(this.initialization({ variable, initializer: condition }))];
    const copy: Loop = {
      ...loop,
      initializer,
      condition: sequence(test, this.decision(condition ?? ALWAYS)),
      step: step && sequence(this.step("advance", step, bodyScope), expressions.value(step)),
      body: [...declared, ...this.statements(loop.body, bodyScope)],
    };
    return [asStatement(expressions.tell((recorder) => recorder.beginLoop(loop))), copy];
  }

  private exit(scope: Scope, isLastBrace: boolean): Expression {
    const { function: subject, end } = this.definition as FunctionStatement;
    const site = this.site("exit", { start: end - 1, end }, scope, this.returned);
    return this.expressions.tell((recorder) => {
      if (isLastBrace && site.returned !== undefined) recorder.fallOff(site.returned, site);
      if (subject.name === "main") recorder.end(site, "ended");
      else recorder.leave(subject, site);
    });
  }

  private return(statement: Return, scope: Scope): Statement[] {
    const { expressions, returned } = this;
    const { value } = statement;
    const exit = this.exit(scope, false);
    if (value === null) return [asStatement(exit), statement];
    if (returned === undefined) return [{ ...statement, value: sequence(expressions.value(value), exit) }];
    const shown = expressions.show(expressions.value(value), (recorder, scalars) =>
      recorder.initialize(returned, value, scalars),
    );
    return [{ ...statement, value: followedBy(shown, [exit]) }];
  }

  /** One that holds no others. */
  private simple(statement: Statement, scope: Scope): Statement[] {
    if (statement.kind === "declaration") return this.declaration(statement);
    if (statement.kind === "return") return this.return(statement, scope);
    if (statement.kind === "expression") return [asStatement(this.expressions.value(statement.expression))];
    if (statement.kind === "demote")
      return [asStatement(this.expressions.tell((recorder) => recorder.demote())), statement];
    if (statement.kind !== "discard") return [statement];
    const site = this.site("exit", statement, scope);
    return [asStatement(this.expressions.tell((recorder) => recorder.end(site, "discarded"))), statement];
  }

  /** A `switch` may jump over a declaration. */
  private forgetLocals(statements: readonly Statement[]): Statement[] {
    return declaredIn(statements)
      .filter(({ constant }) => constant === null)
      .map((variable) => asStatement(this.expressions.tell((recorder) => recorder.forget(variable))));
  }

  private statement(statement: Statement, scope: Scope): Statement[] {
    if (isLoop(statement)) return this.loop(statement, scope);
    const bodies = bodiesOf(statement, scope).map(([body, inner]) => this.statements(body, inner));
    switch (statement.kind) {
      case "block":
        return [{ ...statement, body: bodies[0] }];
      case "if": {
        const branches = statement.branches.map(({ condition }, index) => ({
          condition: sequence(this.step("branch", condition, scope), this.decision(condition)),
          body: bodies[index],
        }));
        return [{ ...statement, branches, otherwise: bodies[branches.length] }];
      }
      case "switch": {
        const { selector } = statement;
        const cases = statement.cases.map(({ label }, index) => ({ label, body: bodies[index] }));
        const probed = sequence(this.step("branch", selector, scope), this.expressions.value(selector));
        return [
          ...this.forgetLocals(statement.cases.flatMap(({ body }) => body)),
          { ...statement, selector: probed, cases },
        ];
      }
      case "precision":
      case "prototype":
        return [statement];
      default:
        return [asStatement(this.step("statement", statement, scope)), ...this.simple(statement, scope)];
    }
  }

  private statements(statements: readonly Statement[], outer: Scope): Statement[] {
    let scope = outer;
    return statements.flatMap((statement) => {
      const probed = this.statement(statement, scope);
      scope = scopeAfter(scope, [statement]);
      return probed;
    });
  }

  probeFunction(definition: FunctionStatement): void {
    const { function: subject } = definition;
    const { name, returnType, precision, parameters, body } = subject;
    this.definition = definition;
    this.expressions.sources = subject.sources;
    const returned = { ...createVariable(`${name}()`, returnType, "local", subject), precision };
    this.returned = returnType === VOID ? undefined : returned;
    const scope = functionScope(subject);
    const site = this.site("call", subject, scope);
    const enter: Listener = (recorder, values) =>
      name === "main" ? recorder.recording.addStep(site) : recorder.enter(subject, site, values);
    subject.body = [
      asStatement(this.expressions.tell(enter, parameters.map(reference))),
      ...this.statements(body ?? [], scope),
      asStatement(this.exit(scopeAfter(scope, body ?? []), true)),
    ];
  }

  probeGlobals(declaration: Declaration): Declaration {
    this.definition = null;
    const declarators = declaration.declarators.flatMap((declarator) => {
      const { variable, initializer } = declarator;
      if (initializer === null || variable.constant !== null) return [declarator];
      this.expressions.sources = variable.sources;
      const step = this.step("statement", { start: variable.start, end: initializer.end }, null);
      const probed = { variable, initializer: sequence(step, this.expressions.value(initializer)) };
      return [probed, atStartup(this.module, this.initialization(declarator))];
    });
    return { ...declaration, declarators };
  }
}

/** Also gives the probes that tell what an invocation starts with, which the caller must run first. */
export function addProbes(module: Module, isGiven: (variable: Variable) => boolean): [Probes, Expression[]] {
  const probes = new StatementProbes(module);
  const { expressions, stepSites } = probes;
  const starts = module.globals.filter(isGiven).map((variable) => {
    const listener: Listener = ({ recording }, [scalars]) => recording.history.begin(variable, scalars);
    return expressions.tell(listener, [reference(variable)]);
  });
  for (const [index, statement] of module.statements.entries()) {
    if (statement.kind === "function") probes.probeFunction(statement);
    else if (statement.kind === "declaration") module.statements[index] = probes.probeGlobals(statement);
  }
  return [{ sites: expressions.sites, stepSites }, starts];
}
