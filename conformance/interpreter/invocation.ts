import type { If, Loop, Module, Statement, Switch, UserFunction } from "../../src/tree/nodes.ts";
import { findMain } from "../../src/tree/queries.ts";
import { Evaluator, type Scalars } from "./expressions.ts";

type Jump = "break" | "continue" | "return" | undefined;

const mostRounds = 100_000;
/** A discard leaves from the middle of an expression. */
const discarded = new Error("discarded");

/** One run of a stage. Set its inputs first, and read its outputs after. */
export class Invocation extends Evaluator {
  private current: UserFunction | undefined;
  private returned: Scalars = [];
  private rounds = 0;

  /** Gives `false` for a fragment that is discarded. */
  run(module: Module): boolean {
    const main = findMain(module);
    if (main === undefined) throw new Error("there is no main");
    try {
      this.runAll(module.statements);
      this.runBody(main);
      return true;
    } catch (error) {
      if (error === discarded) return false;
      throw error;
    }
  }

  protected runBody(callee: UserFunction): Scalars {
    const caller = this.current;
    this.current = callee;
    const jump = this.runAll(callee.body ?? []);
    this.current = caller;
    return jump === "return" ? this.returned : Array(callee.returnType.size).fill(0);
  }

  private runAll(statements: readonly Statement[]): Jump {
    for (const statement of statements) {
      const jump = this.runStatement(statement);
      if (jump !== undefined) return jump;
    }
    return undefined;
  }

  private runStatement(node: Statement): Jump {
    switch (node.kind) {
      case "declaration":
        for (const { variable, initializer } of node.declarators) {
          if (initializer !== null) this.set(variable, this.evaluate(initializer, variable.precision));
          else if (this.current !== undefined) this.storageOf(variable).fill(0);
        }
        return undefined;
      case "expression":
        this.evaluate(node.expression);
        return undefined;
      case "block":
        return this.runAll(node.body);
      case "if":
        return this.runIf(node);
      case "for":
      case "while":
      case "do":
        return this.runLoop(node);
      case "switch":
        return this.runSwitch(node);
      case "return":
        this.returned = node.value === null ? [] : this.evaluate(node.value, this.current?.precision);
        return "return";
      case "break":
      case "continue":
        return node.kind;
      case "discard":
      case "demote":
        throw discarded;
      default:
        return undefined;
    }
  }

  private runIf({ branches, otherwise }: If): Jump {
    const taken = branches.find(({ condition }) => this.evaluate(condition)[0] !== 0);
    return this.runAll(taken?.body ?? otherwise ?? []);
  }

  private goesOn({ condition, conditionVariable }: Loop): boolean {
    const value = condition === null ? [1] : this.evaluate(condition);
    if (conditionVariable !== null) this.set(conditionVariable, value);
    return value[0] !== 0;
  }

  private runLoop(loop: Loop): Jump {
    this.runAll(loop.initializer);
    for (let isDue = loop.kind === "do"; isDue || this.goesOn(loop); isDue = false) {
      if (++this.rounds > mostRounds) throw new Error("a loop does not end");
      const jump = this.runAll(loop.body);
      if (jump === "return") return jump;
      if (jump === "break") break;
      if (loop.step !== null) this.evaluate(loop.step);
    }
    return undefined;
  }

  private runSwitch({ selector, cases }: Switch): Jump {
    const [value] = this.evaluate(selector);
    const labelled = cases.findIndex(({ label }) => label?.constant?.[0] === value);
    const first = labelled >= 0 ? labelled : cases.findIndex(({ label }) => label === null);
    const jump = first < 0 ? undefined : this.runAll(cases.slice(first).flatMap(({ body }) => body));
    return jump === "break" ? undefined : jump;
  }
}
