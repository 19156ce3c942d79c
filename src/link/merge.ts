import { NOWHERE } from "../base/sources.ts";
import { Flag } from "../lang/qualifiers.ts";
import { innermost, type StructType, sameType, type Type, typeName } from "../lang/types.ts";
import { Cloner } from "../tree/clone.ts";
import type { Declaration, Declarator, Expression, Module, Statement, UserFunction, Variable } from "../tree/nodes.ts";
import { findExpression, signatureText } from "../tree/queries.ts";
import { sameStructure } from "./agreement.ts";
import { blockOf, groupBy, isBuiltIn, linkKey } from "./declarations.ts";
import { type Linker, placeOf } from "./linker.ts";
import { mergeGlobals } from "./merge-globals.ts";
import { Names } from "./merge-names.ts";
import { defineByConversion } from "./missing-bodies.ts";

/** Clones the units of a stage into one module, which prints as one shader. */

const DIRECTIONS = Flag.in | Flag.out;

/** A struct with no name is one type only within one declaration, which will not do if units differ on its variables. */
function needsName(struct: Type, units: readonly Module[]): boolean {
  const globals = units.flatMap((unit) => unit.globals);
  const namesOf = (type: Type): string[] =>
    globals.filter((each) => innermost(each.type) === innermost(type)).map(({ name }) => name);
  const own = namesOf(struct);
  return globals.some(({ name, type }) => own.includes(name) && `${namesOf(type)}` !== `${own}`);
}

class Merger {
  private readonly linker: Linker;
  private readonly stage: Module;
  private readonly names: Names;
  private readonly cloner: Cloner;
  /** What stands in the stage for a unit's type, variable or function. */
  private readonly replacements = new Map<object, object>();
  /** Of the several declarations of one thing, the one that stays. */
  private readonly kept = new Set<Type | Declarator>();
  /** Those that some call passes an `out` argument of another type. */
  private readonly calledInexactly = new Set<UserFunction>();

  constructor(linker: Linker, stage: Module, units: readonly Module[]) {
    this.linker = linker;
    this.stage = stage;
    this.names = new Names(linker, units);
    const replacement = <Thing extends object>(original: Thing): Thing | undefined =>
      this.replacements.get(original) as Thing | undefined;
    this.cloner = new Cloner({
      type: replacement,
      function: replacement,
      variable: replacement,
      expression: units.length > 1 ? (copy) => this.pinOverload(copy) : undefined,
    });
  }

  /** A call sees the overloads of every unit and of a newer version now, so it must say which one it means. */
  private pinOverload(node: Expression): void {
    if (node.kind === "convert") Object.assign(node, { kind: "construct" });
    if (node.kind !== "call") return;
    const isExact = node.ref.parameters.every(({ type }, index) => sameType(type, node.operands[index].type));
    if (!isExact) this.calledInexactly.add(node.ref);
  }

  merge(units: readonly Module[], program: readonly Module[]): void {
    const { cloner, names, stage } = this;
    const globals = mergeGlobals(this.linker, stage, units, program);
    const functions = units.flatMap((unit) => unit.functions);
    for (const { variable } of globals) names.keepInterface(variable);
    for (const each of functions) {
      if (each.name === "main" || each.subroutineTypes.length > 0) names.keep(each.name, "a function", each);
    }
    names.reserveStructs();
    // A struct may name a specialization constant in a length, so the variables exist before their types do.
    for (const { originals, variable, declarator } of globals) {
      const merged = { ...variable, name: this.nameOf(variable, originals) };
      for (const original of originals) this.replacements.set(original, merged);
      if (declarator !== undefined) this.kept.add(declarator);
      stage.globals.push(merged);
    }
    this.mergeTypes(units);
    for (const merged of stage.globals) merged.type = cloner.type(merged.type);
    this.mergeFunctions(functions);
    this.linker.stopOnErrors();

    this.order(units.flatMap((unit) => unit.statements.flatMap((statement) => this.clone(statement))));
    for (const unit of units) {
      for (const merged of units.length > 1 ? unit.functions.map((each) => cloner.function(each)) : []) {
        if (merged.body === null) stage.statements.push(...defineByConversion(merged, stage.functions, unit.dialect));
      }
      const isLocatable = unit.sources === stage.sources;
      const calls = [...unit.startup.calls].map(
        ([callee, call]) => [callee, isLocatable ? call : { start: NOWHERE, end: NOWHERE }] as const,
      );
      cloner.addUses({ calls: new Map(calls), globals: unit.startup.globals }, stage.startup);
    }
    // The conversion of an `out` argument cannot be written, so the function leaves its overloads.
    for (const callee of this.calledInexactly) {
      const hasOverloads = stage.functions.some((each) => each !== callee && each.name === callee.name);
      if (hasOverloads) Object.assign(callee, { name: names.fresh(callee.name, signatureText(callee)) });
    }
  }

  private nameOf(variable: Variable, originals: readonly Variable[]): string {
    const { name } = variable;
    if (isBuiltIn(variable)) return name;
    const kind = blockOf(variable) === null ? name : linkKey(variable);
    // One unit's instance name could be hidden by a local variable of another.
    if (originals.some((original) => original.name !== name)) return this.names.fresh(name, kind);
    return this.names.choose(name, kind, variable);
  }

  private mergeTypes(units: readonly Module[]): void {
    const variants = new Map<string, Type[]>();
    for (const unit of units) {
      for (const statement of unit.statements) {
        const isSubroutineType = statement.kind === "subroutineType";
        const type = isSubroutineType ? statement.type : statement.kind === "declaration" && statement.struct;
        if (!type || (type.name === "" && !needsName(type, units))) continue;
        const others = variants.get(type.name) ?? [];
        const twin = others.find((other) => other.kind === type.kind && sameStructure(type, other));
        if (twin !== undefined) {
          this.replacements.set(type, this.cloner.type(twin));
          continue;
        }
        const name = this.names.chooseForType(type, others.length, placeOf(unit));
        variants.set(type.name, [...others, type]);
        if (name !== type.name) this.replacements.set(type, this.cloner.type({ ...type, name }));
        this.kept.add(type);
      }
    }
    const subroutineTypes = units.flatMap((unit) => unit.statements).filter((each) => each.kind === "subroutineType");
    for (const group of groupBy(subroutineTypes, (each) => each.type.name).values()) {
      const signatures = group.map((each) => each.function);
      this.mergeFunction(signatures, this.cloner.type(group[0].type).name);
    }
  }

  private parameterTypes(original: UserFunction): string {
    return original.parameters.map((parameter) => typeName(this.cloner.type(parameter.type))).join(", ");
  }

  private mergeFunctions(functions: readonly UserFunction[]): void {
    for (const group of groupBy(functions, (each) => `${each.name} ${this.parameterTypes(each)}`).values()) {
      this.stage.functions.push(this.mergeFunction(group, this.names.choose(group[0].name, "a function", group[0])));
    }
  }

  private mergeFunction(originals: readonly UserFunction[], name: string): UserFunction {
    const home = originals.find((each) => each.body !== null) ?? originals[0];
    const merged = this.cloner.copySignature({ ...home, name });
    const shapeOf = (each: UserFunction): string => {
      const directions = each.parameters.map(({ flags }) => flags & DIRECTIONS);
      return `${typeName(this.cloner.type(each.returnType))} ${this.parameterTypes(each)} ${directions}`;
    };
    for (const original of originals) {
      this.replacements.set(original, merged);
      if (original === home) continue;
      const signature = `\`${signatureText(original)}\``;
      if (original.body !== null) {
        this.linker.conflict("duplicate-definition", original, home, `${signature} is defined in two units`);
      } else if (shapeOf(original) !== shapeOf(home)) {
        const message = `${signature} has another result or other parameters in another unit`;
        this.linker.conflict("function-mismatch", original, home, message);
      }
    }
    return merged;
  }

  private clone(statement: Statement): Statement[] {
    if (statement.kind === "subroutineType" && !this.kept.has(statement.type)) return [];
    const parts = statement.kind === "declaration" ? this.keptParts(statement) : [statement];
    return this.cloner.statements(parts);
  }

  /** A named struct is parted from its variables, which may have to move. */
  private keptParts(declaration: Declaration): Declaration[] {
    const { struct } = declaration;
    const declarators = declaration.declarators.filter((declarator) => this.kept.has(declarator));
    const isNamed = struct !== null && this.cloner.type(struct).name !== "";
    const parts: Declaration[] = [];
    if (isNamed && this.kept.has(struct as StructType)) parts.push({ ...declaration, declarators: [] });
    if (declarators.length > 0) parts.push({ ...declaration, struct: isNamed ? null : struct, declarators });
    return parts;
  }

  /** A variable is declared where its initializer is, so what an earlier unit says of it has to wait. */
  private order(statements: Statement[]): void {
    const declared = (statement: Statement): Variable[] =>
      statement.kind === "declaration" ? statement.declarators.map(({ variable }) => variable) : [];
    const undeclared = new Set(statements.flatMap(declared));
    const mustWait = (statement: Statement): boolean => {
      if (statement.kind === "function") return [...statement.function.globals].some((each) => undeclared.has(each));
      if (statement.kind !== "declaration") return false;
      const isMissing = (variable: Variable): boolean =>
        undeclared.has(variable) && !declared(statement).includes(variable);
      return statement.declarators.some(
        ({ initializer }) =>
          initializer && findExpression(initializer, (node) => node.kind === "variable" && isMissing(node.ref)),
      );
    };
    for (let pending = statements; pending.length > 0; ) {
      const waiting: Statement[] = [];
      for (const statement of pending) {
        if (!mustWait(statement)) {
          this.stage.statements.push(statement);
          for (const variable of declared(statement)) undeclared.delete(variable);
          continue;
        }
        waiting.push(statement);
        if (statement.kind === "function" && pending === statements && statement.function.name !== "main") {
          this.stage.statements.push({ ...statement, kind: "prototype" });
        }
      }
      if (waiting.length === pending.length) {
        const [variable] = undeclared;
        this.linker.error(
          "global-mismatch",
          variable,
          `the initializer of \`${variable.name}\` waits for a cycle of others`,
        );
        this.linker.stopOnErrors();
      }
      pending = waiting;
    }
  }
}

/** Fills `stage`, whose layouts are merged already. */
export function mergeUnits(linker: Linker, stage: Module, units: readonly Module[], program: readonly Module[]): void {
  new Merger(linker, stage, units).merge(units, program);
}
