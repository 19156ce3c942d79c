import { hasFields, innermost, type StructType, type Type } from "../../lang/types.ts";
import {
  type Expression,
  type Module,
  type Statement,
  specializedLengthOf,
  type UserFunction,
  type Variable,
} from "../../tree/nodes.ts";
import { findExpression } from "../../tree/queries.ts";

/** Where each name of a module is declared and used. Time ticks at every mention, in the order of the text. */

export type Named = Variable | UserFunction | StructType;

export interface Scope {
  end: number;
}

export interface NameUse {
  readonly named: Named;
  readonly scope: Scope;
  /** When the name comes into view. */
  readonly start: number;
  /** In order; the declaration is among them. */
  readonly mentions: number[];
}

export class Symbols {
  readonly globals: NameUse[] = [];
  /** The parameters and local variables of each function. */
  readonly localsByFunction: NameUse[][] = [];
  readonly builtInNames = new Set<string>();
  /** Of every variable, field and function. */
  readonly declaredTypes = new Set<Type>();
  private readonly uses = new Map<Named, NameUse>();
  private readonly globalScope: Scope = { end: Infinity };
  private scope = this.globalScope;
  private now = 0;

  constructor(module: Module) {
    for (const statement of module.statements) this.statement(statement);
  }

  private mention(named: Named, scope: Scope = this.globalScope): void {
    let use = this.uses.get(named);
    if (use === undefined) {
      use = { named, scope, start: this.now, mentions: [] };
      this.uses.set(named, use);
      (scope === this.globalScope ? this.globals : this.localsByFunction.at(-1))?.push(use);
    }
    use.mentions.push(++this.now);
  }

  private type(type: Type): void {
    const length = type.kind === "array" ? specializedLengthOf(type) : null;
    if (length !== null) this.expression(length);
    const base = innermost(type);
    if (!hasFields(base)) return;
    for (const field of this.uses.has(base) ? [] : base.fields) {
      this.declaredTypes.add(field.type);
      this.type(field.type);
    }
    this.mention(base, base.kind === "struct" ? this.scope : this.globalScope);
  }

  private expression(root: Expression | null): void {
    if (root === null) return;
    findExpression(root, (node) => {
      if (node.kind === "variable" || node.kind === "call") this.mention(node.ref);
      else if (node.kind === "builtin") this.builtInNames.add(node.ref.name);
      else if (node.kind === "construct") this.type(node.type);
      return false;
    });
  }

  /** Some drivers bring a name into view before its initializer, and not after. So must we. */
  private declare(variable: Variable, initializer: Expression | null): void {
    this.declaredTypes.add(variable.type);
    this.mention(variable, this.scope);
    this.type(variable.type);
    this.expression(initializer);
  }

  private inScope(walk: () => void): void {
    const outer = this.scope;
    this.scope = { end: 0 };
    walk();
    this.scope.end = this.now;
    this.scope = outer;
  }

  private list(statements: readonly Statement[]): void {
    for (const statement of statements) this.statement(statement);
  }

  private function(declared: UserFunction, body: readonly Statement[]): void {
    this.declaredTypes.add(declared.returnType);
    this.type(declared.returnType);
    this.mention(declared);
    this.localsByFunction.push([]);
    this.inScope(() => {
      for (const parameter of declared.parameters) this.declare(parameter, null);
      this.list(body);
    });
  }

  private statement(node: Statement): void {
    switch (node.kind) {
      case "declaration":
        if (node.struct !== null) this.type(node.struct);
        for (const { variable, initializer } of node.declarators) this.declare(variable, initializer);
        break;
      case "expression":
        this.expression(node.expression);
        break;
      case "return":
        this.expression(node.value);
        break;
      case "block":
        this.inScope(() => this.list(node.body));
        break;
      case "if":
        for (const { condition, body } of node.branches) {
          this.expression(condition);
          this.inScope(() => this.list(body));
        }
        this.inScope(() => this.list(node.otherwise ?? []));
        break;
      case "for":
      case "while":
      case "do":
        // A loop's header and body are one scope.
        this.inScope(() => {
          this.list(node.initializer);
          if (node.conditionVariable !== null) this.declare(node.conditionVariable, null);
          this.list(node.body);
          this.expression(node.condition);
          this.expression(node.step);
        });
        break;
      case "switch":
        this.expression(node.selector);
        this.inScope(() => {
          for (const { label, body } of node.cases) {
            this.expression(label);
            this.list(body);
          }
        });
        break;
      case "function":
        this.function(node.function, node.function.body ?? []);
        break;
      case "prototype":
        this.mention(node.function);
        for (const { type } of node.function.parameters) this.declaredTypes.add(type);
        break;
    }
  }
}
