import type { Dialect } from "../../lang/dialect.ts";
import { Feature } from "../../lang/requirements.ts";
import { innermost, type ScalarKind, type Type, UINT, UNSIZED } from "../../lang/types.ts";
import { type Expression, specializedLengthOf } from "../../tree/nodes.ts";
import { atLevel, chained, Level, type Phrase, phrase, prefixed } from "../text/precedence.ts";
import { scalarPhrase } from "./literals.ts";

function isLiteral(node: Expression): boolean {
  return node.kind === "convert" ? isLiteral(node.operands[0]) : node.kind === "literal";
}

export class ExpressionPrinter {
  private readonly dialect: Dialect;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  /** For a place that needs at least `level`. */
  text(node: Expression, level: number = Level.comma): string {
    return atLevel(this.phrase(node), level);
  }

  /** The name of the type under any arrays. Before GLSL 1.30, EXT_gpu_shader4 has its own for `uint`. */
  baseName(type: Type): string {
    const base = innermost(type);
    return base === UINT && !this.dialect.offers(Feature.modern) ? "unsigned int" : base.name;
  }

  /** `[2][3]`; empty for what is not an array. */
  dimensions(type: Type): string {
    if (type.kind !== "array") return "";
    const specialized = specializedLengthOf(type);
    const length = specialized === null ? type.length : this.text(specialized, Level.conditional);
    return `[${length === UNSIZED ? "" : length}]${this.dimensions(type.element)}`;
  }

  private list(nodes: readonly Expression[]): string {
    return nodes.map((node) => this.text(node, Level.assignment)).join(", ");
  }

  private selection(base: Expression, name: string): Phrase {
    const text = this.text(base, Level.postfix);
    // The fields of a block with no instance name are written bare.
    if (text === "") return phrase(name);
    // The point would be read as part of a number.
    const isNumber = isLiteral(base) && /^[\d.]/.test(text);
    return phrase(isNumber ? `(${text}).${name}` : `${text}.${name}`);
  }

  private phrase(node: Expression): Phrase {
    switch (node.kind) {
      case "literal":
        if (node.ref !== null) return phrase(node.ref);
        return scalarPhrase(node.constant?.[0] ?? 0, node.type.scalar as ScalarKind, this.dialect);
      case "variable":
        return phrase(node.ref.name);
      case "unary":
      case "prefix":
      case "postfix":
        if (node.kind === "postfix") return phrase(this.text(node.operands[0], Level.postfix) + node.op);
        return prefixed(node.op, this.phrase(node.operands[0]));
      case "binary":
        return chained(node, (operand) => this.phrase(operand));
      case "assign": {
        const target = this.text(node.operands[0], Level.prefix);
        return phrase(`${target} ${node.op} ${this.text(node.operands[1], Level.assignment)}`, Level.assignment);
      }
      case "conditional": {
        const [condition, whenTrue, whenFalse] = node.operands;
        const choices = `${this.text(whenTrue)} : ${this.text(whenFalse, Level.assignment)}`;
        return phrase(`${this.text(condition, Level.logicalOr)} ? ${choices}`, Level.conditional);
      }
      case "index":
        return phrase(`${this.text(node.operands[0], Level.postfix)}[${this.text(node.operands[1])}]`);
      case "member":
        return this.selection(node.operands[0], node.ref.name);
      case "swizzle":
        return this.selection(node.operands[0], node.ref.letters);
      case "length":
        return this.selection(node.operands[0], "length()");
      case "construct":
        if (node.op === "{}") return phrase(`{ ${this.list(node.operands)} }`);
        return phrase(`${this.baseName(node.type)}${this.dimensions(node.type)}(${this.list(node.operands)})`);
      case "convert":
        return this.phrase(node.operands[0]);
      case "call":
      case "builtin":
        return phrase(`${node.ref.name}(${this.list(node.operands)})`);
      case "subroutineCall":
        return phrase(`${this.text(node.operands[0], Level.postfix)}(${this.list(node.operands.slice(1))})`);
      case "error":
        throw new Error("a tree with an error in it cannot be printed");
    }
  }
}
